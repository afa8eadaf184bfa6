"""The report as a workbook: a worksheet for each section, with figures as exact numbers."""

import io
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

import xlsxwriter

from sluice.report.document import (
    Block,
    Cards,
    Cell,
    Distribution,
    Document,
    Facts,
    Figure,
    Paragraph,
    Points,
    Quote,
    Section,
    Table,
    Tornado,
    words,
)

Look = Literal["title", "heading", "subheading", "text", "quote", "header", "cell", "total"]

_LOOKS: dict[Look, dict[str, object]] = {
    "title": {"bold": True, "font_size": 16},
    "heading": {"bold": True, "font_size": 13},
    "subheading": {"bold": True, "font_color": "#55626F"},
    "text": {},
    "quote": {"italic": True, "indent": 1},
    "header": {"bold": True, "bottom": 1, "bg_color": "#E9EDF1"},
    "cell": {"bottom": 1, "bottom_color": "#D9DEE3"},
    "total": {"bold": True, "top": 1},
}
_NARROWEST, _WIDEST, _PAGE = 8, 48, 110
"""Column widths, and the least width of a worksheet, in characters."""
_LINE, _TALLEST = 15, 409
"""Row heights in points. The latter is Excel's limit."""


@dataclass(frozen=True)
class _Row:
    cells: Sequence[Cell]
    look: Look
    numeric: Sequence[bool] = ()
    """By column, in a table. In any other row, the last cell runs to the edge."""


def write(report: Document) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"title": f"{report.title}: {report.subtitle}"})
        looks = cache(lambda look, figure: book.add_format(_format(look, figure)))
        for section in report.sections:
            head = [
                _Row([section.title], "title"),
                _Row([f"{report.title}. {report.subtitle}. {report.status}."], "subheading"),
                _Row([], "text"),
            ]
            _fill(book.add_worksheet(section.title), [*head, *_rows(section.blocks)], looks)
    return file.getvalue()


def _rows(blocks: Iterable[Block], nested: bool = False) -> Iterator[_Row]:
    for block in blocks:
        match block:
            case Section():
                yield _Row([], "text")
                yield _Row([block.title], "subheading" if nested else "heading")
                yield from [_Row([block.tags], "text")] if block.tags else []
                yield from _rows(block.blocks, nested=True)
            case Paragraph():
                yield _Row([f"{block.label} {block.text}".strip()], "text")
            case Points():
                yield from _rows(block.items)
            case Quote():
                yield _Row([f"“{block.text}” — {block.source}"], "quote")
            case Cards() | Facts(strip=True):
                yield from _table(block.table)
            case Facts():
                yield from (_Row(pair, "text") for pair in block.pairs)
            case Table():
                yield from _table(block)
            case Tornado() | Distribution():
                yield _Row([block.caption], "text")
                yield from _table(block.table)


def _table(table: Table) -> Iterator[_Row]:
    numeric = table.numeric
    yield _Row(table.headers, "header", numeric)
    yield from (_Row(cells, "cell", numeric) for cells in table.rows)
    if table.total:
        yield _Row(table.total, "total", numeric)
    yield _Row([], "text")


def _fill(sheet: Any, rows: Sequence[_Row], looks: Any) -> None:
    widths = _widths(rows)
    for column, width in enumerate(widths):
        sheet.set_column(column, column, width)
    sheet.hide_gridlines(2)
    sheet.set_landscape()
    sheet.set_margins(0.4, 0.4, 0.4, 0.6)
    sheet.set_footer("&L&A&RPage &P of &N")
    sheet.fit_to_pages(1, 0)
    for at, row in enumerate(rows):
        lines = 1
        for column, cell in enumerate(row.cells):
            if isinstance(cell, Figure):
                sheet.write_number(at, column, float(cell.value), looks(row.look, _shape(cell)))
                continue
            text, width = words(cell), widths[column]
            look = looks(row.look, "@" if row.numeric and row.numeric[column] else "")
            if not row.numeric and column == len(row.cells) - 1 < len(widths) - 1:
                sheet.merge_range(at, column, at, len(widths) - 1, "", look)
                width = sum(widths[column:])
            _write_text(sheet, at, column, text, look)
            lines = max(lines, sum(math.ceil(1.1 * len(s) / width) or 1 for s in text.split("\n")))
        # Excel does not fit the height of a row with merged cells.
        size = 1.4 if row.look in ("title", "heading") else 1
        sheet.set_row(at, min(lines * _LINE * size, _TALLEST))


def _write_text(sheet: Any, row: int, column: int, text: str, look: object) -> None:
    """Never as a formula or a link. XlsxWriter takes what lies in <r>…</r> for its own XML."""
    if text:
        sheet.write_string(row, column, text + " " * text.endswith("</r>"), look)
    else:
        sheet.write_blank(row, column, None, look)


def _widths(rows: Sequence[_Row]) -> list[int]:
    widths = [_NARROWEST] * max(len(row.cells) for row in rows)
    for row in rows:
        for column, cell in enumerate(row.cells if row.numeric else row.cells[:-1]):
            widths[column] = max(widths[column], min(len(words(cell)) + 4, _WIDEST))
    return [*widths, spare] if (spare := _PAGE - sum(widths)) > 0 else widths


def _shape(figure: Figure) -> str:
    shape = "#,##0" + ("." + "0" * figure.digits) * bool(figure.digits) + "%" * figure.percent
    return f"+{shape};-{shape};{shape}" if figure.signed else shape


def _format(look: Look, figure: str) -> dict[str, object]:
    """`figure` is the number format of a cell in a column of figures."""
    aligned = {"align": "right", "indent": 1, "num_format": figure} if figure else {}
    return {"valign": "top", "text_wrap": True, **_LOOKS[look], **aligned}
