"""What was looked at and not put forward, and why."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from sluice.report.advice import without_advice
from sluice.report.document import Block, Cell, Paragraph, Section, Table
from sluice.report.subject import Subject, title
from sluice.runs.artefacts import Row

_GROUPS = {
    "Rejected by a verdict": "These stay out until the verdict is reopened or their lines change.",
    "Forbidden by a requirement": "An expert's waiver of the clause would let these be weighed.",
    "The numbers do not hold": "The calculation refused these.",
    "Refused by the checker": "A second model found the reasoning unsound.",
    "Waiting for a price": "These have their lines and their clause. No price is ever invented.",
    "Unsupported": "Nothing is claimed for these: there is too little to stand on.",
    "Not taken up": "The run did not weigh these on their own.",
}
_SET_ASIDE = {
    "out of scope": "Its lines are outside the dimensions of this run.",
    "over the limit": "It fell below the run's limit on the number of proposals.",
    "not reached": "The run stopped before it came to this.",
}


def refusals(subject: Subject) -> Iterator[Block]:
    groups = defaultdict(list)
    for row in subject.run.coverage.rows:
        if row.status != "proposed" or row.outcome != "validated":
            groups[_group(subject, row)].append(_cells(subject, row))
    if not groups:
        yield Paragraph("Every approach that the run looked at is in the register.")
    for name, meaning in _GROUPS.items():
        if rows := groups.get(name):
            table = Table(("Approach", "Lines", "Why"), rows).without_empty_columns()
            yield Section(f"{name} ({len(rows)})", [Paragraph(meaning, style="aside"), table])


def _group(subject: Subject, row: Row) -> str:
    proposal = subject.run.proposals.get(row.proposal or "")
    if proposal is None or row.status != "proposed":
        return "Not taken up"
    if proposal.outcome == "unsupported":
        return "Waiting for a price" if proposal.needs else "Unsupported"
    if proposal.judged and proposal.judged.decision == "rejected":
        return "Rejected by a verdict"
    if proposal.judgements.validator.result == "rejected":
        return "The numbers do not hold"
    forbidden = proposal.judgements.support.result == "rejected"
    return "Forbidden by a requirement" if forbidden else "Refused by the checker"


def _cells(subject: Subject, row: Row) -> Sequence[Cell]:
    proposal = subject.run.proposals.get(row.proposal or "")
    if proposal is None:
        return row.text, "", row.reason or _SET_ASIDE.get(row.status, "")
    lines = ", ".join(line.line for line in proposal.lines)
    if row.status == "same measure":
        same = f"It comes to the same measure as “{subject.name(proposal)}”."
        return row.text, lines, f"{same} {row.reason or ''}".strip()
    nearest = f" The nearest: {proposal.candidates[0]}." if proposal.candidates else ""
    why = proposal.reason or ""
    return title(proposal), lines, (why if proposal.judged else without_advice(why)) + nearest
