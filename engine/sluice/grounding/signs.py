"""The signs that an approach means a line, and what each is worth.

The weighted sum is the logarithm of the odds that this line is meant, rather than none. The weights
are a logistic fit to the tuned mandates: after a change to a sign, to the grammar or to much of the
glossary or the definitions, `python -m benchmarks.grounding_weights` fits them again.
"""

from collections.abc import Callable

from sluice.grounding.designations import is_shown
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


def is_described(it: Evidence) -> float:
    return it.likeness


def explains_the_whole_target(it: Evidence) -> float:
    """A line for span wire has the "span" of "a shorter bridge span", and nothing of a bridge."""
    return bool(it.target) and all(map(it.explains, it.target))


def is_on_the_topic(it: Evidence) -> float:
    return it.topic


def has_the_size_named(it: Evidence) -> float:
    if stated := it.wording.designations:
        return any(is_shown(one, it.entry.line.description) for one in stated)
    return not it.wording.sizes.isdisjoint(it.said.words)


def has_such_a_method(it: Evidence) -> float:
    return it.method is not None


def is_large(it: Evidence) -> float:
    """Engineers look for savings where the money is."""
    return it.entry.size


def is_as_large_as_its_rivals(it: Evidence) -> float:
    return min(0, it.entry.size - it.reading.largest)


def another_item_is_described_better(it: Evidence) -> float:
    return max(0, it.reading.portrait.best - it.likeness)


def lacks_the_thing_itself(it: Evidence) -> float:
    """In "storm sewer manholes" the thing is a manhole, however well a pipe fits the rest."""
    heads = (link.clue for link in it.target if link.clue.is_head and link.clue.is_absent)
    return any(not it.entry.vocabulary.issuperset(clue.term.words) for clue in heads)


def lacks_what_every_line_lacks(it: Evidence) -> float:
    absent = (link for link in it.links if link.clue.is_absent and not it.explains(link))
    return any(link.clue.role != "alternative" for link in absent)


def serves_something_else(it: Evidence) -> float:
    """The fabric under the riprap is no "Geotextile for Underdrains"."""
    is_elsewhere = any(link.clue.role == "place" and not it.explains(link) for link in it.links)
    return is_elsewhere and not it.share_of(it.said.purpose)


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
    any_line: -3.0,
    accounts_for_the_target: 1.0,
    has_words_of_the_approach: 2.1,
    is_described: 2.1,
    explains_the_whole_target: 1.0,
    is_on_the_topic: 2.5,
    has_the_size_named: 3.5,
    has_such_a_method: 1.7,
    is_large: 1.5,
    is_as_large_as_its_rivals: 0.9,
    another_item_is_described_better: -1.9,
    lacks_the_thing_itself: -1.4,
    lacks_what_every_line_lacks: -0.9,
    is_other_work_on_it: -1.1,
    serves_something_else: -1.1,
    is_the_alternative_already: -1.0,
}
OF_THE_AMOUNT = (is_large, is_as_large_as_its_rivals)


def score(evidence: Evidence) -> float:
    return sum(weight * sign(evidence) for sign, weight in SIGNS.items())
