"""Keeps each line's identity from one import to the next, and says what changed."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

from sluice.tables.schedules import GIVEN, Schedule
from sluice.tables.vocabulary import key
from sluice_gate.schedule import COLUMNS, Line


def _work(line: Line) -> tuple[str, str]:
    return line.code, key(line.description)


def _measured(line: Line) -> tuple[str, ...]:
    return *_work(line), key(line.unit)


# What makes a new line the same work as an old one, the surest first.
_LIKENESS: tuple[Callable[[Line], Hashable], ...] = (
    lambda line: (line.section, *_measured(line), line.quantity, line.amount),
    lambda line: (line.section, *_measured(line), line.quantity),
    lambda line: (line.section, *_measured(line), line.unit_price),
    lambda line: (*_measured(line), line.quantity, line.amount),
    lambda line: (line.section, *_measured(line)),
    lambda line: (*_measured(line), line.quantity),
    lambda line: (*_measured(line), line.unit_price),
    _measured,
    _work,
    lambda line: line.code and (line.code, key(line.unit), line.quantity, line.amount),
    lambda line: key(line.description) and (key(line.description), key(line.unit)),
)


@dataclass(frozen=True)
class Changes:
    added: list[Line]
    removed: list[Line]
    changed: list[tuple[Line, Line]]
    """Before and after."""

    @property
    def renumbered(self) -> list[tuple[Line, Line]]:
        """Work that the file now lists under another number of its own."""
        moved = [(old, new) for old, new in self.changed if _work(old) != _work(new)]
        before = {_work(line): line for line in (*self.removed, *(old for old, _ in moved))}
        after = (*self.added, *(new for _, new in moved))
        return [(before[_work(line)], line) for line in after if _work(line) in before]

    @classmethod
    def between(cls, old: Mapping[str, Line], lines: Sequence[Line]) -> Changes:
        new = {line.line for line in lines}
        return cls(
            [line for line in lines if line.line not in old],
            [line for line in old.values() if line.line not in new],
            [(old[line.line], line) for line in lines if old.get(line.line, line) != line],
        )


def differences(before: Line, after: Line) -> dict[str, tuple[object, object]]:
    pairs = {name: (getattr(before, name), getattr(after, name)) for name in COLUMNS}
    return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}


def identified(schedule: Schedule, old: Mapping[str, Line], last: int) -> tuple[list[Line], int]:
    """The lines with their lasting identities, and the last number given.

    `last` is the last that any earlier import gave. A number is never given twice, so a verdict
    on a line that was removed cannot come to point at other work.
    """
    prefix = GIVEN if schedule.numbered else ""
    lines = list(schedule.lines)
    open_ = {at: line for at, line in enumerate(lines) if at in schedule.unnumbered}
    own = {line.line for at, line in enumerate(lines) if at not in open_}
    free = {name: line for name, line in old.items() if name not in own}
    for likeness in _LIKENESS:
        alike: dict[Hashable, deque[str]] = defaultdict(deque)
        for name, line in free.items():
            alike[likeness(line)].append(name)
        for at, line in list(open_.items()):
            if (mark := likeness(line)) and alike[mark]:
                lines[at] = replace(open_.pop(at), line=free.pop(alike[mark].popleft()).line)
    used = (name.removeprefix(GIVEN) for name in old if name.startswith(prefix))
    last = max([last, *(int(name) for name in used if name.isdecimal() and open_)])
    numbers = (number for number in count(last + 1) if f"{prefix}{number}" not in own)
    for at, line in open_.items():
        last = next(numbers)
        lines[at] = replace(line, line=f"{prefix}{last}")
    return lines, last
