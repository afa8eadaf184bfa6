"""A PDF's text, without what its pages do not show."""

import ctypes
import re
from collections.abc import Sequence
from typing import Any

import pypdfium2  # type: ignore[import-untyped]
from pypdfium2 import raw

from sluice.ingest.conversion.characters import raised

MAX_PAGES = 2000
SMALLEST = 2
"""In points."""

Box = tuple[float, float, float, float]


def visible(data: bytes) -> tuple[str, list[str]]:
    """The text that shows, with a form feed between pages, and what was hidden on each."""
    shown, hidden = [], []
    with pypdfium2.PdfDocument(data) as file:
        if len(file) > MAX_PAGES:
            raise ValueError(f"it has over {MAX_PAGES:,} pages, so split it first")
        for page in file:
            hidden.append(_take_out_hidden(page))
            shown.append(_text(page.get_textpage()))
            page.close()
    # PDFium marks a hyphen that ends a line with U+0002.
    return "\n\f".join(shown).replace("\r\n", "\n").replace("\x02", "-\n"), hidden


def _text(words: Any) -> str:
    """PDFium gives a superscript as plain digits, so each is found by its place on the page."""
    shown: str = words.get_text_bounded()
    whole = words.get_text_range()
    for digits in re.finditer(r"[-\d\u2212\u2013]+", whole):
        for at in range(max(digits.start(), 1), digits.end()):
            if (whole[at - 1].isalnum() or whole[at - 1] in ")%") and _is_raised(words, at):
                before, power = whole[max(at - 12, 0) : at], whole[at : digits.end()]
                before = re.split("[\n\ufffe]", before)[-1]
                alone = rf"(?<={re.escape(before)}){power}(?!\d)"
                shown = re.sub(alone, raised(power), shown)
                break
    return shown


def _is_raised(words: Any, at: int) -> bool:
    """Whether a character is smaller than the one before it, and its foot stands higher."""
    (_, base, _, head), (_, foot, _, top) = (
        words.get_charbox(raw.FPDFText_GetCharIndexFromTextIndex(words, place), loose=True)
        for place in (at - 1, at)
    )
    size = head - base
    return bool(top - foot < 0.9 * size and 0.2 * size < foot - base < 0.8 * size)


def _take_out_hidden(page: Any) -> str:
    objects = list(page.get_objects(max_depth=1, textpage=(words := page.get_textpage())))
    backdrops = [each.get_bounds() for each in objects if _is_backdrop(each)]
    paper = page.get_bbox()
    hidden = [
        each
        for each in objects
        if each.type == raw.FPDF_PAGEOBJ_TEXT and _is_hidden(each, paper, backdrops)
    ]
    said = " ".join(each.extract() for each in hidden).strip()
    words.close()
    for each in hidden:
        page.remove_obj(each)
    return said


def _is_hidden(text: Any, paper: Box, backdrops: Sequence[Box]) -> bool:
    left, bottom, right, top = text.get_bounds()
    middle = (left + right) / 2, (bottom + top) / 2
    matrix = text.get_matrix()
    size = abs(text.get_font_size()) * abs(matrix.a * matrix.d - matrix.b * matrix.c) ** 0.5
    if size <= SMALLEST or not _holds(paper, *middle):
        return True
    # A scan carries its recognised text unpainted, over the picture.
    unpainted = raw.FPDFTextObj_GetTextRenderMode(text) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
    return (unpainted or _is_white(text)) and not any(_holds(box, *middle) for box in backdrops)


def _is_backdrop(thing: Any) -> bool:
    if thing.type != raw.FPDF_PAGEOBJ_PATH:
        return bool(thing.type != raw.FPDF_PAGEOBJ_TEXT)
    filled = ctypes.c_int()
    raw.FPDFPath_GetDrawMode(thing, filled, ctypes.c_int())
    return bool(filled.value) and not _is_white(thing)


def _is_white(thing: Any) -> bool:
    *colour, alpha = channels = [ctypes.c_uint() for _ in range(4)]
    known = raw.FPDFPageObj_GetFillColor(thing, *channels)
    return bool(known) and (min(channel.value for channel in colour) >= 250 or alpha.value < 10)


def _holds(box: Box, x: float, y: float) -> bool:
    return box[0] <= x <= box[2] and box[1] <= y <= box[3]
