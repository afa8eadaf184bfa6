"""What a table's own arithmetic proves about its columns."""

from decimal import Decimal
from itertools import islice, takewhile

from okf_tools.errors import BadInput
from sluice.tables.cells import Cell
from sluice.tables.layout import Header, Table
from sluice.tables.numbers import figure
from sluice.tables.offers import FIGURE_ROLES, Offer
from sluice.tables.reconciliation import close
from sluice.tables.vocabulary import key

_ENOUGH = 200
_LONGEST_BID = 5_000


def values(table: Table, *columns: int) -> list[list[Decimal]]:
    """The first rows that have a figure in each of these columns."""
    rows = ([figure(row[column]) for column in columns] for row in table.rows)
    full = [list(filter(None, row)) for row in islice(filter(all, rows), _ENOUGH)]
    proved = {found.notation for row in full for found in row} - {None}
    notation = proved.pop() if len(proved) == 1 else None
    return [[found.value(notation) or Decimal(0) for found in row] for row in full]


def multiplies(table: Table, offer: Offer) -> bool:
    """Whether quantity times unit price gives the amount in nearly all of the first rows."""
    if offer.quantity is None or offer.unit_price is None or offer.amount is None:
        return False
    rows = values(table, offer.quantity, offer.unit_price, offer.amount)
    right = sum(abs(count * price - amount) <= abs(amount) / 200 for count, price, amount in rows)
    return right > 0.9 * len(rows)


def summed(table: Table, column: int) -> Decimal:
    return sum(filter(None, (_value(row[column]) for row in table.rows)), Decimal(0))


def quantity_of(table: Table, offer: Offer, quantities: list[Header]) -> int | None:
    if offer.quantity is not None:
        return offer.quantity
    label = key(offer.label)
    own = [h for h in quantities if key(h.meaning.label) and key(h.meaning.label) in label]
    if len({key(header.name) for header in quantities}) == 1:  # one for each bidder, or just one
        own = [header for header in quantities if header.column < offer.columns[0]][-1:]
    found = own or quantities
    if len(found) > 1 and len({table.cells(header.column) for header in found}) > 1:
        found = [h for h in found if multiplies(table, offer.moved(quantity=h.column))] or found
        if len(found) > 1:
            raise BadInput(
                f"{table.sheet.place()}: the quantity could be {' or '.join(map(str, found))}. "
                "Choose with --column quantity=HEADER."
            )
    return found[0].column if found else None


def completed(table: Table, offer: Offer, spare: list[Header]) -> Offer:
    """With any unknown column that makes the products come out."""
    if _repeats_the_total(table, offer):
        offer = offer.moved(amount=None)
    for role in FIGURE_ROLES:
        if offer.figures[role] is None:
            trials = (offer.moved(**{role: header.column}) for header in spare)
            offer = next((trial for trial in trials if multiplies(table, trial)), offer)
    return offer


def _repeats_the_total(table: Table, offer: Offer) -> bool:
    """Some exports have the total of the whole bid on each of its rows."""
    if offer.quantity is None or offer.unit_price is None or offer.amount is None:
        return False
    rows = values(table, offer.quantity, offer.unit_price, offer.amount)
    total = rows[0][2] if rows else Decimal(0)
    first = [count * price for count, price, _ in takewhile(lambda row: row[2] == total, rows)]
    so_far = sum(first, Decimal(0))
    unfinished = len(first) == _ENOUGH and so_far < total
    return len(first) > 1 and (unfinished or abs(so_far - total) <= total / 200)


def restates(table: Table, offer: Offer, pair: Offer) -> bool:
    """Whether a lone column has the sums of `pair`'s sections, or one payer's share of it."""
    column, *others = offer.columns
    if others or pair.unit_price is None or "amount" not in table.headers[column].meaning.roles:
        return False
    share = pair.moved(quantity=column - 1, amount=column)
    is_share = "quantity" in table.headers[column - 1].meaning.roles and multiplies(table, share)
    return is_share or not values(table, pair.unit_price, column)


def is_totalled(table: Table, column: int, quantity: int, each: bool = True) -> bool:
    """Whether a total in this column adds up its figures: as prices of `each` unit, or as such."""
    so_far, lines = Decimal(0), 0
    for row in islice(table.rows, _LONGEST_BID):
        count, value = _value(row[quantity]), _value(row[column])
        if count is not None and value is not None:
            so_far, lines = so_far + (count * value if each else value), lines + 1
        elif value and lines > 1 and close(value, so_far, lines):
            return True
    return False


def _value(cell: Cell) -> Decimal | None:
    found = figure(cell)
    return found.value() if found else None
