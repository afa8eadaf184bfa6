"""Merged cells, which hold their value in their first row only."""

from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile

from sluice.tables.cells import Cell, text
from sluice.tables.numbers import figure
from sluice.tables.offers import Offer
from sluice.tables.selection import Part
from sluice.tables.vocabulary import Vocabulary

_OWNERS = ("project", "bidder", "rank")
_ITEM = ("description", "code", "line", "unit")


def filled(part: Part, known: Vocabulary) -> Part:
    """Write out what merged cells leave blank: a project or bidder, or the item above its bids."""
    roles, table, offer = part.columns.roles, part.table, part.columns.offers[0]
    owners = [roles[role] for role in _OWNERS if role in roles]
    if "project" in roles and ("role" in roles or _is_written_out(table.cells(roles["project"]))):
        owners.remove(roles["project"])
    item = [roles[role] for role in _ITEM if role in roles]
    if not owners or not item:
        return part
    if "" not in table.cells(owners[0]) and "" not in table.cells(item[0]):
        return part
    shared = [*owners, *(roles[role] for role in ("date", "title") if role in roles)]
    item += [] if offer.quantity is None else [offer.quantity]
    owner_above = item_above = [""] * len(table.headers)
    for number, row in zip(table.numbers, table.rows, strict=True):
        itemless = row[item[0]] == "" and all(row[column] == "" for column in item)
        if (itemless or row[owners[0]] == "") and _is_bid(row, offer, known):
            blank = _leading_blanks(row, owners)
            _copy(owner_above, row, shared if blank == owners else blank)
            _copy(item_above, row, item if itemless and blank != owners else ())
            table.sheet.rows[number - 1] = row
        owner_above = row if row[owners[0]] != "" else owner_above
        item_above = item_above if itemless else row
    return part.only(table.numbers)  # a new table, whose columns show the filled cells


def _is_written_out(cells: Sequence[Cell]) -> bool:
    """Where a value is repeated from row to row, a blank is no merged cell but means none."""
    return any(above == below != "" for above, below in pairwise(cells))


def _leading_blanks(row: list[Cell], columns: list[int]) -> list[int]:
    """Only these are merged cells: a new bidder with no rank has none."""
    return list(takewhile(lambda column: row[column] == "", columns))


def _is_bid(row: list[Cell], offer: Offer, known: Vocabulary) -> bool:
    priced = any(figure(row[column]) for column in offer.columns)
    return priced and not known.says_total(" ".join(map(text, row)))


def _copy(above: list[Cell], row: list[Cell], columns: Iterable[int]) -> None:
    for column in columns:
        if row[column] == "":
            row[column] = above[column]
