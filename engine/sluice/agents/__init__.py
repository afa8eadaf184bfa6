"""A run with a model, through Microsoft Agent Framework. `launching.launch` is the way in."""
