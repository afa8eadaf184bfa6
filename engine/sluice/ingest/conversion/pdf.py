"""A PDF's text, without what its pages do not show."""

import ctypes
from collections.abc import Sequence
from typing import Any

import pypdfium2  # type: ignore[import-untyped]
from pypdfium2 import raw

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
            shown.append(page.get_textpage().get_text_bounded())
            page.close()
    # PDFium marks a hyphen that ends a line with U+0002.
    return "\n\f".join(shown).replace("\r\n", "\n").replace("\x02", "-\n"), hidden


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
