"""Where the tables are in a sheet, and what stands over each column."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from string import ascii_lowercase
from typing import NamedTuple, Self

from sluice.tables.cells import Cell, Sheet, text
from sluice.tables.formats.look import letter
from sluice.tables.numbers import figure
from sluice.tables.vocabulary import PRICE_ROLES, Meaning, Vocabulary, key

_TALLEST_HEADER = 4
_MOST_CAPTIONS = 12
_SAMPLE = 200
_ITEM_ROLES = {"description", "code"}
_FIGURE_ROLES = {"quantity", "average", *PRICE_ROLES}
_SIDE_ROLES = {"bidder", "project", "date"}
_UNKNOWN = Meaning({})
_COLUMN_MARK = re.compile(r"\(?(\d\d?|[a-z])\)?(\s*=.*)?")
_YEAR = re.compile(r"20[1-5]\d")
_DIGITS = re.compile(r"[-$ .,]*\d[\d .,]*")


class Header(NamedTuple):
    column: int
    name: str
    meaning: Meaning = _UNKNOWN

    @property
    def is_price(self) -> bool:
        return _is_price(self.meaning)

    def __str__(self) -> str:
        return f"{self.name!r} (column {letter(self.column)})"


@dataclass(frozen=True, eq=False)
class Table:
    sheet: Sheet
    top: int
    """How many of the sheet's rows lie above the header."""
    headers: list[Header]
    numbers: Sequence[int]
    """The rows of the body, numbered as a spreadsheet does."""
    first: bool = True
    """Whether no other table lies above it."""

    @property
    def lists_items(self) -> bool:
        """False for a side table, such as the bidders with their totals."""
        return _lists_items(self.headers)

    @cached_property
    def rows(self) -> list[list[Cell]]:
        width, rows = len(self.headers), (self.sheet.rows[at - 1] for at in self.numbers)
        return [row if len(row) >= width else row + [""] * (width - len(row)) for row in rows]

    @cached_property
    def captions(self) -> dict[int, list[str]]:
        """The rows of text right above the header, by row number from the top."""
        found = {}
        for at in range(self.top - 1, max(self.top - _MOST_CAPTIONS, 0) - 1, -1):
            cells = self.sheet.rows[at]
            if not self.first and any(map(figure, cells)):
                break
            if any(texts := list(map(text, cells))):
                found[at + 1] = texts
        return dict(reversed(found.items()))

    @cached_property
    def _columns(self) -> list[tuple[Cell, ...]]:
        return list(zip(*self.rows, strict=False))

    def cells(self, column: int | None) -> Sequence[Cell]:
        return (
            ("",) * len(self.numbers) if column is None or not self.rows else self._columns[column]
        )

    def texts(self, column: int | None) -> Sequence[str]:
        cells = self.cells(column)
        shown = {cell: text(cell) for cell in set(cells)}
        clean = all(cell == said for cell, said in shown.items())
        return cells if clean else list(map(shown.__getitem__, cells))

    def sample(self, column: int) -> list[str]:
        """The first few cells of a column that hold anything."""
        filled = (shown for row in self.rows if row[column] != "" and (shown := text(row[column])))
        return list(islice(filled, _SAMPLE))

    def is_numeric(self, column: int) -> bool:
        cells = self.sample(column)
        return sum(figure(cell) is not None for cell in cells) > len(cells) / 2

    @property
    def listing(self) -> str:
        return f"Its columns are {', '.join(repr(h.name) for h in self.headers if h.name)}."

    def only(self, numbers: Sequence[int]) -> Self:
        return replace(self, numbers=numbers)

    def header(self, name: str) -> list[Header]:
        """The columns that a user may mean by a header's text, or else by a column's letter."""
        return (
            [h for h in self.headers if h.name == name]
            or [h for h in self.headers if key(h.name) == key(name) != ""]
            or [h for h in self.headers if letter(h.column) == name.upper()]
            or [h for h in self.headers if h.name.endswith(f" {name}")]
        )


