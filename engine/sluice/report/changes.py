"""What changed from one round to the next."""

from collections.abc import Iterable, Iterator, Sequence

from sluice.proposals.proposal import Proposal
from sluice.report.document import (
    Block,
    Cell,
    Figure,
    Link,
    Paragraph,
    Points,
    Section,
    Table,
    share,
)
from sluice.report.subject import KINDS, Subject, count, title
from sluice.runs.compare import Comparison, Difference


def since_last_round(subject: Subject) -> Iterable[Block]:
    found = subject.last_round
    return [Paragraph(found)] if isinstance(found, str) else changes(subject, found)


def left_alone(found: Comparison) -> str:
    kept, before = len(found.kept), found.live
    if not before:
        return "it had no live proposal."
    part = f" ({share(kept, before, 0)})"
    return f"{kept} of its {count(before, 'live proposal')}{part} stayed as they were."


def changes(subject: Subject, found: Comparison) -> Iterator[Block]:
    old = found.old
    yield Paragraph(
        f"Since run {old.id}, {left_alone(found)} With those that were not put forward, "
        f"changed: {len(found.changed)}; new: {len(found.added)}; gone: {len(found.removed)}."
    )
    totals = [
        (KINDS[kind], Figure(t["before"]), Figure(t["after"]), Figure(t["change"], signed=True))
        for kind in KINDS
        if (t := found.package[kind])
    ]
    yield Table((subject.currency, f"Run {old.id}", f"Run {subject.run.id}", "Change"), totals)
    for name, group in {
        "Changed": found.changed,
        "New": found.added,
        "Gone": found.removed,
    }.items():
        if rows := [_row(subject, difference) for difference in group]:
            table = Table(("Proposal", "Before", "After", "What and why"), rows)
            yield Section(name, [table.without_empty_columns()])
    if found.why:
        yield Section(
            "How their inputs differ", [Points([Paragraph(_sentence(why)) for why in found.why])]
        )


def _row(subject: Subject, difference: Difference) -> Sequence[Cell]:
    proposal, before, after = difference.proposal, difference.before, difference.after
    linked = after and after.id in subject.refs
    # The figures have their own columns.
    what = [text for text in difference.what if "validated at" not in text]
    if not (before and after):
        what = [proposal.outcome] if what else []
    elif difference.flipped:
        what.insert(0, f"was {before.outcome}, now {after.outcome}")
    return (
        Link(subject.name(proposal), proposal.id) if linked else title(proposal),
        _figure(before),
        _figure(after),
        " ".join(map(_sentence, (*what, *difference.why))),
    )


def _figure(proposal: Proposal | None) -> Figure | None:
    counts = proposal and proposal.outcome == "validated" and proposal.saving
    return Figure(counts.nominal) if counts else None


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:] + ("" if text.endswith((".", "!", "?")) else ".")
