"""A measure: the changes that a proposer puts forward, resolved against the schedule."""

from decimal import Decimal
from typing import Literal, Self

from pydantic import model_validator

from sluice.models import Model

Lever = Literal["reduce", "remove", "substitute", "reprice", "add", "recur"]
Basis = Literal["history", "method", "expert", "assumed"]
Kind = Literal["design", "price"]

LARGEST = 10**15

AMOUNT_LEVERS = ("add", "recur")
"""These stand beside the schedule. Every other lever changes a line."""


class Range(Model):
    """An uncertain value: triangular, unless evidence gave it `quantiles`."""

    low: Decimal
    likely: Decimal
    high: Decimal
    basis: Basis
    source: str = ""
    """Where the range comes from, in a sentence for the report."""
    quantiles: tuple[float, ...] = ()
    """The value at evenly spaced chances from 0 to 1, joined by straight lines."""

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if not self.low <= self.likely <= self.high:
            raise ValueError("give the range in the order low, likely, high")
        if max(self.low.copy_abs(), self.high.copy_abs()) >= LARGEST:
            raise ValueError("this is too large to be meant")
        return self


class PastPrice(Model):
    unit_price: Decimal
    quantity: Decimal | None = None
    date: str = ""
    role: str = ""
    """awarded, bid or estimate; low, average or high where the history is a summary."""


class Evidence(Model):
    """The earlier prices behind a range."""

    count: int
    sample: tuple[PastPrice, ...] = ()
    """At most 60 of them, for the report's chart."""


class Stated(Model):
    """What a proposer said of a line. It is checked against the schedule, and never used."""

    code: str | None = None
    quantity: Decimal | None = None
    unit_price: Decimal | None = None


class Change(Model):
    """One pull of a lever.

    `range` is a percentage for `reduce` and `remove`, the new unit price for `substitute` and
    `reprice`, and an amount for `add` and `recur`. It is None where a price is still needed.
    """

    lever: Lever
    line: str | None = None
    stated: Stated | None = None
    target: str = ""
    """What replaces the line (a code or a name), or what an amount is for."""
    target_description: str = ""
    range: Range | None = None
    evidence: Evidence | None = None
    factor: Decimal = Decimal(1)
    """Units of the substitute for each unit of the line."""
    part: Decimal = Decimal(100)
    """How much of the line is substituted, in percent."""
    effect: Literal["cost", "saving"] = "cost"
    """Whether the amount of an `add` or a `recur` is paid or gained."""
    account: Literal["investment", "operating"] = "investment"
    year: int = 0
    """When an `add` falls, or the first year of a `recur`."""
    years: int | None = None
    """How long a `recur` lasts. None is the rest of the study period."""
    escalation: tuple[Decimal, ...] = ()
    """Real growth in percent for year 1, year 2 and so on. The last rate continues."""


class Citation(Model):
    """A sentence of a requirement, word for word apart from white space."""

    path: str
    ref: str
    title: str = ""
    quote: str


class Note(Model):
    """An expert's feedback that shaped a measure or concerns it, in their own words."""

    path: str
    kind: str
    author: str
    text: str
    human: bool = True


class Learned(Model):
    """How far earlier results moved a method's range, and the verdicts that they came from."""

    factor: Decimal
    verdicts: tuple[str, ...]


class Measure(Model):
    approach: str
    """The id of the mandate's approach, or of the method or price finding that stands for one."""
    text: str
    changes: tuple[Change, ...] = ()
    requirement: Citation | None = None
    further_requirements: tuple[Citation, ...] = ()
    """For the lines that `requirement` does not govern."""
    method: str | None = None
    """The path of the method that it applies."""
    learned: Learned | None = None
    notes: tuple[Note, ...] = ()
    drawbacks: str = ""
    verification: str = ""
    """How to tell afterwards that the saving was made."""
    claimed_saving: Decimal | None = None
    excludes: tuple[str, ...] = ()
    """What cannot be carried out with this one. A run turns these names into proposal ids."""
    requires: tuple[str, ...] = ()
    uses: dict[str, Decimal] = {}  # noqa: RUF012
    """How much it takes of each of the package's named limits."""
    doubt: str | None = None
    """Why the proposer would not stand behind any lines or clause."""
    candidates: tuple[str, ...] = ()
    """What the proposer weighed when in doubt, in words for the expert."""

    @property
    def assumed(self) -> bool:
        """Whether any of the figures rests on a range with no source, or on a persona's word."""
        bases = {change.range.basis for change in self.changes if change.range}
        by_persona = any(n.kind in ("correction", "direction") and not n.human for n in self.notes)
        return "assumed" in bases or ("expert" in bases and by_persona)


def kind_of(measure: Measure) -> Kind:
    return "price" if any(change.lever == "reprice" for change in measure.changes) else "design"
