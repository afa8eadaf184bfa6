"""One line's forecast: the price that it will come in at, and the evidence for that."""

import math
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sluice.costs.history import ROLES
from sluice.prices.market import Comparison, Market
from sluice.prices.outcomes import DEFAULT_WEIGHT, STEPS, Outcomes, Question
from sluice.prices.summary import Summary
from sluice.prices.table import ESTIMATE, Floats, Table
from sluice.proposals.measure import Evidence, PastPrice, Range

ENOUGH = 5
"""With fewer single prices than this, a summary of the item is the better evidence."""
SAMPLE = 60
FAR_BEYOND = 2

_CHANCES = np.linspace(0, 1, STEPS + 1)
_LEARNT = {
    "estimate": "how {:,} earlier estimates compared with the winning bids",
    "bid": "how {:,} earlier winning bids compared with a rival's",
    "unpriced": "how {:,} earlier winning bids compared with their own history",
}


@dataclass(frozen=True)
class Forecast:
    question: Question
    quantity: float
    """0 where it is not known."""
    price: float
    """0 where the item is not priced yet."""
    seen: Comparison
    outcomes: Outcomes
    rows: NDArray[np.void]
    summary: Summary | None
    dates: list[str]

    @property
    def usual(self) -> float:
        """The price that the history alone suggests."""
        return math.exp(self.seen.price[0])

    @cached_property
    def quantiles(self) -> Floats:
        price = self.price or self.usual
        return price * self.outcomes.ratios(self.seen, math.log(price), _log(self.quantity))

    @property
    def mean(self) -> float:
        return float(np.trapezoid(self.quantiles, _CHANCES))

    def chance_below(self, price: float) -> float:
        return float(np.interp(price, self.quantiles, _CHANCES))

    def range(self) -> Range:
        """P10, the mean and P90. With the mean as `likely`, nominal savings can be added up."""
        quantiles = tuple(float(_rounded(value, 6)) for value in self.quantiles.tolist())
        low, likely, high = (
            _rounded(price, 5)
            for price in (quantiles[STEPS // 10], self.mean, quantiles[STEPS - STEPS // 10])
        )
        return Range(
            low=min(low, likely),
            likely=likely,
            high=max(high, likely),
            basis="history",
            source=f"{self._basis()} {self._method()}",
            quantiles=quantiles,
        )

    def evidence(self) -> Evidence:
        if summary := self.summary:
            figures = {"low": summary.low, "average": summary.average, "high": summary.high}
            date = self.dates[self.rows["date"][self.rows["day"].argmax()]]
            sample = [
                PastPrice(unit_price=_rounded(v), date=date, role=k) for k, v in figures.items()
            ]
            return Evidence(count=self._summarised(summary), sample=tuple(sample))
        count = len(self.rows)
        shown = self.rows[np.linspace(0, count - 1, min(count, SAMPLE)).round().astype(int)]
        sample = [
            PastPrice(
                unit_price=_rounded(price),
                quantity=_rounded(quantity) if quantity else None,
                date=self.dates[date],
                role=ROLES[role],
            )
            for price, quantity, date, role in shown[["price", "quantity", "date", "role"]].tolist()
        ]
        return Evidence(count=count, sample=tuple(sample))

    def _summarised(self, summary: Summary) -> int:
        """An inferred count says no more than whether the prices are enough."""
        return summary.stated or min(summary.count(self.quantity), ENOUGH)

    def _basis(self) -> str:
        usual = f"about {_shown(_rounded(self.usual, 3))}"
        if summary := self.summary:
            low, mean, high = (
                _shown(_rounded(v)) for v in (summary.low, summary.average, summary.high)
            )
            count = self._summarised(summary)
            text = f"A summary of earlier prices (low {low}, average {mean}, high {high})"
            guess = f" It gives no count; its range and volume point to {count} or more prices."
            return f"{text} suggests {usual}.{'' if summary.stated else guess}"
        count, projects = len(self.rows), len(set(self.rows["project"].tolist()) - {0})
        prices = f"{count:,} earlier price{'s' * (count > 1)}"
        where = f" from {projects:,} project{'s' * (projects > 1)}" if projects else ""
        suggest = f"suggest{'s' * (count == 1)} {usual}"
        return f"At this quantity, {prices}{where} {suggest}.{self._stretch()}"

    def _stretch(self) -> str:
        """Says so where the price is carried far past the quantities that were bought."""
        largest = float(self.rows["quantity"].max())
        if not 0 < FAR_BEYOND * largest < self.quantity:
            return ""
        return f" That is an extrapolation: the largest earlier quantity is {_rounded(largest):,}."

    def _method(self) -> str:
        if (cases := self.outcomes.cases) >= DEFAULT_WEIGHT:
            return f"The range, P10 to P90, follows {_LEARNT[self.question].format(cases)}."
        if self.question == "unpriced":
            return "The range, P10 to P90, follows their spread."
        return "The history cannot show how far prices fall back, so P10 to P90 is a default."


class Forecaster:
    """A history as one project may see it. Each part is fitted when it is first needed."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._items = table.rows["item"].copy()
        self._outcomes: dict[Question, Outcomes] = {}

    @cached_property
    def _market(self) -> Market:
        return Market(self._table)

    def forecast(
        self, item: int, quantity: float, price: float = 0, question: Question = "unpriced"
    ) -> Forecast | None:
        """`quantity` is 0 where it is not known."""
        start, end = np.searchsorted(self._items, np.array([item, item + 1], self._items.dtype))
        rows = self._table.rows[start:end]
        summaries, single = rows["summary"], ~rows["summary"] & ~rows["penny"]
        bids = single & (rows["role"] != ESTIMATE)
        single = bids if bids.any() else single
        if summaries.any() and np.count_nonzero(single) < ENOUGH:
            rows = rows.compress(summaries)
            summary, outcomes = Summary.of(rows), Outcomes(question, None)
            seen = summary.compare(quantity)
        elif single.any():
            rows = rows.compress(single)
            if question not in self._outcomes:
                self._outcomes[question] = Outcomes(question, self._market)
            summary, outcomes = None, self._outcomes[question]
            seen = self._market.compare(item, _log(quantity))
        else:
            return None
        return Forecast(question, quantity, price, seen, outcomes, rows, summary, self._table.dates)


def _log(quantity: float) -> float:
    return math.log(quantity) if quantity else math.nan


def _rounded(value: float, digits: int = 12) -> Decimal:
    return Decimal(f"{Decimal(f'{value:.{digits}g}'):f}")


def _shown(price: Decimal) -> str:
    return f"{price:,.2f}" if price >= 1 else f"{price:f}"
