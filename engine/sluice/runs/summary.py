"""The JSON that scripts get for a proposal and for a run."""

from sluice.proposals.proposal import Proposal
from sluice.runs.recording import Recorded

_BRIEFLY = {
    "id", "approach", "text", "kind", "outcome", "reason", "needs", "lines", "requirement",
    "saving", "economics", "judgements", "judged", "recalled", "candidates", "method",
}  # fmt: skip


def proposal_json(proposal: Proposal) -> dict[str, object]:
    return {**proposal.model_dump(mode="json", include=_BRIEFLY), "assumed": proposal.assumed}


def run_json(recorded: Recorded) -> dict[str, object]:
    run, proposals = recorded.run, []
    for row in run.coverage.rows:
        if row.proposal:
            proposal = run.proposals[row.proposal]
            own = row.model_dump(include={"approach", "text", "outcome", "reason"})
            same_as = proposal.approach if row.status == "same measure" else None
            proposals.append({**proposal_json(proposal), **own, "same_as": same_as})
    charts = {"percentiles"}
    return {
        "run": run.id,
        "branch": recorded.branch,
        "tokens": run.record.tokens,
        "proposals": proposals,
        "package": run.package.model_dump(
            mode="json", exclude={"format": True, "design": charts, "price": charts}
        ),
        "stop": run.coverage.stop.model_dump(),
        "recall": run.record.recall.model_dump(),
        "lacks": run.record.lacks,
    }
