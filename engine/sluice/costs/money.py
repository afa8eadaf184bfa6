"""Exact money: each amount is rounded half up to the minor unit before it is added."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Self

from okf_tools.errors import BadInput


@dataclass(frozen=True)
class Currency:
    code: str
    digits: int

    @classmethod
    def of(cls, code: str) -> Self:
        from babel.core import get_global

        code = code.upper()
        if code not in get_global("all_currencies"):
            raise BadInput(f"{code!r} is not a currency. Use an ISO 4217 code, such as USD or NOK.")
        fractions = get_global("currency_fractions")
        return cls(code, fractions.get(code, fractions["DEFAULT"])[0])

    def round(self, amount: Decimal | float) -> Decimal:
        rounded = Decimal(str(amount)).quantize(Decimal(1).scaleb(-self.digits), ROUND_HALF_UP)
        return rounded + 0  # turns -0.00 into 0.00

    def total(self, amounts: Iterable[Decimal | None]) -> Decimal:
        """The sum of the rounded amounts. An unpriced line adds nothing."""
        return sum((self.round(amount) for amount in amounts if amount), self.round(0))
