"""The schedule's lines, ranked for an approach."""

import math
from collections.abc import Sequence

from sluice.grounding import fitting
from sluice.grounding.clues import clues_of
from sluice.grounding.descriptions import Description, describe
from sluice.grounding.evidence import Entry, Parts, evidence, share_of
from sluice.grounding.governing import Specification
from sluice.grounding.grouping import Match, grouped
from sluice.grounding.meaning import Meaning
from sluice.grounding.wording import Wording, is_quality
from sluice.grounding.words import stem_set
from sluice.knowledge.methods import Method
from sluice_gate.schedule import Line

_RELATED = 0.25
"""The least coverage at which a line is worth showing as a candidate."""

_REMOVING = stem_set(
    "remove removal demolish demolition tear leave abandon take break haul clear cap"
)
_TEMPORARY = stem_set("temporary temp interim")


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
            Entry(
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
        return grouped(found, wording)

    def _match(self, entry: Entry, wording: Wording, parts: Parts) -> Match | None:
        line, said = entry.line, entry.said
        names = (name for _, clues in parts for c in clues for name in c.term.names_in(said.words))
        mentioned = wording.words.union(*names)
        score, coverage = evidence(entry, parts, mentioned)
        if _contradicts(said, wording):
            score, coverage = score - 0.3, coverage * 0.55
        if coverage < _RELATED:
            return None
        method = fitting.closest(entry.methods, [line], wording.text)
        meant = self._meaning.likeness(wording.text, line.description) - 0.3 if self._meaning else 0
        size = math.log10(float(line.amount or 1) / self._largest)
        leanings = (
            (0.35, share_of(said.subject, mentioned)),
            (0.15, share_of(said.purpose, mentioned) - 1),
            (0.25, not wording.sizes.isdisjoint(said.words)),
            (0.15, method is not None),
            (0.06, size),
            (0.4, meant),
            (-0.2, _is_already(said, wording)),
            (-0.15, bool(said.words & _TEMPORARY) and wording.words.isdisjoint(_TEMPORARY)),
        )
        return Match(
            (line,),
            score + sum(weight * how for weight, how in leanings),
            coverage * (1.25 if method else 1) + max(meant, 0),
            method,
            is_named=share_of(said.subject, mentioned) == 1,
        )


def _contradicts(said: Description, wording: Wording) -> bool:
    """Whether the line is plainly other work on the same thing."""
    target = wording.terms("target")
    materials = [term for term in target if is_quality(term)]
    return (
        (said.is_removal and wording.words.isdisjoint(_REMOVING))
        or (any(_TEMPORARY.issuperset(t.words) for t in target) and not said.words & _TEMPORARY)
        or (
            bool(materials)
            and any(map(is_quality, said.terms))
            and not any(term.found_in(said.words) for term in materials)
        )
    )


def _is_already(said: Description, wording: Wording) -> bool:
    """Whether the line is of the material that the approach would put in."""
    lowered = wording.terms("target")
    materials = [t for t in wording.terms("alternative") if is_quality(t) and t not in lowered]
    return any(term.found_in(said.words) for term in materials)
