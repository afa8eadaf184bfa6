"""What each term of an approach is worth as a clue to a line.

The specification joins a user's words to the schedule's: a word that only the section on sodding
uses points to that section's lines, and a phrase found under the title "Pavement Corrugations"
points to the lines that say "corrugations".
"""

from collections.abc import Mapping
from dataclasses import dataclass

from sluice.grounding.descriptions import REMOVAL
from sluice.grounding.glossary import Term
from sluice.grounding.index import Index, pairs
from sluice.grounding.wording import Part

_ITEM_ELSEWHERE = 0.6
"""The trust in a section for a word that schedules use themselves, and that a line lacks."""


@dataclass(frozen=True)
class Clue:
    term: Term
    weight: float
    needed: float
    """The part of its weight that counts against a line that lacks it."""
    sections: Mapping[str, float]
    """How strongly it points to each section, from 0 to 1."""
    headings: frozenset[str]
    """The sections that have it in their heading."""
    filed_under: Mapping[str, float]
    """How strongly it points to each word of a title."""
    is_the_item: bool
    """Whether it is what the phrase names, in a word that schedules use."""


def clues_of(part: Part, index: Index, scheduled: frozenset[str]) -> list[Clue]:
    """`scheduled` has the words of the schedule's descriptions."""
    # An English phrase ends with the thing that it names.
    nouns = [term for term in part.nouns if not REMOVAL.issuperset(term.words)]
    head = (nouns or part.terms)[-1]
    phrases = [
        pair
        for pair in pairs(term.words[0] for term in part.terms if len(term.words) == 1)
        if not index.is_titled(pair)
    ]
    clues = []
    for term in part.terms:
        is_item = bool(term.synonyms) or index.is_titled(term)
        weight = 0.4 + 0.6 * index.rarity(term)
        if term == head:
            weight *= 1.5
            needed = 1 if term.synonyms else 0.6 if index.knows(term) else 0.3
        elif term.words == (part.verb,):
            needed = 0.15
        else:
            needed = 0.8 if is_item else 0.35
        its_phrases = [pair for pair in phrases if term.words[0] in pair.words]
        filed = _strongest([index.filed_under(pair) for pair in its_phrases])
        # Where the schedule has a word for the thing, that says more than a section does.
        has_a_name = any(share >= 0.5 and word in scheduled for word, share in filed.items())
        trusted = {
            pair: _ITEM_ELSEWHERE if has_a_name or pair.words[-1] in scheduled else 1.0
            for pair in its_phrases
        } | {term: _ITEM_ELSEWHERE if is_item or has_a_name else 1.0}
        sections = _strongest([_sections(one, index, trust) for one, trust in trusted.items()])
        headings = frozenset(name for name in sections if term.found_in(index.headings[name]))
        clues.append(
            Clue(term, weight, needed, sections, headings, filed, is_item and term == head)
        )
    return clues


def _sections(term: Term, index: Index, trust: float) -> dict[str, float]:
    """A word that many sections use points to none of them."""
    shares = index.in_sections(term)
    scale = trust * min(1, index.rarity(term) / 0.6) / max(shares.values(), default=1)
    return {section: share * scale for section, share in shares.items()}


def _strongest(tables: list[dict[str, float]]) -> dict[str, float]:
    return {key: max(one.get(key, 0) for one in tables) for table in tables for key in table}
