"""Whose prices stand where: the unit price, amount and quantity of each bidder."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import dropwhile, islice

from okf_tools.errors import BadInput
from sluice.tables.cells import letter
from sluice.tables.layout import Header, Table
from sluice.tables.numbers import figure
from sluice.tables.vocabulary import PRICE_ROLES, Meaning, Vocabulary, key

_FIGURE_ROLES = ("quantity", *PRICE_ROLES)


@dataclass(frozen=True)
class Offer:
    """The columns that hold one bidder's figures, or the only figures."""

    label: str = ""
    unit_price: int | None = None
    amount: int | None = None
    quantity: int | None = None

    @property
    def columns(self) -> list[int]:
        return sorted(column for column in (self.unit_price, self.amount) if column is not None)

    @property
    def figures(self) -> dict[str, int | None]:
        return {role: getattr(self, role) for role in _FIGURE_ROLES}

    @property
    def name(self) -> str:
        return self.label or f"column {letter(self.columns[0])}"


def offers(
    table: Table, roles: Mapping[str, int], given: Mapping[str, int | None], known: Vocabulary
) -> list[Offer]:
    """The offers that hold a price. `roles` has the columns that are taken."""
    chosen = {column: role for role, column in given.items() if role in _FIGURE_ROLES}
    headers = [
        h._replace(meaning=Meaning({chosen[h.column]: 0})) if h.column in chosen else h
        for h in table.headers
        if h.column in chosen or h.column not in roles.values()
    ]
    quantities, prices = _split(table, headers)
    if "quantity" in given:
        quantities = [header for header in quantities if header.column == given["quantity"]]
    prices = [h for h in prices if not known.only("not_an_offer", h.meaning.label)]
    found = _labelled(table, list(_paired(prices)), quantities)
    if picked := {role: given[role] for role in PRICE_ROLES if role in given}:
        named = [offer for offer in found if set(offer.columns) & set(picked.values())]
        found = [replace(offer, **picked) for offer in named[:1] or found]  # type: ignore[arg-type]
    else:
        found = _likely(table, found, known)
    found = [offer for offer in found if _is_priced(table, offer)]
    if "average" in roles and len(found) < 2 and all(o.unit_price is None for o in found):
        found = [replace(next(iter(found), Offer()), unit_price=roles["average"])]
    found = [replace(offer, quantity=_quantity(table, offer, quantities)) for offer in found]
    spare = [h for h in headers if not h.meaning.roles and _is_numeric(table, h.column)]
    if "count" in roles:  # a "number of items" that multiplies out to the total is a quantity
        spare.append(table.headers[roles["count"]])
    return [_settled(table, offer, spare, bool(picked), known) for offer in found]


def _is_numeric(table: Table, column: int) -> bool:
    cells = table.sample(column)
    return sum(figure(cell) is not None for cell in cells) > len(cells) / 2


def _is_priced(table: Table, offer: Offer) -> bool:
    figures = (figure(row[column]) for column in offer.columns for row in table.rows)
    return any(found.point or found.comma for found in figures if found)


def _split(table: Table, headers: list[Header]) -> tuple[list[Header], list[Header]]:
    """The columns of quantities, and those of prices and amounts."""
    headers = [
        header
        for header in headers
        if not header.meaning.label
        or not table.sample(header.column)
        or _is_numeric(table, header.column)
    ]
    prices = [header for header in headers if header.meaning.roles.keys() & set(PRICE_ROLES)]
    quantities = [h for h in headers if "quantity" in h.meaning.roles and h not in prices]
    quantities = [header for header in quantities if table.sample(header.column)]
    # "Amount, Unit price, Total": an amount that stands before the price is a quantity.
    first, second, *others = [header.meaning.roles for header in prices] + [{}, {}]
    if not quantities and "quantity" in first and "unit_price" in second and any(others):
        return prices[:1], prices[1:]
    return quantities, prices


def _paired(prices: list[Header]) -> Iterator[Offer]:
    """Each unit price with its amount: by their label, and else as they follow each other."""
    left = list(prices)
    while left:
        first = left.pop(0)
        label = first.meaning.label
        namesakes = [h for h in left if label and key(h.meaning.label) == key(label)]
        for second in namesakes or left[:1]:
            labels = bool(label) + bool(second.meaning.label)
            adjacent = second.column == first.column + 1
            belong = namesakes or not labels or (adjacent and (labels == 1 or len(prices) == 2))
            if belong and (pair := _pair(first, second)):
                left.remove(second)
                yield Offer(label or second.meaning.label, *pair)
                break
        else:
            role = "unit_price" if "unit_price" in first.meaning.roles else "amount"
            yield Offer(label, **{role: first.column})


def _pair(first: Header, second: Header) -> tuple[int, int] | None:
    for price, amount in (first, second), (second, first):
        fits = "unit_price" in price.meaning.roles and "amount" in amount.meaning.roles
        if fits and key(first.name) != key(second.name):
            return price.column, amount.column
    return None


