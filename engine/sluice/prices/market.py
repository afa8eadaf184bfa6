"""What an item costs in a given quantity, judged from the earlier purchases nearest in size."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sluice.prices.table import AWARDED, BID, ESTIMATE, Floats, Ints, Table

NEAREST = 64
REACH = 2.0
"""A purchase this far off in log quantity (7 times, or a seventh) has half the weight."""
HALF_LIFE = 3.0
"""In years."""
OUTLIER = 1.5
"""A price more than this many spreads from the fit pulls no harder for being further."""
USUAL_SPREAD = 0.3
"""How much log prices of one item vary, until the history shows otherwise."""
YEAR = 365.25
_BATCH = 200  # few enough lines at once to stay in the processor's cache


class Comparison(NamedTuple):
    """The history's answer for each of some lines. Prices and quantities are logarithms."""

    price: Floats
    spread: Floats
    """The variance of one project's price around `price`."""
    doubt: Floats
    """The variance of `price` itself, which is large for a sparse item or an unusual quantity."""
    weight: Floats
    """About how many purchases the answer rests on."""


@dataclass(frozen=True)
class Purchases:
    """One entry for each item that a project bought, however many firms bid on it.

    Prices and quantities are logarithms, and NaN where unknown.
    """

    item: Ints
    project: Ints
    day: Ints
    quantity: Floats
    price: Floats
    """All its bids taken together, on the level of a winning bid."""
    share: Floats
    """Lines of one item in one project are priced alike, so they share one vote."""
    awarded: Floats
    rival: Floats
    estimate: Floats


def purchases(table: Table) -> Purchases:
    rows = table.where(~table.rows["summary"]).rows
    item, project, role, quantity = (
        rows[f].copy() for f in ("item", "project", "role", "quantity")
    )
    starts = project == 0
    starts[:1] = True
    for field in item, project, quantity, rows["day"]:
        starts[1:] |= field[1:] != field[:-1]
    first, purchase = np.flatnonzero(starts), np.cumsum(starts) - 1
    price = np.log(rows["price"])

    def first_of(wanted: int) -> Floats:
        found, at = np.full(len(first), np.nan), np.flatnonzero(role == wanted)
        at = at[np.diff(purchase[at], prepend=-1) > 0]
        found[purchase[at]] = price[at]
        return found

    by_role = [first_of(wanted) for wanted in (AWARDED, BID, ESTIMATE)]
    level = price - np.array([_premium(prices - by_role[AWARDED]) for prices in by_role])[role]
    weight = ~rows["penny"] * np.where(role == ESTIMATE, 1e-9, 1)  # estimates only as a last resort
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = np.bincount(purchase, weight * level) / np.bincount(purchase, weight)
        size = np.log(np.where(quantity[first] > 0, quantity[first], np.nan))
    voters = np.where(
        project[first], item[first].astype(np.int64) << 32 | project[first], -first - 1
    )
    _, voter, lines = np.unique(voters, return_inverse=True, return_counts=True)
    share = np.isfinite(mean) / lines[voter]
    day = rows["day"][first]
    return Purchases(item[first], project[first], day, size, np.nan_to_num(mean), share, *by_role)


def _premium(differences: Floats) -> float:
    known = differences[np.isfinite(differences)]
    return float(known.clip(-1, 1).sum() / (len(known) + 20))


