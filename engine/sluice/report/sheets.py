"""One sheet for each proposal: all that an expert needs in order to judge it."""

from collections import defaultdict
from collections.abc import Iterator

from sluice.proposals.measure import Basis, Change
from sluice.proposals.proposal import Earlier, Judgement, Proposal
from sluice.proposals.wording import describe, number
from sluice.report import figures
from sluice.report.advice import without_advice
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
from sluice.report.footing import footing, summarised
from sluice.report.standing import who
from sluice.report.subject import SCRIPTED, Subject, clause_name, count, reason, scale

_BASES: dict[Basis, str] = {
    "history": "From earlier prices.",
    "method": "From the method's source.",
    "expert": "An expert's own figure.",
    "assumed": "Assumed.",
}
_HOLD = "The figures agree with the schedule, the caps and the limit on risk."
_GOVERNS = (
    "It governs these lines and is quoted word for word, and no rule on record forbids the change. "
    "Whether the change complies with it has not been checked."
)


def sheets(subject: Subject) -> Iterator[Block]:
    if not subject.refs:
        yield Paragraph("There are none.")
    yield from (sheet(subject, p) for proposals in subject.ranked.values() for p in proposals)


def sheet(subject: Subject, proposal: Proposal) -> Section:
    parts: dict[str, list[Block]] = {
        "What changes": [*figures.lines(subject, proposal), *figures.net(subject, proposal)],
        f"The ranges{' as proposed,' * (scale(proposal) != 1)} and their source": [
            *_ranges(subject, proposal),
            *figures.histories(subject, proposal),
            *figures.uncertainties(proposal),
        ],
        "The clause to check it against": [*_clauses(subject, proposal)],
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
        by_source[_source(proposal, change)].append(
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


def _source(proposal: Proposal, change: Change) -> tuple[str, str] | None:
    """Where a range comes from, and its label."""
    value = change.range
    if value is None or change.lever == "remove":
        return None
    if summarised(change):
        return value.source, "From a published summary only."
    if value.basis == "expert" and _from_persona(proposal, value.source):
        return value.source, "A persona's figure, so assumed."
    text = without_advice(value.source) if value.basis == "assumed" else value.source
    return text, _BASES[value.basis]


def _from_persona(proposal: Proposal, source: str) -> bool:
    """A corrected range names its correction. Any other was stated with the direction."""
    corrections = [n for n in proposal.notes if n.kind == "correction" and n.path in source]
    givers = corrections or [note for note in proposal.notes if note.kind == "direction"]
    return any(not note.human for note in givers)


def _growth(change: Change) -> str:
    if not any(change.escalation):
        return ""
    low, high = number(min(change.escalation)), number(max(change.escalation))
    return f" It grows by {low if low == high else f'{low} to {high}'}% a year, in real terms."


def _clauses(subject: Subject, proposal: Proposal) -> Iterator[Block]:
    cited = (proposal.requirement, *proposal.further_requirements)
    for clause in dict.fromkeys(filter(None, (*cited, proposal.judgements.support.clause))):
        yield Quote(clause.quote, clause_name(clause), clause.path)
    if sharing := proposal.shared_under:
        yield Quote(sharing.quote, f"{clause_name(sharing)}, which sets the share", sharing.path)
    for waiver in proposal.waivers:
        author = who(waiver.author, not subject.policy.is_persona(waiver.author))
        label = f"{waiver.requirement} is relaxed by {author}, in the waiver “{waiver.name}”."
        yield Paragraph(waiver.text, label, "caution")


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
        yield Quote(note.text, f"{note.kind.capitalize()} from {who(note.author, note.human)}")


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
    return Facts(
        [
            ("The numbers", _ruling(proposal.judgements.validator, _HOLD)),
            _support(proposal),
            ("The checker", _checker(proposal)),
        ]
    )


def _checker(proposal: Proposal) -> str:
    checker = proposal.judgements.checker
    if checker.result == "not run":
        reasons = {
            "A verdict stands in its place.": proposal.judged,
            "No model was used.": proposal.proposer == "builtin",
            "It reads only design changes.": proposal.kind == "price",
        }
        return _ruling(checker, next((why for why, holds in reasons.items() if holds), ""))
    if proposal.proposer == SCRIPTED:
        return f"A script answered “{checker.result}”. No model has read this proposal."
    return f"{_ruling(checker, '')} That is a language model's reading, not an engineer's."


def _support(proposal: Proposal) -> tuple[str, str]:
    """It finds a clause or some prices. "Passed" would read as if they bore the change out."""
    support, design = proposal.judgements.support, proposal.kind == "design"
    found = "There are enough earlier prices to compare with."
    if footing(proposal) == "summary":
        found = "There is a published summary to compare with, but not the prices behind it."
    said = f"Found. {_GOVERNS if design else found}"
    return (
        "The clause" if design else "The history",
        said if support.result == "passed" else _ruling(support, ""),
    )


def _ruling(judgement: Judgement, usual: str) -> str:
    return f"{judgement.result.capitalize()}. {judgement.reason or usual}".strip()


def _provenance(proposal: Proposal) -> str:
    method = f", method {proposal.method}" if proposal.method else ""
    return f"Id {proposal.id}, approach {proposal.approach}{method}, by {proposal.proposer}."
