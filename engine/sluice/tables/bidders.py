"""The bidders of a table, and which of them the user means."""

import shlex
from collections.abc import Callable, Iterator
from dataclasses import replace
from decimal import Decimal

from okf_tools.errors import BadInput
from sluice.tables.cells import Cell, text
from sluice.tables.filters import bare, keeping
from sluice.tables.layout import Table
from sluice.tables.numbers import figure
from sluice.tables.offers import Offer
from sluice.tables.selection import Part, named_few
from sluice.tables.vocabulary import Vocabulary, key, words


def is_estimate(bidder: str, known: Vocabulary) -> bool:
    return known.has("estimate", bidder) or known.only("estimator", bidder)


def one_bidder(part: Part, wanted: str | None, sides: list[Table], known: Vocabulary) -> Part:
    """The part with one offer, and only one bidder's rows."""
    offers = offered(part)
    if "bidder" in part.columns.roles and len(offers) == 1:
        bidders = part.texts("bidder")
        rows = zip(bidders, part.table.rows, strict=True)
        priced = (name for name, row in rows if any(row[c] != "" for c in offers[0].columns))
        names = list({key(name): name for name in dict.fromkeys(priced) if name}.values())
        if wanted or len(names) > 1:
            name = key(names[_pick(part, names, wanted, sides, known)])
            if len(names) > 1:
                part = keeping(part, bidders, {each for each in set(bidders) if key(each) == name})
    elif len(offers) > 1 or (wanted and offers[0].label and not _in_title(part, wanted)):
        offers = [offers[_pick(part, [offer.name for offer in offers], wanted, sides, known)]]
    elif wanted and not part.names(wanted):
        raise BadInput(
            f"--bidder {shlex.quote(wanted)}: {part.table.sheet.place()} has one set of prices, "
            "and does not name that bidder. Leave the flag out, or name the column with --column "
            "bidder=HEADER."
        )
    return replace(part, columns=replace(part.columns, offers=offers))


def _in_title(part: Part, bidder: str) -> bool:
    """Named over the whole table, and not over a column that has no prices."""
    titles = ("".join(cells) for cells in part.table.captions.values() if any(cells[:2]))
    return any(key(bidder) in key(title) for title in (part.table.sheet.name, *titles))


def offered(part: Part) -> list[Offer]:
    """The offers, less a nameless copy of another, each under a name that tells it apart."""
    offers, table = part.columns.offers, part.table
    if len(offers) == 1:
        return offers
    nameless = [offer for offer in offers if not offer.label]
    if part.columns.long and len(nameless) == 1:
        return nameless
    named = [table.cells(offer.columns[0]) for offer in offers if offer.label]
    offers = [o for o in offers if o.label or table.cells(o.columns[0]) not in named]
    headers = [table.headers[offer.columns[0]].name for offer in offers]
    return [
        replace(offer, label=header) if not offer.label and headers.count(header) == 1 else offer
        for offer, header in zip(offers, headers, strict=True)
    ]


def _pick(
    part: Part, names: list[str], wanted: str | None, sides: list[Table], known: Vocabulary
) -> int:
    place, by_rank = part.table.sheet.place(), _by_rank(part)
    full = [" = ".join([name, *_aliases(name, sides)]) for name in names]
    if not wanted:
        raise BadInput(
            f"{place} has the prices of {len(names)} bidders: {named_few(full)}. "
            "Choose with --bidder NAME; a part of the name is enough."
            + (by_rank or " If these are not bidders, name the column with --column amount=HEADER.")
        )
    tests: tuple[Callable[[str], bool], ...] = (
        lambda name: key(wanted) in map(key, name.split(" = ")),
        lambda name: f" {words(wanted)} " in f" {words(name)} ",
        lambda name: key(wanted) in key(name),
        lambda name: is_estimate(wanted, known) and is_estimate(name, known),
    )
    found = next(filter(None, ([name for name in full if test(name)] for test in tests)), [])
    if len(found) == 1 or len(set(map(key, found))) == 1 < len(set(found)):
        return full.index(found[0])
    problem = "fits several bidders" if found else "is not among the bidders with prices"
    also = " Name the column with --column unit_price=LETTER." * (len(set(found)) < len(found))
    raise BadInput(f"{place}: {wanted!r} {problem}: {named_few(found or full)}.{also}{by_rank}")


def _by_rank(part: Part) -> str:
    """How to take the low bid, where a column of ranks tells it from the others."""
    ranks = set(part.texts("rank")) - {""}
    first = [rank for rank in ranks if bare(rank) == "1"]
    if not first or len(ranks) == 1:
        return ""
    name = part.table.headers[part.columns.roles["rank"]].name
    return f" To take the low bid instead, pass --where {shlex.quote(f'{name}={min(first)}')}."


def _listed(name: str, sides: list[Table]) -> Iterator[tuple[Table, int, list[str]]]:
    """The rows of side tables that name this bidder, each with all the names that it gives."""
    for table in sides:
        columns = [header.column for header in table.headers if "bidder" in header.meaning.roles]
        for at, row in enumerate(table.rows if columns and name else ()):
            names = [text(row[column]) for column in columns]
            if key(name) in map(key, names):
                yield table, at, names


def _aliases(name: str, sides: list[Table]) -> list[str]:
    others = (other for _, _, names in _listed(name, sides) for other in names)
    return list(dict.fromkeys(other for other in others if other and key(other) != key(name)))


def listed_totals(
    part: Part, offer: Offer, sides: list[Table], known: Vocabulary
) -> Iterator[tuple[str, Decimal]]:
    """The place and amount of an offer's total above its header, or in a list of bidders."""
    stated: list[tuple[str, list[Cell]]] = []
    for number, cells in part.table.captions.items():
        label = " ".join(cell for cell in cells if not figure(cell))
        if known.only("total", label) or (known.says_total(label) and known.exact(label)):
            own = [cell for column, cell in enumerate(cells) if column in offer.columns and cell]
            alone = len(part.columns.offers) == 1 and not offer.label and not part.columns.long
            stated.append((part.table.sheet.place(number), list(cells) if alone else own))
    for table, at, _ in _listed(offer.label or next(filter(None, part.texts("bidder")), ""), sides):
        amounts = [table.rows[at][h.column] for h in table.headers if "amount" in h.meaning.roles]
        stated.append((table.sheet.place(table.numbers[at]), amounts))
    for place, row in stated:
        found = list(filter(None, map(figure, row)))
        if len(found) == 1 and not found[0].ambiguous and (amount := found[0].value()):
            yield place, amount
