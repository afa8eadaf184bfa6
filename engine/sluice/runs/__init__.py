"""A run: recall, propose, judge, choose the package, and record."""
