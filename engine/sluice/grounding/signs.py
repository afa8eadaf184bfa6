"""The signs that an approach means a line, and what each is worth.

The weighted sum is the logarithm of the odds that this line is meant, rather than none. The weights
are a logistic fit to the tuned mandates: after a change to a sign, to the grammar or to much of the
glossary, `python -m benchmarks.grounding_weights` fits them again and shows what each sign earns.
"""

from collections.abc import Callable

from sluice.grounding.evidence import Evidence
from sluice.grounding.wording import is_quality
from sluice.grounding.words import Phrase, stem_set

_REMOVING = stem_set(
    "remove removal demolish demolition tear leave abandon take break haul clear cap"
)
_TEMPORARY = stem_set("temporary temp interim portable")


def any_line(_: Evidence) -> float:
    return 1


def accounts_for_the_target(it: Evidence) -> float:
    return sum(link.clue.weight * link.strength for link in it.target)


def has_words_of_the_approach(it: Evidence) -> float:
    """From any part of the sentence, since the grammar can mistake the target. Two words for
    one thing, as in "excavated soil", count once."""
    best: dict[Phrase, float] = {}
    for link in it.links:
        best[link.name[-1:]] = max(best.get(link.name[-1:], 0), link.clue.weight * link.named)
    return sum(best.values())


def is_on_the_topic(it: Evidence) -> float:
    return it.topic


def has_the_size_named(it: Evidence) -> float:
    return not it.wording.sizes.isdisjoint(it.said.words)


def has_such_a_method(it: Evidence) -> float:
    return it.method is not None


def is_large(it: Evidence) -> float:
    """Engineers look for savings where the money is."""
    return it.entry.size


def lacks_what_every_line_lacks(it: Evidence) -> float:
    return sum(1 - link.strength for link in it.target if link.clue.is_absent)


def shares_half_a_name(it: Evidence) -> float:
    """A curb is no curb ramp, and a beam no W-beam."""
    shared = ((len(it.mentioned.intersection(t.words)), len(t.words)) for t in it.said.terms)
    return any(0 < some < whole for some, whole in shared)


def is_the_alternative_already(it: Evidence) -> float:
    lowered = it.wording.terms("target")
    put_in = (term for term in it.wording.terms("alternative") if term not in lowered)
    return any(is_quality(term) and term.found_in(it.said.words) for term in put_in)


def is_other_work_on_it(it: Evidence) -> float:
    """The removal of the thing, a temporary one, or one of another material."""
    words, target = it.said.words, it.wording.terms("target")
    materials = [term for term in target if is_quality(term)]
    return (
        (it.said.is_removal and it.wording.words.isdisjoint(_REMOVING))
        or (bool(words & _TEMPORARY) and it.mentioned.isdisjoint(_TEMPORARY))
        or (not words & _TEMPORARY and any(term.words[0] in _TEMPORARY for term in target))
        or (
            bool(materials)
            and any(map(is_quality, it.said.terms))
            and not any(term.found_in(words) for term in materials)
        )
    )


SIGNS: dict[Callable[[Evidence], float], float] = {
    any_line: -4.0,
    accounts_for_the_target: 3.4,
    has_words_of_the_approach: 3.3,
    is_on_the_topic: 3.0,
    has_the_size_named: 2.3,
    has_such_a_method: 1.6,
    is_large: 1.4,
    lacks_what_every_line_lacks: -2.0,
    is_other_work_on_it: -1.8,
    shares_half_a_name: -1.6,
    is_the_alternative_already: -0.8,
}


def score(evidence: Evidence) -> float:
    return sum(weight * sign(evidence) for sign, weight in SIGNS.items())
