"""The currency signs that a workbook shows by its number formats, which no cell's value holds."""

import re
from itertools import islice
from pathlib import PurePosixPath
from xml.etree.ElementTree import ParseError, fromstring, iterparse
from zipfile import ZipFile

_SAMPLE = 5_000
"""How many of a sheet's XML elements are looked at."""
_LOCALE = re.compile(r"\[\$([^]-]*)[^]]*\]")
_LAYOUT = re.compile(r'\[[^]]*\]|[_*].|[\\"#0?.,()@-]')

EVERY_COLUMN = ""


def shown_beside(book: ZipFile, sheets: list[str]) -> dict[str, dict[str, str]]:
    """For each sheet, the text that is shown with the numbers of each column, by its letter."""
    if "content.xml" in book.namelist():
        codes = set(re.findall(rb'office:currency="([A-Z]{3})"', book.read("content.xml")))
        return {name: {EVERY_COLUMN: min(codes).decode()} for name in sheets if len(codes) == 1}
    try:
        styles, parts = _styles(book), _parts(book)
        return {name: _columns(book, parts[name], styles) for name in sheets if styles}
    except (KeyError, ParseError):  # no styles, or a binary workbook
        return {}


def _styles(book: ZipFile) -> dict[str, str]:
    styles = fromstring(book.read("xl/styles.xml"))
    texts = {
        each.get("numFmtId"): _literal(each.get("formatCode", ""))
        for each in styles.iterfind("{*}numFmts/*")
    }
    used = (texts.get(style.get("numFmtId")) for style in styles.iterfind("{*}cellXfs/*"))
    return {str(at): said for at, said in enumerate(used) if said}


def _columns(book: ZipFile, part: str, styles: dict[str, str]) -> dict[str, str]:
    found: dict[str, str] = {}
    with book.open(part) as cells:
        for _, cell in islice(iterparse(cells), _SAMPLE):
            is_number = cell.tag.endswith("}c") and cell.get("t", "n") == "n" and len(cell)
            if is_number and "r" in cell.attrib and (said := styles.get(cell.get("s", "0"))):
                found.setdefault(cell.attrib["r"].rstrip("0123456789"), said)
    return found


def _literal(code: str) -> str:
    """What a format adds to a positive number: `[$€-407] #,##0.00;[Red]-0` adds €."""
    return _LAYOUT.sub("", _LOCALE.sub(r"\1", code.split(";")[0])).strip()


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
