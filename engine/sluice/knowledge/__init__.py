"""What a bundle knows, as typed values: the project, its requirements and its methods."""
