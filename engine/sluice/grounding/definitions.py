"""Items of work by what they are, for an approach that describes one and does not name it."""

import math
from collections import Counter
from functools import cache, lru_cache
from typing import NamedTuple

from sluice.grounding.descriptions import REMOVAL, Description
from sluice.grounding.glossary import Term, names_of, rows_of, terms_of
from sluice.grounding.wording import Wording, is_quality
from sluice.grounding.words import is_number, stem_set

_BESIDE_THE_TARGET = 0.5
_PLAIN = 0.5


class _Definition(NamedTuple):
    names: list[tuple[Term, ...]]
    naming: frozenset[str]
    """The words of its names and of their synonyms."""
    words: frozenset[str]


@lru_cache(maxsize=50_000)
def vocabulary(said: Description) -> frozenset[str]:
    """The words in which a line may be spoken of: its own, their synonyms and its definition's.

    The longest name decides, so a curb ramp is not defined as a curb.
    """
    near = [one for one in _definitions() if not one.naming.isdisjoint(said.words)]
    lengths = [max(_length(name, said) for name in one.names) for one in near]
    longest = max([1, *lengths])
    return said.words.union(
        *(name for term in said.terms if not is_quality(term) for name in term.synonyms),
        *(one.words for one, size in zip(near, lengths, strict=True) if size == longest),
    )


def is_unknown(term: Term) -> bool:
    return not term.synonyms and _rarity().keys().isdisjoint(term.words)


class Portrait:
    """The words of an approach, each worth more the fewer definitions have it."""

    def __init__(self, wording: Wording) -> None:
        self._worth: dict[str, float] = {}
        for part in sorted(wording.parts, key=lambda part: part.role == "target"):
            weight = 1 if part.role == "target" else _BESIDE_THE_TARGET
            for word in part.words:
                if not is_number(word):
                    worth = weight * _rarity().get(word, 1)
                    self._worth[word] = worth * _PLAIN if word in part.plain else worth
        self.best = max(self.likeness(one.words) for one in _definitions())
        """Its likeness to the item that it describes best, in this schedule or not."""

    def likeness(self, words: frozenset[str]) -> float:
        return sum(worth for word, worth in self._worth.items() if word in words)


def _length(name: tuple[Term, ...], said: Description) -> int:
    """How many of a line's words the name accounts for, if the line is that item."""
    found = [term.found_in(said.words) for term in name]
    words = {word for phrase in found for word in phrase}
    is_it = (
        all(found)
        and any(not words.isdisjoint(term.words) for term in said.subject)
        and said.is_removal != words.isdisjoint(REMOVAL)
    )
    return len(words) if is_it else 0


@cache
def _definitions() -> list[_Definition]:
    found = []
    for row in rows_of("definitions.txt"):
        names = [tuple(terms_of(name)) for name in names_of(row.partition(":")[0])]
        synonyms = (other for name in names if len(name) == 1 for other in name[0].synonyms)
        naming = frozenset().union(*(one for name in names for term in name for one in term.names))
        found.append(_Definition(names, naming, stem_set(row).union(*synonyms)))
    return found


@cache
def _rarity() -> dict[str, float]:
    """From 0, for a word in every definition, to 1 for a word in only one."""
    total = len(_definitions())
    counts = Counter(word for one in _definitions() for word in one.words)
    return {word: math.log(total / count) / math.log(total) for word, count in counts.items()}
