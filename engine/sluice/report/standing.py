"""Where each proposal stands with the experts: when its run was recorded, or today."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, Self

from sluice.proposals.proposal import Proposal
from sluice.report.document import Figure, Tag, Tone
from sluice.review.desk import Desk
from sluice.review.standing import Ruling, rulings
from sluice.runs.artefacts import Run
from sluice_gate.verdict import APPROVALS, Verdict

State = Literal["approved", "persona", "decided", "waiting", "adjusted", "rejected"]
"""`adjusted` and `rejected` came after the run, so its figures do not have them."""

_TAGS: dict[State, tuple[str, Tone]] = {
    "approved": ("Approved", "good"),
    "persona": ("Persona only", "caution"),
    "decided": ("Approved, not promoted", "plain"),
    "waiting": ("Not judged", "plain"),
    "adjusted": ("Adjusted since", "caution"),
    "rejected": ("Rejected since", "bad"),
}


def who(reviewer: str, human: bool) -> str:
    return reviewer if human else f"the persona {reviewer} (a program)"


@dataclass(frozen=True)
class Standing:
    state: State = "waiting"
    by: str = ""
    """In words that tell a persona from a person."""
    rationale: str = ""
    adjusted: Decimal | None = None
    promoted: bool = True

    @property
    def decision(self) -> str:
        if self.state == "waiting":
            return "Not judged"
        approved = f"Adjusted to {Figure(self.adjusted)}" if self.adjusted else "Approved"
        decision = "Rejected" if self.state == "rejected" else approved
        return decision if self.promoted else f"{decision} (not yet promoted)"

    @property
    def tag(self) -> Tag:
        text, tone = _TAGS[self.state]
        return Tag("Adjusted" if self.state == "approved" and self.adjusted else text, tone)

    @classmethod
    def recorded(cls, proposal: Proposal) -> Self:
        judged = proposal.judged
        if judged is None or judged.decision not in APPROVALS:
            return cls()
        adjusts = judged.decision == "approved_with_adjustment"
        return cls(
            "approved" if judged.human else "persona",
            who(judged.reviewer, judged.human),
            judged.rationale,
            proposal.saving.nominal if adjusts and proposal.saving else None,
        )

    @classmethod
    def since(cls, proposal: Proposal, verdict: Verdict, human: bool, promoted: bool) -> Self:
        """A verdict that came after the run."""
        assert proposal.saving
        figure = verdict.adjusted_saving or Decimal(str(verdict.meta["saving"]["nominal"]))
        state: State
        if not verdict.approves:
            state = "rejected"
        elif figure != proposal.saving.nominal:
            state = "adjusted"
        else:
            state = "persona" if not human else "approved" if promoted else "decided"
        adjusted = figure if state == "adjusted" else verdict.adjusted_saving
        return cls(state, who(verdict.reviewer, human), verdict.rationale, adjusted, promoted)


def verdicts_since(desk: Desk, run: Run) -> dict[str, Standing]:
    """The verdicts that have come since the run, promoted or not, by proposal id."""
    validated = {p.id: p for p in run.proposals.values() if p.outcome == "validated"}
    found = {}
    for key, ruling in rulings(desk.repo, desk.tip, desk.output).standing.items():
        if key in validated and _is_news(ruling, validated[key]):
            found[key] = Standing.since(validated[key], ruling.verdict, ruling.human, True)
    for draft in desk.open_drafts():
        verdict, proposal = draft.verdict, validated.get(draft.id)
        if verdict and proposal and not verdict.pending and verdict.digest == proposal.digest:
            human = not desk.policy.is_persona(verdict.reviewer)
            found[draft.id] = Standing.since(proposal, verdict, human, False)
    return found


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
