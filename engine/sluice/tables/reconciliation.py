"""What an import left out, and how the rest agrees with the file's own arithmetic."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

_HALF_CENT = Decimal("0.005")


class Skipped(NamedTuple):
    sheet: str
    row: int | None
    """None for a whole sheet."""
    reason: str
    text: str
    amount: Decimal | None = None


@dataclass
class Reconciliation:
    checked: int = 0
    """Rows that state a quantity, a unit price and an amount."""
    differing: int = 0
    totals: int = 0
    """Totals and subtotals that the file states."""
    differing_totals: int = 0
    unconfirmed: int = 0
    """Priced lines that no stated total covers."""
    unpriced: int = 0
    filtered: int = 0
    """Rows of other bidders or projects, which the flags left out."""
    warnings: list[str] = field(default_factory=list)
    """Each names its row."""

    @property
    def sentence(self) -> str:
        agreeing = self.checked - self.differing
        amounts = (
            "The file has no amounts to check against quantity × unit price"
            if not self.checked
            else f"Quantity × unit price gives the stated amount in {agreeing:,} of "
            f"{counted(self.checked, 'row')}"
        )
        matching = self.totals - self.differing_totals
        totals = (
            f"the lines add up to {matching:,} of {counted(self.totals, 'stated total')}"
            if self.totals
            else "it states no total"
            if not self.checked
            else "the file states no total"
        )
        outside = self.totals and self.unconfirmed
        parts = (
            amounts,
            totals,
            outside and f"no stated total covers {counted(self.unconfirmed, 'line')}",
            self.unpriced and f"{counted(self.unpriced, 'line')} without a price",
        )
        return "; ".join(part for part in parts if part) + "."


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def reasons(skipped: Iterable[Skipped]) -> str:
    """Such as "heading: 3, total: 1"."""
    return ", ".join(f"{why}: {n:,}" for why, n in Counter(s.reason for s in skipped).items())


def agrees(quantity: Decimal, price: Decimal, amount: Decimal) -> bool:
    """Whether the three could be a right product, each rounded for print."""
    gap = abs(quantity * price - amount)
    if gap <= _HALF_CENT:
        return True
    rounding = _HALF_CENT * (abs(quantity) + (abs(price) if quantity % 1 else 0))
    return gap <= rounding + (2 * _HALF_CENT if amount % 1 else Decimal("0.5"))


def close(stated: Decimal, summed: Decimal, lines: int) -> bool:
    """Whether rounding explains the gap. It cannot add up to much, however many lines there are."""
    step = Decimal("0.01") if stated % 1 else Decimal(1) if summed % 1 else Decimal(0)
    return abs(stated - summed) <= step * Decimal(min(lines / 2, lines**0.5) + 0.5)
