"""Money, units, and what a project costs."""
