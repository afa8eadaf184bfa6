"""From words to lines, and from lines to the clause that governs them."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache, cached_property
from math import exp, inf

from sluice.grounding import fitting, wording
from sluice.grounding.citing import Question
from sluice.grounding.descriptions import can_be_lowered
from sluice.grounding.designations import are_met
from sluice.grounding.glossary import Term, terms
from sluice.grounding.governing import specification_of
from sluice.grounding.grouping import Match
from sluice.grounding.index import prefix
from sluice.grounding.lead import Lead
from sluice.grounding.meaning import Meaning, installed
from sluice.grounding.ranking import Ranking
from sluice.grounding.substitutes import substitute
from sluice.knowledge.methods import Method
from sluice.knowledge.requirements import Requirement
from sluice.prices.model import Item
from sluice.proposals.measure import Citation
from sluice_gate.schedule import Line

_SURE = 0.65
"""The least chance that the best lines are the ones meant. A wrong line costs more than none."""
_TOKEN = Decimal("0.00002")
"""A line below this part of the schedule has a token price: its cost is in some other line."""
_TRIVIAL = Decimal("0.002")
"""Lines that together come to less than this part of the schedule are not worth a review."""
_OF_ANOTHER_KIND = (
    "The approach says {}, and the lines that come nearest are of another size, type or class."
)
_BY_WORDS_ALONE = "With no embedding model, lines are ranked by words alone: sluice fetch-model."


class Finder:
    def __init__(
        self,
        lines: Sequence[Line],
        requirements: Sequence[Requirement],
        methods: Sequence[Method],
        items: Sequence[Item] = (),
        meaning: Meaning | None = None,
    ) -> None:
        token = _TOKEN * _total(lines)
        self._lines = [line for line in lines if can_be_lowered(line) and _total([line]) > token]
        self._all = lines
        self._specification = specification_of(tuple(requirements))
        self._methods = methods
        self._items = items
        self._meaning = meaning or installed()
        self.model = self._meaning.name if self._meaning else None
        self.lacks = None if self._meaning else _BY_WORDS_ALONE
        self._cited = cache(self._cite)

    def approach(self, text: str) -> Lead:
        """What an approach in an engineer's words comes to on this schedule."""
        worded = wording.read(text)
        matches = self._ranking.matches(worded)
        candidates = tuple(self._in_order(match.lines) for match in matches)
        lead = Lead(text, lever=worded.lever, instead=worded.instead, candidates=candidates)
        if doubt := _doubt(matches):
            return replace(lead, doubt=doubt)
        best, stated = matches[0], worded.designations
        lines = tuple(line for line in candidates[0] if are_met(stated, line.description))
        if not lines:
            return replace(lead, doubt=_OF_ANOTHER_KIND.format(", ".join(map(str, stated))))
        lead = replace(lead, lines=lines)
        if best.method and worded.lever in (best.method.lever, "reduce", "substitute"):
            return self._by_method(lead, best.method)
        return self._priced(lead, worded.put_in)

    def leads(self) -> list[Lead]:
        """One lead for each method that fits lines worth a review."""
        least = _TRIVIAL * _total(self._lines)
        found = []
        for method in self._methods:
            lines = [line for line in self._lines if fitting.fits(method, line)]
            # A line that no clause governs would leave the others unsupported with it.
            governed = tuple([line for line in lines if self._governing(line)] or lines)
            if lines and _total(governed) >= least and fitting.suits(method, governed, self._all):
                lead = self._by_method(Lead(method.title, governed), method)
                found.append(replace(lead, candidates=(lead.lines,)))
        return found

    def method_for(self, lines: Sequence[Line], text: str) -> Method | None:
        """The method that fits these lines and makes the change that `text` describes."""
        return fitting.closest(self._methods, lines, text)

    def governs(self, requirement: Requirement, line: Line) -> bool:
        return self._specification.places.get(requirement.path) in self._governing(line)

    def clauses(self, lines: Sequence[Line], text: str, limit: int = 5) -> list[Citation]:
        """The clauses that govern the lines and constrain the change, best first.

        Where no clause governs them all, these govern some.
        """
        return list(self._cited(tuple(lines), text, limit)) if lines else []

    def quote(self, requirement: Requirement, lines: Sequence[Line], text: str) -> Citation:
        """The best sentence of a clause that an expert named."""
        return requirement.cite(self._question(lines, text).best_sentence(requirement)[1])

    @cached_property
    def _ranking(self) -> Ranking:
        return Ranking(self._lines, self._specification, self._methods, self._meaning)

    def _governing(self, line: Line) -> frozenset[int]:
        return self._specification.governing(line)

    def _cite(self, lines: tuple[Line, ...], text: str, limit: int) -> list[Citation]:
        governing = [self._governing(line) for line in lines]
        places = frozenset.intersection(*governing) or frozenset.union(*governing)
        return self._question(lines, text).cite(places, limit) if places else []

    def _question(self, lines: Sequence[Line], text: str) -> Question:
        return Question(self._specification, lines, text, self.method_for(lines, text))

    def _by_method(self, lead: Lead, method: Method) -> Lead:
        lead = replace(lead, lever=method.lever, method=method, instead=method.instead)
        return self._priced(lead, terms(method.instead))

    def _priced(self, lead: Lead, wanted: Sequence[Term]) -> Lead:
        """With its substitutes. A few small lines that have none do not hold up the rest."""
        if lead.lever != "substitute":
            return lead
        items = {line: substitute(line, wanted, self._items) for line in lead.lines}
        priced = tuple(line for line in lead.lines if items[line])
        return replace(
            lead,
            lines=priced if _total(priced) > _total(lead.lines) / 2 else lead.lines,
            substitutes={line.line: item for line, item in items.items() if item},
        )

    def _in_order(self, lines: Sequence[Line]) -> tuple[Line, ...]:
        chosen = {line.line for line in lines}
        return tuple(line for line in self._lines if line.line in chosen)


def _total(lines: Sequence[Line]) -> Decimal:
    return sum((line.amount for line in lines if line.amount), Decimal(0))


def _doubt(matches: Sequence[Match]) -> str | None:
    if not matches:
        return "The schedule has no line for what this approach would lower."
    best, *others = matches
    kind = prefix(best.lines[0].code)
    rivals = [one.score for one in others if not kind or prefix(one.lines[0].code) != kind]
    # The odds against the best lines: that no line is meant, and that other work is.
    none, rival = exp(-best.score), exp(max(rivals, default=-inf) - best.score)
    if 1 / (1 + none + rival) > _SURE:
        return None
    if none >= rival:
        return "No line of the schedule is clearly what this approach would lower."
    return "This approach could mean more than one of the candidates. Name the lines."
