"""The schedule's lines, ranked for an approach."""

import math
from collections.abc import Sequence

from sluice.grounding import fitting, signs
from sluice.grounding.clues import clues_of, topics
from sluice.grounding.definitions import Portrait
from sluice.grounding.descriptions import describe
from sluice.grounding.evidence import Entry, Evidence, Reading
from sluice.grounding.governing import Specification
from sluice.grounding.grouping import Match, grouped
from sluice.grounding.meaning import Meaning
from sluice.grounding.wording import Wording
from sluice.knowledge.methods import Method
from sluice_gate.schedule import Line

_WORTH_SHOWING = -4
"""The least score of a candidate: about one chance in fifty."""
_BY_MEANING = 4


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
        largest = max((float(line.amount or 1) for line in lines), default=1)
        self._entries = [
            Entry(
                line,
                describe(line.description),
                {index.section_of[at] for at in specification.governing(line)},
                [method for method in methods if fitting.fits(method, line)],
                math.log10(float(line.amount or 1) / largest),
            )
            for line in lines
        ]
        self._words = frozenset().union(*(entry.said.words for entry in self._entries))

    def matches(self, wording: Wording) -> list[Match]:
        """Groups of lines that have something to do with the approach, best first."""
        found = sorted(map(self._match, self.evidence(wording)), key=lambda match: -match.score)
        return [one for one in grouped(found, wording) if one.score >= _WORTH_SHOWING]

    def evidence(self, wording: Wording) -> list[Evidence]:
        """For each line that some word of the approach points to."""
        index = self._index
        clues = [clue for part in wording.parts for clue in clues_of(part, index, self._words)]
        reading = Reading(wording, clues, topics(clues, index), Portrait(wording), self._entries)
        found = (Evidence(entry, reading) for entry in self._entries)
        return [one for one in found if one.is_related]

    def _match(self, found: Evidence) -> Match:
        line, score = found.entry.line, signs.score(found)
        if self._meaning:
            likeness = self._meaning.likeness(found.wording.text, line.description)
            score += _BY_MEANING * (likeness - 0.3)
        fit = score - sum(signs.SIGNS[sign] * sign(found) for sign in signs.OF_THE_AMOUNT)
        is_named = found.share_of(found.said.subject) == 1
        return Match((line,), score, fit, found.method, is_named)
