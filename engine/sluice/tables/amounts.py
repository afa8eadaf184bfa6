"""Which of several columns of money is a line's amount, where all are of one bid."""

from okf_tools.errors import BadInput
from sluice.tables.layout import Header, Table
from sluice.tables.offers import Offer
from sluice.tables.products import multiplies, summed, values
from sluice.tables.vocabulary import Vocabulary

_MOST_COLUMNS = 12


def one_bid(
    table: Table, found: list[Offer], quantities: list[Header], known: Vocabulary
) -> list[Offer]:
    """The offers, with lone columns joined to a unit price where the arithmetic ties them to it."""
    money = sorted(column for offer in found for column in offer.columns)
    prices = [c for c in money if table.headers[c].meaning.roles.keys() == {"unit_price"}]
    if len(found) < 2 or len(prices) > 1 or len(money) > _MOST_COLUMNS:
        return found
    # With no header that says so, the price may be a "Total" of material and labour for one unit.
    trials = (
        Offer("", price, amount, header.column)
        for price in prices or money
        for amount in money
        for header in quantities
        if price < amount
    )
    proved = [trial for trial in trials if multiplies(table, trial)]
    proved = proved or [offer for offer in found if len(offer.columns) > 1]
    if len({offer.unit_price for offer in proved}) != 1:
        return found
    if len({offer.quantity for offer in proved}) > 1 < len({offer.amount for offer in proved}):
        return [_whole(table, proved)]
    pair = proved[0].moved(quantity=None)
    if adjusted := _adjusted(table, pair, money, known):
        return [adjusted]
    paired = any(offer.columns == pair.columns for offer in found)
    others = [o for o in found if o.label and not set(o.columns) & set(pair.columns)]
    return found if paired else [*others, pair]


def _whole(table: Table, offers: list[Offer]) -> Offer:
    """Of amounts at one price, the one that the others are phases or payers' shares of."""
    sums = {offer: summed(table, offer.columns[1]) for offer in offers}
    whole = max(sums, key=sums.__getitem__)
    others = sum(sums.values()) - sums[whole]
    amounts = [offer.columns[1] for offer in offers]
    beside_the_first = (row for column in amounts for row in values(table, amounts[0], column))
    if all(abs(first) >= abs(other) for first, other in beside_the_first):
        return offers[0]
    if abs(others - sums[whole]) <= sums[whole] / 200:
        return whole
    names = " or ".join(str(table.headers[column]) for column in amounts)
    raise BadInput(
        f"{table.sheet.place()}: the amount could be {names}, each with its own quantity. Choose "
        "with --column amount=LETTER --column quantity=LETTER."
    )


def _adjusted(table: Table, pair: Offer, money: list[int], known: Vocabulary) -> Offer | None:
    """In "Subtotal, Discount, Total", the amount is the last."""
    for last in (table.headers[column] for column in reversed(money)):
        *between, _ = span = table.headers[pair.columns[1] + 1 : last.column + 1] or [last]
        plain = not last.meaning.label and not any(known.has("tax", h.name) for h in span)
        if plain and any(known.has("adjustment", header.name) for header in between):
            return pair.moved(amount=last.column)
    return None
