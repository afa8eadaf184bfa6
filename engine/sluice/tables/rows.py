"""The rows of one offer as typed values, before anything is decided about them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from okf_tools.errors import BadInput
from sluice.costs.units import is_lump_sum
from sluice.tables import dates
from sluice.tables.cells import Cell, text
from sluice.tables.choices import Choices
from sluice.tables.currency import Denomination
from sluice.tables.figures import figures
from sluice.tables.formats.look import letter
from sluice.tables.layout import Table
from sluice.tables.numbers import figure, sign
from sluice.tables.offers import Offer
from sluice.tables.reconciliation import agrees
from sluice.tables.selection import Part
from sluice.tables.vocabulary import PRICE_ROLES, Vocabulary, key

_TEXTS = ("line", "section", "code", "description", "unit", "alternate")
_PER_UNIT = re.compile(r"(/ ?|per )[^\W\d][\w. ]{0,8}$|ea(ch)?\.?$", re.IGNORECASE)
_QUALIFIER = re.compile(r"^(~|±|ca\.?|approx\.?) ?| ?\([A-Z]\)$", re.IGNORECASE)
"""About so many, or a mark such as (P) for a quantity that is paid as planned."""
_MOST_ADJUSTMENTS = 3
_LOTS = {"C": "100", "M": "1000"}
"""The trade's letters for a price per hundred and per thousand."""
_CODED = re.compile(r"([A-Z]{0,3}\d[A-Z\d.-]{2,}) (?:[-–] )?(.+)")
_FRACTION = re.compile(r"(?:(\d+)[ -])?([1357])/([248])")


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
    found, signs = _read(part, offer, choices, known)
    for other in offer.parts:
        more, more_signs = _read(part, other, choices, known)
        signs |= more_signs
        for row, added in zip(found, more, strict=True):
            row.unit_price = _plus(row.unit_price, added.unit_price)
            row.amount = _plus(row.amount, added.amount)
    named = {sign(said) or said.upper() for said in set(part.texts("currency")) if said}
    currency.note(table, offer, signs | named, known)
    return [row for row in found if row.description or any(map(text, row.cells))]


def split_codes(part: Part, found: Iterable[Row], known: Vocabulary) -> None:
    """Under a header such as "NS-kode/Spesifikasjon", the text starts with the code."""
    roles = part.columns.roles
    role = "description" if "description" in roles else "code"
    names = part.table.headers[roles[role]].name.split("/") if role in roles else []
    meant = {each for name in names if (exact := known.exact(name.strip())) for each in exact.roles}
    for row in found if len(names) > 1 and {"code", "description"} <= meant else ():
        if coded := _CODED.fullmatch(getattr(row, role)):
            row.code, row.description = coded.groups()


def _plus(one: Decimal | None, other: Decimal | None) -> Decimal | None:
    return other if one is None else one if other is None else one + other


def _read(
    part: Part, offer: Offer, choices: Choices, known: Vocabulary
) -> tuple[list[Row], set[str]]:
    """Every row, and the currency signs in its figures."""
    table, columns = part.table, offer.figures
    read = figures(table, columns, choices.decimal)
    if offer.amount is not None and set(read.values["amount"]) <= {0, None}:
        # Formulas that were never calculated are saved as 0.
        read.values["amount"], columns["amount"] = [None] * len(table.numbers), None
    found = list(
        map(
            Row,
            table.numbers,
            table.rows,
            *map(part.texts, _TEXTS),
            *read.values.values(),
            strict=True,
        )
    )
    width = len(table.headers)
    for row in found:
        if row.number in choices.skip_rows:
            continue
        if row.quantity is None or row.unit_price is None or row.amount is None:
            for role, column in columns.items():
                if column is not None and getattr(row, role) is None and row.cells[column] != "":
                    _account_for(row, role, column, table, known)
        if row.unit == "%":
            _take_percent(row)
        if len(row.cells) > width and any(map(figure, row.cells[width:])):
            raise BadInput(
                f"{table.sheet.place(row.number)} has {len(row.cells)} cells, and the header has "
                f"{width}. Put quotes around a cell that holds the separator, or add the header."
            )
    _adjust(found, table, known)
    for role in PRICE_ROLES:
        _add_cents(found, role, columns[role], table, known)
    return found, read.signs


def _take_percent(row: Row) -> None:
    """10 % of 500 is 50, where the amount says so."""
    if row.differs and row.quantity and not replace(row, quantity=row.quantity / 100).differs:
        row.quantity /= 100


