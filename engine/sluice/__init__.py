"""Find cost savings in a project: agents propose, a calculation decides, experts judge."""
