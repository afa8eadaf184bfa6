"""Rules on a requirement: what it forbids, the least saving that it admits, and who gets one."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Annotated, ClassVar

from pydantic import Field

from okf_tools.concepts import Concept
from okf_tools.errors import BadInput
from sluice.knowledge.project import Percent, Stage
from sluice.knowledge.requirements import Requirement
from sluice.models import Model, OneOrMore
from sluice.proposals.approach import AnyCase, Name
from sluice.proposals.measure import Lever


class Rule(Model):
    """Holds for the given stages and code prefixes. An empty list leaves none out."""

    key: ClassVar[str]

    stage: OneOrMore[Stage] = ()
    codes: OneOrMore[Name] = ()
    quote: str | None = None
    """The sentence of the clause that the rule stands for."""


class Forbids(Rule):
    key = "forbids"
    lever: OneOrMore[Annotated[Lever, AnyCase]] = ("reduce", "remove", "substitute")


class MinimumSaving(Rule):
    key = "minimum_saving"
    amount: Decimal = Field(ge=0)


class OwnerShare(Rule):
    key = "owner_share"
    percent: Percent


def rules_of(concept: Concept) -> Iterator[Rule]:
    """The rules in a requirement's frontmatter. Each key holds one rule or a list."""
    for kind in (Forbids, MinimumSaving, OwnerShare):
        entries = concept.meta.get(kind.key) or []
        for entry in entries if isinstance(entries, list) else [entries]:
            rule = kind.read(entry, f"{concept.path}, {kind.key}")
            if rule.quote and not Requirement.of(concept).says(rule.quote):
                raise BadInput(
                    f"{concept.path}, {kind.key}: the quote is not in the clause. "
                    "Copy it word for word."
                )
            yield rule
