"""What a proposal comes to under other assumptions, by the calculation that a run uses."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from decimal import Decimal

from sluice.knowledge.wiki import Wiki
from sluice.proposals import ranges
from sluice.proposals.measure import AMOUNT_LEVERS, Change
from sluice.proposals.proposal import Judgement, Proposal
from sluice.runs.artefacts import Run
from sluice.runs.planning import stated_approaches
from sluice.validator.judging import judge

Edits = Mapping[int, tuple[Decimal, ...]]
"""Low, likely and high, by a change's place in its proposal."""


def editable(proposal: Proposal) -> dict[int, Change]:
    """A removal has no range, and a line that the schedule lacks has no figures."""
    known = {None, *(line.line for line in proposal.lines)}
    return {
        at: change
        for at, change in enumerate(proposal.changes)
        if change.lever != "remove"
        and change.line in known
        and (change.line or change.lever in AMOUNT_LEVERS)
    }


def tried(wiki: Wiki, run: Run, proposal: Proposal, edits: Edits) -> Proposal:
    """Unless its approach stated the changes, a method's costs follow its lines, as in a run."""

    def edited(changes: Iterable[Change]) -> list[Change]:
        return [
            change.replace(range=ranges.by_expert(edits[at])) if at in edits else change
            for at, change in enumerate(changes)
        ]

    changes = edited(proposal.changes)
    stated = {each.id for each in stated_approaches(wiki, run.record.mandate) if each.change}
    by_expert = any(not c.line and c.range and c.range.basis == "expert" for c in proposal.changes)
    if not (by_expert or proposal.approach in stated) and (
        method := wiki.methods.get(proposal.method or "")
    ):
        on_lines = [change for change in changes if change.lever not in AMOUNT_LEVERS]
        changes = edited([*on_lines, *ranges.method_costs(method, on_lines, wiki)])
    return judge(proposal.replace(changes=tuple(changes)), wiki, proposal.proposer, Judgement())


def corrections(proposal: Proposal, edits: Edits) -> list[dict[str, object]] | None:
    """The feedback that has the next run use these ranges. None where feedback cannot say it."""
    lines = [change.line for change in proposal.changes]
    grouped = defaultdict(list)
    for at, values in edits.items():
        change = proposal.changes[at]
        if change.line is None or lines.count(change.line) > 1:
            return None
        grouped["percent" if change.lever == "reduce" else "price", values].append(change.line)
    # An approval that a run only carried over is not drafted again, so nothing could correct it.
    if proposal.approach == f"approved-{proposal.id}":
        return None
    return [
        {"approach": proposal.approach, "lines": named, key: values}
        for (key, values), named in grouped.items()
    ]
