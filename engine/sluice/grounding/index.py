"""The words of a specification, counted by clause and by section.

Up front, each word is only listed with its clauses. A term's scores are worked out when it is first
asked for, since a run asks about a few hundred of some ten thousand words.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, pairwise
from typing import Protocol, Self

from sluice.grounding.glossary import Term
from sluice.grounding.words import Phrase, split, stem, stem_set, stemmed

_PREFIX = re.compile(r"(?:[a-z]+[-. ]?)?\d+")
_SPACED = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256))
_SCOPE = stem_set("description scope summary work")
"""Titles of the clause that says what a section covers."""
_SYNONYM = 0.7
_K1, _B = 1.2, 0.6


def prefix(code: str) -> str:
    """What a code or a ref starts with: 203 for "203-02000" and "203.09", p401 for "P-401-8"."""
    found = _PREFIX.match(code.strip().lower())
    return re.sub(r"\W", "", found[0]) if found else ""


class Clause(Protocol):
    """What is indexed of a requirement."""

    @property
    def path(self) -> str: ...
    @property
    def ref(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def description(self) -> str: ...
    @property
    def body(self) -> str: ...


@dataclass(frozen=True)
class Listing:
    """All that takes long to work out, as plain data that a cache can hold."""

    places: dict[str, list[int]]
    """For each word as it is written, the clause of each of its uses."""
    forms: dict[str, list[str]]
    """For each stem, the words that have it."""
    lengths: list[int]
    titles: list[frozenset[str]]
    headings: dict[str, frozenset[str]]

    @classmethod
    def of(cls, clauses: Sequence[Clause]) -> Self:
        places, forms, members, lengths = (
            defaultdict(list),
            defaultdict(list),
            defaultdict(list),
            [],
        )
        for at, clause in enumerate(clauses):
            members[_section(clause)].append(clause)
            words = _words(clause)
            lengths.append(len(words) + 1)
            for word in words:
                places[word].append(at)
        for word in places:
            for part in split(word):
                forms[stem(part)].append(word)
        titles = [stem_set(clause.title) for clause in clauses]
        headings = {section: _heading(found) for section, found in members.items()}
        return cls(places, forms, lengths, titles, headings)


class Index:
    """Clauses are known by their place in `clauses`, and sections by a name."""

    def __init__(self, clauses: Sequence[Clause], listing: Listing | None = None) -> None:
        listing = listing or Listing.of(clauses)
        self.clauses, self.titles, self.headings = clauses, listing.titles, listing.headings
        self._places, self._forms, self._lengths = listing.places, listing.forms, listing.lengths
        self.section_of = [_section(clause) for clause in clauses]
        self.sections: dict[str, list[int]] = defaultdict(list)
        for at, section in enumerate(self.section_of):
            self.sections[section].append(at)
        self._section_lengths = {
            section: sum(self._lengths[at] for at in members)
            for section, members in self.sections.items()
        }
        self.counts = cache(self._count)
        self.rarity = cache(self._rarity)
        self.in_clauses = cache(self._in_clauses)
        self.in_sections = cache(self._in_sections)
        self._running_text = cache(self._join)

    def is_titled(self, term: Term) -> bool:
        """Whether some clause has the term in its title."""
        return any(term.found_in(self.titles[at]) for at in self.counts(term.words))

    def _rarity(self, term: Term) -> float:
        """From near 0, for a term that every section uses, to 1 for one that at most one does."""
        using = {self.section_of[at] for at in self.counts(term.words)}
        return _idf(max(len(using), 1), len(self.sections) + 20) / _idf(1, len(self.sections) + 20)

    def _count(self, phrase: Phrase) -> dict[int, int]:
        """How often each clause has these words, side by side."""
        if len(phrase) > 1:
            having = set.intersection(*(set(self.counts((word,))) for word in phrase))
            wanted = f" {' '.join(phrase)} "
            return {at: n for at in sorted(having) if (n := self._running_text(at).count(wanted))}
        return Counter(chain(*(self._places[form] for form in self._forms.get(phrase[0], ()))))

    def _join(self, at: int) -> str:
        return f" {' '.join(stemmed(_words(self.clauses[at])))} "

    def _uses(self, term: Term) -> dict[int, float]:
        uses: dict[int, float] = defaultdict(float)
        for name in term.names:
            for at, count in self.counts(name).items():
                uses[at] += count if name == term.words else count * _SYNONYM
        return uses

    def _in_clauses(self, term: Term) -> dict[int, float]:
        """The term's BM25 score in each clause that has it."""
        uses, mean = self._uses(term), sum(self._lengths) / max(len(self._lengths), 1)
        idf = _idf(len(uses), len(self.clauses))
        return {at: idf * _saturate(n, self._lengths[at] / mean) for at, n in uses.items()}

    def _in_sections(self, term: Term) -> dict[str, float]:
        """How much each section is about the term, from 0 to 1: by its heading or scope, by its
        clauses' titles and by how densely its text has the term."""
        uses: dict[str, float] = defaultdict(float)
        titled, described = set(), set()
        for at, count in self._uses(term).items():
            uses[self.section_of[at]] += count
            if term.found_in(self.titles[at]):
                titled.add(self.section_of[at])
            if self.titles[at] and self.titles[at] <= _SCOPE:
                described.add(self.section_of[at])
        return {
            section: 0.6 * n / (n + 1 + self._section_lengths[section] / 1000)
            + 0.1 * (section in titled)
            + 0.3 * (bool(term.found_in(self.headings[section])) or 0.8 * (section in described))
            for section, n in uses.items()
        }


def pairs(words: Iterable[str]) -> list[Term]:
    """Neighbouring words as terms of their own: "storm" and "sewer" say less than the two."""
    return [Term(pair) for pair in pairwise(words)]


def _heading(members: Sequence[Clause]) -> frozenset[str]:
    """What most of a section's clauses are filed under: the words that their descriptions share.
    A lone clause is its own heading."""
    if len(members) == 1:
        return stem_set(f"{members[0].title} {members[0].description}")
    shared = Counter(word for clause in members for word in stem_set(clause.description))
    return frozenset(word for word, count in shared.items() if count > len(members) / 2)


def _section(clause: Clause) -> str:
    """Clauses numbered like 203.09 form sections. Short numbers group nothing but a list."""
    shared = prefix(clause.ref)
    return shared if sum(map(str.isdigit, shared)) >= 3 else clause.path


def _words(clause: Clause) -> list[str]:
    # Several times faster than a regular expression, which matters on half a million words.
    text = f"{clause.title} {clause.description} {clause.body}".lower()
    return text.encode().translate(_SPACED).decode().split()


def _idf(having: int, total: int) -> float:
    return math.log(1 + (total - having + 0.5) / (having + 0.5))


def _saturate(count: float, relative_length: float) -> float:
    return count * (_K1 + 1) / (count + _K1 * (1 - _B + _B * relative_length))
