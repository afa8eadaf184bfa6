"""The formats of an XLSX workbook."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import PurePosixPath
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

from sluice.tables.formats.look import BUILT_IN, STEP, Look, letter

_CHUNK = 1 << 20


def looks(book: ZipFile, sheet: str, column: int) -> Iterator[tuple[int, Look]]:
    # An XML parser would visit every cell, and take longer than the rest of the import.
    cell = re.compile(rb' r="%b(\d+)"[^<>]*? s="(\d+)"' % letter(column).encode())
    styles, rest = _styles(book.read("xl/styles.xml")), b""
    with book.open(_parts(book)[sheet]) as part:
        while styles and (chunk := part.read(_CHUNK)):
            tags, _, rest = (rest + chunk).rpartition(b">")
            for row, style in cell.findall(tags):
                if look := styles.get(int(style)):
                    yield int(row), look


@lru_cache(maxsize=1)
def _styles(xml: bytes) -> dict[int, Look]:
    styles = fromstring(xml)
    formats = {str(number): code for number, code in BUILT_IN.items()} | {
        each.attrib["numFmtId"]: each.attrib["formatCode"]
        for each in styles.iterfind("{*}numFmts/*")
    }
    every = (
        Look(
            formats.get(style.get("numFmtId", ""), ""),
            STEP * sum(int(part.get("indent", 0)) for part in style),
        )
        for style in styles.iterfind("{*}cellXfs/*")
    )
    return {at: look for at, look in enumerate(every) if any(look)}


def _parts(book: ZipFile) -> dict[str, str]:
    """Where in the archive each sheet is."""
    links = fromstring(book.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    return {
        sheet.attrib["name"]: str(PurePosixPath("/xl", targets[value]))[1:]
        for sheet in fromstring(book.read("xl/workbook.xml")).iterfind("{*}sheets/*")
        for name, value in sheet.items()
        if name.endswith("}id")
    }
