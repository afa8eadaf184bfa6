"""The schedule's lines, ranked for an approach and gathered into groups of one kind."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sluice.grounding import fitting
from sluice.grounding.clues import Clue, clues_of
from sluice.grounding.descriptions import Description, describe
from sluice.grounding.glossary import Term
from sluice.grounding.governing import Specification
from sluice.grounding.index import prefix
from sluice.grounding.meaning import Meaning
from sluice.grounding.wording import Role, Wording, is_quality
from sluice.grounding.words import stem_set
from sluice.knowledge.methods import Method
from sluice_gate.schedule import Line

_ROLES: dict[Role, float] = {"target": 1.0, "place": 0.4, "alternative": 0.2, "reason": 0.12}
_MOST_GROUPS = 5
_RELATED = 0.25
"""The least coverage at which a line is worth showing as a candidate."""

# How surely a term means a line, by where the line has it.
_BY_SYNONYM = 0.95
_IN_DETAILS = 0.9
_IN_DETAILS_OF_ANOTHER_THING = 0.65
_AS_MODIFIER = 0.75
_BY_HEADING = 0.8
_BY_SECTION = 0.7
_NAMES_ANOTHER_ITEM = 0.4

_REMOVING = stem_set("remove removal demolish demolition tear leave abandon take break haul")
_TEMPORARY = stem_set("temporary temp interim")


@dataclass(frozen=True)
class Match:
    lines: tuple[Line, ...]
    score: float
    coverage: float
    """How much of what the approach would lower is accounted for, from 0 to 1."""
    method: Method | None
    """The method that makes this change to the first line."""
    is_named: bool
    """Whether the approach names the first line's subject in full."""


@dataclass(frozen=True)
class _Entry:
    line: Line
    said: Description
    sections: set[str]
    methods: list[Method]

    @cached_property
    def things(self) -> list[Term]:
        """The subject, without what it is made of."""
        return [term for term in self.said.subject if not is_quality(term)]


_Parts = list[tuple[Role, list[Clue]]]


class Ranking:
    def __init__(
        self,
        lines: Sequence[Line],
        specification: Specification,
        methods: Sequence[Method],
        meaning: Meaning | None,
    ) -> None:
        self._meaning = meaning
        self._index = index = specification.index
        self._entries = [
            _Entry(
                line,
                describe(line.description),
                {index.section_of[at] for at in specification.governing(line)},
                [method for method in methods if fitting.fits(method, line)],
            )
            for line in lines
        ]
        self._words = frozenset().union(*(entry.said.words for entry in self._entries))
        self._largest = max((float(line.amount or 0) for line in lines), default=1)

    def matches(self, wording: Wording) -> list[Match]:
        """Groups of lines that have something to do with the approach, best first."""
        parts = [
            (part.role, clues_of(part, self._index, self._words))
            for part in wording.parts
            if part.terms
        ]
        found = [match for entry in self._entries if (match := self._match(entry, wording, parts))]
        found.sort(key=lambda match: -match.score)
        return _grouped(found, wording)

    def _match(self, entry: _Entry, wording: Wording, parts: _Parts) -> Match | None:
        line, said = entry.line, entry.said
        names = (name for _, clues in parts for c in clues for name in c.term.names_in(said.words))
        mentioned = wording.words.union(*names)
        score, coverage = _evidence(entry, parts, mentioned)
        if coverage < _RELATED:
            return None
        method = fitting.closest(entry.methods, [line], wording.text)
        meant = self._meaning.likeness(wording.text, line.description) - 0.3 if self._meaning else 0
        size = math.log10(float(line.amount or 1) / self._largest)
        leanings = (
            (0.35, _share(said.subject, mentioned)),
            (0.15, _share(said.purpose, mentioned) - 1),
            (0.25, not wording.sizes.isdisjoint(said.words)),
            (0.15, method is not None),
            (0.06, size),
            (0.4, meant),
            (-0.2, _is_already(said, wording)),
            (-0.3, said.is_removal and wording.words.isdisjoint(_REMOVING)),
            (-0.15, bool(said.words & _TEMPORARY) and wording.words.isdisjoint(_TEMPORARY)),
        )
        return Match(
            (line,),
            score + sum(weight * how for weight, how in leanings),
            coverage * (1.25 if method else 1) + max(meant, 0),
            method,
            is_named=_share(said.subject, mentioned) == 1,
        )


