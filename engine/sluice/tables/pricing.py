"""Whose prices stand where: the unit price, amount and quantity of each bidder."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import dropwhile, pairwise

from okf_tools.errors import BadInput
from sluice.tables.amounts import one_bid
from sluice.tables.layout import Header, Table
from sluice.tables.numbers import figure, sign
from sluice.tables.offers import FIGURE_ROLES, Offer
from sluice.tables.products import completed, is_totalled, quantity_of, restates
from sluice.tables.vocabulary import PRICE_ROLES, Meaning, Vocabulary, key


def offers(
    table: Table, roles: Mapping[str, int], given: Mapping[str, int | None], known: Vocabulary
) -> list[Offer]:
    """The offers that hold a price. `roles` has the columns that are taken."""
    headers = _free(table, roles, given)
    quantities, prices = _split(table, headers)
    if "quantity" in given:
        quantities = [header for header in quantities if header.column == given["quantity"]]
    spare = [h for h in headers if not h.meaning.roles and table.is_numeric(h.column)]
    whole = [header for header in prices if _is_offer(header.meaning.label, known)]
    found = _labelled(table, list(_paired(whole)), quantities)
    if "amount" not in given:
        found = one_bid(table, found, quantities, known)
    if picked := {role: given[role] for role in PRICE_ROLES if role in given}:
        named = [offer for offer in found if set(offer.columns) & set(picked.values())]
        found = [offer.moved(**picked) for offer in named[:1] or found]
    else:
        found = (
            _likely(table, found, known)
            or _in_parts(table, prices, quantities, spare, known)
            or _under_names(table, quantities, spare)
        )
    found = [offer for offer in found if _is_priced(table, offer)]
    if "average" in roles and len(found) < 2 and all(o.unit_price is None for o in found):
        found = [next(iter(found), Offer()).moved(unit_price=roles["average"])]
    if "count" in roles:  # a "number of items" that multiplies out to the total is a quantity
        spare.append(table.headers[roles["count"]])
    found = [offer.moved(quantity=quantity_of(table, offer, quantities)) for offer in found]
    found = [_named(table, completed(table, offer, spare)) for offer in found]
    for offer in found:
        _refuse_scale(table, offer, known)
    return found if picked else [_price_or_amount(table, o, bool(spare), known) for o in found]


def _free(table: Table, roles: Mapping[str, int], given: Mapping[str, int | None]) -> list[Header]:
    """The headers that may stand over figures, each with what it means beside its neighbour."""
    headers = list(table.headers)
    for header, after in pairwise(table.headers):
        at = header.column
        if _is_unit_price(table, header, after):
            headers[at] = header._replace(meaning=Meaning({"unit_price": 0}))
        elif _is_over_signs(table, header, after):
            headers[at : at + 2] = after._replace(column=at), header._replace(column=at + 1)
    chosen = {column: role for role, column in given.items() if role in FIGURE_ROLES}
    return [
        h._replace(meaning=Meaning({chosen[h.column]: 0})) if h.column in chosen else h
        for h in headers
        if h.column in chosen or h.column not in roles.values()
    ]


def _is_unit_price(table: Table, header: Header, after: Header) -> bool:
    """As in "Unit, Total" under a bidder's name."""
    beside = header.meaning.roles.keys() == {"unit"} and "amount" in after.meaning.roles
    return beside and table.is_numeric(header.column)


def _is_over_signs(table: Table, header: Header, after: Header) -> bool:
    """A table that was a PDF has each $ in one column, and its figure in the next."""
    beside = header.is_price and not after.name and table.is_numeric(after.column)
    return beside and all(map(sign, table.sample(header.column)))


def _is_offer(label: str, known: Vocabulary) -> bool:
    """False for a part of a price, a statistic, or a total of something else."""
    rest = known.without("price_part", label)
    return not (known.only("price_part", label) or known.only("not_an_offer", rest))


def _is_priced(table: Table, offer: Offer) -> bool:
    figures = (figure(row[column]) for column in offer.columns for row in table.rows)
    return any(found.point or found.comma for found in figures if found)


def _split(table: Table, headers: list[Header]) -> tuple[list[Header], list[Header]]:
    """The columns of quantities, and those of prices and amounts."""
    headers = [
        header
        for header in headers
        if not header.meaning.label or _holds_figures(table.sample(header.column))
    ]
    prices = [header for header in headers if header.is_price]
    quantities = [h for h in headers if "quantity" in h.meaning.roles and h not in prices]
    quantities = [header for header in quantities if table.sample(header.column)]
    # "Amount, Unit price, Total": an amount that stands before the price is a quantity.
    first, second, *others = [header.meaning.roles for header in prices] + [{}, {}]
    if not quantities and "quantity" in first and "unit_price" in second and any(others):
        return prices[:1], prices[1:]
    return quantities, prices


