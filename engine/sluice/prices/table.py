"""A price history as arrays, with only the rows that have a unit price to compare."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from sluice.costs import history
from sluice.prices import items
from sluice.prices.items import Name

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]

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


def _number(value: Any) -> float:
    return float(value or 0)


_FIELDS: dict[str, tuple[str, Callable[[Any], float]]] = {
    "quantity": ("quantity", _number),
    "price": ("unit_price", _number),
    "low": ("low", _number),
    "high": ("high", _number),
    "count": ("count", _number),
    "day": ("date", lambda text: history.first_day(text).toordinal() if text else 0),
    "role": ("role", history.ROLES.index),
}
"""Fields of a row, each with its column and how a value of that column becomes a number."""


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
    def of(cls, columns: history.Columns) -> Self:
        values = {name: found for name, (found, _) in zip(history.COLUMNS, columns, strict=True)}
        at = {
            name: np.asarray(places, np.intp) if len(found) > 1 else np.zeros(len(places), np.intp)
            for name, (found, places) in zip(history.COLUMNS, columns, strict=True)
        }
        rows = np.zeros(len(at["code"]), ROW)
        for field, (column, number) in _FIELDS.items():
            numbers = np.array(list(map(number, values[column])), float).clip(-1e30, 1e30)
            if numbers.any():
                rows[field] = numbers[at[column]]
        rows["date"] = at["date"]
        projects = ["", *values["project"]]
        rows["project"] = (at["project"] + 1) * np.array(list(map(bool, projects[1:])))[
            at["project"]
        ]
        rows["summary"] = (rows["high"] > 0) | (rows["low"] > 0) | (rows["count"] > 1)

        sizes = [len(values[field]) or 1 for field in Name._fields]
        spelt = np.ravel_multi_index([at[field] for field in Name._fields], sizes)
        _, first, rows["name"] = np.unique(spelt, return_index=True, return_inverse=True)
        parts = ([values[field][place] for place in at[field][first]] for field in Name._fields)
        names = list(map(Name, *parts, strict=True))
        item_of = items.group(names, rows["name"], rows["project"])
        rows["item"] = np.array(item_of)[rows["name"]]
        measured = np.array([not items.is_lump_sum(name) for name in names], bool)
        kept = np.flatnonzero(
            measured[rows["name"]] & (rows["price"] > 0) & (rows["quantity"] >= 0)
        )
        order = np.lexsort([rows[field][kept] for field in ("day", "project", "quantity", "item")])
        rows = rows.take(kept[order])
        rows["penny"] = rows["price"] < PENNY * medians(rows["price"], rows["item"])[rows["item"]]
        return cls(rows, names, item_of, projects, values["date"])

    def where(self, kept: NDArray[np.bool_]) -> Self:
        return self if kept.all() else replace(self, rows=self.rows.compress(kept))


def medians(values: Floats, groups: Ints) -> Floats:
    """The median of each group, by group number. `groups` are in order.

    An empty group's is arbitrary.
    """
    if not len(values):
        return values
    sizes = np.bincount(groups)
    starts = np.cumsum(sizes) - sizes
    ordered = values.copy()
    for start, size in zip(starts.tolist(), sizes.tolist(), strict=True):
        ordered[start : start + size].sort()
    middle: Floats = (ordered[starts + (sizes - 1) // 2] + ordered[starts + sizes // 2]) / 2
    return middle
