"""How far a price that stands above its history falls back, learnt from those that did.

Part of any gap is real, since whoever set the price knew the site. So the history's own
estimates are replayed against their bids, and a new line gets the outcomes of those most like it.
With few cases or none, a stated default takes their place by degrees.
"""

from typing import Literal, NamedTuple

import numpy as np

from sluice.prices.market import Comparison, Market
from sluice.prices.table import Floats

Question = Literal["estimate", "bid", "unpriced"]
"""What the line's price is: an estimate, a winning bid, or nothing yet."""


class Default(NamedTuple):
    error: float
    """How far such a log price strays from what the work is worth."""
    below: float = 1
    above: float = 1
    """What the range is widened by on each side."""


DEFAULTS = {"estimate": Default(0.45), "bid": Default(0.45), "unpriced": Default(100)}
# A summary hides so much that only a great gap shows, and in an estimate that is mostly error.
SUMMARY_DEFAULTS = {
    "estimate": Default(0.75, 2.1, 1.3),
    "bid": Default(0.45, 1.3, 1.3),
    "unpriced": Default(100, 1.3, 1.3),
}
DEFAULT_WEIGHT = 30
"""The default counts for as much as this many cases."""
MAX_CASES = 16_000
ALIKE = 600
STEPS = 40
"""A range is given as STEPS + 1 quantiles."""

_CHANCES = (np.arange(10 * STEPS) + 0.5) / (10 * STEPS)
_EVEN = (np.arange(DEFAULT_WEIGHT) + 0.5) / DEFAULT_WEIGHT
_LOGISTIC = np.log(_EVEN / (1 - _EVEN)) / np.log(4)  # with a mean size of 1


