"""A file as sheets of cells, whichever way it was saved."""

import csv
import io
import re
import sys
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache, cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from okf_tools.errors import BadInput
from sluice.decoding import decoded
from sluice.tables.formats import looks
from sluice.tables.formats.look import Look

MAX_BYTES = 250_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_ROWS = 1_100_000
MAX_CELLS = 40_000_000

Cell = Any
"""Text; from a workbook also a number, a date or a truth value."""

_SAMPLE = 50
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_WEB_PAGE = re.compile(r"\s*<(!doctype|html|table|meta|head|\?xml)\b", re.IGNORECASE)
_FORMATS = "Save the table as CSV, TSV, XLSX, XLS, ODS or Markdown."
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]|_x000D_"
)
_KEPT_AS_TEXT = re.compile(r'="(.*)"|\'([\d=+@-][^\']*)')
_INDENT = re.compile(r"[\s.>•·–—-]+")
_MARKUP = re.compile(r"(\*\*|__|`)(.+?)\1|^([*_])(.+)\3$|\[([^][]*)\]\([^()]*\)")


@dataclass(frozen=True, eq=False)
class Sheet:
    file: str
    name: str
    """Empty for a text file."""
    rows: list[list[Cell]]
    hidden: bool = False
    delimiter: str = ""
    looks: Callable[[int], Iterable[tuple[int, Look]]] = lambda _: ()
    """A column's formats by row number. They are read from the file only when asked for."""

    @cached_property
    def indents(self) -> Callable[[int], Counter[int]]:
        """For a column, how far each row's text is set in: by its format, or as it is typed."""
        return cache(self._indents)

    @cached_property
    def beside(self) -> Callable[[int], str]:
        """For a column, what the format of its first numbers shows beside them."""
        return cache(self._beside)

    def _indents(self, column: int) -> Counter[int]:
        found = Counter({at: look.indent for at, look in self.looks(column)})
        for at, row in enumerate(self.rows, 1):
            if column >= len(row) or row[column] == "":
                del found[at]
            elif typed := _INDENT.match(str(row[column])):
                found[at] += len(typed[0].expandtabs(4))
        return found

    def _beside(self, column: int) -> str:
        shown = (look.beside for _, look in islice(self._formatted_numbers(column), _SAMPLE))
        return next(filter(None, shown), "")

    def spell_codes(self, column: int) -> None:
        """Turn a column's numbers into the codes that they are shown as, such as 01.10 for 1.1."""
        for row, look in self._formatted_numbers(column):
            if (code := look.code(stored := text(row[column]))) != stored:
                row[column] = code

    def _formatted_numbers(self, column: int) -> Iterator[tuple[list[Cell], Look]]:
        numbers = {
            at: row
            for at, row in enumerate(self.rows if self.name else (), 1)
            if type(row[column]) in (int, float)
        }
        looks = self.looks(column) if numbers else ()
        return ((numbers[at], look) for at, look in looks if at in numbers)

    def place(self, row: int | None = None) -> str:
        parts = self.file, self.name and f"sheet {self.name!r}", row and f"row {row}"
        return ", ".join(part for part in parts if part)


def text(cell: Cell) -> str:
    """A cell as a spreadsheet shows it, on one line."""
    if isinstance(cell, str):
        shown = " ".join(_INVISIBLE.sub("", cell).split())
        kept = _KEPT_AS_TEXT.fullmatch(shown)
        return (kept[1] or kept[2] or "").strip() if kept else shown
    if isinstance(cell, float):
        return f"{cell:.15g}"  # all that a spreadsheet keeps, without binary noise
    if isinstance(cell, date):
        return (cell.date() if isinstance(cell, datetime) else cell).isoformat()
    return str(cell)