def _evidence(entry: _Entry, parts: _Parts, mentioned: frozenset[str]) -> tuple[float, float]:
    """What the approach's words say for this line: a score to rank by, and the coverage."""
    score = 0.0
    shares: dict[Role, float] = defaultdict(float)
    for role, clues in parts:
        named = [_named(clue.term, entry, mentioned) for clue in clues]
        found = missed = 0.0
        for clue, directly in zip(clues, named, strict=True):
            link = max(directly, _inferred(clue, entry, is_supported=any(named)))
            found += clue.weight * link
            missed += clue.weight * clue.needed * (1 - link)
        share = found / (found + missed) if found else 0
        score += _ROLES[role] * (0.4 * share + 0.6 * found / sum(clue.weight for clue in clues))
        shares[role] = max(shares[role], share)
    # Where it is may settle what it is: "the asphalt tie-ins at the driveways".
    return score, shares["target"] * (1 + 0.5 * shares["place"])


def _inferred(clue: Clue, entry: _Entry, is_supported: bool) -> float:
    """How surely the specification joins the clue to the line. It is supported where another
    word of the same phrase is in the line's description."""
    by_section = max((clue.sections.get(section, 0) for section in entry.sections), default=0)
    by_title = max(
        (clue.filed_under.get(term.words[-1], 0) for term in entry.things[-1:]), default=0
    )
    if is_supported and not clue.headings.isdisjoint(entry.sections):
        return _BY_HEADING
    if not is_supported and clue.is_the_item and by_section < 1:
        by_section *= _NAMES_ANOTHER_ITEM
    return max(_BY_SECTION * by_section, _BY_HEADING * by_title)


def _named(term: Term, entry: _Entry, mentioned: frozenset[str]) -> float:
    """How surely the term is what the description names, from 0 to 1."""
    return max(
        (
            (1 if name == term.words else _BY_SYNONYM) * _prominence(name, entry.things, mentioned)
            for name in term.names_in(entry.said.words)
        ),
        default=0,
    )


def _prominence(name: Sequence[str], things: list[Term], mentioned: frozenset[str]) -> float:
    """A trench is no "Wire, in Trench", but a substructure is "Concrete, Substructure"."""
    if things and things[-1].words[-1] in name:
        return 1
    if not things or things[-1].words[-1] in mentioned:
        return _IN_DETAILS
    if any(word in term.words for term in things for word in name):
        return _AS_MODIFIER
    return _IN_DETAILS if _share(things, mentioned) else _IN_DETAILS_OF_ANOTHER_THING


def _is_already(said: Description, wording: Wording) -> bool:
    """Whether the line is of the material that the approach would put in."""
    lowered = wording.terms("target")
    materials = [t for t in wording.terms("alternative") if is_quality(t) and t not in lowered]
    return any(term.found_in(said.words) for term in materials)


def _share(terms: Sequence[Term], mentioned: frozenset[str]) -> float:
    """How much of a name is mentioned. Its last term counts double: that is the thing itself."""
    found = [
        1 if term.words[-1] in mentioned else 0.3 * (not mentioned.isdisjoint(term.words))
        for term in (*terms, *terms[-1:])
    ]
    return sum(found) / len(found) if found else 1.0


def _grouped(matches: list[Match], wording: Wording) -> list[Match]:
    groups: list[Match] = []
    while matches and len(groups) < _MOST_GROUPS:
        best, *others = matches
        joined = {one.lines[0]: None for one in others if _belong_together(best, one, wording)}
        groups.append(replace(best, lines=(*best.lines, *joined)))
        matches = [one for one in others if one.lines[0] not in joined]
    return groups


def _belong_together(best: Match, other: Match, wording: Wording) -> bool:
    """Whether an approach that means the line of `best` means the other one too."""
    one, two = (describe(match.lines[0].description) for match in (best, other))
    if wording.sizes.isdisjoint(one.words) != wording.sizes.isdisjoint(two.words):
        return False
    if (
        one.subject != two.subject
        and other.is_named
        and best.method
        and best.method is other.method
    ):
        return True  # "manholes and inlets"
    if other.coverage < 0.9 * best.coverage or best.method is not other.method:
        return False
    if best.method:
        return True
    if not best.is_named and one.purpose:
        # Underdrains have no line of their own, only the stone and the fabric for them.
        return one.purpose == two.purpose
    return prefix(best.lines[0].code) == prefix(other.lines[0].code) and (
        (one.kind, one.purpose, one.is_removal) == (two.kind, two.purpose, two.is_removal)
    )
