"""A proposal: a measure with its figures and its three judgements, as `output` stores it."""

from decimal import Decimal
from typing import Literal

from sluice.models import Model
from sluice.proposals.measure import Citation, Kind, Measure
from sluice_gate.layout import FORMAT
from sluice_gate.schedule import Line

Outcome = Literal["validated", "unsupported", "rejected"]


class Saving(Model):
    """The owner's net saving, at present value. `nominal` uses each range's likely value."""

    nominal: Decimal
    mean: Decimal
    p10: Decimal
    p50: Decimal
    p90: Decimal


class Driver(Model):
    """What one change does to the saving as it goes from its P10 to its P90, the rest at likely."""

    change: int
    """Its place in the measure's changes, from 0."""
    worst: Decimal
    best: Decimal
    share: float
    """Its part of the saving's variance. The shares add up to 1."""


class Economics(Model):
    """The nominal figures behind a saving: gross − costs + later − shared = the saving."""

    after: dict[str, Decimal]
    """Each line's amount once the measure is carried out."""
    gross: Decimal
    """What the lines fall by, and any one-off gain in year 0."""
    costs: Decimal
    """What must be spent in year 0, including what any line rises by."""
    later: Decimal
    """The present value of later savings, less later costs."""
    shared: Decimal
    """The part that is not the owner's."""
    owner_share: Decimal
    """In percent."""
    chance_of_loss: float
    sir: float | None = None
    """Savings-to-investment ratio. None where no net investment is needed."""
    adjusted_return: float | None = None
    """In percent a year."""
    payback_year: int | None = None
    discounted_payback_year: int | None = None
    drivers: tuple[Driver, ...] = ()


class Judgement(Model):
    result: Literal["passed", "rejected", "unsupported", "not run"] = "not run"
    reason: str | None = None
    stage: str | None = None
    """The validator's stage that said no."""
    clause: Citation | None = None
    """The rule that said no."""


class Judgements(Model):
    validator: Judgement = Judgement()
    support: Judgement = Judgement()
    checker: Judgement = Judgement()


class Waiver(Model):
    """A requirement that an expert has relaxed."""

    name: str
    requirement: str
    author: str
    text: str


class Judged(Model):
    """An expert's standing verdict on this very measure. It gets no new draft."""

    decision: Literal["approved", "approved_with_adjustment", "rejected"]
    reviewer: str
    human: bool = True
    rationale: str
    run: str
    saving: Decimal | None = None
    """The figure that the expert judged or gave. Later changes of terms do not move it."""
    scale: Decimal = Decimal(1)
    """What an adjustment multiplies the whole distribution by. `saving` includes it."""

    @property
    def by(self) -> str:
        return self.reviewer if self.human else f"the persona {self.reviewer}"


class Earlier(Model):
    """A verdict on this measure or on one like it."""

    id: str
    text: str
    """The measure that was judged."""
    decision: str
    reviewer: str
    human: bool = True
    rationale: str
    category: str | None = None
    adjusted_saving: Decimal | None = None
    source: str = "record"
    """`record`, `inbox` (which has passed no gate), or `library NAME`."""


class Proposal(Measure):
    format: int = FORMAT
    id: str
    """A hash of the measure. It stays the same when the figures move."""
    digest: str
    """A hash of the figures, which a verdict is bound to."""
    proposer: str
    kind: Kind
    outcome: Outcome
    reason: str | None = None
    needs: Literal["price"] | None = None
    lines: tuple[Line, ...] = ()
    """The schedule lines that it lowers, as they stood."""
    dimensions: tuple[str, ...] = ()
    """Every dimension that one of its lines falls under."""
    saving: Saving | None = None
    economics: Economics | None = None
    judgements: Judgements = Judgements()
    shared_under: Citation | None = None
    """The clause that sets the owner's share, where project.md does not."""
    waivers: tuple[Waiver, ...] = ()
    recalled: tuple[str, ...] = ()
    """The ids of the verdicts that informed it."""
    earlier: tuple[Earlier, ...] = ()
    judged: Judged | None = None
    attempts: int = 1
