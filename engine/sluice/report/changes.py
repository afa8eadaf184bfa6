"""What changed from one round to the next."""

from collections.abc import Iterator, Sequence

from okf_tools.errors import ExpectedError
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
from sluice.runs import store
from sluice.runs.artefacts import Run
from sluice.runs.compare import Difference, between


def since_last_round(subject: Subject) -> list[Block]:
    repo, output = subject.repo, subject.run.record.output
    earlier = store.run_ids(repo, output)
    if not earlier:
        return [Paragraph("This is the first round.")]
    try:
        return list(changes(subject, store.load(repo, earlier[-1], output)))
    except ExpectedError:
        # One damaged run must not keep every later one from being recorded.
        return [Paragraph(f"Run {earlier[-1]} cannot be read, so there is no comparison.")]


def changes(subject: Subject, old: Run) -> Iterator[Block]:
    found, before = between(subject.repo, old, subject.run), len(old.proposals)
    kept = f"{len(found.kept)} of its {count(before, 'proposal')} ({share(len(found.kept), before, 0)})"
    yield Paragraph(
        f"Against run {old.id}, run {subject.run.id} leaves {kept} alone. Changed: "
        f"{len(found.changed)}. New: {len(found.added)}. Gone: {len(found.removed)}."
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
            table = Table(("Proposal", "Before", "After", "What", "Why"), rows)
            yield Section(name, [table.without_empty_columns()])
    if found.why:
        yield Section("What the two runs were given", [Points([*map(_cause, found.why)])])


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
        _sentence("; ".join(what)),
        " ".join(_cause(why).text for why in difference.why),
    )


def _figure(proposal: Proposal | None) -> Figure | None:
    counts = proposal and proposal.outcome == "validated" and proposal.saving
    return Figure(counts.nominal) if counts else None


def _cause(cause: str) -> Paragraph:
    return Paragraph(_sentence(cause))


def _sentence(text: str) -> str:
    return text and text[0].upper() + text[1:] + ("" if text.endswith((".", "!", "?")) else ".")
