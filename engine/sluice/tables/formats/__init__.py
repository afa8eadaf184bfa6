"""How a workbook shows its cells, which calamine does not read: number formats and indents."""

import io
import struct
from collections.abc import Iterator
from contextlib import suppress
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

from sluice.tables.formats import ods, xls, xlsx
from sluice.tables.formats.look import Look

_UNREADABLE = (LookupError, ValueError, ParseError, BadZipFile, struct.error)
"""From a workbook with no styles or damaged ones, and from XLSB."""


def looks(data: bytes, sheet: str, column: int) -> Iterator[tuple[int, Look]]:
    """The rows of a column, numbered from 1. Those with no format may be left out."""
    with suppress(*_UNREADABLE):
        if not data.startswith(b"PK"):
            yield from xls.looks(data, sheet, column)
        else:
            book = ZipFile(io.BytesIO(data))
            kind = ods if "content.xml" in book.namelist() else xlsx
            yield from kind.looks(book, sheet, column)
