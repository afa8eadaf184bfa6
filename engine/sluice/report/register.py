"""The ranked register, and where in the schedule the money is."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate

from sluice.proposals.measure import Kind
from sluice.proposals.proposal import Proposal
from sluice.report.decision import ranges
from sluice.report.document import Block, Cell, Figure, Paragraph, Ranges, Section, Table, share
from sluice.report.subject import KINDS, Subject, amount, count, saving, title, trust
from sluice_gate.schedule import Line

_LARGEST = 12
_CHARTED = 25


def register(subject: Subject) -> Iterator[Block]:
    if not subject.refs:
        yield Paragraph("No proposal passed every judgement.")
    for kind, name in KINDS.items():
        if subject.ranked[kind]:
            yield Section(f"{name}, in {subject.currency}", list(_of_kind(subject, kind)))


def _of_kind(subject: Subject, kind: Kind) -> Iterator[Block]:
    total, inside = subject.total(kind), subject.packaged(kind)
    figures = (subject.amount_name(kind), "P10", "P90", "Investment")
    headers = ("Ref", "Proposal", "Clause", *figures, "Standing")
    rows = [_row(subject, proposal) for proposal in inside]
    if total.overlap:
        rows.append(("", "Overlap on shared lines", "", Figure(-total.overlap), "", "", "", ""))
    sums = [Figure(value) for value in (total.nominal, total.p10, total.p90, total.investment)]
    if rows:
        yield Table(headers, rows, ["", "The package", "", *sums, ""]).without_empty_columns()
    if len(inside) > 1:
        yield Paragraph(
            "The package's P10 and P90 come from its own trials. They are not sums.", style="aside"
        )
    if outside := [_row(subject, p) for p in subject.ranked[kind][len(inside) :]]:
        yield Table(
            ("Ref", "Left out of the package", *headers[2:]), outside
        ).without_empty_columns()
    if any(trust(proposal) < 1 for proposal in subject.ranked[kind]):
        yield Paragraph("A proposal is ranked down where one like it was rejected.", style="aside")
    if len(bars := ranges(subject, kind)) > 1:
        which = f"The {_CHARTED} largest" if len(bars) > _CHARTED else "Each proposal"
        yield Ranges(f"{which} in the package, from P10 to P90", bars[:_CHARTED])


def _row(subject: Subject, proposal: Proposal) -> Sequence[Cell]:
    figures, costs = saving(proposal), proposal.economics and proposal.economics.costs
    return (
        subject.ref(proposal),
        title(proposal),
        proposal.requirement.ref if proposal.requirement else "",
        *map(Figure, (figures.nominal, figures.p10, figures.p90)),
        Figure(costs) if costs else None,
        subject.tags(proposal),
    )


def money(subject: Subject) -> Iterator[Block]:
    whole = subject.run.record.schedule_total
    lines = sorted(subject.schedule.values(), key=lambda line: -(line.amount or 0))
    touching = defaultdict(list)
    for proposal in (p for proposals in subject.ranked.values() for p in proposals):
        for line in proposal.lines:
            touching[line.line].append(subject.ref(proposal))
    running = enumerate(accumulate(line.amount or 0 for line in lines), 1)
    most = next((rank for rank, so_far in running if so_far >= whole * Decimal("0.8")), len(lines))
    touched = amount(line for line in lines if line.line in touching)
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
    groups = sorted(sections.items(), key=lambda group: -amount(group[1]))
    if rest := [line for _, members in groups[_LARGEST:] for line in members]:
        groups[_LARGEST:] = [(count(len(groups) - _LARGEST, "other section"), rest)]
    whole = subject.run.record.schedule_total
    rows = [(name, Figure(Decimal(len(held))), *_size(held, whole)) for name, held in groups]
    yield Table(("Section", "Lines", "Amount", "Share"), rows)


def _size(lines: Sequence[Line], whole: Decimal) -> tuple[Figure, Figure]:
    return Figure(amount(lines)), share(amount(lines), whole)
