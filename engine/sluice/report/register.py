"""The ranked register, and where in the schedule the money is."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate

from sluice.proposals.measure import Kind
from sluice.proposals.proposal import Proposal
from sluice.report.decision import ranges
from sluice.report.document import Block, Cell, Figure, Paragraph, Ranges, Section, Table, share
from sluice.report.subject import KINDS, Subject, count, saving, title, trust
from sluice_gate.schedule import Line

_LARGEST = 12
_CHARTED = 25


def register(subject: Subject) -> Iterator[Block]:
    if not subject.refs:
        yield Paragraph("No proposal passed every judgement.")
    for kind, name in KINDS.items():
        if subject.ranked[kind]:
            yield Section(f"{name}, in {subject.currency}", list(_of_kind(subject, kind)))
    yield Section("Where the money is", list(_money(subject)))


def _of_kind(subject: Subject, kind: Kind) -> Iterator[Block]:
    total, proposals = subject.total(kind), subject.ranked[kind]
    headers = ("Ref", "Proposal", "Clause", "Net saving", "P10", "P90", "Investment", "Standing")
    together = ("", "The package", "", *map(Figure, (total.nominal, total.p10, total.p90)))
    rows = [_row(subject, proposal) for proposal in proposals]
    yield Table(headers, rows, (*together, Figure(total.investment), "")).without_empty_columns()
    notes = {
        "The package's P10 and P90 come from its own trials, and are not the columns' sums.": (
            len(total.proposals) > 1
        ),
        "What is left out does not count towards it.": len(proposals) > len(total.proposals),
        "A proposal is ranked down where experts have rejected one like it.": any(
            trust(proposal) < 1 for proposal in proposals
        ),
    }
    if text := " ".join(note for note, holds in notes.items() if holds):
        yield Paragraph(text, style="aside")
    if len(bars := ranges(subject, kind)) > 1:
        which = f"The {_CHARTED} largest" if len(bars) > _CHARTED else "Each proposal"
        yield Ranges(f"{which} in the package, from P10 to P90", bars[:_CHARTED])


def _row(subject: Subject, proposal: Proposal) -> Sequence[Cell]:
    figures, costs = saving(proposal), proposal.economics and proposal.economics.costs
    return (
        subject.ref(proposal),
        title(proposal),
        proposal.requirement and proposal.requirement.ref,
        *map(Figure, (figures.nominal, figures.p10, figures.p90)),
        Figure(costs) if costs else None,
        subject.tags(proposal),
    )


def _money(subject: Subject) -> Iterator[Block]:
    whole = subject.run.record.schedule_total
    lines = sorted(subject.schedule.values(), key=lambda line: -_amount(line))
    touching = defaultdict(list)
    for proposal in (p for proposals in subject.ranked.values() for p in proposals):
        for line in proposal.lines:
            touching[line.line].append(subject.ref(proposal))
    running = enumerate(accumulate(map(_amount, lines)), 1)
    most = next((rank for rank, amount in running if amount >= whole * Decimal("0.8")), len(lines))
    touched = sum((_amount(line) for line in lines if line.line in touching), Decimal(0))
    yield Paragraph(
        f"Four fifths of the cost lies in {most:,} of the {count(len(lines), 'line')}. The "
        f"proposals touch {count(len(touching), 'line')}, with {share(touched, whole, 0)} of the "
        "cost. A large line with no proposal is a place for an expert to add a direction."
    )
    rows: list[Sequence[Cell]] = [
        (line.line, line.code, line.description, *_size([line], whole), (*touching[line.line],))
        for line in lines[:_LARGEST]
    ]
    if rest := lines[_LARGEST:]:
        rows.append(("", "", count(len(rest), "other line"), *_size(rest, whole), ()))
    headers = ("Line", "Code", "Description", "Amount", "Share", "Proposals")
    total = ("", "", "The schedule", *_size(lines, whole), "")
    yield Table(headers, rows, total).without_empty_columns()
    yield from _by_section(subject, lines)


def _by_section(subject: Subject, lines: Sequence[Line]) -> Iterator[Table]:
    sections = defaultdict(list)
    for line in lines:
        sections[line.section or "No section"].append(line)
    if len(sections) < 2:
        return
    groups = sorted(sections.items(), key=lambda group: -sum(map(_amount, group[1])))
    if rest := [line for _, members in groups[_LARGEST:] for line in members]:
        groups[_LARGEST:] = [(count(len(groups) - _LARGEST, "other section"), rest)]
    whole = subject.run.record.schedule_total
    rows = [(name, Figure(Decimal(len(held))), *_size(held, whole)) for name, held in groups]
    yield Table(("Section", "Lines", "Amount", "Share"), rows)


def _amount(line: Line) -> Decimal:
    return line.amount or Decimal(0)


def _size(lines: Sequence[Line], whole: Decimal) -> tuple[Figure, Figure]:
    amount = sum(map(_amount, lines), Decimal(0))
    return Figure(amount), share(amount, whole)
