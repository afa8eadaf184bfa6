"""Sluice at work on the invented bundles: the demo, and a simulated round of review."""
