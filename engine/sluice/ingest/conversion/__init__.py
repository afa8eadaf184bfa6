"""Any document as Markdown, without the text that a reader of the original would not see."""

import io
import re
from collections.abc import Callable

from okf_tools.errors import BadInput, ExpectedError
from sluice.decoding import decoded
from sluice.extras import extra
from sluice.ingest.conversion import characters, markup, print_marks
from sluice.ingest.document import Document, Format, Held

Converted = tuple[str, list[str]]
"""The text, and each piece that was hidden."""


def markdown_of(document: Document) -> tuple[str, list[Held]]:
    try:
        text, hidden = _CONVERTERS[document.format](document.data)
    except ExpectedError:
        raise
    except Exception as error:  # each parser has errors of its own for a damaged file
        raise BadInput(
            f"{document.origin} cannot be read as {document.format}: {str(error).rstrip('.')}. "
            "Open it and save it again."
        ) from None
    text, invisible = characters.visible(text)
    return text, [Held("hidden text", piece) for piece in (*hidden, *invisible) if piece.strip()]


def _decoded(data: bytes) -> str:
    if (text := decoded(data)) is None:
        raise ValueError("it is not text in UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _markdown(data: bytes) -> Converted:
    return markup.visible(data.decode("utf-8-sig").replace("\r\n", "\n"))


def _text(data: bytes) -> Converted:
    return _as_printed(_decoded(data)), []


def _html(data: bytes) -> Converted:
    with extra("ingest"):
        from markitdown.converters import HtmlConverter

        from sluice.ingest.conversion import html

    page, hidden = html.visible(data)
    return _tidied(HtmlConverter().convert_string(page).markdown), hidden


def _docx(data: bytes) -> Converted:
    with extra("ingest"):
        from markitdown import StreamInfo
        from markitdown.converters import DocxConverter

        from sluice.ingest.conversion import docx

    data, hidden = docx.visible(data)
    converted = DocxConverter().convert(io.BytesIO(data), StreamInfo())  # type: ignore[no-untyped-call]
    return _tidied(converted.markdown), hidden


def _pdf(data: bytes) -> Converted:
    with extra("ingest"):
        from sluice.ingest.conversion import pdf

    text, hidden = pdf.visible(data)
    return _as_printed(text), hidden


def _as_printed(text: str) -> str:
    """Unescaped, `<` would hide what follows it in Markdown, and `# 4 bars` would be a heading."""
    return re.sub(r"(?m)<(?=[A-Za-z!?/])|^#(?= \d+ [a-z])", r"\\\g<0>", print_marks.removed(text))


_LOCAL_LINK = re.compile(
    r"(?:!\[([^\[\]]*)\]\(|\[([^\[\]]*)\]\((?!https?:|mailto:))(?:[^()]|\([^()]*\))*+\)"
)


_TWO_COLUMNS = re.compile(r"(?m)(?:^\|[^|\n]*\|[^|\n]*\|$\n?)+")
_CLAUSE_ROW = re.compile(r"(?m)^\| \**\d+(?:\.\d+)+\.?\** \|.*\b(?:shall|must|skal)\b")


def _tidied(text: str) -> str:
    return _TWO_COLUMNS.sub(_without_layout, _standing_alone(text))


def _without_layout(table: re.Match[str]) -> str:
    """A table that only sets clause numbers beside their text becomes paragraphs."""
    rows = [" ".join(row.replace("|", "").split()) for row in table[0].splitlines()]
    rows = [row for row in rows if row.strip("- ")]
    is_layout = len(_CLAUSE_ROW.findall(table[0])) > max(1, len(rows) / 3)
    return "\n\n".join(rows) + "\n" if is_layout else table[0]


def _standing_alone(text: str) -> str:
    """Pictures and neighbouring files stay behind, so only their words are kept."""
    for _ in range(2):  # a picture may stand inside a link
        text = _LOCAL_LINK.sub(lambda link: link[1] or link[2] or "", text)
    return text


_CONVERTERS: dict[Format, Callable[[bytes], Converted]] = {
    "markdown": _markdown,
    "text": _text,
    "html": _html,
    "docx": _docx,
    "pdf": _pdf,
}
