"""Verdicts, the policy and the gate. Light enough to load in a git hook."""