def load(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            _limit(path.name, path.stat().st_size, MAX_BYTES, "bytes")
            return file.read(MAX_BYTES)
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from None


def sheets(file: str, data: bytes) -> list[Sheet]:
    if data.startswith(_WORKBOOKS):
        return _workbook(file, data)
    content = decoded(data)
    if content is None or data.startswith(b"%PDF"):
        raise BadInput(f"{file} is neither a workbook nor text in UTF-8. {_FORMATS}")
    if _WEB_PAGE.match(content):
        raise BadInput(f"{file} is HTML or XML inside. Open it in a spreadsheet. {_FORMATS}")
    _limit(file, max(content.count("\n"), content.count("\r")), MAX_ROWS, "rows")
    if file.lower().endswith((".md", ".markdown")):
        return [Sheet(file, "", [_markdown_row(line) for line in re.split(r"\r\n?|\n", content)])]
    delimiter = max("\t;,|", key=lambda mark: _regularity(content[:100_000], mark))
    rows, spaces = _delimited(file, content, delimiter), partial(_spaces, data, delimiter)
    return [Sheet(file, "", rows, delimiter=delimiter, looks=spaces)]


def _limit(file: str, size: int, limit: int, what: str) -> None:
    if size > limit:
        raise BadInput(f"{file} has {size:,} {what}, and the limit is {limit:,}. Split the file.")


def _workbook(file: str, data: bytes) -> list[Sheet]:
    found = []
    try:
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist() if data.startswith(b"PK") else []
        _limit(file, sum(p.file_size for p in parts), MAX_UNPACKED_BYTES, "bytes once unpacked")
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in (each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet):
            name, hidden = about.name, about.visible != SheetVisibleEnum.Visible
            rows = _cells(file, book, name)
            found.append(Sheet(file, name, rows, hidden, looks=partial(looks, data, name)))
    except (CalamineError, zipfile.BadZipFile) as error:
        raise BadInput(f"{file} cannot be opened as a workbook ({error}). {_FORMATS}") from None
    return found


def _cells(file: str, book: CalamineWorkbook, name: str) -> list[list[Cell]]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    last_row, last_column = sheet.end or (0, 0)
    _limit(file, (last_row + 1) * (last_column + 1), MAX_CELLS, "cells in one sheet")
    return list(map(_spelt, sheet.to_python(skip_empty_area=False, preserve_errors=True)))


def _spelt(row: list[Cell]) -> list[Cell]:
    """An error such as #REF! as its text. Read as empty, it would pass for a missing price."""
    if CellError not in map(type, row):
        return row
    return [cell.value if isinstance(cell, CellError) else cell for cell in row]


def _delimited(file: str, content: str, delimiter: str) -> list[list[str]]:
    reader = csv.reader(
        io.StringIO(content, newline=""), delimiter=delimiter, skipinitialspace=True
    )
    rows: list[list[str]] = []
    try:
        rows.extend(list(map(sys.intern, row)) for row in reader)  # most cells repeat
    except csv.Error:  # a cell longer than the csv module allows
        raise _open_quote(file, len(rows) + 1) from None
    if reader.line_num > len(rows):
        width = Counter(map(len, rows)).most_common(1)[0][0]
        for number, row in enumerate(rows, 1):
            if any(_holds_a_row(cell, delimiter, width) for cell in row if "\n" in cell):
                raise _open_quote(file, number)
    return rows


def _spaces(data: bytes, delimiter: str, column: int) -> Iterator[tuple[int, Look]]:
    """The indents that `_delimited` drops, as it must to see the quotes in `a, "b, c"`."""
    rows = csv.reader(io.StringIO(decoded(data), newline=""), delimiter=delimiter)
    with suppress(csv.Error):
        for at, row in enumerate(rows, 1):
            if column < len(row) and row[column].startswith(" "):
                yield at, Look(indent=len(row[column]) - len(row[column].lstrip(" ")))


def _regularity(sample: str, delimiter: str) -> int:
    """How well a delimiter cuts the text into rows of one width."""
    rows = csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter, skipinitialspace=True)
    widths = Counter(map(len, islice(rows, 200)))
    return max(((width - 1) * count for width, count in widths.items()), default=0)


def _holds_a_row(cell: str, delimiter: str, width: int) -> bool:
    # Prose has commas too, but it puts a space after them.
    first, *others = (len(re.findall(f"[{delimiter}](?! |$)", line)) for line in cell.split("\n"))
    return first + max(others) >= max(width - 1, 2)


def _open_quote(file: str, row: int) -> BadInput:
    return BadInput(
        f'{file}, row {row}: a quote (") opens here and swallows the rows below. '
        "Close or remove it."
    )


def _markdown_row(line: str) -> list[str]:
    if not line.strip("|:- \t"):
        return []
    inner = line.strip().removeprefix("|") if "|" in line else line.lstrip("# ")
    cells = re.split(r"(?<!\\)\|", re.sub(r"(?<!\\)\|$", "", inner))
    bare = (_MARKUP.sub(r"\2\4\5", re.sub(r"<br ?/?>", " ", cell).strip()) for cell in cells)
    return [re.sub(r"\\([^\w\s])", r"\1", cell) for cell in bare]
