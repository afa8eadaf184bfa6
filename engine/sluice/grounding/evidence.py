"""What the words of an approach say for one line."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from sluice.grounding.clues import Clue
from sluice.grounding.descriptions import Description
from sluice.grounding.glossary import Term
from sluice.grounding.wording import Role, is_quality
from sluice.knowledge.methods import Method
from sluice_gate.schedule import Line

_ROLES: dict[Role, float] = {"target": 1.0, "place": 0.4, "alternative": 0.2, "reason": 0.12}

# How surely a term means a line, by where the line has it.
_BY_SYNONYM = 0.95
_IN_DETAILS = 0.9
_IN_DETAILS_OF_ANOTHER_THING = 0.65
_AS_MODIFIER = 0.75
_BY_HEADING = 0.8
_BY_SECTION = 0.7
_NAMES_ANOTHER_ITEM = 0.4


@dataclass(frozen=True)
class Entry:
    """A line with what is known of it before any approach is read."""

    line: Line
    said: Description
    sections: set[str]
    methods: list[Method]

    @cached_property
    def things(self) -> list[Term]:
        """The subject, without what it is made of."""
        return [term for term in self.said.subject if not is_quality(term)]


Parts = list[tuple[Role, list[Clue]]]


def evidence(entry: Entry, parts: Parts, mentioned: frozenset[str]) -> tuple[float, float]:
    """What the approach's words say for this line: a score to rank by, and the coverage."""
    score = 0.0
    shares: dict[Role, float] = defaultdict(float)
    for role, clues in parts:
        named = [_named(clue.term, entry, mentioned) for clue in clues]
        found = missed = 0.0
        for clue, directly in zip(clues, named, strict=True):
            link = max(directly, _inferred(clue, entry, is_supported=sum(named) > directly))
            found += clue.weight * link
            missed += clue.weight * clue.needed * (1 - link)
        share = found / (found + missed) if found else 0
        score += _ROLES[role] * (0.4 * share + 0.6 * found / sum(clue.weight for clue in clues))
        shares[role] = max(shares[role], share)
    # Where it is may settle what it is: "the asphalt tie-ins at the driveways".
    return score, shares["target"] * (1 + 0.5 * shares["place"])


def _inferred(clue: Clue, entry: Entry, is_supported: bool) -> float:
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


def _named(term: Term, entry: Entry, mentioned: frozenset[str]) -> float:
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
    return _IN_DETAILS if share_of(things, mentioned) else _IN_DETAILS_OF_ANOTHER_THING


def share_of(terms: Sequence[Term], mentioned: frozenset[str]) -> float:
    """How much of a name is mentioned. Its last term counts double: that is the thing itself."""
    found = [
        1 if term.words[-1] in mentioned else 0.3 * (not mentioned.isdisjoint(term.words))
        for term in (*terms, *terms[-1:])
    ]
    return sum(found) / len(found) if found else 1.0
