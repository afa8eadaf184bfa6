"""The schedule's lines, ranked for an approach and gathered into groups of one kind."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sluice.grounding.descriptions import Description, describe
from sluice.grounding.glossary import Term
from sluice.grounding.governing import Specification
from sluice.grounding.index import pairs
from sluice.grounding.wording import Part, Role, Wording
from sluice.grounding.words import is_number, stem_set
from sluice_gate.schedule import Line

_ROLES: dict[Role, float] = {"target": 1.0, "place": 0.45, "alternative": 0.3, "reason": 0.15}
_BY_SYNONYM = 0.9
_BY_SECTION = 0.7
"""The most that a word counts for when only the line's section of the specification has it."""
_ABOUT_REMOVAL = stem_set("remove removal rem demolish demolition tear leave abandon")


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
            line: {
                index.section_of[at] for at in specification.governing(line.code, line.description)
            }
            for line in lines
        }
        self._largest = max((float(line.amount or 0) for line in lines), default=1)

    def matches(self, wording: Wording) -> list[Match]:
        """Groups of lines that have something to do with the approach, best first."""
        asked = [(part, list(self._weigh(part))) for part in wording.parts]
        found = [self._match(line, asked) for line in self._lines]
        found.sort(key=lambda match: -match.score)
        return list(_grouped([match for match in found if match.coverage > 0.1], wording))

    def _weigh(self, part: Part) -> Iterator[tuple[Term, float]]:
        terms = part.terms
        for term in terms:
            if is_number(term.words[0]):
                yield term, 0.25
            else:
                # An English phrase ends with the thing that it names.
                yield term, (0.3 + self._index.rarity(term)) * (1.3 if term is terms[-1] else 1)

    def _match(self, line: Line, asked: list[tuple[Part, list[tuple[Term, float]]]]) -> Match:
        said = describe(line.description)
        score = coverage = 0.0
        for part, weighted in asked:
            if not weighted:
                continue
            links = self._links(part, line, said)
            share = sum(links[term] * w for term, w in weighted) / sum(w for _, w in weighted)
            score += _ROLES[part.role] * share
            if part.role == "target":
                coverage = share
        named = frozenset(word for part, _ in asked for word in part.words)
        mentioned = frozenset(
            word
            for _, weighted in asked
            for term, _ in weighted
            for word in term.found_in(said.words)
        )
        score += 0.25 * _share_of_subject(said, mentioned)
        score += 0.04 * math.log10(float(line.amount or 1) / self._largest)
        if said.is_removal and not named & _ABOUT_REMOVAL:
            score -= 0.25
        return Match((line,), score, coverage)

    def _links(self, part: Part, line: Line, said: Description) -> dict[Term, float]:
        """How surely each term means this line, from 0 to 1."""
        links = {term: self._link(term, line, said) for term in part.terms}
        for pair in pairs(part.words):
            together = self._by_section(pair, line)
            for term in links:
                if term.words[0] in pair.words:
                    links[term] = max(links[term], together)
        return links

    def _link(self, term: Term, line: Line, said: Description) -> float:
        if name := term.found_in(said.words):
            return 1.0 if name == term.words else _BY_SYNONYM
        if is_number(term.words[0]):
            return 0.0
        partly = 0.5 * sum(word in said.words for word in term.words) / len(term.words)
        return max(partly, self._by_section(term, line))

    def _by_section(self, term: Term, line: Line) -> float:
        shares = self._index.in_sections(term)
        here = max((shares.get(section, 0) for section in self._sections[line]), default=0)
        return _BY_SECTION * here / max(shares.values()) if here else 0.0


def _share_of_subject(said: Description, mentioned: frozenset[str]) -> float:
    if not said.subject:
        return 0.0
    return sum(not mentioned.isdisjoint(term.words) for term in said.subject) / len(said.subject)


def _grouped(matches: list[Match], wording: Wording) -> Iterator[Match]:
    """Join to each line those of its kind that the approach fits in the same way."""
    asked = wording.terms("target", "place")
    sizes = [term for term in asked if is_number(term.words[0])]
    words = [term for term in asked if term not in sizes]
    groups: dict[object, list[Match]] = {}
    for match in matches:
        said = describe(match.lines[0].description)
        kind = (
            said.subject,
            said.is_removal,
            match.lines[0].code[:3],
            any(term.found_in(said.words) for term in sizes),
            tuple(bool(term.found_in(said.words)) for term in words),
        )
        groups.setdefault(kind, []).append(match)
    for best, *others in groups.values():
        lines = tuple(match.lines[0] for match in (best, *others))
        yield Match(lines, best.score, best.coverage)
