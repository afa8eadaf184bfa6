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
        """The number of prices. Where none is stated, the fewest that its figures suggest."""
        if self.stated:
            return self.stated
        if self.low == self.high:
            return 1
        by_range = 2 * self.high / self.low
        by_volume = self.quantity / quantity if self.quantity and quantity else math.inf
        return int(max(2, min(by_range, by_volume, 30)))

    def compare(self, quantity: float) -> Comparison:
        count = min(self.count(quantity), 200)
        above, below = math.log(self.high / self.average), math.log(self.average / self.low)
        # The highest of n prices lies about √(2 ln n) spreads above their middle.
        width = (above + min(below, max(above, USUAL_SPREAD))) / 2
        own = width**2 / (2 * math.log(max(count, 2)))
        spread = ((count - 1) * own + 2 * USUAL_SPREAD**2) / (count + 1)
        # A weighted average is the price of the largest jobs. Smaller ones pay more.
        share = quantity / self.quantity if self.quantity and quantity else 1 / count
        premium = above * min(max(-math.log(share) / 15, 0), 0.6)
        doubt = spread * (1 / count + 0.25)
        fields = math.log(self.average) + premium, spread, doubt, 0, count
        return Comparison(*(np.array([field], float) for field in fields))
