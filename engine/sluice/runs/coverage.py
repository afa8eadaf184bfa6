"""Gathers a run's proposals: one for each measure, and a row of the coverage for each approach."""

from collections.abc import Iterator, Mapping, Set
from itertools import chain

from sluice.proposals.approach import Approach
from sluice.proposals.proposal import Proposal
from sluice.runs.artefacts import Coverage, Row
from sluice.runs.bench import Bench, Work
from sluice.runs.planning import Plan, row, withdrawn
from sluice_gate.verdict import APPROVALS


def cover(plan: Plan, work: Work, bench: Bench) -> tuple[dict[str, Proposal], Coverage]:
    approaches = [brief.approach for brief in plan.briefs]
    made = [work.proposals[each.id] for each in approaches if each.id in work.proposals]
    before = _approved_before({proposal.id for proposal in made}, bench)
    found = [_unless_superseded(each, bench) for each in chain(made, before)]
    proposals = [each for each in found if isinstance(each, Proposal)]

    kept: dict[str, Proposal] = {}
    ids = {proposal.approach: proposal.id for proposal in proposals}
    for proposal in proposals:
        kept[proposal.id] = _merged(kept.get(proposal.id, proposal), proposal, ids)
    rows = [each if isinstance(each, Row) else _row(each, kept[each.id]) for each in found]
    rows += [
        row(each, status="not reached") for each in approaches if each.id not in work.proposals
    ]
    return kept, Coverage(rows=(*rows, *plan.set_aside), stop=work.stop)


def _row(proposal: Proposal, kept: Proposal) -> Row:
    return Row(
        **proposal.model_dump(include={"approach", "text", "outcome", "reason"}),
        status="proposed" if kept.approach == proposal.approach else "same measure",
        proposal=proposal.id,
    )


def _merged(first: Proposal, other: Proposal, ids: Mapping[str, str]) -> Proposal:
    """One of two proposals for a measure, under the constraints of both.

    These now name proposals, since an approach's name means nothing under a later mandate.
    """
    constraints = {
        key: tuple(
            sorted({ids.get(name, name) for p in (first, other) for name in getattr(p, key)})
        )
        for key in ("excludes", "requires")
    }
    return (other if other.outcome == "validated" != first.outcome else first).replace(
        **constraints
    )


def _approved_before(made: Set[str], bench: Bench) -> Iterator[Proposal | Row]:
    """Each approved measure that this run did not come to by itself, or why it no longer counts."""
    for ruling in bench.memory.standing.values():
        seen = ruling.proposal
        now = Approach(id=f"approved-{seen.id}", text=seen.text)
        if ruling.decision not in APPROVALS or seen.id in made:
            continue
        if not bench.memory.binding(seen.id, bench.wiki):
            reason = (
                f"It was approved in run {ruling.run}, but its lines or the currency have changed "
                "since. Propose it again for a new verdict."
            )
            yield row(now, status="stale", reason=reason)
        elif gone := withdrawn(now, bench.wiki, seen.approach):
            yield gone
        elif all(map(bench.in_scope, seen.lines)):
            yield bench.settle(seen).replace(approach=now.id)


def _unless_superseded(found: Proposal | Row, bench: Bench) -> Proposal | Row:
    if isinstance(found, Proposal) and found.judged and found.id in bench.memory.superseded:
        later = bench.memory.superseded[found.id]
        reason = f"The same idea was approved again in run {later.run}, as {later.id}. That counts."
        return Row(approach=found.approach, text=found.text, status="superseded", reason=reason)
    return found
