"""A price history as arrays, with only the rows that have a unit price to compare."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from sluice.costs import history, units
from sluice.prices import items
from sluice.prices.items import Name

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
T = TypeVar("T", bound=Hashable)

AWARDED, BID, ESTIMATE = range(len(history.ROLES))
PENNY = 1 / 20
"""A price below this share of the item's median is a bidding tactic, and no price for the work."""

ROW = np.dtype(
    [
        *((name, "i4") for name in ("item", "name", "project", "date", "day", "count")),
        *((name, "f8") for name in ("quantity", "price", "low", "high")),
        ("role", "i1"),
        ("penny", "?"),
        ("summary", "?"),
    ],
    align=True,
)


@dataclass(frozen=True)
class Table:
    """`rows` are in order of item, quantity, project and day, and index the lists of texts.

    A missing quantity, day or count is 0, and so is the project of a row that names none.
    """

    rows: NDArray[np.void]
    names: list[Name]
    items: list[int]
    """The item of each name."""
    projects: list[str]
    dates: list[str]

    @classmethod
    def of(cls, columns: Sequence[Sequence[Any]]) -> Self:
        """From the columns of `costs/prices.csv`."""
        code, description, unit, quantity, price, date, project, role, low, high, count = columns
        rows = np.zeros(len(code), ROW)
        found, rows["name"] = _numbered(zip(code, description, unit, strict=True))
        projects, rows["project"] = _numbered(project, "")
        dates, rows["date"] = _numbered(date)
        _, rows["role"] = _numbered(role, *history.ROLES)
        days = [history.first_day(text).toordinal() if text else 0 for text in dates]
        rows["day"] = np.array(days)[rows["date"]]
        numbers = dict(quantity=quantity, price=price, low=low, high=high, count=count)  # noqa: C408
        for field, values in numbers.items():
            rows[field] = _floats(values)
        rows["summary"] = (rows["high"] > 0) | (rows["low"] > 0) | (rows["count"] > 1)

        names = list(map(Name._make, found))
        uses = np.unique(rows["project"].astype(np.int64) << 32 | rows["name"])
        item_of = items.group(names, (divmod(use, 1 << 32) for use in uses.tolist()))
        rows["item"] = np.array(item_of)[rows["name"]]
        measured = np.array([not units.is_lump_sum(name.unit) for name in names], bool)
        kept = np.flatnonzero(
            measured[rows["name"]] & (rows["price"] > 0) & (rows["quantity"] >= 0)
        )
        order = np.lexsort([rows[field][kept] for field in ("day", "project", "quantity", "item")])
        rows = rows.take(kept[order])
        rows["penny"] = rows["price"] < PENNY * medians(rows["price"], rows["item"])[rows["item"]]
        return cls(rows, names, item_of, projects, dates)

    def where(self, kept: NDArray[np.bool_]) -> Self:
        return replace(self, rows=self.rows.compress(kept))


def medians(values: Floats, groups: Ints) -> Floats:
    """The median of each group, by group number. An empty group's is arbitrary."""
    if not len(values):
        return values
    sizes = np.bincount(groups)
    starts = np.cumsum(sizes) - sizes
    ordered = values[np.lexsort((values, groups))]
    middle: Floats = (ordered[starts + (sizes - 1) // 2] + ordered[starts + sizes // 2]) / 2
    return middle


class _Numbers(dict[T, int]):
    def __missing__(self, value: T) -> int:
        self[value] = number = len(self)
        return number


def _numbered(values: Iterable[T], *first: T) -> tuple[list[T], Ints]:
    """The distinct values, and each value's place among them."""
    numbers: _Numbers[T] = _Numbers({value: at for at, value in enumerate(first)})
    places = np.fromiter(map(numbers.__getitem__, values), np.intp)
    return list(numbers), places


def _floats(values: Sequence[Any]) -> Floats:
    if not any(values):
        return np.zeros(len(values))
    distinct, places = _numbered(values)
    found: Floats = np.array([float(value or 0) for value in distinct]).clip(-1e30, 1e30)[places]
    return found
