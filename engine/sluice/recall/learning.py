"""Learning: what became of a method's earlier figures moves its range on similar lines."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from sluice.knowledge.feedback import page_name
from sluice.knowledge.methods import Method
from sluice.proposals.measure import Learned
from sluice.recall.memory import Precedent, family
from sluice_gate.schedule import Line
from sluice_gate.verdict import APPROVALS

PRIOR_WEIGHT = 2
"""The method's own range counts as this many results, so one moves it a third of the way."""

MOST_RATIO = Decimal(3)
"""So that one mistyped ledger entry cannot blow a range up."""


def lesson(
    precedents: Iterable[Precedent], method: Method, lines: Sequence[Line]
) -> Learned | None:
    families = set(map(family, lines))
    ratios = {
        earlier.verdict.id: ratio
        for earlier in precedents
        if page_name(earlier.proposal.method or "") == page_name(method.path)
        and families & set(map(family, earlier.proposal.lines))
        and (ratio := _ratio(earlier)) is not None
    }
    factor = round((PRIOR_WEIGHT + sum(ratios.values())) / Decimal(PRIOR_WEIGHT + len(ratios)), 3)
    return None if factor == 1 else Learned(factor=factor, verdicts=tuple(ratios))


def _ratio(earlier: Precedent) -> Decimal | None:
    """The result over what the method's unmoved range gave. None where it says nothing of that."""
    verdict, proposal = earlier.verdict, earlier.proposal
    by_expert = any(change.range and change.range.basis == "expert" for change in proposal.changes)
    if verdict.source == "inbox" or verdict.decision not in APPROVALS or by_expert:
        return None
    assert proposal.saving
    results = (earlier.realised, verdict.adjusted_saving, proposal.saving.nominal)
    result = next(result for result in results if result is not None)
    ratio = min(max(result / proposal.saving.nominal, Decimal(0)), MOST_RATIO)
    return ratio * (proposal.learned.factor if proposal.learned else 1)