def _adjust(found: list[Row], table: Table, known: Vocabulary) -> None:
    """Take discounts, markups and factors into the unit price, where the amount proves it."""
    columns = [
        header.column
        for header in table.headers
        if known.has("adjustment", header.name) or known.only("per", header.name)
    ][:_MOST_ADJUSTMENTS]
    for row in (row for row in found if columns and row.differs):
        prices = [row.unit_price or Decimal(0)]
        for column in columns:
            said = text(row.cells[column])
            if stated := _sure(_LOTS.get(said.upper(), said)):
                prices += [new for old in prices for new in _changed(old, stated, row.quantity)]
        fitting = (price for price in prices if not replace(row, unit_price=price).differs)
        row.unit_price = next(fitting, row.unit_price)


def _changed(price: Decimal, by: Decimal, quantity: Decimal | None) -> Iterator[Decimal]:
    """`by` may be a percentage, a share, a factor, the size of a lot, or a sum for the line."""
    yield from (price * (1 + share) for share in (by / 100, -by / 100, by, -by))
    yield from (price * by, round(price / by, 9))
    if quantity:
        yield from (round(price + each / quantity, 6) for each in (by, -by))


def _add_cents(
    found: list[Row], role: str, column: int | None, table: Table, known: Vocabulary
) -> None:
    """A ruled bill has one column for pounds and the next for pence."""
    beside = [] if column is None else table.headers[column + 1 : column + 2]
    if not (beside and known.only("cents", beside[0].name)):
        return
    for row in found:
        cents, whole = text(row.cells[beside[0].column]), getattr(row, role)
        if re.fullmatch(r"\d\d?", cents):
            setattr(row, role, _plus(whole, (Decimal(cents) / 100).copy_sign(whole or 0)))


def _account_for(row: Row, role: str, column: int, table: Table, known: Vocabulary) -> None:
    """Text where a figure belongs is a label, a way to say "none", or a mistake."""
    said = text(row.cells[column])
    if _means_none(said, known):
        return
    if role == "amount" and row.unit_price is None and said == "#VALUE!" and _is_no_bid(row, known):
        return
    if is_lump_sum(said):
        row.unit = row.unit or said
        return
    if role == "quantity" and (measure := next(_measures(said, row), None)):
        row.quantity, row.unit = measure
        return
    if role == "unit_price" and (price := _sure(_PER_UNIT.sub("", said))) is not None:
        row.unit_price = price
        return
    figures_beside = any(value is not None for value in (row.quantity, row.unit_price, row.amount))
    named = bool(row.description or row.id)
    garbled = said.startswith("#") or sum(map(str.isdigit, said)) > len(said) / 3
    if not figures_beside and not row.id and (role == "quantity" or dates.within(said)):
        garbled = False  # a telephone number or a date below the table
    is_label = any(known.has(kind, said) for kind in ("total", "subtotal", "tax"))
    is_item = named and (row.unit or row.quantity is not None or row.unit_price is not None)
    if not is_label and (is_item or (garbled and (figures_beside or row.description))):
        raise BadInput(
            f"{table.sheet.place(row.number)}, column {letter(column)}: {said!r} is not a number, "
            f"and the {role.replace('_', ' ')} must be one. Correct or clear the cell, or "
            f"leave the row out with --skip-row {row.number}."
        )


def _means_none(said: str, known: Vocabulary) -> bool:
    """A dash, "n/a" or "Included in item 4", but no spreadsheet's #N/A."""
    rest = known.without("filler", known.without("no_figure", said))
    explained = (known.after("no_figure", said) or "")[:1].isalpha()
    return (not rest or explained) and not said.startswith("#")


def _is_no_bid(row: Row, known: Vocabulary) -> bool:
    """A formula fails on the words "No bid" in place of a price."""
    return any(known.only("no_figure", text(cell)) for cell in row.cells)


def _sure(said: str) -> Decimal | None:
    found = figure(said)
    return found.value() if found and (found.notation or not found.ambiguous) else None


def _measures(said: str, row: Row) -> Iterator[tuple[Decimal, str]]:
    """A quantity typed with a qualifier, as a fraction, or with its unit, as in "120 m3"."""
    unit = row.unit
    if (value := _quantity(_QUALIFIER.sub("", said), row)) is not None:
        yield value, unit
    if found := _FRACTION.fullmatch(said):
        yield int(found[1] or 0) + Decimal(found[2]) / int(found[3]), unit
    for cut in re.finditer(r"(?<=\d) ?(?=[^\W\d][\w./ ]{0,8}$)", said):
        value, typed = _quantity(said[: cut.start()], row), said[cut.end() :]
        if value is not None and (key(typed) == key(unit) if unit else cut[0]):
            yield value, typed


def _quantity(said: str, row: Row) -> Decimal | None:
    """The row's amount tells what 1,450 is."""
    found = figure(said)
    readings = found[:2] if found and row.unit_price and row.amount else ()
    fitting = (each for each in readings if each and not replace(row, quantity=each).differs)
    return next(fitting, _sure(said))