def _holds_figures(cells: list[str]) -> bool:
    """They may come with their unit, and a label such as "Subtotal" may recur among them."""
    worded = [cell for cell in cells if not figure(cell) and not figure(cell.partition(" ")[0])]
    return len(set(worded)) <= len(cells) - len(worded)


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
            only_two = len(prices) == 2 and first.meaning.roles != second.meaning.roles
            belong = namesakes or not labels or (adjacent and (labels == 1 or only_two))
            if belong and (pair := _pair(first, second)):
                left.remove(second)
                yield Offer(label or second.meaning.label, *pair)
                break
        else:
            role = "unit_price" if "unit_price" in first.meaning.roles else "amount"
            yield Offer(label).moved(**{role: first.column})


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
    priced = [o for o in found if _is_offer(o.label, known) and _is_priced(table, o)]
    pair = next((offer for offer in priced if len(offer.columns) > 1), None)
    priced = [offer for offer in priced if not (pair and restates(table, offer, pair))]
    # Beside a real offer, "Job total" is no bid; a total under a bidder's name is.
    complete = [offer for offer in priced if offer.unit_price is not None]
    named = (o for o in priced if o.label and not table.headers[o.columns[0]].meaning.label)
    return sorted({*complete, *named}, key=lambda offer: offer.columns) if complete else priced


def _in_parts(
    table: Table,
    prices: list[Header],
    quantities: list[Header],
    spare: list[Header],
    known: Vocabulary,
) -> list[Offer]:
    """Material, labour and the like, with no column for their sum, are one offer."""
    # With hours, or a part under an unknown header, the sum of the known ones would be wrong.
    if any(known.has(kind, h.name) for h in spare for kind in ("price_part", "not_an_offer")):
        return []
    paired = _labelled(table, list(_paired(prices)), quantities)
    parts = [
        o for o in paired if known.has("price_part", o.label) and not _is_offer(o.label, known)
    ]
    parts = [o for o in parts if _is_priced(table, o)]
    shapes = {(o.unit_price is None, o.amount is None) for o in parts}
    if len(shapes) != 1 or len({key(o.label) for o in parts}) < len(parts):
        return []
    return [replace(parts[0], label="", parts=tuple(parts[1:]))]


def _under_names(table: Table, quantities: list[Header], spare: list[Header]) -> list[Offer]:
    """Unit prices under nothing but their bidder's name, where a total proves that they are."""
    if len(quantities) != 1:
        return []
    proved = [h for h in spare if is_totalled(table, h.column, quantities[0].column)]
    return [Offer(h.name, h.column) for h in spare if proved and h.column >= proved[0].column]


def _named(table: Table, offer: Offer) -> Offer:
    """In "Acme, Total, Bolt, Total", the header over the unit prices is the bidder's name."""
    first = table.headers[offer.columns[0]]
    unnamed = not offer.label and len(offer.columns) > 1 and not first.meaning.roles
    return replace(offer, label=first.name) if unnamed else offer


def _price_or_amount(table: Table, offer: Offer, spare: bool, known: Vocabulary) -> Offer:
    """A lone "Price" or "Cost" is the amount if a total says so, or nothing is a quantity."""
    header = table.headers[offer.columns[0]]
    if offer.amount is not None or "amount" not in header.meaning.roles:
        return offer
    if offer.quantity is not None and is_totalled(table, header.column, offer.quantity):
        return offer
    if offer.quantity is not None and is_totalled(table, header.column, offer.quantity, each=False):
        return _as_amount(offer)
    if offer.quantity is not None and known.has("unit_or_total", header.name):
        flags = f"--column 'unit_price={header.name}' or --column 'amount={header.name}'"
        fix = "Add a column with each line's total" if offer.parts else f"Choose with {flags}"
        raise BadInput(
            f"{table.sheet.place()}: {header} could be the price of one unit or of the whole "
            f"line. {fix}."
        )
    if offer.quantity is not None or spare or any("unit" in h.meaning.roles for h in table.headers):
        return offer
    return _as_amount(offer)


def _as_amount(offer: Offer) -> Offer:
    parts = tuple(map(_as_amount, offer.parts))
    return replace(offer, unit_price=None, amount=offer.unit_price, parts=parts)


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
