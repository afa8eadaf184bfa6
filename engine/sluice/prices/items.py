"""Which prices are of the same item: the same code, or else the same words, in the same unit."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sluice.costs import units

Key = tuple[str, str, str]
Numbers = NDArray[np.int32]

_MARK = re.compile(r"\d.*|[ivx]+|.")
_UNMEASURED = re.compile(
    r"\b(allowance|contingenc|force account|incentive|lump sum|(de)?mobili[sz]ation"
    r"|provisional sum|avsetning|rigg\b|rund sum)"
)


class Name(NamedTuple):
    code: str
    description: str
    unit: str


def plain(text: str) -> str:
    """`text` without the case, spacing and punctuation that vary from one typist to the next."""
    return " ".join(re.findall(r"\d+(?:[.,/]\d+)*|[^\W\d_]+|[<>≤≥+]", text.casefold()))


def key(name: Name) -> Key:
    return "".join(name.code.split()).casefold(), plain(name.description), units.normal(name.unit)


def is_lump_sum(name: Name) -> bool:
    """By its unit, or by its words where it is merely counted, as in `Mobilization, 1 each`."""
    counted = units.normal(name.unit) in ("", "each", "unit")
    return units.is_lump_sum(name.unit) or (
        counted and bool(_UNMEASURED.search(name.description.casefold()))
    )


def group(names: Sequence[Name], named: Numbers, projects: Numbers) -> list[int]:
    """An item number for each name. `named` and `projects` hold the name and project of each row.

    Some codes stand for a family of items, such as all removals that are paid by length. Such a
    code has two descriptions in one project, or unlike ones in two. Then the words decide.
    """
    keys = list(map(key, names))
    wordings = defaultdict(set)
    for code, words, unit in keys:
        wordings[code, unit].add(words)
    families = {
        (code, unit)
        for (code, unit), found in wordings.items()
        if code and not all(_alike(*pair) for pair in combinations(found, 2))
    }
    varied = np.array([code and len(wordings[code, unit]) > 1 for code, _, unit in keys], bool)
    rows = varied[named]
    in_project: dict[tuple[int, str, str], str] = {}
    for project, at in set(zip(projects[rows].tolist(), named[rows].tolist(), strict=True)):
        code, words, unit = keys[at]
        if in_project.setdefault((project, code, unit), words) != words:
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
        self._exact = dict(zip(map(key, names), items, strict=True))
        self._by_code: dict[tuple[str, str], dict[int, str]] = {}
        self._by_words: dict[tuple[str, str], set[int]] = {}
        for (code, words, unit), item in self._exact.items():
            self._by_code.setdefault((code, unit), {}).setdefault(item, words)
            self._by_words.setdefault((words, unit), set()).add(item)

    def find(self, name: Name) -> int | None:
        """None where the history lacks the item, or where the name fits several."""
        code, words, unit = wanted = key(name)
        if not code and not words:
            return None
        if words and wanted in self._exact:
            return self._exact[wanted]
        if not code:
            found = self._by_words.get((words, unit), ())
            return next(iter(found)) if len(found) == 1 else None
        if len(coded := self._by_code.get((code, unit), {})) == 1:
            [(item, known)] = coded.items()
            if _alike(words, known) and not _is_heading(known, words):
                return item
        return self._exact.get(("", words, unit)) if words else None


def _alike(one: str, other: str) -> bool:
    """Whether one text only shortens the other or adds to it, so that no words clash."""
    ones, others = one.split(), other.split()
    return _says_all(ones, others) or _says_all(others, ones)


def _says_all(words: Sequence[str], wanted: Sequence[str]) -> bool:
    return all(any(_same_word(word, each) for word in words) for each in wanted)


def _same_word(one: str, other: str) -> bool:
    """`pavt` is `pavement`, but a size, a class or a type matches only itself."""
    short, long = sorted((one, other), key=len)
    if _MARK.fullmatch(short) or short[0] != long[0]:
        return short == long
    letters = iter(long)
    return all(letter in letters for letter in short)


def _is_heading(known: str, words: str) -> bool:
    """Whether the history gives only a catch-all's stem, such as `fence`, and the line the rest."""
    return 0 < 3 * len(known.split()) < len(words.split())
