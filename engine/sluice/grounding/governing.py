"""Which clauses govern a line.

The bundle says so with a `governs` list, or with a ref that shares the code's prefix. Only where
it names no clause for a line does the text decide.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache

from sluice.grounding.descriptions import describe
from sluice.grounding.index import Index, prefix
from sluice.grounding.sections import Sections
from sluice.knowledge.requirements import Requirement
from sluice_gate.schedule import Line

_CLOSE = 0.85
"""A section this near to the best one's score is about the line too."""
_CLEARLY = 0.6
"""The part of a line's subject, by weight, that a clause must speak of."""
_RARE = 0.45
"""A clause whose whole title is a word this rare is about that thing, in whatever section."""
_REMEMBERED = 50_000


@lru_cache(maxsize=4)
def specification_of(requirements: tuple[Requirement, ...]) -> Specification:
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
        self._named = lru_cache(_REMEMBERED)(self._find_named)
        self._about = lru_cache(_REMEMBERED)(self._find_about)

    @cached_property
    def index(self) -> Index:
        return Index(self.clauses)

    @cached_property
    def sections(self) -> Sections:
        return Sections(self.index)

    def governing(self, line: Line) -> frozenset[int]:
        return self._named(line.code) or self._about(line.description)

    def _find_named(self, code: str) -> frozenset[int]:
        code = code.strip().lower()
        starts = (code[:size] for size in range(1, len(code) + 1))
        listed = [at for start in starts for at in self._by_list.get(start, ())]
        shared = prefix(code)
        if shared not in self._by_ref and shared.isdigit() and len(shared) >= 6:
            shared = shared[:3]  # some owners write 2050016 for an item of section 205
        # One digit in common is a coincidence: most lists start at 1.
        return frozenset([*listed, *(self._by_ref.get(shared, ()) if len(shared) > 1 else ())])

    def _find_about(self, description: str) -> frozenset[int]:
        """The clauses that speak of the line's subject, in the sections that are most about it."""
        index, line = self.index, describe(description)
        subject = line.subject
        ranked = self.sections.rank(description) if subject else []
        weights = {term: index.rarity(term) for term in subject}

        def speaks_of_it(at: int) -> bool:
            said = [term for term in subject if at in index.in_clauses(term)]
            headed = index.titles[at] | index.headings[index.section_of[at]]
            share = sum(weights[term] for term in said) / sum(weights.values())
            titled = any(term.found_in(headed) for term in said)
            if any(term.found_in(index.titles[at]) for term in line.broader):
                return True
            return share >= (_CLEARLY / 2 if titled else _CLEARLY)

        titled_for_it = {
            at
            for term in subject
            if weights[term] > _RARE
            for at in index.in_clauses(term)
            if index.titles[at] == frozenset(term.words)
        }
        return frozenset(titled_for_it).union(
            at
            for section, score in ranked
            if ranked[0][1] - score <= (1 - _CLOSE) * abs(ranked[0][1])
            for at in index.sections[section]
            if speaks_of_it(at)
        )
