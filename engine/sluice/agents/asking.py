"""The proposer's steps as one question at a time, which any model can follow."""

from sluice.agents.choices import NONE, Choice, Choices
from sluice.agents.prompts import prompt
from sluice.agents.questions import Question
from sluice.agents.seat import Seat
from sluice.navigation.excerpts import clip, work_of
from sluice.proposals.measure import Citation
from sluice_gate.schedule import Line

LONGEST_APPROACH = 1_000
NO_LINES = "The model found no line of the schedule that this approach would lower."


async def choose(seat: Seat, choices: Choices, objection: str) -> Choice:
    parts = {
        "approach": clip(choices.brief.approach.text, LONGEST_APPROACH),
        "objection": objection,
    }
    lead = choices.brief.lead
    if not choices.is_stated:
        lines = await _lines(seat, choices, parts)
        lead = choices.confirm(lines) if lines else choices.nothing(NO_LINES)
        if not lead.lines:
            return Choice(lead, unconfirmed=lines)
    clauses = choices.clauses(lead.lines)
    if len(clauses) < 2:
        return Choice(lead, next(iter(clauses), None))
    refs = [clause.ref for clause in clauses]
    by_name = {c.ref if c.ref and refs.count(c.ref) == 1 else c.path: c for c in clauses}
    text = prompt("clause", work=work_of(lead.lines), **parts)
    options = {key: quoted(clause, 160) for key, clause in by_name.items()}
    return Choice(lead, by_name[(await seat.ask(Question("clause", text, options))).choice])


def quoted(clause: Citation, most: int) -> str:
    return f"{clip(clause.title, 60)}: “{clip(clause.quote, most)}”"


async def _lines(seat: Seat, choices: Choices, parts: dict[str, str]) -> tuple[Line, ...]:
    groups = choices.groups
    options = {key: work_of(group) for key, group in groups.items()} | {NONE: "none of these"}
    answer = await seat.ask(Question("lines", prompt("lines", **parts), options))
    return groups.get(answer.choice, ())
