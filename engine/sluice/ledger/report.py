"""The ledger of one bundle or of a portfolio. No sum mixes currencies, kinds or steps."""

from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

import msgspec

from okf_tools.errors import ExpectedError
from sluice.ledger.books import STEPS, Book, Progress, book
from sluice.portfolio.folder import second_copy
from sluice.portfolio.processes import apart
from sluice.report.subject import KINDS
from sluice_gate.layout import FORMAT


def report(bundles: Sequence[Path]) -> dict[str, Any]:
    """What `--json` prints, and what the text and the page are made from."""
    books: dict[str, Book] = {}
    unread = []
    for bundle, found in zip(bundles, apart(_read, bundles, few=20), strict=True):
        if isinstance(found, str):
            unread.append({"folder": bundle.name, "error": found})
        elif (first := books.setdefault(found.project.id, found)) is not found:
            unread.append({"folder": bundle.name, "error": second_copy(first.folder)})
    currencies = sorted({each.project.money.code for each in books.values()})
    return {
        "format": FORMAT,
        "totals": {
            code: _totals([each for each in books.values() if each.project.money.code == code])
            for code in currencies
        },
        "projects": [_project(each) for each in books.values()],
        "unread": unread,
    }


def _read(bundle: Path) -> Book | str:
    try:
        return book(bundle)
    except ExpectedError as error:
        return str(error)


def _totals(books: Sequence[Book]) -> dict[str, Any]:
    totals: dict[str, Any] = {}
    for kind in KINDS:
        measures = [m for each in books for m in each.measures if m.kind == kind]
        sums = {step: sum(each.sums[kind][step] for each in books) for step in (*STEPS, "assumed")}
        totals[kind] = {**sums, "realisation": _realisation(measures)}
    return totals


def _realisation(measures: Sequence[Progress]) -> Decimal | None:
    """Results over what was approved, among the measures that have both."""
    pairs = [
        (m.result, a) for m in measures if m.result is not None and (a := m.amounts["approved"])
    ]
    if not pairs:
        return None
    results, approved = (sum(column, Decimal(0)) for column in zip(*pairs, strict=True))
    return round(results / approved, 3)


def _project(found: Book) -> dict[str, Any]:
    return {
        "folder": found.folder,
        "id": found.project.id,
        "title": found.project.title,
        "currency": found.project.money.code,
        "wiki": found.wiki,
        "output": found.output,
        **_totals([found]),
        "measures": [_measure(measure) for measure in found.measures],
    }


def _measure(measure: Progress) -> dict[str, Any]:
    corrected = {earlier for entry in measure.entries for earlier in entry.corrects}
    return {
        "id": measure.id,
        "text": measure.text,
        "kind": measure.kind,
        "dimensions": measure.dimensions,
        **measure.amounts,
        "flags": measure.flags,
        "entries": [
            {"id": entry.id, **msgspec.structs.asdict(entry), "stands": entry.id not in corrected}
            for entry in measure.entries
        ],
    }
