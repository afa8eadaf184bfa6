"""Search that knows a pay item: its description leads to the section that pays for it.

Ranking by words alone prefers whichever clause mentions the item most, which is often a clause on
materials or on a neighbouring kind of work.
"""

import re
from collections.abc import Callable, Collection
from functools import cached_property, partial
from typing import TYPE_CHECKING

from okf_tools.bundle import Bundle
from okf_tools.queries import Query
from okf_tools.search import Hit, Search
from sluice.wiki.settings import is_sluice

if TYPE_CHECKING:
    from sluice.grounding.items import Items

_LOOKED_AT = 10
_DEEPEST = 100
_LONGEST_NAME = 4
"""More words than this, found side by side in the best hit, are a passage from it."""
_PROSE = re.compile(
    r'(?<!\w)["“]\w|\?'
    r"|\b(?:the|shall|must|may|will|is|are|be|instead|how|what|when|where|which|why)\b"
)
"""A phrase in quotes, a question or a sentence. No item is described so."""


def searcher(bundle: Bundle, exclude: Collection[str] = ()) -> Search:
    return (ItemSearch if is_sluice(bundle) else Search)(bundle, exclude=exclude)


class ItemSearch(Search):
    """Moves one hit to the front, and leaves the others in their order."""

    def find(
        self, query: str, limit: int = 10, *, type: str = "", tag: str = "", folder: str = ""
    ) -> list[Hit]:
        by_words = partial(super().find, query, type=type, tag=tag, folder=folder)
        hits = by_words(max(limit, _LOOKED_AT))
        if first := hits and self._first(query, hits[:_LOOKED_AT], partial(by_words, _DEEPEST)):
            others = [hit for hit in hits if hit.path != first.path]
            hits = [first._replace(score=hits[0].score), *others]
        return hits[: max(limit, 0)]

    def _first(self, query: str, hits: list[Hit], more: Callable[[], list[Hit]]) -> Hit | None:
        text = Query.parse(query).text.casefold()
        if hits[0].ref.casefold() in (text, *text.split()[:1]) or _PROSE.search(text):
            return None
        titled = [hit for hit in hits if hit.title.casefold() == text]
        if len(titled) == 1:
            return titled[0]
        paths = self._items.paying_for(query)
        if titled:
            return next((hit for hit in titled if hit.path in paths), titled[0])
        is_passage = len(text.split()) > _LONGEST_NAME and self._items.says(hits[0].path, text)
        if is_passage or not paths:
            return None
        return next((hit for hit in hits if hit.path in paths), None) or next(
            (hit for hit in more() if hit.path in paths), None
        )

    @cached_property
    def _items(self) -> Items:
        # Imported here, so that a plain bundle, a ref and a sentence never pay for it.
        from sluice.grounding.items import Items

        return Items(self._bundle, self._ids)