class Outcomes:
    """For a line, the log of outcome ÷ price is `shift` + `scale` × a miss of a like case."""

    def __init__(self, question: Question, market: Market | None) -> None:
        """Without a market, the comparisons come from a summary."""
        error, below, above = (DEFAULTS if market else SUMMARY_DEFAULTS)[question]
        self._error = error**2
        self._default_misses = _LOGISTIC * np.where(_LOGISTIC < 0, below, above)
        self._shift, self._scale = np.zeros(9), np.zeros(6)
        self._usual_amount = 0.0
        self._misses = self._amounts = np.zeros(0)
        self._traits = np.zeros((3, 0))
        if market:
            self._learn(question, market)

    @property
    def cases(self) -> int:
        return len(self._misses)

    def ratios(self, seen: Comparison, price: float, quantity: float) -> Floats:
        """Quantiles of outcome ÷ price for one line, from its log price and log quantity.

        The line's amount counts only as far as the cases reach, and as usual where it is NaN.
        """
        reach = self._amounts.min(initial=0), self._amounts.max(initial=0)
        amount = np.nan_to_num([price + quantity - self._usual_amount]).clip(*reach)
        shift, scale = self._predict(*self._terms(seen, price - seen.price, amount))
        alike = self._misses
        if len(alike) > ALIKE:
            distance = ((self._traits - _traits(shift, scale, amount)) ** 2).sum(0)
            alike = alike[distance <= np.partition(distance, ALIKE)[ALIKE]]
        misses = np.sort(np.concatenate([alike, self._default_misses]))
        spaced = np.interp(_CHANCES, (np.arange(len(misses)) + 0.5) / len(misses), misses)
        return _knots(np.exp(np.minimum(shift + scale * spaced, 2)))

    def _learn(self, question: Question, market: Market) -> None:
        bought = market.bought
        asked, outcome = {
            "estimate": (bought.estimate, bought.awarded),
            "bid": (bought.awarded, bought.rival),
            "unpriced": (bought.price, bought.awarded),
        }[question]
        amounts = asked + bought.quantity
        known = np.flatnonzero(np.isfinite(amounts + outcome) & (bought.share > 0))
        if not len(known):
            return
        # The smaller half of the lines holds next to no money, and is priced with less care.
        known = known[amounts[known] >= np.median(amounts[known])]
        known = known[np.argsort(bought.day[known], kind="stable")[-MAX_CASES:]]
        seen = market.hindsight(known)
        compared = seen.weight > 0.5
        known, seen = known[compared], Comparison(*(field[compared] for field in seen))
        if not len(known):
            return
        price = seen.price if question == "unpriced" else asked[known]
        amounts = price + bought.quantity[known]
        self._usual_amount = amounts.mean()
        self._amounts = amounts - self._usual_amount
        self._fit(self._terms(seen, price - seen.price, self._amounts), outcome[known] - price)

    def _fit(self, terms: tuple[Floats, Floats, Floats, Floats], moves: Floats) -> None:
        """Robust regressions for shift and scale in turn, each drawn towards the default."""
        default_shift, _, shift_terms, scale_terms = terms
        money = np.exp(np.minimum(self._amounts, 1.5) / 2)
        money /= money.mean()
        tamed = moves.clip(-1.5, 1.5)
        for _ in range(6):
            shift, scale = self._predict(*terms)
            miss = abs(tamed - shift) / scale
            weight = money * scale.mean() / scale / np.maximum(miss, 1)
            self._shift = _ridge(shift_terms, tamed - default_shift, weight)
            self._scale = _ridge(
                scale_terms, scale_terms @ self._scale + miss.clip(0, 5) - 1, money
            )
        shift, scale = self._predict(*terms)
        self._misses, self._traits = (moves - shift) / scale, _traits(shift, scale, self._amounts)

    def _terms(
        self, seen: Comparison, gap: Floats, amount: Floats
    ) -> tuple[Floats, Floats, Floats, Floats]:
        """The default shift and scale, and the terms by which the cases correct them."""
        gap = gap.clip(-2.5, 2.5)
        # Half of an item's spread is taken to be the site, and half the bidders' whim.
        real = seen.spread / 2 + seen.doubt
        fall = self._error / (self._error + real)
        scale = 0.8 * np.sqrt(fall * real + seen.spread / 2 + (0.25 * gap) ** 2)
        variance = seen.spread + seen.doubt
        noise, sparse = np.log(variance / 0.15).clip(-4, 4) / 2, seen.doubt / variance
        one, above = np.ones_like(gap), np.maximum(gap, 0)
        slopes = [gap * term for term in (one, sparse, noise, amount, abs(gap))]
        shift_terms = [one, above, amount, noise, *slopes]
        scale_terms = [one, above, amount, noise, sparse, abs(gap)]
        return -fall * gap, scale, np.stack(shift_terms, 1), np.stack(scale_terms, 1)

    def _predict(
        self, shift: Floats, scale: Floats, shift_terms: Floats, scale_terms: Floats
    ) -> tuple[Floats, Floats]:
        return shift + shift_terms @ self._shift, scale * np.exp(scale_terms @ self._scale)


def _traits(shift: Floats, scale: Floats, amount: Floats) -> Floats:
    """What makes cases alike: how sure the fall is, how steady the price, and how large the line.

    Steady items miss in another shape than volatile ones, even once the misses are scaled.
    """
    return np.stack([shift / scale, np.log(scale), 0.15 * amount])


def _ridge(terms: Floats, target: Floats, weight: Floats) -> Floats:
    weighted = terms.T * weight
    pull = DEFAULT_WEIGHT * np.eye(terms.shape[1])
    return np.linalg.solve(weighted @ terms + pull, weighted @ target).astype(np.float64)


def _knots(ordered: Floats) -> Floats:
    """Quantiles whose straight lines have the mean of `ordered`, long tails included."""
    steps = ordered.reshape(STEPS, -1)
    inner = (steps[:-1, -1] + steps[1:, 0]) / 2
    ends = 2 * steps[[0, -1]].mean(1) - inner[[0, -1]]
    return np.concatenate([[max(ends[0], 0)], inner, [ends[1]]])
