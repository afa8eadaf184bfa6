"""The figures of a table, read in the one notation that the table itself proves."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from okf_tools.errors import BadInput
from sluice.tables.cells import Cell, letter, text
from sluice.tables.layout import Table
from sluice.tables.numbers import Figure, currencies, figure
from sluice.tables.reconciliation import agrees

_PRODUCT = ("quantity", "unit_price", "amount")
_Read = dict[Cell, Figure | None]


@dataclass(frozen=True)
class Figures:
    values: dict[str, list[Decimal | None]]
    """By role. None stands for an empty cell, and for text."""
    currency: str
    """The sign that the cells carry, if any."""


def figures(table: Table, columns: Mapping[str, int | None], decimal: str | None) -> Figures:
    cells = {role: table.cells(column) for role, column in columns.items()}
    read = {role: {cell: figure(cell) for cell in set(each)} for role, each in cells.items()}
    proved = {
        role: {f.notation for f in each.values() if f} - {None} for role, each in read.items()
    }
    everywhere = set().union(*proved.values())
    notations = {
        role: {decimal} if decimal else each or everywhere for role, each in proved.items()
    }
    settled = {
        role: each.copy().pop() if len(each) == 1 else None for role, each in notations.items()
    }
    open_roles = [
        role
        for role, each in read.items()
        if not settled[role] and any(found and found.ambiguous for found in each.values())
    ]
    if open_roles:
        by_sums = _by_arithmetic(cells, read, settled)
        if by_sums is None:
            role = open_roles[0]
            raise _ambiguous(table, columns[role] or 0, cells[role], read[role])
        settled |= dict.fromkeys(open_roles, by_sums)
    values = {role: _values(cells[role], read[role], settled[role]) for role in cells}
    if decimal:
        _refuse_other_notation(table, columns, read, decimal)
    return Figures(values, _currency(table, read))


def _values(cells: list[Cell], read: _Read, notation: str | None) -> list[Decimal | None]:
    values = {
        cell: found and found.value(notation if found.ambiguous else None)
        for cell, found in read.items()
    }
    return [values[cell] for cell in cells]


def _by_arithmetic(
    cells: Mapping[str, list[Cell]], read: Mapping[str, _Read], settled: Mapping[str, str | None]
) -> str | None:
    """The notation in which more of the amounts come out right, if there is one."""
    right = {}
    for notation in ("point", "comma"):
        quantities, prices, amounts = (
            _values(cells[role], read[role], settled[role] or notation) for role in _PRODUCT
        )
        rows = zip(quantities, prices, amounts, strict=True)
        right[notation] = sum(agrees(q, p, a) for q, p, a in rows if q and p and a)
    return None if right["point"] == right["comma"] else max(right, key=right.__getitem__)


def _ambiguous(table: Table, column: int, cells: list[Cell], read: _Read) -> BadInput:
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
    if telling and all(found.value(decimal) is None for _, found in telling.values()):
        cell = min(telling)
        at = table.cells(columns[telling[cell][0]]).index(cell)
        raise BadInput(
            f"{table.sheet.place(table.numbers[at])}: {text(cell)!r} cannot be read with "
            f"--decimal {decimal}. Leave the flag out."
        )


def _currency(table: Table, read: Mapping[str, _Read]) -> str:
    signs = sorted(
        {f.currency for each in read.values() for f in each.values() if f and f.currency}
    )
    if signs and not set.intersection(*map(currencies, signs)):
        raise BadInput(
            f"{table.sheet.place()} mixes currencies: {' and '.join(signs)}. "
            "Convert the prices to the project's currency."
        )
    return max(signs, key=len, default="")
