"""The columns that hold one bidder's figures, or the only figures."""

from dataclasses import dataclass, replace
from typing import Self

from sluice.tables.formats.look import letter
from sluice.tables.vocabulary import PRICE_ROLES

FIGURE_ROLES = ("quantity", *PRICE_ROLES)


@dataclass(frozen=True)
class Offer:
    label: str = ""
    unit_price: int | None = None
    amount: int | None = None
    quantity: int | None = None
    parts: tuple[Offer, ...] = ()
    """What is added to these figures, such as labour where they are for material."""

    @property
    def columns(self) -> list[int]:
        return sorted(column for column in (self.unit_price, self.amount) if column is not None)

    @property
    def figures(self) -> dict[str, int | None]:
        return {role: getattr(self, role) for role in FIGURE_ROLES}

    @property
    def name(self) -> str:
        return self.label or f"column {letter(self.columns[0])}"

    def moved(self, **columns: int | None) -> Self:
        """With these columns for those roles."""
        return replace(self, **columns)  # type: ignore[arg-type]
