"""Rules on a requirement: what it forbids, the least saving that it admits, and who gets one."""

import re
from abc import abstractmethod
from collections.abc import Iterator
from typing import Annotated, ClassVar

from okf_tools.concepts import Concept
from okf_tools.errors import BadInput
from sluice.knowledge.project import Percent, Stage
from sluice.knowledge.requirements import Requirement
from sluice.models import Model, OneOrMore, refuse_near_miss
from sluice.proposals.approach import AnyCase, Name, Number
from sluice.proposals.measure import Lever


class Rule(Model):
    """Holds for the given stages and code prefixes. An empty list leaves none out."""

    key: ClassVar[str]
    lone: ClassVar[str]
    """The field that a bare value stands for, as in `owner_share: 50`."""

    stage: OneOrMore[Stage] = ()
    codes: OneOrMore[Name] = ()
    quote: str | None = None
    """The sentence of the clause that the rule stands for."""

    def signs_in(self, sentence: str) -> int:
        """How much a sentence reads like this rule, for when it has no `quote`."""
        text = sentence.lower().replace(",", "")
        return sum(bool(re.search(sign, text)) for sign in self._signs())

    @abstractmethod
    def _signs(self) -> tuple[str, ...]: ...


class Forbids(Rule):
    key = "forbids"
    lone = "lever"
    lever: OneOrMore[Annotated[Lever, AnyCase]] = ("reduce", "remove", "substitute")

    def _signs(self) -> tuple[str, ...]:
        return r"\b(no|not|never)\b", r"approved|accepted|allowed|permitted", r"\bchange", "design"


class MinimumSaving(Rule):
    key = "minimum_saving"
    lone = "amount"
    amount: Number

    def _signs(self) -> tuple[str, ...]:
        figure = rf"\b{int(self.amount)}\b"
        return figure, figure, "saving"


class OwnerShare(Rule):
    key = "owner_share"
    lone = "percent"
    percent: Percent

    def _signs(self) -> tuple[str, ...]:
        return (
            rf"\b({int(self.percent)}|{100 - int(self.percent)}) ?(%|per)|equally|half",
            "saving",
            "share",
        )


_KINDS = (Forbids, MinimumSaving, OwnerShare)
_PLAIN = {"type", "title", "description", "ref", "sources"}


def rules_of(concept: Concept) -> Iterator[Rule]:
    """The rules in a requirement's frontmatter. Each key holds one rule or a list."""
    for key in sorted(concept.meta.keys() - _PLAIN):
        refuse_near_miss(key, ["governs", *(kind.key for kind in _KINDS)], concept.path)
    for kind in _KINDS:
        entries = concept.meta.get(kind.key)
        for entry in entries if isinstance(entries, list) else [entries] * (entries is not None):
            table = entry if isinstance(entry, dict) else {kind.lone: entry}
            rule = kind.read(table, f"{concept.path}, {kind.key}")
            if rule.quote and not Requirement.of(concept).says(rule.quote):
                raise BadInput(
                    f"{concept.path}, {kind.key}: the quote is not in the clause. "
                    "Copy it word for word."
                )
            yield rule
