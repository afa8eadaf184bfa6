"""One module for each command. Each imports its logic inside the command, to start quickly."""
