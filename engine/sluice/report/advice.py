"""A run's remarks end with advice for whoever works the tool. A board paper leaves that out."""

import re

_COMMAND = re.compile(r": `?sluice [a-z` -]+(?=\.$)")
# Never within a quotation, which is a clause's or an expert's.
_ORDER = re.compile(
    r"(?<=[.?]) (?:(?:Add|Choose|Copy|Give|Import|Name|Run|Say|Set|State) |(?=[^.]*`))"
    r"[^.”]*\.(?= |$)(?![^“]*”)"
)


def without_advice(remark: str) -> str:
    return _ORDER.sub("", _COMMAND.sub("", remark)).replace("`", "")
