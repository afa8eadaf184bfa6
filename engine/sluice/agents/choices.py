"""What a model may choose among, and the check of its choice against the bundle."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import filterfalse

from sluice.grounding import wording
from sluice.grounding.descriptions import describe
from sluice.grounding.finder import Finder
from sluice.grounding.lead import Lead
from sluice.grounding.words import is_number
from sluice.navigation.excerpts import clip, some
from sluice.proposals.measure import Citation
from sluice.proposals.wording import name
from sluice.runs.bench import Bench, Brief
from sluice_gate.schedule import Line

NONE = "none"
_SINGLES = 3


@dataclass(frozen=True)
class Choice:
    lead: Lead
    """It has no lines, and says why, where the model chose none that the bundle bears out."""
    citation: Citation | None = None
    unconfirmed: tuple[Line, ...] = ()
    """The lines that it chose, in that case."""


@dataclass
class Choices:
    """The options for one approach. One that has been turned down is not offered again."""

    brief: Brief
    bench: Bench
    capable: bool = False
    """Whether the model may settle the ranking's doubt, by taking any of its candidates."""
    _spent_lines: set[frozenset[Line]] = field(default_factory=set)
    _spent_clauses: set[tuple[frozenset[Line], str]] = field(default_factory=set)

    @property
    def is_stated(self) -> bool:
        """Whether an expert has named the changes, which leaves no choice of lines."""
        return bool(self.brief.approach.change)

    @property
    def groups(self) -> dict[str, tuple[Line, ...]]:
        """Each group of lines that is left, under the number of one of its lines."""
        lead = self.brief.lead
        found: dict[str, tuple[Line, ...]] = {}
        largest = sorted(lead.lines, key=lambda line: -(line.amount or 0))[:_SINGLES]
        # Where the lines were turned down together, one of them may stand alone.
        own = [(line,) for line in largest] if self.is_spent(lead.lines) else [lead.lines]
        for group in filterfalse(self.is_spent, [*own, *filter(self._differs, lead.candidates)]):
            if key := next((line.line for line in group if line.line not in (*found, NONE)), None):
                found[key] = group
        return found

    @property
    def any_left(self) -> bool:
        """Whether another attempt could still end well."""
        if self.is_stated:
            return not self.is_spent(self.brief.lead.lines)
        return any(self.confirm(group).lines for group in self.groups.values())

    def is_spent(self, lines: Iterable[Line]) -> bool:
        return frozenset(lines) in self._spent_lines

    def clauses(self, lines: Sequence[Line]) -> list[Citation]:
        found = self.bench.clauses(self.brief.approach, lines)
        return [clause for clause in found if not self.is_spent_clause(lines, clause.path)]

    def is_spent_clause(self, lines: Iterable[Line], path: str) -> bool:
        return (frozenset(lines), path) in self._spent_clauses

    def turn_down(self, choice: Choice, *, only_clause: bool = False) -> None:
        lines = choice.lead.lines or choice.unconfirmed
        if only_clause and choice.citation:
            self._spent_clauses.add((frozenset(lines), choice.citation.path))
            if self.clauses(lines):
                return
        self._spent_lines.add(frozenset(lines))
        same = (group for group in self.groups.values() if self.confirm(group).lines == lines)
        self._spent_lines.update(map(frozenset, same))

    def nothing(self, why: str) -> Lead:
        return replace(self.brief.lead, lines=(), doubt=why)

    def confirm(self, lines: Sequence[Line]) -> Lead:
        """The lead for these lines, if the bundle ties them to the approach. A model's word is
        never enough: a small one finds that LED lighting saves on surveying."""
        lead, wiki = self.brief.lead, self.bench.wiki
        if set(lines) <= set(lead.lines):
            return replace(lead, lines=tuple(line for line in lead.lines if line in lines))
        if all(line in lead.lines or _is_named(line, lead) for line in lines):
            known = list(wiki.requirements.values()), list(wiki.methods.values())
            found = Finder(lines, *known, wiki.prices.items()).approach(lead.text)
            if found.lines and self.brief.approach.method:
                found = replace(found, method=lead.method, lever=lead.lever)
            if found.lines:
                return replace(found, candidates=lead.candidates)
        if self.capable and any(set(lines) <= set(group) for group in lead.candidates):
            method = wiki.finder.method_for(lines, lead.text)
            return replace(lead, lines=tuple(lines), method=method, substitutes={}, doubt=None)
        return self.nothing(
            f"The model chose {clip(some(map(name, lines), 3), 400)}, but the bundle does not "
            "tie that to this approach. If it is right, name the line in the mandate."
        )

    def _differs(self, group: Sequence[Line]) -> bool:
        """The lead's own lines may be a candidate less the few that have no substitute."""
        own = self.brief.lead.lines
        return not (own and set(own) <= set(group))


def _is_named(line: Line, lead: Lead) -> bool:
    """Whether the approach's words fit the line as well as they fit the ranking's own choice.

    The description must have all that the approach would lower, and all else that the approach
    shares with that choice. The approach must have all the description's words but its grades.
    """
    worded, said = wording.read(lead.text), describe(line.description)
    ranked = frozenset().union(*(describe(own.description).words for own in lead.lines))
    target = worded.terms("target")
    shared = [term for term in worded.terms("place", "reason") if term.found_in(ranked)]
    naming = [term for term in said.terms if not any(map(_is_grade, term.words))]
    return (
        bool(target)
        and said.words >= worded.sizes
        and all(term.found_in(said.words) for term in (*target, *shared))
        and all(term.found_in(worded.words) for term in naming)
    )


def _is_grade(word: str) -> bool:
    return len(word) <= 3 or is_number(word)
