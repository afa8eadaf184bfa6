"""What earlier prices say that a line will cost."""
