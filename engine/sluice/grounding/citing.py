"""Among the clauses that govern some lines, the ones that constrain a change, and where."""

import re
from collections.abc import Collection, Sequence

from sluice.grounding.descriptions import describe
from sluice.grounding.glossary import Term, terms
from sluice.grounding.governing import Specification
from sluice.grounding.grammar import PLAIN
from sluice.grounding.sentences import Sentence, sentences
from sluice.grounding.words import is_number, stem_set, stems
from sluice.knowledge.methods import Method
from sluice.knowledge.requirements import Requirement
from sluice.proposals.measure import Citation
from sluice_gate.schedule import Line

# Matched without spaces, which text from a PDF has in the middle of words.
_CONSTRAINS_NOTHING = re.compile(
    r"description(?:ofwork)?|scope|summary|blank|reserved|vacant|(?:methodof)?measurements?"
    r"|(?:basisof|measurementand|priceand)?payments?"
)
_ANY_CLAUSE = stem_set(
    "general requirements construction materials placing placement installation laying setting"
    " spreading finishing application design types performance contractor engineer unless otherwise"
)
"""Words of a title or a subject that do not turn it to some other matter."""
_EXTENT = 0.9
"""Where no rule speaks of the change itself, that on the extent of the work comes nearest."""
_READ = 7
"""How many clauses are read sentence by sentence."""


def constrains(title: str) -> bool:
    """Whether a clause with this title can limit a design: it is no description or payment term."""
    return not _CONSTRAINS_NOTHING.fullmatch(re.sub(r"[^a-z]", "", title.lower()))


class Question:
    """What a quote should speak of: the thing on the lines, and the change to it."""

    def __init__(
        self, specification: Specification, lines: Sequence[Line], text: str, method: Method | None
    ) -> None:
        self._index, self._clauses = specification.index, specification.clauses
        said = [describe(line.description) for line in lines]
        own = frozenset().union(*(one.words for one in said))
        worded = [t for t in terms(text) if t.synonyms or not PLAIN.issuperset(t.words)]
        self._subject = dict.fromkeys(term for one in said for term in one.subject)
        self._thing = (
            {term: 0.3 for one in said for term in one.terms}
            | {term: 1.0 for one in said for term in (*one.subject, *one.purpose)}
            | {term: 1.0 for term in worded if term.words[0] in own}
        )
        self._change = {term: 0.6 for term in worded if not term.found_in(own)}
        for phrase in method.constrained_by if method else ():
            if words := stems(phrase):
                self._change[Term(words)] = 1.0 + 0.7 * (len(words) - 1)
        asked = (*self._thing, *self._change)
        self._named = frozenset().union(*(name for term in asked for name in term.names))
        self._words = _ANY_CLAUSE.union(stems(text), self._named)

    def cite(self, places: Collection[int], limit: int) -> list[Citation]:
        """The best clauses among those at `places`, each with its best sentence."""
        clauses = self._clauses
        fits = {at: self._fit(at) for at in places if constrains(clauses[at].title)}
        most = max(fits.values(), default=0) or 1
        found = []
        for at in sorted(fits, key=lambda at: (-fits[at], at))[: max(_READ, limit)]:
            score, quote = self.best_sentence(clauses[at])
            if quote:
                found.append((-score * (2 + fits[at] / most) * self._on_topic(at), at, quote))
        return [clauses[at].cite(quote) for _, at, quote in sorted(found)[:limit]]

    def best_sentence(self, clause: Requirement) -> tuple[float, str]:
        title = stem_set(clause.title)
        scored = ((self._score(one, title), one.text) for one in sentences(clause.body))
        return max(scored, key=lambda found: found[0], default=(0, ""))

    def _fit(self, at: int) -> float:
        weighted = (self._thing | self._change).items()
        fit = sum(weight * self._index.in_clauses(term).get(at, 0) for term, weight in weighted)
        return fit * self._on_topic(at)

    def _on_topic(self, at: int) -> float:
        """A clause on blasting rock shares a section with common excavation, and no more."""
        index = self._index
        title = stem_set(self._clauses[at].title.lower().partition(" except ")[0])
        heading = index.headings[index.section_of[at]]
        aside = self._strangeness(title - heading) + 0.5 * self._strangeness(title & heading)
        is_its_own = any(
            self._index.rarity(term) > 0.3 and term.found_in(title - heading)
            for term in self._subject
        )
        return (1.5 if is_its_own else 1) / (1 + aside)

    def _strangeness(self, words: frozenset[str]) -> float:
        """How much these words speak of something that was not asked about."""
        strange = sorted(word for word in words - self._words if not is_number(word))
        return min(1.0, sum(0.15 + self._index.rarity(Term((word,))) ** 2 for word in strange))

    def _score(self, sentence: Sentence, title: frozenset[str]) -> float:
        """A product, so that a sentence on both the thing and the change beats one on either."""
        above = title | sentence.heading
        if self._words.isdisjoint(sentence.words):
            return sentence.force / 100

        def spoken_of(weights: dict[Term, float]) -> float:
            return sum(
                weight
                * (0.6 + self._index.rarity(term))
                * (1 if term.found_in(sentence.words) else 0.4 * bool(term.found_in(above)))
                for term, weight in weights.items()
            )

        thing, change = min(spoken_of(self._thing), 2), spoken_of(self._change)
        aside = self._strangeness(sentence.subject)
        change += _EXTENT * sentence.sets_extent * (1 - aside)
        # Its subject tells what a sentence is about: a rule on spring boxes is none on manholes.
        aside *= 4 if self._named.isdisjoint(sentence.subject) else 1.3
        aside += 0.4 * self._strangeness(sentence.heading)
        return float(sentence.force * (1 + thing) ** 0.5 * (0.4 + change) / (1 + aside))