def tables(sheet: Sheet, known: Vocabulary, named: dict[str, str]) -> list[Table]:
    """Each header with the rows below it, up to the next. `named` has the user's roles by key."""
    found = list(_headers(sheet.rows, known, named))
    ends = [top for top, _, _ in found[1:]] + [len(sheet.rows)]
    return [
        Table(sheet, top, headers, _body(sheet.rows, top + height, end), top == found[0][0])
        for (top, height, headers), end in zip(found, ends, strict=False)
    ]


def _body(rows: list[list[Cell]], start: int, end: int) -> range:
    return range(start + 1 + (start < end and marks_the_columns(rows[start])), end + 1)


def marks_the_columns(row: list[Cell]) -> bool:
    """A row of 1, 2, 3, … or (a), (b), (c), (d) = (b) x (c) beside the header."""
    found = [_COLUMN_MARK.fullmatch(said.lower()) for cell in row if (said := text(cell))]
    marks = [mark[1] if mark else "" for mark in found]
    numbers = [str(number) for number in range(1, len(marks) + 1)]
    return len(marks) > 3 and marks in (numbers, list(ascii_lowercase[: len(marks)]))


def _headers(
    rows: list[list[Cell]], known: Vocabulary, named: dict[str, str]
) -> Iterator[tuple[int, int, list[Header]]]:
    figures: list[int] = []
    resume = 0
    for at, row in enumerate(rows):
        # Nearly every row is ruled out here, by a figure where the table above has its figures.
        if at < resume or (figures and len(row) > figures[-1] and _is_figure(row[figures[-1]])):
            continue
        cells = [said for cell in row if cell != "" and (said := text(cell))]
        numeric = sum(bool(figure(cell)) and not _YEAR.fullmatch(cell) for cell in cells)
        if len(cells) < 2 or numeric * 4 > len(cells):
            continue
        familiar = sum(bool(_meaning([cell], known, named).roles) for cell in cells)
        apart = at == 0 or _filled(rows[at - 1]) < 2
        if familiar > 2 * numeric:
            top, height, headers = max(_readings(rows, at, resume, known, named), key=_merit)
            if _lists_items(headers) or (apart and _is_side_table(headers)):
                yield top, height, headers
                resume = top + height
                figures = [h.column for h in headers if h.meaning.roles.keys() & _FIGURE_ROLES]
                continue
        if apart and _is_text(row) and _heads_other_figures(rows, at, figures, known):
            yield at, 1, [Header(column, text(cell)) for column, cell in enumerate(row)]
            figures = []


def _filled(row: list[Cell]) -> int:
    return sum(bool(text(cell)) for cell in row if cell != "")


def _is_side_table(headers: list[Header]) -> bool:
    sure = [header.meaning.roles.keys() for header in headers if not header.meaning.label]
    return sum(map(bool, sure)) > 1 and any(roles & _SIDE_ROLES for roles in sure)


def _heads_other_figures(
    rows: list[list[Cell]], at: int, figures: list[int], known: Vocabulary
) -> bool:
    """Whether unknown words stand over the figures' columns, as an unrelated table's would."""
    names = [text(cell) for column, cell in enumerate(rows[at]) if column in figures]
    worded = [name for name in names if key(name) and not known.only("no_figure", name)]
    below = next((row for row in rows[at + 1 : at + 3] if _filled(row)), [])
    labelled = any(known.has(kind, name) for name in names for kind in ("total", "subtotal"))
    enough = len(worded) > 1 or (0 < len(worded) == len(figures) and _filled(rows[at]) > 2)
    return enough and not labelled and any(map(figure, below))


def _is_figure(cell: Cell) -> bool:
    return not isinstance(cell, str) or bool(_DIGITS.fullmatch(cell))


