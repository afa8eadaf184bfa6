"""From an item's description alone, the section of the specification that it belongs to."""

import re
from collections import defaultdict
from functools import cache
from itertools import filterfalse
from typing import NamedTuple

from sluice.grounding.descriptions import Description, describe
from sluice.grounding.glossary import Term
from sluice.grounding.index import Index, pairs
from sluice.grounding.words import is_number, stems

_LIKELY = 15
"""How many sections have their payment terms read."""
_REMOVAL = Term(stems("removal"))
_BLANK = "___"
_LEADER = re.compile(r"…|\.{4}")
"""The dots between a pay item and its unit."""


class _Row(NamedTuple):
    text: str
    words: frozenset[str]


class Sections:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._pay_rows = cache(self._read_pay_rows)

    def rank(self, description: str) -> list[tuple[str, float]]:
        """The likely sections with their scores, best first.

        Several sections speak of most things. The item belongs to the one that pays for it.
        """
        said = describe(description)
        scores = self._by_words(said)
        likely = sorted(scores, key=lambda section: (-scores[section], section))[:_LIKELY]
        best = max(scores.values(), default=0) or 1
        rescored = {
            section: scores[section] / best
            + 2 * self._pays_for(section, said)
            - 0.5 * self._strangeness(section, said)
            for section in likely
        }
        return sorted(rescored.items(), key=lambda found: -found[1])

    def _by_words(self, said: Description) -> dict[str, float]:
        rarity = self._index.rarity
        weights = {term: rarity(term) * (1 if term in said.subject else 0.5) for term in said.terms}
        weights |= {pair: 0.6 * rarity(pair) for pair in pairs(said.ordered)}
        if said.is_removal:
            weights[_REMOVAL] = 3  # to remove a thing is other work than to build it
        scores: dict[str, float] = defaultdict(float)
        for term, weight in weights.items():
            for section, share in self._index.in_sections(term).items():
                scores[section] += weight * share
        for term in said.broader:
            for section in self._index.in_sections(term):
                scores[section] += (
                    0.4 * rarity(term) * bool(term.found_in(self._index.headings[section]))
                )
        return scores

    def _strangeness(self, section: str, said: Description) -> float:
        """Of two sections on asphalt, the one on a special kind loses unless that kind is named."""
        strange = self._index.headings[section] - said.words
        return max((self._index.rarity(Term((word,))) for word in strange), default=0)

    def _pays_for(self, section: str, said: Description) -> float:
        """How near a row of the section's payment terms comes to naming the item, from 0 to 1."""
        rows = self._pay_rows(section)
        subject = frozenset(word for term in said.subject for word in term.words)
        words = frozenset(word for term in said.terms for word in term.words)

        def likeness(row: _Row) -> float:
            if _BLANK in row.text and subject <= row.words <= said.words:
                return 0.9  # "Geogrid, ____" is the row for every type of geogrid
            is_for_any = row.text.startswith(_BLANK)
            named = words if is_for_any else row.words & words
            shared = self._weight(named) + self._weight(named & subject)
            whole = self._weight(words) + self._weight(subject)
            extra = 0.15 * self._weight(row.words - said.words)
            return shared / (whole + extra) * (0.8 if is_for_any else 1)

        found = (likeness(row) for row in rows if not row.words.isdisjoint(words))
        return max([0.3, *found]) if rows else 0

    def _weight(self, words: frozenset[str]) -> float:
        return sum(self._index.rarity(Term((word,))) for word in sorted(words))

    def _read_pay_rows(self, section: str) -> list[_Row]:
        """All of a clause on payment, and what reads as a pay item in any other."""
        found = []
        for clause in (self._index.clauses[at] for at in self._index.sections[section]):
            is_payment = "payment" in clause.title.lower()
            for row in clause.body.splitlines():
                name, *unit = _LEADER.split(row)
                if is_payment or unit or "will be paid for" in row:
                    found.append(_Row(name, frozenset(filterfalse(is_number, stems(name)))))
        return found
