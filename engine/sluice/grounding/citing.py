"""Among the clauses that govern some lines, the ones that constrain a change, and where."""

import re
from collections.abc import Collection, Sequence

from sluice.grounding.descriptions import describe
from sluice.grounding.glossary import Term, terms
from sluice.grounding.index import Index
from sluice.grounding.sentences import Sentence, sentences
from sluice.knowledge.methods import Method
from sluice.knowledge.requirements import Requirement
from sluice.proposals.measure import Citation
from sluice_gate.schedule import Line

# Matched without spaces, which text from a PDF has in the middle of words.
_CONSTRAINS_NOTHING = re.compile(
    r"(?:description(?:ofwork)?|scope|summary|blank|reserved|vacant|(?:methodof)?measurements?"
    r"|(?:basisof|measurementand|priceand)?payments?)"
)
_READ = 10
"""How many clauses are read sentence by sentence."""


def constrains(title: str) -> bool:
    """Whether a clause with this title can limit a design: it is no description or payment term."""
    return not _CONSTRAINS_NOTHING.fullmatch(re.sub(r"[^a-z]", "", title.lower()))


class Question:
    """What a quote should speak of: the thing on the lines, and the change to it."""

    def __init__(
        self, index: Index, lines: Sequence[Line], text: str, method: Method | None
    ) -> None:
        self._index = index
        said = [describe(line.description) for line in lines]
        self._thing = {term: 0.4 for one in said for term in one.terms}
        self._thing |= {term: 1.0 for one in said for term in one.subject}
        limits = terms(", ".join(method.constrained_by)) if method else ()
        change = dict.fromkeys(terms(text), 0.7) | dict.fromkeys(limits, 1.3)
        own = frozenset().union(*(one.words for one in said))
        self._change = {term: w for term, w in change.items() if not term.found_in(own)}
        self._thing |= {term: 1.0 for term in change if term.found_in(own)}

    def cite(self, places: Collection[int], limit: int) -> list[Citation]:
        """The best clauses among those at `places`, each with its best sentence."""
        clauses = self._index.clauses
        fits = {at: self._fit(at) for at in places if constrains(clauses[at].title)}
        most = max(fits.values(), default=0) or 1
        found = []
        for at in sorted(fits, key=lambda at: (-fits[at], at))[: max(_READ, limit)]:
            score, quote = self.best_sentence(clauses[at])
            if quote:
                found.append((-score * (1 + fits[at] / most), at, quote))
        return [clauses[at].cite(quote) for _, at, quote in sorted(found)[:limit]]

    def best_sentence(self, clause: Requirement) -> tuple[float, str]:
        title = describe(clause.title).words
        scored = ((self._score(one, title), one.text) for one in sentences(clause.body))
        return max(scored, key=lambda found: found[0], default=(0, ""))

    def _fit(self, at: int) -> float:
        index = self._index
        return sum(
            weight
            * index.in_clauses(term).get(at, 0)
            * (2 if term.found_in(index.titles[at]) else 1)
            for term, weight in (self._thing | self._change).items()
        )

    def _score(self, sentence: Sentence, title: frozenset[str]) -> float:
        """A product, so that a sentence on both the thing and the change beats one on either."""
        above = title | sentence.heading

        def spoken_of(weights: dict[Term, float]) -> float:
            return sum(
                weight
                * (0.4 + self._index.rarity(term))
                * (bool(term.found_in(sentence.words)) + 0.5 * bool(term.found_in(above)))
                for term, weight in weights.items()
            )

        thing, change = spoken_of(self._thing), spoken_of(self._change)
        return float(sentence.force * (0.2 + thing) ** 0.6 * (0.5 + change))
