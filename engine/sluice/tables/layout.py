"""Where the tables are in a sheet, and what stands over each column."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple, Self

from sluice.tables.cells import Cell, Sheet, letter, text
from sluice.tables.numbers import figure
from sluice.tables.vocabulary import PRICE_ROLES, Meaning, Vocabulary, key

_TALLEST_HEADER = 3
_MOST_CAPTIONS = 12
_SAMPLE = 200
_ITEM_ROLES = {"description", "code"}
_FIGURE_ROLES = {"quantity", "average", *PRICE_ROLES}
_SIDE_ROLES = {"bidder", "project", "date"}
_UNKNOWN = Meaning({})
_DIGITS = re.compile(r"[-$ .,]*\d[\d .,]*")


class Header(NamedTuple):
    column: int
    name: str
    meaning: Meaning = _UNKNOWN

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

    def cells(self, column: int | None) -> list[Cell]:
        return [""] * len(self.numbers) if column is None else [row[column] for row in self.rows]

    def texts(self, column: int | None) -> list[str]:
        cells = self.cells(column)
        shown = {cell: text(cell) for cell in set(cells)}
        return [shown[cell] for cell in cells]

    def sample(self, column: int) -> list[str]:
        """The first few cells of a column that hold anything."""
        filled = (shown for row in self.rows if row[column] != "" and (shown := text(row[column])))
        return list(islice(filled, _SAMPLE))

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
        )


def tables(sheet: Sheet, known: Vocabulary, named: dict[str, str]) -> list[Table]:
    """Each header with the rows below it, up to the next. `named` has the user's roles by key."""
    found = list(_headers(sheet.rows, known, named))
    ends = [top for top, _, _ in found[1:]] + [len(sheet.rows)]
    return [
        Table(sheet, top, headers, range(top + height + 1, end + 1), top == found[0][0])
        for (top, height, headers), end in zip(found, ends, strict=False)
    ]


def _headers(
    rows: list[list[Cell]], known: Vocabulary, named: dict[str, str]
) -> Iterator[tuple[int, int, list[Header]]]:
    figures: list[int] = []
    resume = 0
    for at, row in enumerate(rows):
        # Nearly every row is ruled out here, by a figure where the table above has its figures.
        if at < resume or (figures and len(row) > figures[0] and _is_figure(row[figures[0]])):
            continue
        if not _is_text(row) or not any(_meaning([text(c)], known, named).roles for c in row if c):
            continue
        top, height, headers = max(_readings(rows, at, resume, known, named), key=_merit)
        roles = {role for header in headers for role in header.meaning.roles}
        apart = top == 0 or not any(map(text, rows[top - 1]))
        sure = sum(bool(h.meaning.roles) and not h.meaning.label for h in headers)
        if _lists_items(headers) or (apart and sure > 1 and roles & _SIDE_ROLES):
            yield top, height, headers
            resume = top + height
            figures = [h.column for h in headers if h.meaning.roles.keys() & _FIGURE_ROLES]


def _is_figure(cell: Cell) -> bool:
    return not isinstance(cell, str) or bool(_DIGITS.fullmatch(cell))


def _is_text(row: list[Cell]) -> bool:
    return any(row) and not any(figure(cell) for cell in row if cell != "")


def _lists_items(headers: list[Header]) -> bool:
    items = {h.column for h in headers if h.meaning.roles.keys() & _ITEM_ROLES}
    figures = [h for h in headers if h.meaning.roles.keys() & _FIGURE_ROLES]
    sure = any(not header.meaning.label for header in figures) or len(figures) > 1
    return bool(items) and sure and len(items | {h.column for h in figures}) > 1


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
            yield top, bottom - top, _joined(rows[top:bottom], known, named)


def _merit(reading: tuple[int, int, list[Header]]) -> tuple[int, ...]:
    top, height, headers = reading
    meanings = [header.meaning for header in headers if header.meaning.roles]
    distinct = {tuple(meaning.roles) for meaning in meanings}
    clear = sum(len(meaning.roles) == 1 and not meaning.label for meaning in meanings)
    return _lists_items(headers), len(distinct) + len(meanings), clear, -height, -top


def _joined(rows: list[list[Cell]], known: Vocabulary, named: dict[str, str]) -> list[Header]:
    headers = []
    spanning = ""
    for column in range(max(map(len, rows))):
        parts = [text(row[column]) if column < len(row) else "" for row in rows]
        spanning = parts[0] or spanning
        meaning = _meaning([part for part in parts if part], known, named)
        if not meaning.roles and parts[-1] and not parts[0]:
            # A merged cell holds its text in its first column only.
            parts[0] = spanning
            meaning = _meaning([part for part in parts if part], known, named)
        headers.append(Header(column, " ".join(filter(None, parts)), meaning))
    return headers


def _meaning(parts: list[str], known: Vocabulary, named: dict[str, str]) -> Meaning:
    whole = " ".join(parts)
    if role := named.get(key(whole)):
        return Meaning({role: 0})
    if found := known.exact(whole):
        return found
    if len(parts) > 1:
        for cut in (slice(1, None), slice(-1, None), slice(0, -1), slice(0, 1)):
            if found := known.exact(" ".join(parts[cut])):
                rest = " ".join(part for part in parts if part not in parts[cut])
                priced = found.roles.keys() & set(PRICE_ROLES)
                return Meaning(
                    found.roles, rest if priced and known.without("filler", rest) else ""
                )
    return known.meaning(whole) or _UNKNOWN
