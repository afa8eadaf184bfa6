"""The formats of an OpenDocument spreadsheet, which saves each cell as it is shown."""

import io
import re
from collections.abc import Iterator
from html import unescape
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from sluice.tables.formats.look import Look

_SHEET = re.compile(rb'<table:table [^>]*?table:name="([^"]*)"')
_SPACES_IN = {"cm": 8.5, "mm": 0.85, "in": 21.6, "pt": 0.3}


def looks(book: ZipFile, sheet: str, column: int) -> Iterator[tuple[int, Look]]:
    indents: dict[str, int] = {}
    row = 1
    for _, element in iterparse(io.BytesIO(_from_sheet(book.read("content.xml"), sheet))):
        match element.tag.rpartition("}")[2]:
            case "style":
                indents[_get(element, "name")] = sum(map(_indent, element))
            case "table-row":
                if any(look := _look(element, column, indents)):
                    yield row, look
                row += int(_get(element, "number-rows-repeated") or 1)
                element.clear()
            case "table":
                return


def _from_sheet(content: bytes, sheet: str) -> bytes:
    """The document without the sheets before this one, which would take long to parse."""
    starts = {unescape(found[1].decode()): found.start() for found in _SHEET.finditer(content)}
    return content[: min(starts.values())] + content[starts[sheet] :]


def _look(row: Element, column: int, indents: dict[str, int]) -> Look:
    for cell in row:
        column -= int(_get(cell, "number-columns-repeated") or 1)
        if column < 0:
            shown = "".join(cell.itertext()) if _get(cell, "value") else ""
            mask = _get(cell, "currency") or re.sub(r"\d", "0", shown)
            return Look(mask, indents.get(_get(cell, "style-name"), 0))
    return Look()


def _indent(properties: Element) -> int:
    found = re.fullmatch(r"(\d*\.?\d+)(cm|mm|in|pt)", _get(properties, "margin-left"))
    return round(float(found[1]) * _SPACES_IN[found[2]]) if found else 0


def _get(element: Element, name: str) -> str:
    """An attribute, in whichever namespace."""
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), "")
