"""The calculation that decides: pure functions from a measure and a schedule to figures."""

CALCULATION = 1
"""Raise it with any change that can move a figure, so that an audit knows not to compare."""
