"""The schedule's lines, ranked for an approach and gathered into groups of one kind."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from sluice.grounding.clues import Clue, clues_of
from sluice.grounding.descriptions import Description, describe
from sluice.grounding.glossary import Term
from sluice.grounding.governing import Specification
from sluice.grounding.index import prefix
from sluice.grounding.wording import Role, Wording, is_quality
from sluice.grounding.words import stem_set
from sluice_gate.schedule import Line

_ROLES: dict[Role, float] = {"target": 1.0, "place": 0.4, "alternative": 0.2, "reason": 0.12}
_RELATED = 0.25
"""The least coverage at which a line is worth showing as a candidate."""

# How surely a term means a line, by where the line has it.
_BY_SYNONYM = 0.95
_IN_DETAILS = 0.9
_IN_DETAILS_OF_ANOTHER_THING = 0.65
_BY_SECTION = 0.7

_REMOVING = stem_set("remove removal demolish demolition tear leave abandon take break haul")
_TEMPORARY = stem_set("temporary temp interim")


@dataclass(frozen=True)
class Match:
    lines: tuple[Line, ...]
    score: float
    coverage: float
    """How much of what the approach would lower is accounted for, from 0 to 1."""


class Ranking:
    def __init__(self, lines: Sequence[Line], specification: Specification) -> None:
        self._lines = lines
        self._index = index = specification.index
        self._sections = {
            line: {index.section_of[at] for at in specification.governing(line)} for line in lines
        }
        self._largest = max((float(line.amount or 0) for line in lines), default=1)

    def matches(self, wording: Wording) -> list[Match]:
        """Groups of lines that have something to do with the approach, best first."""
        parts = [(part.role, clues_of(part, self._index)) for part in wording.parts if part.terms]
        found = [self._match(line, wording, parts) for line in self._lines]
        found.sort(key=lambda match: -match.score)
        return _grouped([match for match in found if match.coverage >= _RELATED], wording)

    def _match(self, line: Line, wording: Wording, parts: list[tuple[Role, list[Clue]]]) -> Match:
        said = describe(line.description)
        mentioned = wording.words.union(
            *(
                name
                for _, clues in parts
                for clue in clues
                for name in clue.term.names_in(said.words)
            )
        )
        score = coverage = 0.0
        for role, clues in parts:
            links = [(clue, self._link(clue, line, mentioned)) for clue in clues]
            found = sum(clue.weight * link for clue, link in links)
            if found:
                missed = sum(clue.weight * clue.needed * (1 - link) for clue, link in links)
                share = found / (found + missed)
                score += _ROLES[role] * (0.4 * share + 0.6 * found / sum(c.weight for c in clues))
                coverage = share if role == "target" else coverage
        leanings = (
            (0.35, _share(said.subject, mentioned)),
            (0.15, _share(said.purpose, mentioned) - 1),
            (0.25, not wording.sizes.isdisjoint(said.words)),
            (0.06, math.log10(float(line.amount or 1) / self._largest)),
            (-0.3, said.is_removal and wording.words.isdisjoint(_REMOVING)),
            (-0.15, bool(said.words & _TEMPORARY) and wording.words.isdisjoint(_TEMPORARY)),
        )
        return Match((line,), score + sum(weight * how for weight, how in leanings), coverage)

    def _link(self, clue: Clue, line: Line, mentioned: frozenset[str]) -> float:
        """How surely the clue means this line, from 0 to 1."""
        said = describe(line.description)
        direct = (
            (1 if name == clue.term.words else _BY_SYNONYM) * _prominence(name, said, mentioned)
            for name in clue.term.names_in(said.words)
        )
        indirect = (_BY_SECTION * clue.sections.get(section, 0) for section in self._sections[line])
        return max((*direct, *indirect), default=0)


def _prominence(name: Sequence[str], said: Description, mentioned: frozenset[str]) -> float:
    """ "Trench" does not mean "Wire, in Trench", but "substructure" means "Concrete, Substructure"."""
    if any(word in term.words for term in said.subject for word in name):
        return 1
    if all(map(is_quality, said.subject)) or _share(said.subject, mentioned):
        return _IN_DETAILS
    return _IN_DETAILS_OF_ANOTHER_THING


def _share(terms: Sequence[Term], mentioned: frozenset[str]) -> float:
    """How much of a name is mentioned. Its last term counts double: that is the thing itself."""
    found = [not mentioned.isdisjoint(term.words) for term in (*terms, *terms[-1:])]
    return sum(found) / len(found) if found else 1.0


def _grouped(matches: list[Match], wording: Wording) -> list[Match]:
    """Join to each line those of its kind that the approach fits in the same way."""
    asked = wording.terms("target", "place")
    groups: dict[object, list[Match]] = {}
    for match in matches:
        line = match.lines[0]
        said = describe(line.description)
        kind = (
            (said.subject, said.purpose, said.is_removal, prefix(line.code)),
            wording.sizes.isdisjoint(said.words),
            tuple(bool(term.found_in(said.words)) for term in asked),
        )
        groups.setdefault(kind, []).append(match)
    return [
        Match(tuple(match.lines[0] for match in group), group[0].score, group[0].coverage)
        for group in groups.values()
    ]
