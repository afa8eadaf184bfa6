"""The ledger's report as a document, for the terminal and for HTML alike."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sluice.ledger.books import BY_PERSONA, OUTSIZED, REVOKED, STEPS
from sluice.ledger.results import OUTSIZE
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
_DOUBTS = {
    BY_PERSONA: "Approvals in these totals that a persona gave, and no person",
    REVOKED: "Measures whose results are in these totals, though their approval was revoked",
    OUTSIZED: f"Results in these totals that are over {OUTSIZE} times what was approved",
}


def document(report: Part) -> Document:
    projects, unread = report["projects"], report["unread"]
    left_out = [
        Paragraph(each["error"], f"{each['folder']} is left out.", "caution") for each in unread
    ]
    sections = [
        Section(
            "Totals",
            [*left_out, _totals(report["totals"]), *_doubts(projects), *_asides(projects)],
            "totals",
        ),
        Section("Projects", list(_projects(projects)) if len(projects) > 1 else [], "projects"),
        Section("Measures", _measures(projects), "measures"),
        Section("Entries", _entries(projects), "entries"),
    ]
    title = projects[0]["title"] if len(projects) == 1 else f"{len(projects):,} projects"
    status = Tag("Incomplete", "bad") if unread else Tag("Claims and results")
    return Document(title, "Savings ledger", status, [each for each in sections if each.blocks])


def _doubts(projects: Sequence[Part]) -> Iterator[Block]:
    """Beside the totals, since their reader may never get to the flags of a measure."""
    flags = Counter(flag for p in projects for m in p["measures"] for flag in m["flags"])
    for flag, counted in _DOUBTS.items():
        if flags[flag]:
            yield Paragraph(f"{counted}: {flags[flag]:,}.", style="caution")


def _asides(projects: Sequence[Part]) -> Iterator[Block]:
    yield Paragraph(_READING, style="aside")
    if shared := sum(len(m["dimensions"]) > 1 for p in projects for m in p["measures"]):
        note = f"Measures under several dimensions, each counted once: {shared:,}."
        yield Paragraph(note, style="aside")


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
            table = Table(("Project", "Currency", *_STEPS, "Realisation"), rows)
            yield Section(heading, [table.without_empty_columns()])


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
    return _listing(headers, rows, len(projects))


def _entries(projects: Sequence[Part]) -> list[Block]:
    rows = [
        [
            *(project["folder"], measure["id"][:7], str(entry["date"]), entry["stage"]),
            *(exact(entry["amount"], 2), entry["currency"]),
            None if entry["stands"] else Tag("corrected", "caution"),
            *(entry["evidence"], entry["author"]),
        ]
        for project in projects
        for measure in project["measures"]
        for entry in measure["entries"]
    ]
    headers = ("Project", "Id", "Date", "Stage", "Amount", "Currency", "Note", "Evidence", "Author")
    return _listing(headers, rows, len(projects))
