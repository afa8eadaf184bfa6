"""Which clauses govern a line.

The bundle says so with a `governs` list, or with a ref that shares the code's prefix. Only where
it names no clause for a line does the text decide.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache

from sluice.grounding.descriptions import describe
from sluice.grounding.index import Index, pairs, prefix
from sluice.knowledge.requirements import Requirement
from sluice_gate.schedule import Line

_CLOSE = 0.85
"""A section this near to the best one's score is about the line too."""
_CLEARLY = 0.6
"""The part of a line's subject, by weight, that a clause must speak of."""


@lru_cache(maxsize=4)
def specification_of(requirements: tuple[Requirement, ...]) -> "Specification":
    """Kept in the process, since a portfolio's projects share one specification."""
    return Specification(requirements)


class Specification:
    """A bundle's requirements. A clause is known by its place among them."""

    def __init__(self, clauses: Sequence[Requirement]) -> None:
        self.clauses = clauses
        self.places = {clause.path: at for at, clause in enumerate(clauses)}
        self._by_ref: dict[str, list[int]] = defaultdict(list)
        self._by_list: dict[str, list[int]] = defaultdict(list)
        for at, clause in enumerate(clauses):
            self._by_ref[prefix(clause.ref)].append(at)
            for start in clause.governs:
                self._by_list[start.strip().lower()].append(at)
        self.named = cache(self._named)
        self.about = cache(self._about)

    @cached_property
    def index(self) -> Index:
        return Index(self.clauses)

    def governing(self, line: Line) -> frozenset[int]:
        return self.named(line.code) or self.about(line.description)

    def sections_for(self, description: str) -> list[tuple[str, float]]:
        """The sections that a description could belong to, with their scores, best first."""
        index, said = self.index, describe(description)
        weighted = [(term, 1.0 if term in said.subject else 0.5) for term in said.terms]
        weighted += [(pair, 0.6) for pair in pairs(said.ordered)]
        scores: dict[str, float] = defaultdict(float)
        for term, weight in weighted:
            weight *= index.rarity(term)
            for section, share in index.in_sections(term).items():
                scores[section] += weight * share
        return sorted(scores.items(), key=lambda found: (-found[1], found[0]))

    def _named(self, code: str) -> frozenset[int]:
        code = code.strip().lower()
        starts = [code[:size] for size in range(1, len(code) + 1)]
        listed = [at for start in starts for at in self._by_list.get(start, ())]
        shared = prefix(code)
        if shared not in self._by_ref and shared.isdigit() and len(shared) >= 6:
            shared = shared[:3]  # some owners write 2050016 for an item of section 205
        # One digit in common is a coincidence: most lists start at 1.
        return frozenset([*listed, *(self._by_ref.get(shared, ()) if len(shared) > 1 else ())])

    def _about(self, description: str) -> frozenset[int]:
        """The clauses that speak of the line's subject, in the sections that are most about it."""
        index, subject = self.index, describe(description).subject
        ranked = self.sections_for(description)
        weights = {term: index.rarity(term) for term in subject}

        def speaks_of_it(at: int) -> bool:
            said = [term for term in subject if at in index.in_clauses(term)]
            headed = index.titles[at] | index.headings[index.section_of[at]]
            share = sum(weights[term] for term in said) / sum(weights.values())
            titled = any(term.found_in(headed) for term in said)
            return share >= (_CLEARLY / 2 if titled else _CLEARLY)

        return frozenset(
            at
            for section, score in ranked
            if subject and score >= _CLOSE * ranked[0][1]
            for at in index.sections[section]
            if speaks_of_it(at)
        )
