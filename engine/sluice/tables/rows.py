"""The rows of one offer as typed values, before anything is decided about them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from okf_tools.errors import BadInput
from sluice.costs.units import is_lump_sum
from sluice.tables import dates
from sluice.tables.cells import Cell, letter, text
from sluice.tables.choices import Choices
from sluice.tables.currency import Denomination
from sluice.tables.figures import figures
from sluice.tables.layout import Table
from sluice.tables.numbers import figure, sign
from sluice.tables.offers import Offer
from sluice.tables.reconciliation import agrees
from sluice.tables.selection import Part
from sluice.tables.vocabulary import Vocabulary, key

_TEXTS = ("line", "section", "code", "description", "unit", "alternate")


@dataclass(slots=True, eq=False)
class Row:
    number: int
    cells: list[Cell]
    line: str
    section: str
    code: str
    description: str
    unit: str
    alternate: str
    quantity: Decimal | None
    unit_price: Decimal | None
    amount: Decimal | None

    @property
    def label(self) -> str:
        """All that the row says in words, in whichever column."""
        return " ".join(said for cell in self.cells if not figure(cell) and (said := text(cell)))

    @property
    def id(self) -> str:
        return self.line or self.code

    @property
    def extension(self) -> Decimal | None:
        if self.quantity is None or self.unit_price is None:
            return None
        return self.quantity * self.unit_price

    @property
    def differs(self) -> bool:
        if self.quantity is None or self.unit_price is None or self.amount is None:
            return False
        return not agrees(self.quantity, self.unit_price, self.amount)


def rows(
    part: Part, offer: Offer, choices: Choices, known: Vocabulary, currency: Denomination
) -> list[Row]:
    """The rows that hold anything. What they show of their currency is added to `currency`."""
    table = part.table
    columns = offer.figures
    read = figures(table, columns, choices.decimal)
    if not any(read.values["amount"]):  # formulas that were never calculated are saved as 0
        read.values["amount"] = [None] * len(table.numbers)
    found = list(
        map(Row, table.numbers, table.rows, *map(part.texts, _TEXTS), *read.values.values())
    )
    width = len(table.headers)
    for row in found:
        if row.number in choices.skip_rows:
            continue
        if row.quantity is None or row.unit_price is None or row.amount is None:
            for role, column in columns.items():
                if column is not None and getattr(row, role) is None and row.cells[column] != "":
                    _account_for(row, role, column, table, known)
        if len(row.cells) > width and any(map(figure, row.cells[width:])):
            raise BadInput(
                f"{table.sheet.place(row.number)} has {len(row.cells)} cells, and the header has "
                f"{width}. Put quotes around a cell that holds the separator, or add the header."
            )
    named = {sign(said) or said.upper() for said in set(part.texts("currency")) if said}
    currency.note(table, offer, read.signs | named, known)
    return [row for row in found if row.description or any(map(text, row.cells))]


def _account_for(row: Row, role: str, column: int, table: Table, known: Vocabulary) -> None:
    """Text where a figure belongs is a label, a way to say "none", or a mistake."""
    said = text(row.cells[column])
    if not known.without("filler", known.without("no_figure", said)) and not said.startswith("#"):
        return
    if is_lump_sum(said):
        row.unit = row.unit or said
        return
    if role == "quantity" and (measure := next(_measures(said, row.unit), None)):
        row.quantity, row.unit = measure
        return
    figures_beside = any(value is not None for value in (row.quantity, row.unit_price, row.amount))
    named = bool(row.description or row.id)
    garbled = said.startswith("#") or sum(map(str.isdigit, said)) > len(said) / 3
    if not figures_beside and not row.id and (role == "quantity" or dates.within(said)):
        garbled = False  # a telephone number or a date below the table
    is_label = any(known.has(kind, said) for kind in ("total", "subtotal", "tax"))
    is_item = named and (row.unit or row.quantity is not None or row.unit_price is not None)
    if (is_item and not is_label) or (
        garbled and (figures_beside or row.description) and not is_label
    ):
        raise BadInput(
            f"{table.sheet.place(row.number)}, column {letter(column)}: {said!r} is not a number, "
            f"and the {role.replace('_', ' ')} must be one. Correct or clear the cell, or "
            f"leave the row out with --skip-row {row.number}."
        )


def _measures(said: str, unit: str) -> Iterator[tuple[Decimal, str]]:
    """A quantity typed with its unit, as in "120 m3"."""
    for cut in re.finditer(r"(?<=\d) ?(?=[^\W\d][\w./ ]{0,8}$)", said):
        found, typed = figure(said[: cut.start()]), said[cut.end() :]
        fits = key(typed) == key(unit) if unit else bool(cut[0])
        if found and fits and not found.ambiguous and (value := found.value(None)) is not None:
            yield value, typed
