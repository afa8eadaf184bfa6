"""What can be proposed, and the record of how it was judged."""
