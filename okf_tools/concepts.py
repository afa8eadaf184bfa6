"""A concept: one Markdown file with frontmatter."""

import posixpath
from dataclasses import dataclass
from typing import Any, Self

from okf_tools import frontmatter
from okf_tools.errors import BadInput

INDEX = "index.md"
LOG = "log.md"
RESERVED = frozenset({INDEX, LOG})
MAX_BYTES = 32 * 2**20
"""Of one Markdown file."""


def is_concept_path(path: str) -> bool:
    return path.endswith(".md") and path[path.rfind("/") + 1 :] not in RESERVED


@dataclass(frozen=True)
class Concept:
    path: str
    meta: dict[str, Any]
    body: str

    @classmethod
    def parse(cls, path: str, data: bytes) -> Self:
        if len(data) > MAX_BYTES:
            raise BadInput(f"{path} is over {MAX_BYTES >> 20} MB. Split it.")
        try:
            document = frontmatter.parse(data.decode())
        except UnicodeDecodeError:
            raise BadInput(f"{path} is not UTF-8. Save it as UTF-8.") from None
        except frontmatter.FrontmatterError as error:
            raise BadInput(f"{path}, {error}.") from None
        return cls(path, document.meta or {}, document.body)

    @classmethod
    def salvage(cls, path: str, data: bytes) -> Self:
        """Never fails: a file that `parse` refuses has no fields, and is all body."""
        try:
            return cls.parse(path, data)
        except BadInput:
            return cls(
                path, {}, "" if len(data) > MAX_BYTES else data.decode(errors="backslashreplace")
            )

    def text(self, key: str) -> str:
        """A field as it was typed, or "" where it is absent."""
        value = self.meta.get(key)
        return "" if value is None else str(value)

    @property
    def type(self) -> str:
        return self.text("type")

    @property
    def title(self) -> str:
        return self.text("title") or posixpath.basename(self.path).removesuffix(".md")

    @property
    def status(self) -> str:
        return self.text("status") or "stable"

    @property
    def tags(self) -> list[str]:
        return [str(tag) for _, tag in frontmatter.entries(self.meta, "tags")]
