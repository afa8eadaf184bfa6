"""What a published low, average and high say about an item, where single prices are not known."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from sluice.prices.market import USUAL_SPREAD, Comparison


@dataclass(frozen=True)
class Summary:
    low: float
    average: float
    high: float
    quantity: float
    """The total bought, or 0."""
    stated: int
    """How many prices it says that it covers, or 0."""

    @classmethod
    def of(cls, rows: NDArray[np.void]) -> Self:
        """An item's summaries of the latest period, as one."""
        rows = rows[rows["day"] == rows["day"].max()]
        weights = rows["quantity"] if rows["quantity"].all() else np.maximum(rows["count"], 1)
        average = float(np.average(rows["price"], weights=weights))
        low = np.where(rows["low"] > 0, rows["low"], rows["price"]).min()
        high = max(rows["high"].max(), rows["price"].max())
        total, stated = float(rows["quantity"].sum()), int(rows["count"].sum())
        return cls(min(float(low), average), average, float(high), total, stated)

    def count(self, quantity: float) -> int:
        """The number of prices. Where none is stated, the fewest that its figures suggest.

        Five are credited where the high is 1.5 times the low, and 2.5 times `quantity` was bought.
        """
        if self.stated:
            return self.stated
        if self.low == self.high:
            return 1
        by_range = 2 + 7.5 * math.log(self.high / self.low)
        by_volume = 2 * self.quantity / quantity if self.quantity and quantity else math.inf
        return int(max(2, min(by_range, by_volume, 30)))

    def compare(self, quantity: float) -> Comparison:
        count = min(self.count(quantity), 200)
        # A low is often a penny bid, so the high alone gives the width. The highest of n prices
        # lies about √(2 ln n) spreads above their middle, and half of that is down to quantity.
        above = min(math.log(self.high / self.average), 2)
        spread = USUAL_SPREAD**2 + above**2 / (2 * math.log(max(count, 2))) / 2
        # A weighted average is the price of the largest jobs. Smaller ones pay more.
        jobs = self.quantity / quantity if self.quantity and quantity else count
        premium = above * min(max(math.log(jobs / count) / 20, 0), 0.6)
        doubt = spread * (1 / count + 0.1)
        fields = math.log(self.average) + premium, spread, doubt, count
        return Comparison(*(np.array([field], float) for field in fields))
