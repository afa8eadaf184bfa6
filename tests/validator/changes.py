"""A change with its range, as the validator is handed one."""

from sluice.proposals.measure import Change, Range


def change(lever, values, line=None, **more):
    low, likely, high = values if isinstance(values, tuple) else [values] * 3
    value = Range(low=low, likely=likely, high=high, basis="expert")
    return Change(lever=lever, line=line, range=value, **more)
