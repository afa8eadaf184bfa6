"""The project's own facts, from `project.md`."""

import re
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, field_validator

from okf_tools.bundle import Bundle
from okf_tools.errors import BadInput
from sluice.costs.money import Currency
from sluice.models import Model, OneOrMore
from sluice_gate.layout import FORMAT, PROJECT, require_format
from sluice_gate.schedule import Line

MAX_YEARS = 100

Stage = Annotated[
    Literal["design", "tender", "awarded"], BeforeValidator(lambda value: str(value).lower())
]
Percent = Annotated[
    Decimal, Field(ge=0, le=100), BeforeValidator(lambda value: str(value).rstrip(" %"))
]


Commit = Annotated[str, Field(pattern=r"^[0-9a-f]{40}([0-9a-f]{24})?$")]


class Library(Model):
    name: str = Field(pattern=r"^[A-Za-z][A-Za-z0-9-]*$")
    """It is a key in git's settings, hence the few characters."""
    source: str
    """A folder on this machine, relative to the bundle."""
    wiki: Commit
    output: Commit


class Dimension(Model):
    codes: OneOrMore[str] = ()
    sections: OneOrMore[str] = ()
    words: OneOrMore[str] = ()

    def holds(self, line: Line) -> bool:
        return (
            line.code.startswith(self.codes)
            or _spaced(line.section) in map(_spaced, self.sections)
            or any(word in _spaced(line.description) for word in map(_spaced, self.words))
        )


@lru_cache(maxsize=4096)
def _spaced(text: str) -> str:
    return " " + " ".join(re.findall(r"\w+", text.casefold()))


class Project(Model):
    model_config = ConfigDict(extra="ignore")

    id: str
    """Part of every proposal's id, so it never changes."""
    title: str
    currency: str = "USD"
    stage: Stage = "design"
    owner_share: Percent = Decimal(100)
    discount_rate: Percent = Decimal(3)
    """Real, a year."""
    study_period: int = Field(default=25, ge=1, le=MAX_YEARS)
    limits: dict[str, Annotated[Decimal, Field(ge=0)]] = {}  # noqa: RUF012
    """What the package may use at most: `investment`, or anything that a measure `uses`."""
    libraries: OneOrMore[Library] = ()
    dimensions: dict[str, Dimension] = {}  # noqa: RUF012

    @classmethod
    def of(cls, bundle: Bundle) -> Self:
        concept = bundle.concept(PROJECT)
        if concept is None:
            raise BadInput(
                f"The bundle has no {PROJECT}. Restore it from git's history, or make a new bundle "
                "with `sluice init DIR`."
            )
        require_format(concept.meta.get("format", FORMAT), PROJECT)
        return cls.read(
            {**concept.meta, "id": concept.text("id") or concept.title, "title": concept.title},
            PROJECT,
        )

    @field_validator("currency")
    @classmethod
    def _is_a_currency(cls, code: str) -> str:
        try:
            return Currency.of(code).code
        except BadInput as error:
            raise ValueError(str(error).rstrip(".")) from None

    @cached_property
    def money(self) -> Currency:
        return Currency.of(self.currency)
