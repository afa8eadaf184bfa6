"""Read, check, search and compare Open Knowledge Format bundles, in a folder or in git."""
