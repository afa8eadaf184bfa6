"""What each term of an approach is worth as a clue to a line."""

from collections.abc import Mapping
from dataclasses import dataclass

from sluice.grounding.glossary import Term
from sluice.grounding.index import Index, pairs
from sluice.grounding.wording import Part


@dataclass(frozen=True)
class Clue:
    term: Term
    weight: float
    needed: float
    """The part of its weight that counts against a line that lacks it."""
    sections: Mapping[str, float]
    """Where the specification uses it, from 0 to 1. This joins a user's word to a code."""
    headings: frozenset[str]
    """The sections that have it in their heading."""


def clues_of(part: Part, index: Index) -> list[Clue]:
    # An English phrase ends with the thing that it names.
    head = (part.nouns or part.terms)[-1]
    neighbours = pairs(term.words[0] for term in part.terms if len(term.words) == 1)
    clues = []
    for term in part.terms:
        # Schedules use such words themselves, so a line without one is some other thing.
        is_item = bool(term.synonyms) or index.is_titled(term)
        weight = 0.4 + 0.6 * index.rarity(term)
        if term == head:
            weight, needed = 1.5 * weight, 1 if is_item else 0.6 if index.knows(term) else 0.3
        elif term.words == (part.verb,):
            weight, needed = (1.5 if is_item else 1) * weight, 0.15
        else:
            needed = 0.8 if is_item else 0.35
        sections = _sections(term, index, 0.6 if is_item else 1)
        for pair in neighbours:
            if term.words[0] in pair.words and not index.is_titled(pair):
                for section, share in _sections(pair, index, 1).items():
                    sections[section] = max(share, sections.get(section, 0))
        headings = frozenset(name for name in sections if term.found_in(index.headings[name]))
        clues.append(Clue(term, weight, needed, sections, headings))
    return clues


def _sections(term: Term, index: Index, trust: float) -> dict[str, float]:
    """A word that many sections use points to none of them."""
    shares = index.in_sections(term)
    scale = trust * min(1, index.rarity(term) / 0.6) / max(shares.values(), default=1)
    return {section: share * scale for section, share in shares.items()}
