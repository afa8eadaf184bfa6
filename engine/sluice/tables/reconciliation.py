"""What an import left out, and how the rest agrees with the file's own arithmetic."""

from collections import Counter
from collections.abc import Iterable, Iterator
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
        return f"{'; '.join(self._clauses())}."

    def _clauses(self) -> Iterator[str]:
        if self.checked:
            rows = f"{self.checked - self.differing:,} of {counted(self.checked, 'row')}"
            yield f"Quantity × unit price gives the stated amount in {rows}"
        else:
            yield "The file has no amounts to check against quantity × unit price"
        if self.totals:
            matching = self.totals - self.differing_totals
            yield f"the lines add up to {matching:,} of {counted(self.totals, 'stated total')}"
        else:
            yield f"{'the file' if self.checked else 'it'} states no total"
        if self.totals and self.unconfirmed:
            yield f"no stated total covers {counted(self.unconfirmed, 'line')}"
        if self.unpriced:
            yield f"{counted(self.unpriced, 'line')} without a price"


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


def digits(amount: Decimal | None) -> int:
    """How many are significant. Round sums often agree by chance, as 5,000 + 10,000 and 15,000."""
    return len(amount.normalize().as_tuple().digits) if amount else 0


def close(stated: Decimal, summed: Decimal, lines: int) -> bool:
    """Whether rounding explains the gap. It cannot add up to much, however many lines there are."""
    step = Decimal("0.01") if stated % 1 else Decimal(1) if summed % 1 else Decimal(0)
    return abs(stated - summed) <= step * Decimal(min(lines / 2, lines**0.5) + 0.5)
