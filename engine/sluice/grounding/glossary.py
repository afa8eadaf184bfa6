"""Terms: the words of a text, each with the other names that the trade has for it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from sluice.grounding.words import Phrase, stems
from sluice.resources import SHARED

_LONGEST = 4


class Term(NamedTuple):
    words: Phrase
    synonyms: tuple[Phrase, ...] = ()

    @property
    def names(self) -> tuple[Phrase, ...]:
        return (self.words, *self.synonyms)

    def names_in(self, words: frozenset[str]) -> list[Phrase]:
        return list(filter(words.issuperset, self.names))

    def found_in(self, words: frozenset[str]) -> Phrase:
        """The name by which `words` has this term, if any. Schedules invert names, so order is
        ignored: "Excavation, Common" has "common excavation"."""
        if words.issuperset(self.words):
            return self.words
        return next(filter(words.issuperset, self.synonyms), ())


@lru_cache(maxsize=4096)
def terms(text: str) -> tuple[Term, ...]:
    return tuple(dict.fromkeys(terms_of(stems(text))))


def terms_of(words: Sequence[str]) -> Iterator[Term]:
    """Left to right, taking the longest name that the glossary knows."""
    glossary, at = _glossary(), 0
    while at < len(words):
        phrases = (tuple(words[at : at + size]) for size in range(_LONGEST, 1, -1))
        phrase = next((phrase for phrase in phrases if phrase in glossary), (words[at],))
        yield Term(phrase, glossary.get(phrase, ()))
        at += len(phrase)


def broader(words: frozenset[str], subject: frozenset[str]) -> tuple[Term, ...]:
    """What a thing is a kind of, as "lighting" for a luminaire: a clause is often titled so."""
    return tuple(
        Term(same[0], tuple(same[1:]))
        for same, narrower in _rows()
        if any(words.issuperset(name) and not subject.isdisjoint(name) for name in narrower)
    )


@cache
def _glossary() -> dict[Phrase, tuple[Phrase, ...]]:
    synonyms: dict[Phrase, list[Phrase]] = defaultdict(list)
    for same, narrower in _rows():
        for name in same:
            synonyms[name] += [*same, *narrower]
    return {
        name: tuple(other for other in dict.fromkeys(others) if other != name)
        for name, others in synonyms.items()
    }


@cache
def _rows() -> list[tuple[list[Phrase], list[Phrase]]]:
    halves = (row.partition(">") for row in rows_of("glossary.txt"))
    return [(names_of(same), names_of(narrower)) for same, _, narrower in halves]


def rows_of(file: str) -> list[str]:
    rows = (SHARED / file).read_text(encoding="utf-8").splitlines()
    return [row for row in rows if row and not row.startswith("#")]


def names_of(row: str) -> list[Phrase]:
    return [name for name in map(stems, row.split(",")) if name]
