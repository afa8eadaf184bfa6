"""One Markdown file, as the rules for single files see it."""

from functools import cached_property
from typing import Any, Literal

from okf_tools import frontmatter, markdown
from okf_tools.concepts import INDEX, LOG, MAX_BYTES
from okf_tools.frontmatter import Document, FrontmatterError, Keys

Kind = Literal["concept", "root index", "index", "log"]

_KINDS: dict[str, Kind] = {INDEX: "index", LOG: "log"}
_EMPTY = Document(None, {}, "", 1)


def kind_of(path: str) -> Kind:
    if not path.endswith((INDEX, LOG)):
        return "concept"
    return "root index" if path == INDEX else _KINDS.get(path[path.rfind("/") + 1 :], "concept")


class Page:
    """Knows nothing of its path, so that what is found in it can be cached by its git id."""

    def __init__(self, data: bytes, kind: Kind, version: str) -> None:
        self.kind = kind
        self.version = version
        self.is_too_large = len(data) > MAX_BYTES
        self.error: UnicodeDecodeError | FrontmatterError | None = None
        self.text = ""
        self.document = _EMPTY
        if not self.is_too_large:
            self._read(data)
        self.meta: dict[str, Any] = self.document.meta or {}
        self.fields = self.meta if kind == "concept" else {}
        """The frontmatter that OKF gives a meaning to."""

    def _read(self, data: bytes) -> None:
        try:
            self.text = data.decode()
            self.document = frontmatter.parse(self.text)
        except UnicodeDecodeError as error:
            self.error = error
        except FrontmatterError as error:
            self.error = error
            self.document = frontmatter.skip(self.text)

    @cached_property
    def outline(self) -> markdown.Outline:
        return markdown.outline(self.document.body, self.document.body_line)

    @cached_property
    def footnotes(self) -> list[markdown.Footnote]:
        return list(markdown.footnotes(self.document.body, self.document.body_line))

    def line(self, keys: Keys) -> int:
        """The line of a frontmatter value, or of the nearest thing around it that exists."""
        while len(keys) > 1:
            if place := self._places.get(keys):
                return place.line
            keys = keys[:-1]
        field = self.document.fields.get(str(keys[0]))
        return field.line if field else 1

    @cached_property
    def _places(self) -> dict[Keys, frontmatter.Field]:
        return frontmatter.places(self.text)
