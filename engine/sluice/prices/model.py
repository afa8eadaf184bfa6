"""The price model: which lines stand above their history, and what they will come in at."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import ClassVar

import numpy as np

from okf_tools.bundle import Snapshot
from okf_tools.errors import BadInput
from sluice.prices import store
from sluice.prices.forecast import Forecast, Forecaster
from sluice.prices.items import Catalogue, Name, is_lump_sum
from sluice.prices.outcomes import Question
from sluice.prices.table import Table, medians
from sluice.proposals.measure import Change, Evidence, Range
from sluice_gate.layout import PRICES, PROJECT
from sluice_gate.schedule import Line

SMALL, LARGE = 2_000, 200_000
"""A finding saves at least SMALL on average, in the project's currency."""
SURE, LIKELY = 0.87, 0.72
"""The chance of a lower price that a SMALL finding needs, and that a LARGE one does."""
WELL_ABOVE = 1.25
"""A finding's price is at least this many times what its history suggests.

A smaller gap is within what one letting, or a year's inflation, moves all prices by.
"""


@dataclass(frozen=True)
class Item:
    code: str
    description: str
    unit: str
    count: int
    typical: Decimal
    """The median price."""


class PriceModel:
    """`project` is the id of the project being priced: its own prices and later ones are unseen."""

    _latest: ClassVar[dict[tuple[str, ...], PriceModel]] = {}

    def __init__(self, table: Table) -> None:
        self._table = table
        self._without = lru_cache(4)(self._fit)
        self._hidden = lru_cache(4)(self._hide)

    @classmethod
    def of(cls, sources: Sequence[Snapshot]) -> PriceModel:
        """From the project's bundle and its libraries. None of them need have a history."""
        _require_one_currency(sources)
        priced = {source.ids[PRICES]: source for source in sources if PRICES in source.ids}
        if (key := tuple(priced)) not in cls._latest:
            cls._latest = {key: cls(store.load(list(priced.values())))}
        return cls._latest[key]

    def finding(self, line: Line, stage: str, project: str = "") -> Change | None:
        """A new price for a line that stands well above its history."""
        if (line.quantity or 0) * (line.unit_price or 0) < SMALL:
            return None
        forecast = self._forecast(line, stage, project)
        return _change(line, forecast) if forecast and _worth_raising(forecast) else None

    def reprice(self, line: Line, stage: str, project: str = "") -> Change | None:
        """The price that any line will come in at, which may be higher than it stands."""
        forecast = self._forecast(line, stage, project)
        return _change(line, forecast) if forecast else None

    def price_of(
        self, code_or_description: str, unit: str, quantity: Decimal | None, project: str = ""
    ) -> tuple[Range, Evidence] | None:
        """What an item would cost in this quantity, where the history has it in this unit."""
        for name in Name(code_or_description, "", unit), Name("", code_or_description, unit):
            if (item := self._catalogue.find(name)) is not None:
                forecast = self._seen_by(project).forecast(item, abs(float(quantity or 0)))
                return (forecast.range(), forecast.evidence()) if forecast else None
        return None

    def items(self) -> Sequence[Item]:
        """Every item that has a unit price, under the name that it was first given."""
        return self._items

    @cached_property
    def _items(self) -> list[Item]:
        rows, real = self._table.rows, ~self._table.rows["penny"]
        priced = rows["item"][real]
        typical = medians(rows["price"][real], priced)
        counts = np.bincount(priced, np.maximum(rows["count"][real], 1))
        names = dict(zip(reversed(self._table.items), reversed(self._table.names), strict=True))
        return [
            Item(*names[item], int(counts[item]), Decimal(f"{typical[item]:.12g}"))
            for item in np.flatnonzero(counts).tolist()
        ]

    @cached_property
    def _catalogue(self) -> Catalogue:
        return Catalogue(self._table.names, self._table.items)

    def _forecast(self, line: Line, stage: str, project: str) -> Forecast | None:
        quantity, price = float(line.quantity or 0), float(line.unit_price or 0)
        name = Name(line.code, line.description, line.unit)
        if quantity <= 0 or price <= 0 or is_lump_sum(name) or (quantity == 1 and not line.unit):
            return None
        if (item := self._catalogue.find(name)) is None:
            return None
        question: Question = "bid" if stage == "awarded" else "estimate"
        return self._seen_by(project).forecast(item, quantity, price, question)

    def _seen_by(self, project: str) -> Forecaster:
        return self._without(*self._hidden(project))

    def _hide(self, project: str) -> tuple[float, tuple[int, ...]]:
        """The first day that `project` may not see, and its own numbers among earlier rows."""
        rows, wanted = self._table.rows, _project_key(project)
        own = [at for at, name in enumerate(self._table.projects) if _project_key(name) == wanted]
        days = rows["day"][np.isin(rows["project"], own)] if wanted else rows["day"][:0]
        if not len(days):
            return math.inf, ()
        if not (day := int(days.min())):
            return math.inf, tuple(own)
        # Bids opened on one day are secret from each other, unless they are most of the history.
        if np.count_nonzero(rows["day"] < day) >= np.count_nonzero(rows["day"] == day):
            return day, ()
        return day + 1, tuple(own)

    def _fit(self, day: float, own: tuple[int, ...]) -> Forecaster:
        rows = self._table.rows
        return Forecaster(self._table.where((rows["day"] < day) & ~np.isin(rows["project"], own)))


def _worth_raising(forecast: Forecast) -> bool:
    """An expert's time is worth a long shot at a large saving, but only a sure small one."""
    price = forecast.price
    if price < WELL_ABOVE * forecast.usual:
        return False
    if (saving := forecast.quantity * (price - forecast.mean)) < SMALL:
        return False
    needed = np.interp(math.log(saving), np.log([SMALL, LARGE]), [SURE, LIKELY])
    return bool(forecast.chance_below(price) >= needed)


def _change(line: Line, forecast: Forecast) -> Change:
    return Change(
        lever="reprice", line=line.line, range=forecast.range(), evidence=forecast.evidence()
    )


def _project_key(name: str) -> str:
    """`R -41176-A` in a letting file is the project `r-41176-a`."""
    return "".join(filter(str.isalnum, name.casefold()))


def _require_one_currency(sources: Sequence[Snapshot]) -> None:
    priced = [source for at, source in enumerate(sources) if not at or PRICES in source.ids]
    stated = {
        (concept.text("currency") or "USD").upper(): source.repo.root
        for source in priced
        if (concept := source.concept(PROJECT))
    }
    if len(stated) > 1:
        places = ", ".join(f"{root} is in {currency}" for currency, root in stated.items())
        raise BadInput(
            f"Prices in different currencies cannot be compared: {places}. "
            f"Correct `currency` in {PROJECT}, or use a library in the project's currency."
        )
