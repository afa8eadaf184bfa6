"""What a line's description says: the thing that is paid for, and the details of it."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

from sluice.costs.units import normal
from sluice.grounding.glossary import Term, broader, terms
from sluice.grounding.words import Phrase, is_number, split, stem, stem_set, stems
from sluice_gate.schedule import Line

_DETAILS = re.compile(
    r"[,;:(]| - | – |\b(?:for|with|to|at|on|incl\w*)\b|(?<=\w{3}) in (?=[a-z]{3})"
)
_PURPOSE = re.compile(r"[^,]* for ([^,]+)")
LABELS = stem_set(
    "type class cl grade size no det detail design mix modified special diameter dia in inch ft"
    " foot feet mm cm m x kw thick thickness qc qa complete new supply install furnish"
)
"""Words that introduce a detail and name no thing."""
REMOVAL = stem_set("remove removal rem demolish demolition abandon salvage")
_ALLOWANCE = stem_set("allowance budget contingency provisional")


@dataclass(frozen=True)
class Description:
    words: frozenset[str]
    """Every stem, and neighbours run together, so that "sub-base" has "subbase"."""
    subject: tuple[Term, ...]
    """The thing itself: "geotextile" in "Geotextile for Riprap, Type 2B"."""
    purpose: tuple[Term, ...]
    """What it is for: "riprap"."""
    terms: tuple[Term, ...]
    ordered: Phrase

    @property
    def kind(self) -> tuple[Term, ...]:
        """The subject with its first qualifier: common excavation is not rock excavation."""
        return self.terms[: len(self.subject) + 1]

    @cached_property
    def broader(self) -> tuple[Term, ...]:
        return broader(self.words, frozenset(word for term in self.subject for word in term.words))

    @property
    def is_removal(self) -> bool:
        return bool(self.words & REMOVAL)


@lru_cache(maxsize=50_000)
def describe(text: str) -> Description:
    # "Reinforced" has the stem of "reinforcement", which is paid for on other lines.
    text = re.sub(r"(?i)\b(?:un|non-?)?reinforced\b", "", text)
    parts = (_naming(terms(part)) for part in _DETAILS.split(text.lower()))
    joined = (a + b for a, b in pairwise(split(text)) if a.isalpha() and b.isalpha())
    return Description(
        words=stem_set(text) | {stem(word) for word in joined if len(word) > 5},
        subject=next((part for part in parts if part), ()),
        purpose=_naming(terms(found[1])) if (found := _PURPOSE.match(text.lower())) else (),
        terms=_naming(terms(text)),
        ordered=stems(text),
    )


def can_be_lowered(line: Line) -> bool:
    """Whether a design can change the amount: it is priced, and is no allowance or placeholder."""
    return (
        line.amount is not None
        and line.amount > 1
        and normal(line.unit) != normal("$")
        and not describe(line.description).words & _ALLOWANCE
    )


def _naming(found: tuple[Term, ...]) -> tuple[Term, ...]:
    return tuple(term for term in found if len(term.words) > 1 or _names_a_thing(term.words[0]))


def _names_a_thing(word: str) -> bool:
    return len(word) > 1 and not is_number(word) and word not in LABELS
