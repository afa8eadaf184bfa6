"""What the words of an approach say for one line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from sluice.grounding import fitting
from sluice.grounding.clues import Clue
from sluice.grounding.definitions import Portrait, is_unknown, vocabulary
from sluice.grounding.descriptions import Description
from sluice.grounding.glossary import Term
from sluice.grounding.wording import Wording, is_quality
from sluice.grounding.words import Phrase
from sluice.knowledge.methods import Method
from sluice_gate.schedule import Line

# How surely a term means a line, by where the line has it.
_BY_SYNONYM = 0.85
_IN_DETAILS = 0.9
_IN_DETAILS_OF_ANOTHER_THING = 0.65
_AS_MODIFIER = 0.75
_BY_SECTION = 0.4

_RELATED = 0.4
_PECULIAR = 0.9
_NEARLY = 0.7
"""The part of the best likeness at which a line is described as well as any."""
_ONE_COMMON_WORD = 0.2
_UNKNOWN = 0.6
"""How much on the topic a line is taken to be where no clause governs it."""


@dataclass(frozen=True)
class Entry:
    """A line with what is known of it before any approach is read."""

    line: Line
    said: Description
    sections: set[str]
    methods: list[Method]
    size: float
    """The logarithm of its amount as a part of the largest line's."""

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return vocabulary(self.said)

    @cached_property
    def things(self) -> list[Term]:
        """The subject, without what it is made of."""
        return [term for term in self.said.subject if not is_quality(term)]


@dataclass(frozen=True)
class Reading:
    """An approach with what is known of it before any one line is weighed."""

    wording: Wording
    clues: Sequence[Clue]
    topics: Mapping[str, float]
    portrait: Portrait
    entries: Sequence[Entry]

    @cached_property
    def largest(self) -> float:
        """The size of the largest line among those that the approach describes best."""
        alike = [(self.portrait.likeness(one.vocabulary), one.size) for one in self.entries]
        least = _NEARLY * max(likeness for likeness, _ in alike)
        return max(size for likeness, size in alike if likeness >= least)


class Link(NamedTuple):
    """How surely one clue means the line, from 0 to 1."""

    clue: Clue
    name: Phrase
    """What the description calls it, if anything."""
    named: float
    """By the line's description."""
    inferred: float
    """By the specification."""

    @property
    def strength(self) -> float:
        return max(self.named, _BY_SECTION * self.inferred)


class Evidence:
    def __init__(self, entry: Entry, reading: Reading) -> None:
        wording, clues, topics = reading.wording, reading.clues, reading.topics
        self.entry, self.said, self.reading, self.wording = entry, entry.said, reading, wording
        names = [clue.term.names_in(entry.said.words) for clue in clues]
        self.mentioned = wording.words.union(*(name for found in names for name in found))
        """The approach's words, and those that the line has for them."""
        self.links = [self._link(clue, found) for clue, found in zip(clues, names, strict=True)]
        self.target = [link for link in self.links if link.clue.role == "target"]
        self.topic = max((topics.get(section, 0) for section in entry.sections), default=_UNKNOWN)
        # Where neither glossary nor definitions know a word, the one section that uses it decides.
        peculiar = (link.clue.term for link in self.target if link.inferred > _PECULIAR)
        learned = (term.words for term in peculiar if is_unknown(term))
        self.likeness = reading.portrait.likeness(entry.vocabulary.union(*learned))

    @property
    def is_related(self) -> bool:
        if self.likeness > _NEARLY * self.reading.portrait.best + _ONE_COMMON_WORD:
            return True
        if any(link.named or link.inferred > _RELATED for link in self.target):
            return True
        # The rest of the sentence may find the line only where the target names no item, and the
        # alternative never: where there is no sod, "seed instead of sod" lowers no seeding.
        is_vague = all(
            is_quality(term) or not term.synonyms for term in self.wording.terms("target")
        )
        return is_vague and any(
            link.named for link in self.links if link.clue.role != "alternative"
        )

    @cached_property
    def method(self) -> Method | None:
        return fitting.closest(self.entry.methods, [self.entry.line], self.wording.text)

    def explains(self, link: Link) -> bool:
        is_its_word = not self.entry.vocabulary.isdisjoint(link.clue.term.words)
        return is_its_word or bool(link.named) or link.inferred > _PECULIAR

    def share_of(self, terms: Sequence[Term]) -> float:
        """How much of a name is mentioned. Its last term, the thing itself, counts double."""
        found = [
            term.words[-1] in self.mentioned or 0.3 * (not self.mentioned.isdisjoint(term.words))
            for term in (*terms, *terms[-1:])
        ]
        return sum(found) / len(found) if found else 1.0

    def _link(self, clue: Clue, names: list[Phrase]) -> Link:
        rated = (
            (self._prominence(name) * (1 if name == clue.term.words else _BY_SYNONYM), name)
            for name in names
        )
        named, name = max(rated, default=(0, ()))
        return Link(clue, name, named, clue.points_to(self.entry.sections))

    def _prominence(self, name: Sequence[str]) -> float:
        """A trench is no "Wire, in Trench", but a substructure is "Concrete, Substructure"."""
        things = self.entry.things
        if things and things[-1].words[-1] in name:
            return 1
        if not things or things[-1].words[-1] in self.mentioned:
            return _IN_DETAILS
        if any(word in term.words for term in things for word in name):
            return _AS_MODIFIER
        return _IN_DETAILS if self.share_of(things) else _IN_DETAILS_OF_ANOTHER_THING
