"""The project's own facts, from `project.md`."""

from decimal import Decimal
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field

from okf_tools.bundle import Bundle
from okf_tools.errors import BadInput
from sluice.costs.money import Currency
from sluice.models import Model
from sluice_gate.layout import FORMAT, PROJECT, require_format

MAX_YEARS = 100

Stage = Annotated[
    Literal["design", "tender", "awarded"], BeforeValidator(lambda value: str(value).lower())
]
Percent = Annotated[
    Decimal, Field(ge=0, le=100), BeforeValidator(lambda value: str(value).rstrip(" %"))
]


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

    @classmethod
    def of(cls, bundle: Bundle) -> Self:
        concept = bundle.concept(PROJECT)
        if concept is None:
            raise BadInput(f"The bundle has no {PROJECT}. Make a bundle with `sluice init DIR`.")
        require_format(concept.meta.get("format", FORMAT), PROJECT)
        return cls.read({"id": concept.title, "title": concept.title, **concept.meta}, PROJECT)

    @cached_property
    def money(self) -> Currency:
        return Currency.of(self.currency)
