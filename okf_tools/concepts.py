"""A concept: one Markdown file with frontmatter."""

import posixpath
from dataclasses import dataclass
from typing import Any, Self

from okf_tools import frontmatter
from okf_tools.errors import BadInput

RESERVED = frozenset({"index.md", "log.md"})


def is_concept_path(path: str) -> bool:
    return path.endswith(".md") and posixpath.basename(path) not in RESERVED


@dataclass(frozen=True)
class Concept:
    path: str
    meta: dict[str, Any]
    body: str

    @classmethod
    def parse(cls, path: str, data: bytes) -> Self:
        try:
            document = frontmatter.parse(data.decode())
        except UnicodeDecodeError:
            raise BadInput(f"{path} is not UTF-8. Save it as UTF-8.") from None
        except frontmatter.FrontmatterError as error:
            raise BadInput(f"{path}, {error}.") from None
        return cls(path, document.meta or {}, document.body)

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
