"""A savings goal: an amount of money, or a share of what the portfolio costs."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from okf_tools.errors import BadInput
from sluice.costs.amounts import Amount
from sluice.proposals.measure import Kind


@dataclass(frozen=True)
class Goal:
    amount: Amount
    is_percent: bool
    kind: Kind

    @classmethod
    def parse(cls, typed: str, kind: Kind) -> Self:
        is_percent = typed.strip().endswith("%")
        amount = Amount.parse(typed.strip().removesuffix("%"), "--goal")
        if amount.value <= 0 or (is_percent and amount.value > 100):
            raise BadInput(f"--goal {typed}: give an amount above zero, or a share such as 2%.")
        return cls(amount, is_percent, kind)

    def targets(self, costs: Mapping[str, Decimal]) -> dict[str, Decimal]:
        """What must be saved, given what the schedules cost. Both are by currency."""
        if self.is_percent:
            return {currency: cost * self.amount.value / 100 for currency, cost in costs.items()}
        fitting = [currency for currency in costs if self.amount.may_be_in(currency)]
        if len(fitting) != 1:
            raise BadInput(
                f"--goal: the projects are in {', '.join(sorted(costs))}. Name one of these after "
                "the amount, or give a percentage."
            )
        return {fitting[0]: self.amount.value}
