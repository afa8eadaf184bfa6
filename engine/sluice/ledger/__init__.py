"""What approved measures really saved. A validated proposal is a claim; an entry is a result."""
