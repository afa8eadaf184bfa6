"""Which lines a method fits, and which method an approach describes."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from sluice.costs.units import normal
from sluice.grounding import wording
from sluice.grounding.descriptions import describe
from sluice.grounding.glossary import terms
from sluice.grounding.words import stem_set
from sluice.knowledge.methods import Method
from sluice_gate.schedule import Line

_IN_ANY_METHOD = stem_set(
    "use make build less more only instead new design set place road need site work type one cut"
)


def fits(method: Method, line: Line) -> bool:
    said = describe(line.description)
    if method.units and normal(line.unit) not in map(normal, method.units):
        return False
    by_code = line.code.lower().startswith(tuple(code.lower() for code in method.codes))
    # A method for riprap is none for "Geotextile for Riprap", nor for "Riprap, Remove".
    by_words = any(
        phrase <= said.words
        and any(not phrase.isdisjoint(term.words) for term in said.subject)
        and is_removal == said.is_removal
        for phrase, is_removal in _phrases(method.applies_to)
    )
    return (by_code or by_words) and not any(
        phrase <= said.words for phrase, _ in _phrases(method.not_for)
    )


def suits(method: Method, lines: Sequence[Line], schedule: Sequence[Line]) -> bool:
    """Whether the project is one on which to try the method unasked, for these lines."""
    quantities = [line.quantity for line in lines if line.quantity]
    return (
        (not quantities or sum(quantities) >= method.least_quantity)
        and (not method.only_with or _has(schedule, method.only_with))
        and not _has(schedule, method.unless)
    )


def _has(schedule: Sequence[Line], phrases: tuple[str, ...]) -> bool:
    return any(
        phrase <= said.words and is_removal == said.is_removal
        for phrase, is_removal in _phrases(phrases)
        for said in (describe(line.description) for line in schedule)
    )


def closest(methods: Iterable[Method], lines: Sequence[Line], text: str) -> Method | None:
    """The method that fits all the lines and makes the same change as `text`."""
    fitting = [method for method in methods if lines and all(fits(method, one) for one in lines)]
    named = frozenset().union(*(describe(line.description).words for line in lines))
    scored = [(_likeness(method, named, text), method) for method in fitting]
    likeness, best = max(scored, key=lambda found: found[0], default=(0, None))
    return best if likeness > 0 else None


def _likeness(method: Method, named: frozenset[str], text: str) -> float:
    """Naming the same thing counts for nothing: thinner and recycled asphalt share only that."""
    title = stem_set(f"{method.title} {method.instead}")
    whole = title | stem_set(" ".join((method.description, *method.constrained_by)))
    worded, said = wording.read(text), terms(text)
    if method.instead and not any(term.found_in(stem_set(method.instead) - named) for term in said):
        return 0
    put_in = [term for term in worded.terms("alternative") if not term.found_in(named)]
    if worded.lever == "substitute" and put_in and not any(t.found_in(whole) for t in put_in):
        return 0
    return sum(
        1 if term.found_in(title) else 0.5
        for term in said
        if term.found_in(whole) and not term.found_in(named | _IN_ANY_METHOD)
    )


@lru_cache(maxsize=4096)
def _phrases(phrases: tuple[str, ...]) -> list[tuple[frozenset[str], bool]]:
    return [(stem_set(phrase), describe(phrase).is_removal) for phrase in phrases]
