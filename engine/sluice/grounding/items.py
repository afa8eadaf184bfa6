"""Which pages of a bundle pay for an item, answered from a cache that follows the bundle."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from okf_tools import cache
from okf_tools.bundle import Bundle
from okf_tools.concepts import MAX_BYTES, Concept
from sluice.grounding.index import Index, Listing
from sluice.grounding.sections import Sections

_NAMED = 1.4
"""A section that scores less has no payment term that comes near the words: they are no item."""


@dataclass(frozen=True)
class _Page:
    """A `Requirement` would bring the proposals' models with it, and double a search's time."""

    path: str
    ref: str
    title: str
    description: str
    body: str


@dataclass(frozen=True)
class _Kept:
    stamp: str
    pages: list[_Page]
    listing: Listing


class Items:
    def __init__(self, bundle: Bundle, ids: Mapping[str, str]) -> None:
        """`ids` has the pages that may be read, each with the id of its content."""
        kept = _load(bundle, ids)
        self._pages = kept.pages
        self._index = Index(kept.pages, kept.listing)
        self._sections = Sections(self._index)

    def paying_for(self, description: str) -> set[str]:
        """The paths in the section whose payment terms name this item, if any do."""
        return {
            self._pages[at].path
            for section, score in self._sections.rank(description)[:1]
            if score >= _NAMED
            for at in self._index.sections[section]
        }

    def says(self, path: str, passage: str) -> bool:
        bodies = (page.body for page in self._pages if page.path == path)
        return any(_flat(passage) in _flat(body) for body in bodies)


def _load(bundle: Bundle, ids: Mapping[str, str]) -> _Kept:
    code = [file.stat().st_mtime_ns for file in sorted(Path(__file__).parent.glob("*.py"))]
    stamp = hashlib.sha256(ascii((ids, code)).encode()).hexdigest()
    file = cache.location("items", bundle.home) if bundle.home else None
    kept = cache.load(file, _Kept) if file else None
    if kept is None or kept.stamp != stamp:
        read = map(Concept.salvage, ids, bundle.read_many(ids, MAX_BYTES + 1), strict=True)
        pages = [
            _Page(one.path, one.text("ref"), one.title, one.text("description"), one.body)
            for one in read
            if one.type.lower() == "requirement" and one.status.lower() != "deprecated"
        ]
        kept = _Kept(stamp, pages, Listing.of(pages))
        if file:
            with suppress(UnicodeEncodeError):  # a file name that is not UTF-8
                cache.store(file, kept)
    return kept


def _flat(text: str) -> str:
    return " ".join(text.casefold().split())
