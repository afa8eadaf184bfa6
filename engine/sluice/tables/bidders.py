"""Which rows and columns belong to the bidder, and to the project, that the user means."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from okf_tools.errors import BadInput
from sluice.tables.cells import text
from sluice.tables.layout import Table
from sluice.tables.numbers import figure
from sluice.tables.offers import Offer
from sluice.tables.selection import Part, named_few
from sluice.tables.vocabulary import Vocabulary, key, words

_GROUPING = ("project", "bidder", "rank", "role", "date", "title")
_ITEM = ("line", "code", "description", "unit")


def is_estimate(bidder: str, known: Vocabulary) -> bool:
    return known.has("estimate", bidder) or known.only("estimator", bidder)


def filled(part: Part, known: Vocabulary) -> Part:
    """Write out what merged cells leave blank: a project or bidder, or the item above its bids."""
    roles, rows, offer = part.columns.roles, part.table.rows, part.columns.offers[0]
    grouping = [roles[role] for role in _GROUPING if role in roles]
    item = [roles[role] for role in _ITEM if role in roles]
    if not roles.keys() & {"project", "bidder", "rank"}:
        return part
    owners = [roles[role] for role in ("project", "bidder", "rank") if role in roles]
    above = None
    for number, row in zip(part.table.numbers, rows, strict=True):
        if all(row[column] != "" for column in (item[-1], *owners)):
            above = row
        elif any(figure(row[column]) for column in offer.columns) and not any(
            known.has("total", said) or known.has("subtotal", said) for said in map(text, row)
        ):
            if above:
                _fill(row, above, grouping, owners, [*item, *filter(None, [offer.quantity])])
                part.table.sheet.rows[number - 1] = row
            above = row
    return part


def _fill(
    row: list[str], above: list[str], grouping: list[int], owners: list[int], item: list[int]
) -> None:
    blank = [column for column in owners if row[column] == ""]
    # A new bidder with no rank has none; only a blank that leads its row's owners is a merge.
    merged = grouping if blank == owners else blank[:1] if blank[:1] == owners[:1] else []
    if blank != owners and all(row[column] == "" for column in item):
        merged = [*merged, *item, *(column for column in grouping if column not in owners)]
    for column in merged:
        if row[column] == "":
            row[column] = above[column]


def matching(part: Part, where: Sequence[tuple[str, str]]) -> Part:
    """The rows that pass `--where`."""
    table = part.table
    keep = [True] * len(table.numbers)
    for name in dict(where):
        column = column_named(part, name, "--where")
        cells = table.texts(column)
        present = dict.fromkeys(cells)
        passing: set[str] = set()
        for value in (value for other, value in where if other == name):
            if not (same := {cell for cell in present if cell == value} or _alike(present, value)):
                raise BadInput(
                    f"{table.sheet.place()}: no row has {value!r} under {name!r}. "
                    f"It has {named_few(filter(None, present))}."
                )
            passing |= same
        keep = [kept and cell in passing for kept, cell in zip(keep, cells, strict=True)]
    if not any(keep):
        raise BadInput(f"{table.sheet.place()}: no row passes every --where. Leave one out.")
    return (
        part.only([n for n, kept in zip(table.numbers, keep, strict=True) if kept])
        if where
        else part
    )


def _alike(cells: Iterable[str], value: str) -> set[str]:
    number = figure(value)
    if number:
        return {
            c for c in cells if (found := figure(c)) and found.value(None) == number.value(None)
        }
    return {cell for cell in cells if key(cell) == key(value)}


def column_named(part: Part, name: str, flag: str) -> int:
    """A column by its header, its letter or its role."""
    if found := part.table.header(name):
        return found[0].column
    if name.lower() in part.columns.roles:
        return part.columns.roles[name.lower()]
    raise BadInput(
        f"{flag}: {part.table.sheet.place()} has no column {name!r}. {part.table.listing}"
    )


def one_bidder(part: Part, wanted: str | None, sides: list[Table], known: Vocabulary) -> Part:
    """The part with one offer, and only one bidder's rows."""
    offers = offered(part)
    place = part.table.sheet.place()
    if "bidder" in part.columns.roles and len(offers) == 1:
        bidders = part.texts("bidder")
        priced = [any(figure(row[c]) for c in offers[0].columns) for row in part.table.rows]
        names = list(dict.fromkeys(b for b, has in zip(bidders, priced, strict=True) if b and has))
        if wanted or len(set(map(key, names))) > 1:
            name = key(names[_pick(place, names, wanted, sides, known)])
            rows = zip(part.table.numbers, bidders, strict=True)
            part = part.only([number for number, bidder in rows if key(bidder) == name])
    elif len(offers) > 1:
        offers = [offers[_pick(place, [offer.name for offer in offers], wanted, sides, known)]]
    elif wanted:
        above = " ".join(" ".join(cells) for cells in part.table.captions.values())
        if key(wanted) not in key(f"{offers[0].label} {above} {part.table.sheet.name}"):
            raise BadInput(
                f"--bidder {shlex.quote(wanted)}: {place} has one set of prices, and does not name "
                "that bidder. Leave the flag out, or name the column with --column bidder=HEADER."
            )
    return replace(part, columns=replace(part.columns, offers=offers))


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
    place: str, names: list[str], wanted: str | None, sides: list[Table], known: Vocabulary
) -> int:
    full = [" = ".join([name, *_aliases(name, sides)]) for name in names]
    if not wanted:
        raise BadInput(
            f"{place} has the prices of {len(names)} bidders: {named_few(full)}. "
            "Choose with --bidder NAME; a part of the name is enough."
        )
    tests = (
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
    raise BadInput(f"{place}: {wanted!r} {problem}: {named_few(found or full)}.{also}")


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


def listed_totals(name: str, sides: list[Table]) -> Iterator[tuple[str, Decimal]]:
    """The place and amount of this bidder's total in a list of bidders."""
    for table, at, _ in _listed(name, sides):
        amounts = [h.column for h in table.headers if "amount" in h.meaning.roles]
        found = figure(table.rows[at][amounts[0]]) if len(amounts) == 1 else None
        if found and not found.ambiguous and (amount := found.value(None)):
            yield table.sheet.place(table.numbers[at]), amount
