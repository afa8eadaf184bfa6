"""The tools that an agent reads a bundle with. They are plain functions, of no framework."""
