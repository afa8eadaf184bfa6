"""A measure as arithmetic: from the value of each change to the owner's net saving.

The one formula serves exact decimals, for the nominal figure, and arrays, for the simulation.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from sluice.knowledge.project import Project
from sluice.proposals.measure import Change, Range
from sluice_gate.schedule import Line

ZERO, ONE, HUNDRED = Decimal(0), Decimal(1), Decimal(100)

Value = Any
"""A Decimal, or an array of samples."""


@dataclass(frozen=True)
class Cut:
    """A change to a line. The fraction of its amount that is saved is `base + slope × value`."""

    line: str
    base: Decimal
    slope: Decimal


@dataclass(frozen=True)
class Payment:
    """A change beside the schedule: what one unit of its value gains, by year."""

    yearly: Mapping[int, Decimal]
    now: Decimal
    later: Decimal
    """The present value of every year but year 0."""

    @property
    def slope(self) -> Decimal:
        return self.now + self.later


class Cashflow:
    """The changes of one measure, every one of them with a range and, if it needs one, a line."""

    def __init__(
        self,
        changes: Sequence[Change],
        schedule: Mapping[str, Line],
        project: Project,
        owner_share: Decimal,
    ) -> None:
        self.changes = changes
        self.project = project
        self.owner_share = owner_share
        self.ranges: list[Range] = [change.range for change in changes if change.range]
        self.effects = [
            _cut(change, schedule[change.line]) if change.line else _payment(change, project)
            for change in changes
        ]
        self.amounts = {c.line: schedule[c.line].amount or ZERO for c in changes if c.line}

    @property
    def likely(self) -> list[Decimal]:
        return [value.likely for value in self.ranges]

    def saved(
        self, values: Sequence[Value], number: Callable[[Decimal], Value]
    ) -> dict[str, Value]:
        """The fraction saved on each line. Cuts compound: two of 30% make 51%."""
        kept: dict[str, Value] = {}
        for effect, value in zip(self.effects, values, strict=True):
            if isinstance(effect, Cut):
                left = number(1 - effect.base) - number(effect.slope) * value
                kept[effect.line] = kept[effect.line] * left if effect.line in kept else left
        return {line: 1 - left for line, left in kept.items()}

    def payments(self, values: Sequence[Value]) -> Iterator[tuple[Change, Payment, Value]]:
        for change, effect, value in zip(self.changes, self.effects, values, strict=True):
            if isinstance(effect, Payment):
                yield change, effect, value

    def shared(self, now: Value, number: Callable[[Decimal], Value]) -> Value:
        """The contractor's part: of a net gain on the contract, never of a loss or a later year."""
        return np.maximum(now, 0) * number(1 - self.owner_share / HUNDRED)

    def net(self, values: Sequence[Value]) -> Value:
        """The owner's net saving for each sample of `values`."""
        saved = self.saved(values, float)
        now = sum(float(self.amounts[line]) * fraction for line, fraction in saved.items())
        later = 0
        for _, payment, value in self.payments(values):
            now = now + float(payment.now) * value
            later = later + float(payment.later) * value
        return now - self.shared(now, float) + later


def discounted(amount: Decimal, year: int, project: Project) -> Decimal:
    """The present value of an amount that falls at the end of `year`."""
    return amount / (1 + project.discount_rate / HUNDRED) ** year


def last_year(change: Change, project: Project) -> int:
    if change.lever == "add":
        return change.year
    return change.year + change.years - 1 if change.years else project.study_period


def _cut(change: Change, line: Line) -> Cut:
    if change.lever in ("reduce", "remove"):
        return Cut(line.line, ZERO, ONE / HUNDRED)
    part = change.part / HUNDRED
    units = (line.quantity or ONE) * change.factor
    return Cut(line.line, part, -part * units / (line.amount or ONE))


def _payment(change: Change, project: Project) -> Payment:
    gain = ONE if change.effect == "saving" else -ONE
    yearly = {}
    for year in range(last_year(change, project) + 1):
        if year and change.escalation:
            gain *= 1 + change.escalation[min(year, len(change.escalation)) - 1] / HUNDRED
        if year >= change.year:
            yearly[year] = gain
    later = sum((discounted(gain, year, project) for year, gain in yearly.items() if year), ZERO)
    return Payment(yearly, yearly.get(0, ZERO), later)
