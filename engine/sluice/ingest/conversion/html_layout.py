"""What a page says by its layout, put into a form that survives as Markdown."""

import re

from bs4 import BeautifulSoup, Tag

from sluice.ingest.conversion.characters import raised

_HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]
_CELLS = ["td", "th"]
_WIDEST = 100


def spell_out(page: BeautifulSoup) -> None:
    # Old pages leave `<font>` open by the hundred, and go on after `</body>`.
    for wrapper in page(["font", "body", "html"]):
        wrapper.unwrap()
    for text in [text for tag in page("sup") for text in tag.find_all(string=True)]:
        text.replace_with(raised(str(text)))
    for heading in page(_HEADINGS):
        _lead_with_the_number(heading)
    for table in page("table"):
        rows = [row for row in table("tr") if row.find_parent("table") is table]
        if _lays_out_the_page(table):
            for part in (table, *rows, *(c for row in rows for c in row(_CELLS, recursive=False))):
                part.name = "div"
        else:
            _keep_columns(page, rows)


def _lead_with_the_number(heading: Tag) -> None:
    """Sites link their headings, add a permalink, and leave the gap after a number to CSS."""
    for part in heading.find_all(["a", "span"]):
        words = part.get_text().strip()
        after = part.next_sibling.get_text() if part.next_sibling else ""
        if part.name == "a" and len(words) == 1 and not words.isalnum():
            part.clear()
        elif re.fullmatch(r"[\d.]+", words) and after[:1].isupper():
            part.append(" ")
        part.name = "span"


def _lays_out_the_page(table: Tag) -> bool:
    """A cell in Markdown is one line, which can hold neither clauses nor another table."""
    return any(cell.find("table") or (cell.find(_HEADINGS) and cell.p) for cell in table("td"))


def _keep_columns(page: BeautifulSoup, rows: list[Tag]) -> None:
    """Without an empty cell under each that spans rows, later values would shift to the left."""
    taken_until: dict[int, int] = {}
    for at, row in enumerate(rows):
        column = 0
        for cell in row(_CELLS, recursive=False):
            while taken_until.get(column, 0) > at:
                cell.insert_before(page.new_tag("td"))
                column += 1
            columns = range(column, min(column + _span(cell, "colspan"), _WIDEST))
            taken_until |= dict.fromkeys(columns, at + _span(cell, "rowspan"))
            column += _span(cell, "colspan")


def _span(cell: Tag, name: str) -> int:
    return int(found[0]) if (found := re.match(r"[1-9]\d{0,3}", str(cell.get(name)))) else 1
