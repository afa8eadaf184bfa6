"""What each term of an approach is worth as a clue to a line.

The specification joins a user's words to the schedule's: a word that only the section on sodding
uses points to that section's lines.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from sluice.grounding.descriptions import REMOVAL
from sluice.grounding.glossary import Term
from sluice.grounding.index import Index, pairs
from sluice.grounding.wording import Part, Role

_ITEM_ELSEWHERE = 0.6
"""The trust in a section for a word that schedules use themselves, and that a line lacks."""


@dataclass(frozen=True)
class Clue:
    term: Term
    role: Role
    weight: float
    is_head: bool
    """Whether it ends its phrase, and so names the thing."""
    is_absent: bool
    """Whether the glossary has it and no line of this schedule does."""
    sections: Mapping[str, float]
    """How strongly it points to each section, from 0 to 1."""

    def points_to(self, sections: set[str]) -> float:
        return max((self.sections.get(section, 0) for section in sections), default=0)


def clues_of(part: Part, index: Index, scheduled: frozenset[str]) -> Iterator[Clue]:
    """`scheduled` has the words of the schedule's descriptions."""
    # An English phrase ends with the thing that it names.
    nouns = [term for term in part.nouns if not REMOVAL.issuperset(term.words)]
    heads = (nouns or part.terms)[-1:]
    phrases = [
        pair
        for pair in pairs(term.words[0] for term in part.terms if len(term.words) == 1)
        if not index.is_titled(pair)
    ]
    for term in part.terms:
        is_item = bool(term.synonyms) or index.is_titled(term)
        its_phrases = [pair for pair in phrases if term.words[0] in pair.words]
        sections = _strongest(
            [
                _sections(term, index, _ITEM_ELSEWHERE if is_item else 1),
                *(_sections(pair, index, 1) for pair in its_phrases),
            ]
        )
        yield Clue(
            term,
            part.role,
            weight=(0.4 + 0.6 * index.rarity(term)) * (1.5 if term in heads else 1),
            is_head=term in heads,
            is_absent=bool(term.synonyms) and not term.found_in(scheduled),
            sections=sections,
        )


def topics(clues: Sequence[Clue], index: Index) -> dict[str, float]:
    """How much each section is about the whole approach: nearly 1 for the one that is most so.

    Sections that govern no line compete too. That is how "girders" are told from a guardrail's
    beams in a contract that has no bridge.
    """
    scores: dict[str, float] = defaultdict(float)
    for clue in clues:
        for section, share in index.in_sections(clue.term).items():
            scores[section] += clue.weight * index.rarity(clue.term) * share
    best = max(scores.values(), default=0) + 0.1
    return {section: score / best for section, score in scores.items()}


def _sections(term: Term, index: Index, trust: float) -> dict[str, float]:
    """A word that many sections use points to none of them."""
    shares = index.in_sections(term)
    scale = trust * min(1, index.rarity(term) / 0.6) / max(shares.values(), default=1)
    return {section: share * scale for section, share in shares.items()}


def _strongest(tables: list[dict[str, float]]) -> dict[str, float]:
    return {key: max(one.get(key, 0) for one in tables) for table in tables for key in table}
