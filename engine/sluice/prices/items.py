"""Which prices are of the same item: the same code, or else the same words, in the same unit."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sluice.costs import units

Key = tuple[str, str, str]


class Name(NamedTuple):
    code: str
    description: str
    unit: str


def plain(text: str) -> str:
    """`text` without the case, spacing and punctuation that vary from one typist to the next."""
    return " ".join(re.findall(r"\d+(?:[.,/]\d+)*|[^\W\d_]+|[<>≤≥+]", text.casefold()))


def key(name: Name) -> Key:
    return "".join(name.code.split()).casefold(), plain(name.description), units.normal(name.unit)


def group(names: Sequence[Name], uses: Iterable[tuple[int, int]]) -> list[int]:
    """An item number for each name. `uses` holds each (project, name) that occurs.

    Where one project gives a code to two descriptions, the code stands for a family of items,
    and only the words tell its members apart.
    """
    keys = list(map(key, names))
    first: dict[tuple[int, str, str], str] = {}
    families = set()
    for project, at in uses:
        code, words, unit = keys[at]
        if first.setdefault((project, code, unit), words) != words:
            families.add((code, unit))
    numbers: dict[Key, int] = {}
    return [
        numbers.setdefault(
            (code, words if not code or (code, unit) in families else "", unit), len(numbers)
        )
        for code, words, unit in keys
    ]


class Catalogue:
    """Finds the item that a line, a code or a description means."""

    def __init__(self, names: Sequence[Name], items: Iterable[int]) -> None:
        self._items: dict[Key, set[int]] = {}
        self._uncoded: dict[Key, int] = {}
        for name, item in zip(names, items, strict=True):
            code, words, unit = key(name)
            for alias in (code, words, unit), (code, "", unit), ("", words, unit):
                self._items.setdefault(alias, set()).add(item)
            if not code:
                self._uncoded[code, words, unit] = item

    def find(self, name: Name) -> int | None:
        """None where the history lacks the item, or where the name fits several."""
        code, words, unit = key(name)
        if not code and not words:
            return None
        found = self._items.get((code, words, unit)) or self._items.get((code, "", unit), set())
        if (code or words) and len(found) == 1 and (code or ("", words, unit) in self._items):
            return next(iter(found))
        return self._uncoded.get(("", words, unit))
