"""Lines that an approach means together, such as the manholes of every type."""

from dataclasses import dataclass, replace

from sluice.grounding.descriptions import describe
from sluice.grounding.index import prefix
from sluice.grounding.wording import Wording
from sluice.knowledge.methods import Method
from sluice_gate.schedule import Line

_MOST_GROUPS = 5
_AS_GOOD = 1.0


@dataclass(frozen=True)
class Match:
    lines: tuple[Line, ...]
    score: float
    """The logarithm of the odds that these lines are meant, rather than none."""
    fit: float
    """The score without regard to the amount: a small manhole is as much meant as a large one."""
    method: Method | None
    """The method that makes this change to the first line."""
    is_named: bool
    """Whether the approach names the first line's subject in full."""


def grouped(matches: list[Match], wording: Wording) -> list[Match]:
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
    if other.fit < best.fit - _AS_GOOD or best.method is not other.method:
        return False
    if best.method:
        return True
    if not best.is_named and one.purpose:
        # Underdrains have no line of their own, only the stone and the fabric for them.
        return one.purpose == two.purpose
    return prefix(best.lines[0].code) == prefix(other.lines[0].code) and (
        (one.kind, one.purpose, one.is_removal) == (two.kind, two.purpose, two.is_removal)
    )
