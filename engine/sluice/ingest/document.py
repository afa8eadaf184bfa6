"""A document as a source hands it over, and what may be held back from it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from okf_tools.errors import BadInput

MAX_BYTES = 100 * 2**20

Format = Literal["markdown", "text", "html", "docx", "pdf"]

SUFFIXES: dict[str, Format] = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".txt": "text",
    ".html": "html",
    ".htm": "html",
    ".docx": "docx",
    ".pdf": "pdf",
}
MEDIA_TYPES: dict[str, Format] = {
    "text/markdown": "markdown",
    "text/html": "html",
    "application/xhtml+xml": "html",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
    "application/pdf": "pdf",
}
READABLE = "Markdown, text, HTML, DOCX or PDF"


@dataclass(frozen=True)
class Document:
    origin: str
    """Where it came from, as its pages will say: no password, and no folder of this machine."""
    place: str
    """Its path in the bundle, without a suffix."""
    format: Format
    data: bytes
    whole: bool = False
    """Whether it must stay one page, as a member of a folder of concepts does."""


@dataclass(frozen=True)
class Skipped:
    origin: str


class Held(NamedTuple):
    kind: Literal["secret", "hidden text", "instruction"]
    what: str
    """Enough to find it in the original. It never repeats a secret."""


def require_size(size: int, origin: str) -> None:
    if size > MAX_BYTES:
        raise BadInput(f"{origin} is over {MAX_BYTES >> 20} MB. Split it.")
