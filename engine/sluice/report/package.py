"""The package: what can be carried out together, with nothing counted twice."""

from collections.abc import Iterator

from sluice.proposals.measure import Kind
from sluice.report.decision import ranges
from sluice.report.document import (
    Block,
    Cell,
    Distribution,
    Figure,
    Paragraph,
    Section,
    Table,
    Tornado,
    exact,
)
from sluice.report.figures import steps
from sluice.report.subject import KINDS, Subject, saving, title

_MOST_DRIVERS = 8


def package(subject: Subject) -> Iterator[Block]:
    kinds = [kind for kind in KINDS if subject.packaged(kind)]
    yield Paragraph(
        "The package is the set of proposals with the largest mean saving that can be carried out "
        "together. Approved ones come first. A line goes to one proposal of each kind, unless all "
        "of its cuts are approved: those compound, and the overlap is taken off."
        if kinds
        else "The package is empty."
    )
    if kinds:
        yield _reckoning(subject, kinds)
    if between := subject.run.package.between_kinds:
        yield Paragraph(
            f"If the design changes are made, the price findings fall by {subject.money(between)}, "
            "since some of that work is no longer bought.",
            style="aside",
        )
    yield from _left_out(subject)
    terms, used = subject.run.record.terms, subject.run.package.used
    if limits := [(name, exact(terms.limits[name]), exact(used[name])) for name in sorted(used)]:
        yield Section("Limits", [Table(("Limit", "At most", "Used"), limits)])
    for kind in kinds:
        if charts := list(_risk(subject, kind)):
            yield Section(f"How sure the {KINDS[kind].lower()} are", charts)


def _reckoning(subject: Subject, kinds: list[Kind]) -> Table:
    columns = [
        {**steps(subject.packaged(kind)), "Overlap on shared lines": -subject.total(kind).overlap}
        for kind in kinds
    ]
    always = ("Investment", "Overlap on shared lines")
    rows: list[list[Cell]] = [
        [name, *(subject.cents(column[name]) for column in columns)]
        for name in columns[0]
        if name in always or any(column[name] for column in columns)
    ]
    total = ["Net", *(subject.cents(subject.total(kind).nominal) for kind in kinds)]
    return Table([subject.currency, *(KINDS[kind] for kind in kinds)], rows, total)


def _left_out(subject: Subject) -> Iterator[Section]:
    reasons = subject.run.package.left_out
    rows = [
        (subject.ref(p), title(p), Figure(saving(p).nominal), subject.with_refs(reasons[p.id]))
        for proposals in subject.ranked.values()
        for p in proposals
        if p.id in reasons
    ]
    if rows:
        yield Section("Sound, but left out", [Table(("Ref", "Proposal", "Alone", "Why"), rows)])


def _risk(subject: Subject, kind: Kind) -> Iterator[Block]:
    total = subject.total(kind)
    if total.p10 == total.p90:
        return
    marks = {"P10": total.p10, "P50": total.p50, "P90": total.p90}
    caption = f"The spread of the result over the trials, in {subject.currency}"
    yield Distribution(caption, kind, total.percentiles, marks)
    widest = sorted(ranges(subject, kind), key=lambda bar: bar.low - bar.high)[:_MOST_DRIVERS]
    if len(widest) > 1:
        yield Tornado("What moves it most, as each proposal goes from its P10 to its P90", widest)
