"""From an item's description alone, the section of the specification that it belongs to."""

from collections import defaultdict
from functools import cache

from sluice.grounding.descriptions import Description, describe
from sluice.grounding.glossary import Term
from sluice.grounding.index import Index, pairs
from sluice.grounding.words import stem_set, stems

_LIKELY = 15
"""How many sections have their payment terms read."""
_REMOVAL = Term(stems("removal"))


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
            - 0.05 * self._weight(self._index.headings[section] - said.words)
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

    def _pays_for(self, section: str, said: Description) -> float:
        """How near a row of the section's payment terms comes to naming the item, from 0 to 1."""
        rows = self._pay_rows(section)
        subject = frozenset(word for term in said.subject for word in term.words)
        words = frozenset(word for term in said.terms for word in term.words)

        def likeness(row: frozenset[str], is_blank: bool) -> float:
            named = words if is_blank else row & words
            shared = self._weight(named) + self._weight(named & subject)
            whole = self._weight(words) + self._weight(subject)
            return (
                shared / (whole + 0.15 * self._weight(row - said.words)) * (0.8 if is_blank else 1)
            )

        found = (likeness(row, is_blank) for row, is_blank in rows if not row.isdisjoint(words))
        return max([0.3, *found]) if rows else 0

    def _weight(self, words: frozenset[str]) -> float:
        return sum(self._index.rarity(Term((word,))) for word in sorted(words))

    def _read_pay_rows(self, section: str) -> list[tuple[frozenset[str], bool]]:
        """Each row's words, and whether it starts with a blank that stands for any item."""
        clauses = (self._index.clauses[at] for at in self._index.sections[section])
        paying = (clause for clause in clauses if "payment" in clause.title.lower())
        rows = (row for clause in paying for row in clause.body.splitlines())
        return [(stem_set(row), row.startswith("___")) for row in rows]
