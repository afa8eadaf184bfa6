"""The figures of a table, read in the one notation that the table itself proves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from okf_tools.errors import BadInput
from sluice.tables.cells import Cell, text
from sluice.tables.formats.look import letter
from sluice.tables.layout import Table
from sluice.tables.numbers import Figure, figure
from sluice.tables.reconciliation import agrees

_PRODUCT = ("quantity", "unit_price", "amount")
_ENOUGH = 500
_Read = dict[Cell, Figure | None]


@dataclass(frozen=True)
class Figures:
    values: dict[str, list[Decimal | None]]
    """By role. None stands for an empty cell, and for text."""
    signs: set[str]
    """The currency signs that the prices carry."""


def figures(table: Table, columns: Mapping[str, int | None], decimal: str | None) -> Figures:
    cells = {role: table.cells(column) for role, column in columns.items()}
    read = {role: {cell: figure(cell) for cell in set(each)} for role, each in cells.items()}
    proved = {
        role: {f.notation for f in each.values() if f} - {None} for role, each in read.items()
    }
    everywhere = set().union(*proved.values())
    own = {role: decimal or _sole(each) for role, each in proved.items()}
    settled = {role: own[role] or _sole(proved[role] or everywhere) for role in own}
    unsure = [
        r
        for r, each in read.items()
        if not own[r] and any(f and f.ambiguous for f in each.values())
    ]
    if unsure and (by_sums := _by_arithmetic(cells, read, own)):
        settled |= dict.fromkeys(unsure, by_sums)
    for role in (role for role in unsure if not settled[role]):
        # Those who write a decimal comma do not part their cells with commas too.
        dotted = all("," not in cell for cell, f in read[role].items() if f and f.ambiguous)
        if not dotted or table.sheet.delimiter != "," or "comma" in everywhere:
            raise _ambiguous(table, columns[role] or 0, cells[role], read[role])
    values = {role: _values(cells[role], read[role], settled[role]) for role in cells}
    if decimal:
        _refuse_other_notation(table, columns, read, decimal)
    priced = (f for role, each in read.items() if role != "quantity" for f in each.values())
    signs = {f.currency for f in priced if f and f.currency}
    return Figures(values, signs)


def _sole(notations: set[str | None]) -> str | None:
    return next(iter(notations)) if len(notations) == 1 else None


def _values(cells: Sequence[Cell], read: _Read, notation: str | None) -> list[Decimal | None]:
    found = map(read.__getitem__, cells)
    if notation == "comma":
        return [f and (f.point if f.comma is None else f.comma) for f in found]
    return [f and (f.comma if f.point is None else f.point) for f in found]


def _by_arithmetic(
    cells: Mapping[str, Sequence[Cell]], read: Mapping[str, _Read], own: Mapping[str, str | None]
) -> str | None:
    """The notation in which more of the amounts come out right, if there is one."""
    every = zip(*(cells[role] for role in _PRODUCT), strict=True)
    figured = (
        [read[role][cell] for role, cell in zip(_PRODUCT, row, strict=True)] for row in every
    )
    telling = (row for row in figured if all(row) and any(f and f.ambiguous for f in row))
    right = {"point": 0, "comma": 0}
    for row in islice(telling, _ENOUGH):
        for notation in right:
            values = (
                f and f.value(own[role] or notation) for role, f in zip(_PRODUCT, row, strict=True)
            )
            quantity, price, amount = values
            right[notation] += bool(
                quantity and price and amount and agrees(quantity, price, amount)
            )
    return None if right["point"] == right["comma"] else max(right, key=right.__getitem__)


def _ambiguous(table: Table, column: int, cells: Sequence[Cell], read: _Read) -> BadInput:
    at, found = next((at, f) for at, cell in enumerate(cells) if (f := read[cell]) and f.ambiguous)
    return BadInput(
        f"{table.sheet.place(table.numbers[at])}, column {letter(column)}: {text(cells[at])!r} is "
        f"{found.point} with --decimal point and {found.comma} with --decimal comma, and the other "
        "figures do not tell which. Choose one."
    )


def _refuse_other_notation(
    table: Table, columns: Mapping[str, int | None], read: Mapping[str, _Read], decimal: str
) -> None:
    """A flag that every telling figure contradicts is a slip, and would be out by a thousand."""
    telling = {
        c: (role, f) for role, each in read.items() for c, f in each.items() if f and f.notation
    }
    if telling and all(getattr(found, decimal) is None for _, found in telling.values()):
        cell = min(telling)
        at = table.cells(columns[telling[cell][0]]).index(cell)
        raise BadInput(
            f"{table.sheet.place(table.numbers[at])}: {text(cell)!r} cannot be read with "
            f"--decimal {decimal}. Leave the flag out."
        )