def _labelled(table: Table, found: list[Offer], quantities: list[Header]) -> list[Offer]:
    """Add what is written above each offer, which is where bid tabulations name the bidders."""
    if len(found) < 2:
        return found
    own = {header.column + 1 for header in quantities} if len(quantities) > 1 else set()
    spans = [range(o.columns[0] - (o.columns[0] in own), o.columns[0] + 2) for o in found]
    spans = [s if len(o.columns) > 1 else s[:-1] for s, o in zip(spans, found, strict=True)]
    rows = [
        [next(filter(None, cells[span.start : span.stop]), "") for span in spans]
        for cells in table.captions.values()
    ]
    # Above the first row that names several bidders there are only titles.
    named = list(dropwhile(lambda row: sum(map(bool, row)) < 2, rows))
    named = named or [row for row in rows if any(row)][-1:]
    labels = [
        " ".join(filter(None, [*(r[at] for r in named), o.label])) for at, o in enumerate(found)
    ]
    return [replace(offer, label=label) for offer, label in zip(found, labels, strict=True)]


def _likely(table: Table, found: list[Offer], known: Vocabulary) -> list[Offer]:
    """Leave out parts of a price, statistics, and totals of something else."""
    priced = [o for o in found if not known.only("not_an_offer", o.label) and _is_priced(table, o)]
    complete = [offer for offer in priced if offer.unit_price is not None]

    if not complete:
        return priced
    # Beside a real offer, "Job total" is no bid; a total under a bidder's name is.
    named = (o for o in priced if o.label and not table.headers[o.columns[0]].meaning.label)
    return sorted({*complete, *named}, key=lambda offer: offer.columns)


def _quantity(table: Table, offer: Offer, quantities: list[Header]) -> int | None:
    label = key(offer.label)
    own = [h for h in quantities if key(h.meaning.label) and key(h.meaning.label) in label]
    if len({key(header.name) for header in quantities}) == 1:  # one for each bidder, or just one
        own = [header for header in quantities if header.column < offer.columns[0]][-1:]
    found = own or quantities
    if len(found) > 1 and len({table.cells(header.column) for header in found}) > 1:
        found = [h for h in found if _multiplies(table, replace(offer, quantity=h.column))] or found
        if len(found) > 1:
            raise BadInput(
                f"{table.sheet.place()}: the quantity could be {' or '.join(map(str, found))}. "
                "Choose with --column quantity=HEADER."
            )
    return found[0].column if found else None


def _multiplies(table: Table, offer: Offer) -> bool:
    """Whether quantity times unit price gives the amount in nearly all of the first rows."""
    if offer.quantity is None or offer.unit_price is None or offer.amount is None:
        return False
    trio = offer.quantity, offer.unit_price, offer.amount
    rows = ([figure(row[column]) for column in trio] for row in table.rows)
    verdicts = []
    for row in islice(filter(all, rows), 200):
        quantity, price, amount = (found.value() or Decimal(0) for found in row if found)
        verdicts.append(abs(quantity * price - amount) <= abs(amount) / 200)
    return sum(verdicts) > 0.9 * len(verdicts)


def _settled(
    table: Table, offer: Offer, spare: list[Header], picked: bool, known: Vocabulary
) -> Offer:
    """Fill a missing column that the arithmetic proves, and refuse what could be misread."""
    for role in _FIGURE_ROLES:
        if getattr(offer, role) is None:
            trials = (replace(offer, **{role: header.column}) for header in spare)  # type: ignore[arg-type]
            offer = next((trial for trial in trials if _multiplies(table, trial)), offer)
    if (
        not offer.label
        and len(offer.columns) > 1
        and not (first := table.headers[offer.columns[0]]).meaning.roles
    ):
        offer = replace(offer, label=first.name)  # "Acme, Total, Bolt, Total"
    place, header = table.sheet.place(), table.headers[offer.columns[0]]
    _refuse_scale(table, offer, known)
    if picked or offer.amount is not None or "amount" not in header.meaning.roles:
        return offer
    if offer.quantity is not None and known.has("unit_or_total", header.name):
        raise BadInput(
            f"{place}: {header} could be the price of one unit or of the whole line. Choose with "
            f"--column 'unit_price={header.name}' or --column 'amount={header.name}'."
        )
    if (
        offer.quantity is None
        and not spare
        and not any("unit" in h.meaning.roles for h in table.headers)
    ):
        return replace(offer, unit_price=None, amount=offer.unit_price)
    return offer


def _refuse_scale(table: Table, offer: Offer, known: Vocabulary) -> None:
    notes = [
        said for cells in table.captions.values() for said in cells if known.has("scale_note", said)
    ]
    for header in (table.headers[column] for column in offer.columns):
        if known.only("scaled", header.meaning.label) or known.has("scale_note", header.name):
            notes.append(header.name)
    if notes:
        raise BadInput(
            f"{table.sheet.place()}: {notes[0]!r} says that the figures are in thousands or "
            "millions. Multiply them out, and remove those words."
        )
