"""What a project's runs claim and its experts have approved, with no measure counted twice."""

from collections.abc import Iterator, Mapping, Sequence

from okf_tools.git import Repo
from sluice.proposals.proposal import Proposal
from sluice.review.standing import Ruling
from sluice.runs import store
from sluice.runs.artefacts import Coverage, Record
from sluice_gate.layout import proposal_path, run_path
from sluice_gate.schedule import Line


def open_claims(
    repo: Repo, output: str, schedule: Mapping[str, Line], standing: Mapping[str, Ruling]
) -> list[Proposal]:
    """Validated proposals that have no verdict, on lines as they are now.

    Runs on other mandates or dimensions add to each other. Where they meet, the later one rules.
    """
    claims: list[Proposal] = []
    seen, taken = set(standing), set[tuple[str, str]]()
    for proposals in _latest_runs(repo, output):
        fresh = [
            proposal
            for proposal in proposals
            if proposal.id not in seen
            and proposal.outcome == "validated"
            and is_current(proposal, schedule)
            and taken.isdisjoint(_places([proposal]))
        ]
        claims += fresh
        seen.update(proposal.id for proposal in proposals)
        taken |= _places([each for each in proposals if each.outcome == "validated"])
    return claims


def is_current(proposal: Proposal, schedule: Mapping[str, Line]) -> bool:
    return all(schedule.get(line.line) == line for line in proposal.lines)


def _places(proposals: Sequence[Proposal]) -> set[tuple[str, str]]:
    """A measure with no line, such as a yearly saving, is known by its words."""
    return {
        (proposal.kind, place)
        for proposal in proposals
        for place in [line.line for line in proposal.lines] or [proposal.text]
    }


def _latest_runs(repo: Repo, output: str) -> Iterator[list[Proposal]]:
    """Newest first, without those that a later and whole run on the same question replaced."""
    answered = []
    for run in reversed(store.run_ids(repo, output)):
        record = store.read(repo, output, run_path(run), Record)
        if (record.mandate, ()) in answered or (record.mandate, record.dimensions) in answered:
            continue
        coverage = store.read(repo, output, run_path(run, "coverage.json"), Coverage)
        if coverage.stop.kind == "finished" and not record.max_proposals:
            answered.append((record.mandate, record.dimensions))
        ids = dict.fromkeys(row.proposal for row in coverage.rows if row.proposal)
        yield [store.read(repo, output, proposal_path(run, each), Proposal) for each in ids]
