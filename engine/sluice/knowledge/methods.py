"""A method: a known way to save, with the lines that it applies to and its range."""

import re
from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from okf_tools.concepts import Concept
from okf_tools.errors import BadInput
from sluice.knowledge.project import Percent
from sluice.models import Model, OneOrMore, refuse_near_miss
from sluice.proposals.measure import Range

Lowering = Literal["reduce", "remove", "substitute"]
Phrase = Annotated[str, Field(pattern=r"\w")]

_RANGES = ("percent", "offset", "yearly")
_SECTIONS = ("drawbacks", "verification")
_HEADING = re.compile(r"^#+ +(.+?)[ :#]*\r?$", re.MULTILINE)


class Method(Model):
    path: str
    title: str
    description: str = ""
    applies_to: OneOrMore[Phrase] = ()
    """A line fits when its description has every word of one of these phrases."""
    codes: OneOrMore[Phrase] = ()
    """A line also fits when its code starts with one of these."""
    not_for: OneOrMore[Phrase] = ()
    """Phrases that rule a line out."""
    unless: OneOrMore[Phrase] = ()
    """Where the schedule has a line with one of these, Sluice does not try the method unasked."""
    only_with: OneOrMore[Phrase] = ()
    """Nor where it has no line with any of these: there is old curb to keep only if some goes."""
    least_quantity: Decimal = Decimal(0)
    """Nor where its lines' quantities add up to less: two poles cannot be spaced more widely."""
    units: OneOrMore[str] = ()
    """Where given, the only units that fit."""
    constrained_by: OneOrMore[Phrase] = ()
    """What the clause that limits this change speaks of, such as thickness or spacing."""
    lever: Annotated[Lowering, BeforeValidator(lambda value: str(value).lower())]
    percent: Range | None = None
    """How much of a line a `reduce` takes."""
    cap: Percent | None = None
    """The most, in percent of a line, that this method may ever take."""
    offset: Range | None = None
    """What must be spent to get the saving, in percent of the amount saved on the lines."""
    yearly: Range | None = None
    """A yearly saving, or if negative a cost, in percent of the amount saved on the lines."""
    instead: str = ""
    """What a `substitute` puts in, in the words of a price list."""
    drawbacks: str = ""
    verification: str = ""

    @classmethod
    def of(cls, concept: Concept) -> Self:
        for key in concept.meta:
            refuse_near_miss(
                key, [*cls.model_fields, "source", "sources", "resource"], concept.path
            )
        stated = {
            key: value
            for key, value in concept.meta.items()
            if key in cls.model_fields and value is not None
        }
        ranges = {key: _range(concept, key) for key in _RANGES if key in stated}
        named = {"path": concept.path, "title": concept.title}
        return cls.read({**_sections(concept.body), **stated, **ranges, **named}, concept.path)

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        percent = self.percent
        faults = {
            "say which lines it fits, with `applies_to` (words) or `codes` (prefixes)": not (
                self.applies_to or self.codes
            ),
            "a `reduce` needs `percent: [low, likely, high]`": (
                self.lever == "reduce" and not percent
            ),
            "only a `reduce` has a `percent`: take it out, or change the lever": (
                self.lever != "reduce" and percent
            ),
            "a `substitute` needs `instead`, and no other lever has it": (
                (self.lever == "substitute") != bool(self.instead)
            ),
            "`percent` must lie between 0 and 100": (
                percent and not 0 <= percent.low <= percent.high <= 100
            ),
            "the high end of `percent` is above `cap`: lower one or raise the other": (
                percent and self.cap is not None and percent.high > self.cap
            ),
            "`offset` is a cost, so it cannot be negative": self.offset and self.offset.low < 0,
        }
        for message, found in faults.items():
            if found:
                raise ValueError(message)
        return self


def _range(concept: Concept, key: str) -> Range:
    typed = concept.meta[key]
    try:
        values = typed if isinstance(typed, list) else [typed] * 3
        low, likely, high = (Decimal(str(value).rstrip(" %")) for value in values)
    except ValueError, ArithmeticError:
        raise BadInput(
            f"{concept.path}: write `{key}` as one percentage or as [low, likely, high], "
            "such as [5, 10, 20]."
        ) from None
    source = concept.text("source").strip()
    return Range.read(
        {
            "low": low,
            "likely": likely,
            "high": high,
            "basis": "method" if source else "assumed",
            "source": source or f"Assumed by the method “{concept.title}”, which names no source.",
        },
        f"{concept.path}, `{key}`",
    )


def _sections(body: str) -> dict[str, str]:
    _, *parts = _HEADING.split(body)
    return {
        heading.lower(): " ".join(text.split())
        for heading, text in zip(parts[::2], parts[1::2], strict=True)
        if heading.lower() in _SECTIONS
    }
