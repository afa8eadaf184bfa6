"""The ledger's report as a document, for the terminal and for HTML alike."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sluice.ledger.books import STEPS
from sluice.report.document import (
    Block,
    Cell,
    Document,
    Figure,
    Paragraph,
    Section,
    Table,
    Tag,
    exact,
    share,
)
from sluice.report.subject import KINDS

Part = Mapping[str, Any]

_STEPS = tuple(step.capitalize() for step in STEPS)
_READING = (
    "Each column is one step of the same savings, so never add them. Proposed and approved are "
    "claims. Contracted and verified are results, each with its evidence. Realisation is the "
    "results over what was approved for the measures that have one. Assumed is the part of "
    "proposed that rests on ranges with no source."
)


def document(report: Part) -> Document:
    projects, unread = report["projects"], report["unread"]
    left_out = [
        Paragraph(each["error"], f"{each['folder']} is left out.", "caution") for each in unread
    ]
    sections = [
        Section(
            "Totals",
            [*left_out, _totals(report["totals"]), Paragraph(_READING, style="aside")],
            "totals",
        ),
        Section("Projects", list(_projects(projects)) if len(projects) > 1 else [], "projects"),
        Section("Measures", _measures(projects), "measures"),
        Section("Entries", _entries(projects), "entries"),
    ]
    title = projects[0]["title"] if len(projects) == 1 else f"{len(projects):,} projects"
    status = Tag("Incomplete", "bad") if unread else Tag("Claims and results")
    return Document(title, "Savings ledger", status, [each for each in sections if each.blocks])


def _steps(part: Part) -> list[Cell]:
    return [None if part[step] is None else Figure(part[step]) for step in STEPS]


def _sums(part: Part) -> list[Cell]:
    rate = part["realisation"]
    return [*_steps(part), None if rate is None else share(rate, digits=0)]


def _totals(totals: Part) -> Table:
    rows = [
        [heading, currency, *_sums(total[kind]), Figure(total[kind]["assumed"])]
        for currency, total in totals.items()
        for kind, heading in KINDS.items()
    ]
    return Table(("Kind", "Currency", *_STEPS, "Realisation", "Assumed"), rows)


def _projects(projects: Sequence[Part]) -> Iterator[Block]:
    for kind, heading in KINDS.items():
        rows = [
            [project["folder"], project["currency"], *_sums(project[kind])]
            for project in sorted(projects, key=lambda p: (p["currency"], -p[kind]["proposed"]))
            if any(project[kind].values())
        ]
        if rows:
            yield Section(heading, [Table(("Project", "Currency", *_STEPS, "Realisation"), rows)])


def _listing(headers: Sequence[str], rows: list[list[Cell]], projects: int) -> list[Block]:
    """The first column names the project, which the report of a single one leaves out."""
    start = 0 if projects > 1 else 1
    table = Table(headers[start:], [row[start:] for row in rows])
    return [table.without_empty_columns()] if rows else []


def _measures(projects: Sequence[Part]) -> list[Block]:
    """Of a portfolio's thousands, only those that experts have judged."""
    rows = [
        [
            *(project["folder"], measure["id"][:7], measure["text"], measure["kind"]),
            *(project["currency"], *_steps(measure), "; ".join(measure["flags"])),
        ]
        for project in projects
        for measure in project["measures"]
        if len(projects) == 1 or measure["approved"] or measure["entries"]
    ]
    headers = ("Project", "Id", "Measure", "Kind", "Currency", *_STEPS, "Flags")
    shared = sum(len(m["dimensions"]) > 1 for project in projects for m in project["measures"])
    note = Paragraph(
        f"Measures under several dimensions, each counted once: {shared:,}.", style="aside"
    )
    return [*_listing(headers, rows, len(projects)), *([note] if shared else [])]


def _entries(projects: Sequence[Part]) -> list[Block]:
    rows = [
        [
            *(project["folder"], measure["id"][:7], str(entry["date"]), entry["stage"]),
            *(exact(entry["amount"], 2), entry["currency"], entry["author"], entry["evidence"]),
            None if entry["stands"] else Tag("corrected", "caution"),
        ]
        for project in projects
        for measure in project["measures"]
        for entry in measure["entries"]
    ]
    headers = ("Project", "Id", "Date", "Stage", "Amount", "Currency", "Author", "Evidence", "Note")
    return _listing(headers, rows, len(projects))
