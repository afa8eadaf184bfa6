"""What a rule is, and what it finds."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

ERROR = "error"
WARNING = "warning"
OFF = "off"

InFile = Iterator[tuple[int, str]]
"""What a rule for one file yields: a line and a message."""
InBundle = Iterator[tuple[str, int, str]]
"""What a rule for the whole bundle yields: a path, a line and a message."""


class Finding(NamedTuple):
    """`message` gives the cause and the fix, and stays the same when its line or file moves."""

    rule: str
    severity: str
    path: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.severity}: {self.message} [{self.rule}]"


class Rule[Find: Callable[..., object]](NamedTuple):
    name: str
    find: Find
    usual: str = WARNING
    by_version: Mapping[str, str] = {}

    @property
    def description(self) -> str:
        return self.find.__doc__ or self.name

    def severity(self, version: str, severities: Mapping[str, str]) -> str:
        return severities.get(self.name) or self.by_version.get(version, self.usual)


def in_order(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda f: (f.path, f.line, f.rule, f.message))


def added(
    old: Iterable[Finding], new: Iterable[Finding], moved: Mapping[str, str]
) -> list[Finding]:
    """The findings of `new` that `old` did not have. `moved` maps old paths to new ones."""
    spare = Counter((f.rule, f.severity, moved.get(f.path, f.path), f.message) for f in old)
    fresh = []
    for finding in new:
        key = finding.rule, finding.severity, finding.path, finding.message
        spare[key] -= 1
        if spare[key] < 0:
            fresh.append(finding)
    return fresh


def shown(value: object) -> str:
    """A user's value, short enough for a message."""
    text = " ".join(str(value).split())
    return f"`{text if len(text) <= 200 else text[:200] + '…'}`"
