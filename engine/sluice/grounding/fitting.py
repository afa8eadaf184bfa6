"""Which lines a method fits, and which method an approach describes."""

from collections.abc import Iterable, Sequence

from sluice.costs.units import normal
from sluice.grounding.descriptions import describe
from sluice.grounding.glossary import terms
from sluice.grounding.words import stem_set
from sluice.knowledge.methods import Method
from sluice_gate.schedule import Line


def fits(method: Method, line: Line) -> bool:
    said = describe(line.description)
    if method.units and normal(line.unit) not in map(normal, method.units):
        return False
    if any(_has(said.words, phrase) for phrase in method.not_for):
        return False
    if line.code.lower().startswith(tuple(code.lower() for code in method.codes)):
        return True
    # A method for riprap is none for "Geotextile for Riprap", nor for "Riprap, Remove".
    subject = {word for term in said.subject for word in term.words}
    return any(
        _has(said.words, phrase)
        and not subject.isdisjoint(stem_set(phrase))
        and said.is_removal == describe(phrase).is_removal
        for phrase in method.applies_to
    )


def closest(methods: Iterable[Method], lines: Sequence[Line], text: str) -> Method | None:
    """The method that fits all the lines and makes the same change as `text`.

    Naming the same thing is not enough: thinner asphalt and recycled asphalt share only that.
    """
    named = frozenset().union(*(describe(line.description).words for line in lines))
    change = [term for term in terms(text) if not term.found_in(named)]

    def likeness(method: Method) -> float:
        title = stem_set(f"{method.title} {method.instead}")
        rest = stem_set(" ".join((method.description, *method.constrained_by)))
        return sum(
            1 if term.found_in(title) else 0.5 * bool(term.found_in(rest)) for term in change
        )

    fitting = [method for method in methods if lines and all(fits(method, one) for one in lines)]
    best = max(fitting, key=likeness, default=None)
    return best if best and likeness(best) >= 1 else None


def _has(words: frozenset[str], phrase: str) -> bool:
    return stem_set(phrase) <= words
