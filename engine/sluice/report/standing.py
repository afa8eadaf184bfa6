"""Where each proposal stands with the experts: when its run was recorded, or today."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, Self

from okf_tools.git import Repo
from sluice.proposals.proposal import Proposal
from sluice.report.document import Figure, Tag, Tone
from sluice.review.desk import Desk
from sluice.review.pending import Waiting
from sluice.review.standing import Ruling, rulings
from sluice.runs.artefacts import Run
from sluice.validator.economics import nominal
from sluice_gate.verdict import Verdict

State = Literal["approved", "persona", "decided", "waiting", "adjusted", "rejected"]
"""A validated proposal is `adjusted` or `rejected` only after its run, whose figures lack that."""

_TAGS: dict[State, tuple[str, Tone]] = {
    "approved": ("Approved", "good"),
    "persona": ("Persona only", "caution"),
    "decided": ("Approved, not promoted", "plain"),
    "waiting": ("Not judged", "plain"),
    "adjusted": ("Adjusted since", "caution"),
    "rejected": ("Rejected since", "bad"),
}


def who(reviewer: str, human: bool) -> str:
    return reviewer if human else f"the persona {reviewer}"


@dataclass(frozen=True)
class Standing:
    state: State = "waiting"
    by: str = ""
    """In words that tell a persona from a person."""
    rationale: str = ""
    adjusted: Decimal | None = None
    promoted: bool = True
    revalued_from: Decimal | None = None
    """The expert's figure, where the project's terms have moved the saving since."""

    def __str__(self) -> str:
        if self.state == "waiting":
            return "Not judged"
        approved = f"Adjusted to {Figure(self.adjusted)}" if self.adjusted else "Approved"
        said = f"{'Rejected' if self.state == 'rejected' else approved} by {self.by}"
        if self.revalued_from:
            return f"{said} at {Figure(self.revalued_from)}, and revalued since on new terms"
        return said if self.promoted else f"{said}, not yet promoted"

    @property
    def tag(self) -> Tag:
        text, tone = _TAGS[self.state]
        return Tag("Adjusted" if self.state == "approved" and self.adjusted else text, tone)

    @classmethod
    def recorded(cls, proposal: Proposal) -> Self:
        judged = proposal.judged
        if judged is None:
            return cls()
        by = who(judged.reviewer, judged.human)
        if judged.decision == "rejected":
            return cls("rejected", by, judged.rationale)
        state: State = "approved" if judged.human else "persona"
        if proposal.saving and proposal.saving.nominal != judged.saving:
            return cls(state, by, judged.rationale, revalued_from=judged.saving)
        adjusts = judged.decision == "approved_with_adjustment"
        return cls(state, by, judged.rationale, judged.saving if adjusts else None)

    @classmethod
    def since(
        cls, proposal: Proposal, verdict: Verdict, seen: Proposal, human: bool, promoted: bool
    ) -> Self:
        """A verdict that came after the run. It was given on `seen`, perhaps in a later run."""
        assert proposal.saving
        assert seen.economics
        figure = verdict.adjusted_saving or nominal(seen.economics)
        state: State
        if not verdict.approves:
            state = "rejected"
        elif figure != proposal.saving.nominal:
            state = "adjusted"
        else:
            state = "persona" if not human else "approved" if promoted else "decided"
        adjusted = figure if state == "adjusted" else verdict.adjusted_saving
        return cls(state, who(verdict.reviewer, human), verdict.rationale, adjusted, promoted)


def verdicts_since(desk: Desk, decided: Iterable[Waiting], run: Run) -> dict[str, Standing]:
    """The verdicts that have come since the run, promoted or not, by proposal id."""
    validated = {p.id: p for p in run.proposals.values() if p.outcome == "validated"}
    found = {}
    for key, ruling in rulings(desk.repo, desk.tip, desk.output).standing.items():
        if (proposal := validated.get(key)) and _is_news(ruling, proposal):
            verdict, seen = ruling.verdict, ruling.proposal
            found[key] = Standing.since(proposal, verdict, seen, ruling.human, promoted=True)
    for draft in (draft for draft in decided if draft.id in validated):
        verdict, proposal = verdict_of(desk.repo, draft), validated[draft.id]
        if verdict.digest == proposal.digest:
            human = not desk.policy.is_persona(verdict.reviewer)
            found[draft.id] = Standing.since(proposal, verdict, proposal, human, promoted=False)
    return found


def verdict_of(repo: Repo, draft: Waiting) -> Verdict:
    return Verdict.parse(draft.path, repo.read(draft.blob) or b"")


def _is_news(ruling: Ruling, proposal: Proposal) -> bool:
    """Whether it is about these very lines, and the run did not have it."""
    had = proposal.judged
    known = had and (had.decision, had.reviewer, had.rationale, had.run)
    said = ruling.decision, ruling.reviewer, ruling.rationale, ruling.run
    if ruling.proposal.lines != proposal.lines:
        return False
    assert ruling.proposal.saving
    scale = (ruling.adjusted_saving or 0) / ruling.proposal.saving.nominal or 1
    return not had or known != said or had.scale != scale
