"""The checker's ruling on the reasoning of a proposal. No readable ruling is a no."""

from dataclasses import dataclass

from sluice.agents.asking import LONGEST_APPROACH, quoted
from sluice.agents.prompts import prompt
from sluice.agents.questions import Question, Unreadable
from sluice.agents.seat import Seat
from sluice.navigation.excerpts import clip, some
from sluice.proposals.proposal import Judgement, Proposal
from sluice.proposals.wording import describe

RULINGS = {
    "sound": "The lines are what the approach is about, and the clause is about that work.",
    "wrong lines": "The approach would not make these lines cheaper.",
    "wrong clause": "The clause is about something else.",
    "not allowed": "The clause, or an expert, rules this change out.",
}


@dataclass(frozen=True)
class Ruling:
    kind: str
    """One of `RULINGS`, or `unreadable`."""
    reason: str

    @property
    def judgement(self) -> Judgement:
        if self.kind == "sound":
            return Judgement(result="passed", reason=self.reason)
        return Judgement(result="rejected", reason=f"The checker says no: {self.reason}")


async def rule(seat: Seat, case: str) -> Ruling:
    is_capable = seat.session.setup.backends[seat.role].drive == "tools"
    try:
        text = prompt("ruling", proposal=case)
        answer = await seat.ask(Question("ruling", text, RULINGS, with_reason=is_capable))
    except Unreadable as error:
        return Ruling("unreadable", f"It gave no readable ruling: {error}")
    return Ruling(answer.choice, answer.reason or RULINGS[answer.choice])


def stated(proposal: Proposal, currency: str) -> str:
    """A proposal as the proposer puts it to the checker."""
    lines = {line.line: line for line in proposal.lines}
    changes = (clip(describe(change, lines, currency), 240) for change in proposal.changes)
    parts = [
        f"Approach: {clip(proposal.text, LONGEST_APPROACH)}",
        f"Changes: {some(changes, 4, ' ')}",
    ]
    if clause := proposal.requirement:
        parts.append(f"Clause {clip(clause.ref or clause.path, 80)}, {quoted(clause, 400)}")
    return "\n".join(parts)
