"""Gathers a run's proposals: one for each measure, and a row of the coverage for each approach."""

from collections.abc import Collection, Iterator, Mapping

from sluice.proposals.proposal import Proposal
from sluice.runs.artefacts import Coverage, Row
from sluice.runs.bench import Bench, Work
from sluice.runs.planning import Plan, row
from sluice_gate.verdict import APPROVALS


def cover(plan: Plan, work: Work, bench: Bench) -> tuple[dict[str, Proposal], Coverage]:
    approaches = [brief.approach for brief in plan.briefs]
    made = [work.proposals[each.id] for each in approaches if each.id in work.proposals]
    made += [p for p in _approved_before(made, bench) if all(map(bench.in_scope, p.lines))]
    ids = {proposal.approach: proposal.id for proposal in made}

    kept: dict[str, Proposal] = {}
    for proposal in made:
        first = kept.get(proposal.id)
        if first is None or (proposal.outcome == "validated" != first.outcome):
            kept[proposal.id] = _with_ids(proposal, ids)
    rows = [
        Row(
            approach=proposal.approach,
            text=proposal.text,
            status="proposed"
            if kept[proposal.id].approach == proposal.approach
            else "same measure",
            proposal=proposal.id,
            outcome=proposal.outcome,
            reason=proposal.reason,
        )
        for proposal in made
    ]
    rows += [row(each, status="not reached") for each in approaches if each.id not in ids]
    return kept, Coverage(rows=(*rows, *plan.set_aside), stop=work.stop)


def _with_ids(proposal: Proposal, ids: Mapping[str, str]) -> Proposal:
    """An approach's name means nothing under a later mandate; a proposal's id does."""
    return proposal.replace(
        excludes=tuple(ids.get(name, name) for name in proposal.excludes),
        requires=tuple(ids.get(name, name) for name in proposal.requires),
    )


def _approved_before(made: Collection[Proposal], bench: Bench) -> list[Proposal]:
    """Approved measures on unchanged lines that this run did not come to by itself.

    An approach that was approved twice on a line, with other figures, counts once: the later.
    """
    withdrawn = {page.approach for page in bench.wiki.feedback("withdrawal")}
    ids = {proposal.id for proposal in made}
    taken = {place for p in made if p.judged and p.outcome == "validated" for place in _places(p)}
    carried = []
    for ruling in reversed(list(bench.memory.standing.values())):
        seen, name = ruling.proposal, f"approved-{ruling.id}"
        if ruling.decision in APPROVALS and bench.memory.binding(ruling.id, bench.wiki.schedule):
            dropped = withdrawn & {seen.approach, name} or taken.intersection(_places(seen))
            if ruling.id not in ids and not dropped:
                carried.append(bench.settle(seen).replace(approach=name))
            taken.update(_places(seen))
    return carried[::-1]


def _places(proposal: Proposal) -> Iterator[tuple[str, str]]:
    for place in [line.line for line in proposal.lines] or [proposal.text]:
        yield proposal.approach, place
