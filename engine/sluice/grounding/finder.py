"""From words to lines, and from lines to the clause that governs them."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING

from sluice.grounding import fitting, wording
from sluice.grounding.citing import Question
from sluice.grounding.descriptions import can_be_lowered
from sluice.grounding.glossary import Term, terms
from sluice.grounding.governing import specification_of
from sluice.grounding.lead import Lead
from sluice.grounding.ranking import Match, Ranking
from sluice.grounding.substitutes import substitute
from sluice.knowledge.methods import Method
from sluice.knowledge.requirements import Requirement
from sluice.proposals.measure import Citation
from sluice_gate.schedule import Line

if TYPE_CHECKING:
    from sluice.prices.model import Item

_SURE = 0.5
"""How much of what an approach would lower the best lines must account for."""
_TRIVIAL = Decimal("0.002")
"""Lines that together come to less than this part of the schedule are not worth a review."""


class Finder:
    def __init__(
        self,
        lines: Sequence[Line],
        requirements: Sequence[Requirement],
        methods: Sequence[Method],
        items: Sequence[Item] = (),
    ) -> None:
        self._lines = [line for line in lines if can_be_lowered(line)]
        self._specification = specification_of(tuple(requirements))
        self._methods = methods
        self._items = items
        self.model: str | None = None
        self.lacks: str | None = None

    def approach(self, text: str) -> Lead:
        """What an approach in an engineer's words comes to on this schedule."""
        worded = wording.read(text)
        matches = self._ranking.matches(worded)
        candidates = tuple(self._in_order(match.lines) for match in matches[:5])
        if doubt := _doubt(matches):
            return Lead(
                text, (), worded.lever, instead=worded.instead, doubt=doubt, candidates=candidates
            )
        method = self.method_for(matches[0].lines[:1], text)
        lines = tuple(line for line in candidates[0] if not method or fitting.fits(method, line))
        lever = method.lever if method and worded.lever != "remove" else worded.lever
        if method and method.lever != lever:
            method = None
        if lever != "substitute":
            return Lead(text, lines, lever, method, candidates=candidates)
        instead = method.instead if method else worded.instead
        wanted = terms(instead) if method else worded.terms("alternative")
        return Lead(
            text, lines, lever, method, self._priced(lines, wanted), instead, None, candidates
        )

    def leads(self) -> list[Lead]:
        """One lead for each method that fits lines worth a review."""
        least = _TRIVIAL * _total(self._lines)
        found = []
        for method in self._methods:
            lines = tuple(line for line in self._lines if fitting.fits(method, line))
            priced = self._priced(lines, terms(method.instead))
            lines = self._governed_alike([one for one in lines if one.line in priced] or lines)
            if lines and _total(lines) >= least:
                priced = {line.line: priced[line.line] for line in lines if priced}
                found.append(
                    Lead(
                        method.title,
                        lines,
                        method.lever,
                        method,
                        priced,
                        method.instead,
                        None,
                        (lines,),
                    )
                )
        return found

    def method_for(self, lines: Sequence[Line], text: str) -> Method | None:
        """The method that fits these lines and makes the change that `text` describes."""
        return fitting.closest(self._methods, lines, text)

    def governs(self, requirement: Requirement, line: Line) -> bool:
        return self._specification.places.get(requirement.path) in self._governing(line)

    def clauses(self, lines: Sequence[Line], text: str, limit: int = 5) -> list[Citation]:
        """The clauses that govern every one of the lines and constrain the change, best first."""
        if not lines:
            return []
        shared = frozenset.intersection(*map(self._governing, lines))
        return self._question(lines, text).cite(shared, limit) if shared else []

    def quote(self, requirement: Requirement, lines: Sequence[Line], text: str) -> Citation:
        """The best sentence of a clause that an expert named."""
        return requirement.cite(self._question(lines, text).best_sentence(requirement)[1])

    @cached_property
    def _ranking(self) -> Ranking:
        return Ranking(self._lines, self._specification)

    def _governing(self, line: Line) -> frozenset[int]:
        return self._specification.governing(line)

    def _question(self, lines: Sequence[Line], text: str) -> Question:
        return Question(self._specification.index, lines, text, self.method_for(lines, text))

    def _priced(self, lines: Sequence[Line], wanted: Sequence[Term]) -> dict[str, Item]:
        found = {line.line: substitute(line, wanted, self._items) for line in lines}
        return {identity: item for identity, item in found.items() if item}

    def _governed_alike(self, lines: Sequence[Line]) -> tuple[Line, ...]:
        """The largest line and those that share a clause with it, since a proposal cites one."""
        kept: list[Line] = []
        shared: frozenset[int] = frozenset()
        for line in sorted(lines, key=lambda line: -_total([line])):
            governing = self._governing(line)
            if not kept or governing == shared or governing & shared:
                shared = governing & shared if kept else governing
                kept.append(line)
        return self._in_order(kept)

    def _in_order(self, lines: Sequence[Line]) -> tuple[Line, ...]:
        chosen = set(lines)
        return tuple(line for line in self._lines if line in chosen)


def _total(lines: Sequence[Line]) -> Decimal:
    return sum((line.amount or 0 for line in lines), Decimal(0))


def _doubt(matches: Sequence[Match]) -> str | None:
    if not matches:
        return "The schedule has no line for what this approach would lower."
    if matches[0].coverage < _SURE:
        return "No line of the schedule is clearly what this approach would lower."
    return None
