"""What a figure rests on, and so how much can be said of its risk."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Literal

from sluice.knowledge.project import Project
from sluice.proposals.measure import Change
from sluice.proposals.proposal import Proposal
from sluice.report.document import Figure, share
from sluice.validator.totals import nominal_of

Footing = Literal["evidence", "expert", "summary", "assumed"]

FOOTINGS: dict[Footing, str] = {
    "evidence": "Rests on evidence",
    "expert": "Rests on experts' own figures",
    "summary": "Rests on a price summary only",
    "assumed": "Rests on assumed ranges",
}
"""The firmest first."""

WEAK: tuple[Footing, ...] = ("summary", "assumed")
"""Nobody measured or chose the width of these ranges."""


def summarised(change: Change) -> bool:
    """Whether its price comes from a published low, average and high, and not from single bids."""
    from_history = change.range and change.range.basis == "history"
    sample = change.evidence.sample if from_history and change.evidence else ()
    return any(price.role == "average" for price in sample)


def footing(proposal: Proposal) -> Footing:
    """That of its weakest range. A removal has none: the schedule gives its amount."""
    if proposal.assumed:
        return "assumed"
    if any(map(summarised, proposal.changes)):
        return "summary"
    ranges = (change.range for change in proposal.changes if change.lever != "remove")
    return "expert" if any(value and value.basis == "expert" for value in ranges) else "evidence"


def parts(proposals: Sequence[Proposal], terms: Project) -> dict[Footing, Decimal]:
    """They add up to the whole: an overlap comes off the weaker part."""
    found: dict[Footing, Decimal] = {}
    so_far: list[Proposal] = []
    for name in FOOTINGS:
        so_far += [proposal for proposal in proposals if footing(proposal) == name]
        found[name] = nominal_of(so_far, terms) - sum(found.values())
    return found


def chance(value: float, weak: bool) -> Figure | str:
    """A chance of loss, no finer than its ranges can tell. Weak ones show only a plain risk."""
    if weak:
        return f"About {share(round(value * 20) / 20, digits=0)}" if value >= 0.1 else "Not known"
    return share(value, digits=0) if value >= 0.01 else "Under 1%"


def chance_of(proposal: Proposal) -> Figure | str:
    assert proposal.economics
    return chance(proposal.economics.chance_of_loss, footing(proposal) in WEAK)