def _is_text(row: list[Cell]) -> bool:
    worded = any(row) and not any(figure(cell) for cell in row if cell != "")
    return worded and not marks_the_columns(row)


def _lists_items(headers: list[Header]) -> bool:
    items = {h.column for h in headers if h.meaning.roles.keys() & _ITEM_ROLES}
    figures = {h.column for h in headers if h.meaning.roles.keys() & _FIGURE_ROLES}
    sure = {role for h in headers if not h.meaning.label for role in h.meaning.roles}
    measured = {"quantity", "unit", "unit_price"} <= sure and len(figures) > 1
    return measured or (bool(items and figures) and len(items | figures) > 1)


def _readings(
    rows: list[list[Cell]], at: int, first: int, known: Vocabulary, named: dict[str, str]
) -> Iterator[tuple[int, int, list[Header]]]:
    """Every way to take one header from the rows of text around row `at`."""
    start = at - 1 if at > first and _is_text(rows[at - 1]) else at
    end = at + 1
    while end < min(at + _TALLEST_HEADER + 1, len(rows)) and _is_text(rows[end]):
        end += 1
    for top in range(start, end):
        for bottom in range(max(top, at) + 1, min(top + _TALLEST_HEADER, end) + 1):
            if _filled(rows[top]) > 1:  # one cell alone is a title
                yield top, bottom - top, _joined(rows[top:bottom], known, named)


def _merit(reading: tuple[int, int, list[Header]]) -> tuple[int, ...]:
    top, height, headers = reading
    meanings = [header.meaning for header in headers if header.meaning.roles]
    distinct = {tuple(meaning.roles) for meaning in meanings}
    clear = sum(len(meaning.roles) == 1 and not meaning.label for meaning in meanings)
    return _lists_items(headers), len(distinct) + len(meanings), clear, -height, -top


def _joined(rows: list[list[Cell]], known: Vocabulary, named: dict[str, str]) -> list[Header]:
    headers: list[Header] = []
    spanning, since = "", 0
    for column in range(max(map(len, rows))):
        parts = [text(row[column]) if column < len(row) else "" for row in rows]
        meaning = _meaning([part for part in parts if part], known, named)
        if parts[0]:
            spanning, since = parts[0], column
        elif parts[-1] and headers and headers[-1].is_price and headers[-1].meaning.label:
            # A merged cell holds its text in its first column only: a bidder over a price and an
            # amount, or "Unit price" over several bidders.
            over_bidders = not meaning.roles and known.exact(spanning)
            if over_bidders or (_is_price(meaning) and column == since + 1):
                parts[0] = spanning
                meaning = _meaning([part for part in parts if part], known, named)
        headers.append(Header(column, " ".join(filter(None, parts)), meaning))
    return headers


def _is_price(meaning: Meaning) -> bool:
    return not meaning.roles.keys().isdisjoint(PRICE_ROLES)


def _meaning(parts: list[str], known: Vocabulary, named: dict[str, str]) -> Meaning:
    """The meaning of a header that is written over one or more rows."""
    whole = " ".join(parts)
    if role := named.get(key(whole)):
        return Meaning({role: 0})
    if len(parts) < 2 or known.exact(whole):
        return known.meaning(whole) or _UNKNOWN
    for cut in range(1, len(parts)):
        above, below = " ".join(parts[:cut]), " ".join(parts[cut:])
        if found := known.exact(below):
            return _beside(found, above, known)
    for cut in range(len(parts) - 1, 0, -1):
        above, below = " ".join(parts[:cut]), " ".join(parts[cut:])
        if (found := known.exact(above)) and (_is_price(found) or len(key(below)) < 5):
            return _beside(found, below, known)
    return known.meaning(parts[-1]) or _UNKNOWN


def _beside(meaning: Meaning, rest: str, known: Vocabulary) -> Meaning:
    return Meaning(
        meaning.roles, rest if _is_price(meaning) and known.without("filler", rest) else ""
    )
