"""One sheet for each proposal: all that an expert needs in order to judge it."""

from collections import defaultdict
from collections.abc import Iterator

from sluice.proposals.measure import Basis, Change, Citation
from sluice.proposals.proposal import Earlier, Judgement, Proposal
from sluice.proposals.wording import describe, number
from sluice.report import figures
from sluice.report.document import (
    Block,
    Facts,
    Figure,
    Paragraph,
    Points,
    Quote,
    Section,
    share,
)
from sluice.report.standing import who
from sluice.report.subject import Subject, count, reason

_BASES: dict[Basis, str] = {
    "history": "From earlier prices.",
    "method": "From the method's source.",
    "expert": "From an expert.",
    "assumed": "Assumed.",
}
_PASSED = {
    "validator": "The figures agree with the schedule, the caps and the limit on risk.",
    "design": "A clause that governs the work is quoted word for word, and no rule forbids it.",
    "price": "There are enough earlier prices to compare with.",
}


def sheets(subject: Subject) -> Iterator[Block]:
    if not subject.refs:
        yield Paragraph("There are none.")
    yield from (sheet(subject, p) for proposals in subject.ranked.values() for p in proposals)


def sheet(subject: Subject, proposal: Proposal) -> Section:
    parts: dict[str, list[Block]] = {
        "What changes": [*figures.lines(subject, proposal), *figures.net(subject, proposal)],
        "The ranges and their source": [
            *_ranges(subject, proposal),
            *figures.histories(subject, proposal),
            *figures.uncertainties(proposal),
        ],
        "What governs it": [*_clauses(proposal)],
        "To weigh": [*_to_weigh(subject, proposal)],
        "What has been said": [*_verdicts(subject, proposal)],
        "The three judgements": [_judgements(proposal)],
    }
    blocks = [
        *_opening(subject, proposal),
        *figures.headline(subject, proposal),
        *(Section(heading, held) for heading, held in parts.items() if held),
        Paragraph(_provenance(proposal), style="aside"),
    ]
    return Section(subject.name(proposal), blocks, proposal.id, subject.tags(proposal))


def _opening(subject: Subject, proposal: Proposal) -> Iterator[Paragraph]:
    method = subject.page(proposal.method) if proposal.method else None
    if method and (idea := method.text("description")):
        yield Paragraph(idea, "" if method.title == proposal.text else "The method:")
    if proposal.reason:
        yield Paragraph(reason(proposal), style="caution")


def _ranges(subject: Subject, proposal: Proposal) -> Iterator[Block]:
    """Changes that have one source are listed together, above it."""
    lines = {line.line: line for line in proposal.lines}
    by_source = defaultdict(list)
    for change in proposal.changes:
        value = change.range
        source = (value.source, _BASES[value.basis]) if value and change.lever != "remove" else None
        by_source[source].append(
            Paragraph(describe(change, lines, subject.currency) + _growth(change))
        )
    for source, changes in by_source.items():
        yield Points(changes)
        if source:
            text, label = source
            yield Paragraph(text, "" if text.startswith(label[:-1]) else label, "aside")
    if learned := proposal.learned:
        moved = share(abs(learned.factor - 1))
        yield Paragraph(
            f"The method's range is {moved} {'higher' if learned.factor > 1 else 'lower'} after "
            f"{count(len(learned.verdicts), 'verdict')} on similar lines: "
            f"{', '.join(learned.verdicts)}. The fewer the verdicts, the less they move it.",
            "Learned.",
        )


def _growth(change: Change) -> str:
    if not any(change.escalation):
        return ""
    low, high = number(min(change.escalation)), number(max(change.escalation))
    return f" It grows by {low if low == high else f'{low} to {high}'}% a year, in real terms."


def _clauses(proposal: Proposal) -> Iterator[Block]:
    cited = (proposal.requirement, *proposal.further_requirements)
    for clause in dict.fromkeys(filter(None, (*cited, proposal.judgements.support.clause))):
        yield Quote(clause.quote, clause_name(clause), clause.path)
    for waiver in proposal.waivers:
        label = (
            f"{waiver.requirement} is relaxed by {waiver.author}, in the waiver “{waiver.name}”."
        )
        yield Paragraph(waiver.text, label, "caution")


def clause_name(clause: Citation) -> str:
    ref = "" if clause.title.startswith(clause.ref) else clause.ref
    return f"{ref} {clause.title}".strip() or clause.path


def _to_weigh(subject: Subject, proposal: Proposal) -> Iterator[Paragraph]:
    price = (
        "The contract is awarded, so this is a question to ask, not a saving."
        if subject.awarded
        else "This is budget to release: the work stays the same, and the bids set its price."
    )
    if proposal.kind == "price":
        yield Paragraph(f"{price} The history does not know this site's conditions.")
    if proposal.drawbacks or (proposal.kind == "design" and proposal.changes):
        yield Paragraph(proposal.drawbacks or "None has been written down.", "Drawbacks.")
    points = {
        "Left out of the package.": subject.run.package.left_out.get(proposal.id, ""),
        "It cannot go with": ", ".join(proposal.excludes),
        "It needs": ", ".join(proposal.requires),
    }
    yield from (Paragraph(subject.with_refs(text), label) for label, text in points.items() if text)
    if proposal.candidates:
        yield Paragraph("; or ".join(proposal.candidates), "The nearest lines:")


def _verdicts(subject: Subject, proposal: Proposal) -> Iterator[Quote]:
    later = subject.since and subject.since.verdicts.get(proposal.id)
    judged = proposal.judged
    if later:
        yield Quote(later.rationale, f"Since this run: {later}")
    if judged:
        decision = judged.decision.replace("_", " ").capitalize()
        yield Quote(judged.rationale, f"{decision} by {judged.by}, in run {judged.run}")
    for earlier in proposal.earlier:
        if not (judged and (earlier.id, earlier.rationale) == (proposal.id, judged.rationale)):
            yield Quote(earlier.rationale, _earlier(earlier, proposal))
    for note in proposal.notes:
        yield Quote(note.text, f"{note.kind.capitalize()} from {note.author}")


def _earlier(verdict: Earlier, proposal: Proposal) -> str:
    on = "this measure" if verdict.id == proposal.id else f"“{verdict.text}” ({verdict.id})"
    decision = verdict.decision.replace("_", " ")
    figure = f" to {Figure(verdict.adjusted_saving)}" if verdict.adjusted_saving else ""
    source = {"record": "", "inbox": ", from the inbox, which only advises"}
    return (
        f"Earlier, on {on}: {decision}{figure} by {who(verdict.reviewer, verdict.human)}"
        + source.get(verdict.source, f", in the {verdict.source}")
    )


def _judgements(proposal: Proposal) -> Facts:
    judgements = proposal.judgements
    unchecked = "A verdict stands in its place." if proposal.judged else "No model was used."
    checker = judgements.checker
    idle = checker.result == "not run" and (proposal.judged or proposal.proposer == "builtin")
    return Facts(
        [
            ("The numbers", _ruling(judgements.validator, _PASSED["validator"])),
            ("The support", _ruling(judgements.support, _PASSED[proposal.kind])),
            ("The checker", _ruling(checker, unchecked if idle else "")),
        ]
    )


def _ruling(judgement: Judgement, usual: str) -> str:
    return f"{judgement.result.capitalize()}. {judgement.reason or usual}".strip()


def _provenance(proposal: Proposal) -> str:
    method = f", method {proposal.method}" if proposal.method else ""
    return f"Id {proposal.id}, approach {proposal.approach}{method}, by {proposal.proposer}."