class Market:
    """The purchases, and what holds across items: economies of scale, inflation and spread."""

    def __init__(self, table: Table) -> None:
        self.bought = bought = purchases(table)
        self.today = int(bought.day.max(initial=0))
        self._order = _place(bought.item, bought.quantity)
        size, years, price = map(self._within_item, (bought.quantity, self._years(), bought.price))
        terms = np.stack([size, years])
        weighted = terms * bought.share
        self.slope, trend = np.linalg.solve(weighted @ terms.T + np.eye(2), weighted @ price)
        # Over a few months a trend is mostly the season, so it takes years to be believed.
        span = weighted[1] @ years / (bought.share.sum() + 1)
        self.inflation = float(trend * span / (span + 0.25))
        misses = np.minimum((price - self.slope * size - trend * years) ** 2, 1)
        freedom = max(bought.share.sum() - np.count_nonzero(np.bincount(bought.item)), 0)
        self.spread = (bought.share @ misses + 2 * USUAL_SPREAD**2) / (freedom + 2)

    def compare(self, item: int, quantity: float) -> Comparison:
        """One new line, today. Its `quantity` is a logarithm, or NaN for a usual one."""
        items, sizes = np.array([item]), np.array([quantity])
        if np.isnan(quantity):
            known = self.bought.quantity[
                (self.bought.item == item) & (self.bought.quantity < np.inf)
            ]
            sizes[0] = np.median(known) if len(known) else 0
        near, usable = self._nearest(items, sizes)
        return self._fit(near, usable, sizes, np.array([self.today]))

    def hindsight(self, chosen: Ints) -> Comparison:
        """Earlier purchases, each compared with only what was known before it.

        An estimator has seen earlier prices too, so a comparison with later ones would flatter.
        """
        days = self.bought.day
        one_day = np.unique(days, return_counts=True)[1].max(initial=0) > len(days) / 2
        batches = np.array_split(chosen, len(chosen) // _BATCH + 1)
        found = [self._replay(batch, same_day=bool(one_day)) for batch in batches]
        return Comparison(*map(np.concatenate, zip(*found, strict=True)))

    def _replay(self, chosen: Ints, same_day: bool) -> Comparison:
        bought = self.bought
        day = bought.day[chosen]
        near, usable = self._nearest(bought.item[chosen], bought.quantity[chosen])
        usable &= bought.project[near] != bought.project[chosen, None]
        usable &= bought.day[near] < day[:, None] + same_day
        return self._fit(near, usable, bought.quantity[chosen], day)

    def _nearest(self, item: Ints, quantity: Floats) -> tuple[Ints, NDArray[np.bool_]]:
        start, end = (np.searchsorted(self._order, (item + side) * 1000.0) for side in (-0.5, 0.5))
        place = _place(item, quantity)
        middle = (self._order.searchsorted(place) + self._order.searchsorted(place, "right")) // 2
        first = np.maximum(np.minimum(middle - NEAREST // 2, end - NEAREST), start)
        near = first[:, None] + np.arange(NEAREST)
        return np.minimum(near, len(self._order) - 1), near < end[:, None]

    def _fit(
        self, near: Ints, usable: NDArray[np.bool_], quantity: Floats, day: Ints
    ) -> Comparison:
        """A robust local line of price on quantity, whose slope leans on that of all items."""
        bought = self.bought
        size = np.nan_to_num(bought.quantity[near] - quantity[:, None], copy=False)
        days = bought.day[near]
        age = np.where(days > 0, day[:, None] - days, 0) / YEAR
        price = bought.price[near] + self.inflation * age
        likeness = usable * np.exp2(-abs(age) / HALF_LIFE) / (1 + (size / REACH) ** 2)
        likeness *= bought.share[near] / (likeness.max(1, keepdims=True) + 1e-12)
        weight = likeness
        for _ in range(2):
            total = weight.sum(1) + 1e-9
            mean_size, mean_price = _dot(weight, size) / total, _dot(weight, price) / total
            off = size - mean_size[:, None]
            lever = weight * off
            leverage = _dot(lever, off) + 6
            slope = (_dot(lever, price) + 6 * self.slope) / leverage
            miss = abs(price - mean_price[:, None] - slope[:, None] * off)
            spread = (_dot(weight * miss, miss) + 2 * self.spread) / (np.maximum(total, 1) + 1)
            weight = likeness / np.maximum(miss / (OUTLIER * np.sqrt(spread))[:, None], 1)
        doubt = spread * (1 / total + mean_size**2 / leverage)
        return Comparison(mean_price - slope * mean_size, spread, doubt, total)

    def _years(self) -> Floats:
        return np.where(self.bought.day > 0, (self.bought.day - self.today) / YEAR, np.nan)

    def _within_item(self, values: Floats) -> Floats:
        """Each value less its item's mean, and 0 where it is unknown."""
        item, known = self.bought.item, self.bought.share * np.isfinite(values)
        means = np.bincount(item, known * np.nan_to_num(values)) / (
            np.bincount(item, known) + 1e-12
        )
        centred: Floats = np.nan_to_num(values - means[item])
        return centred


def _place(item: Ints, quantity: Floats) -> Floats:
    """One number that sorts as (item, quantity) does."""
    place: Floats = item * 1000.0 + np.nan_to_num(quantity, nan=-200).clip(-200, 200)
    return place


def _dot(left: Floats, right: Floats) -> Floats:
    products: Floats = np.einsum("ij,ij->i", left, right)
    return products
