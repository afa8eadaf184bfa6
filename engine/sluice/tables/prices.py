"""Files as price history: every bidder's prices, or a summary of low, average and high."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from pathlib import Path

from okf_tools.errors import BadInput
from sluice.costs.history import Price
from sluice.costs.units import is_lump_sum
from sluice.tables.bidders import listed_totals, offered, one_bidder
from sluice.tables.checks import check_amounts, check_totals
from sluice.tables.choices import Choices
from sluice.tables.currency import Denomination
from sluice.tables.figures import figures
from sluice.tables.filters import matching
from sluice.tables.lettings import dates_of, is_dated, projects_of, roles_of
from sluice.tables.merged import filled
from sluice.tables.offers import Offer
from sluice.tables.outline import Kind
from sluice.tables.reckoning import reckon
from sluice.tables.reconciliation import Reconciliation, Skipped
from sluice.tables.rows import Row, rows, split_codes
from sluice.tables.schedules import MAX_LINES, plain
from sluice.tables.selection import Part, Source, open_source
from sluice.tables.vocabulary import Vocabulary, vocabulary

_AS_IT_STANDS = Choices()
_Spread = tuple[Decimal | None, Decimal | None, int | None]


@dataclass
class PriceFile:
    source: str
    sha256: str
    choices: Choices
    prices: list[Price] = field(default_factory=list)
    currency: Denomination = field(default_factory=Denomination)
    dated: bool = False
    """Whether a column or a title has a date, which then outlasts saving it under another name."""
    skipped: list[Skipped] = field(default_factory=list)
    reconciliation: Reconciliation = field(default_factory=Reconciliation)


def read_prices(
    paths: Iterable[Path], choices: Choices = _AS_IT_STANDS, known: Vocabulary | None = None
) -> list[Price]:
    return [price for path in paths for price in read_price_file(path, choices, known).prices]


def read_price_file(
    path: Path, choices: Choices = _AS_IT_STANDS, known: Vocabulary | None = None
) -> PriceFile:
    known = known or vocabulary()
    source = open_source(path, choices, known)
    file = PriceFile(source.name, source.sha256, choices, skipped=source.skipped)
    file.reconciliation.warnings += source.warnings
    for part in source.parts:
        file.prices += _prices(filled(part, known), source, file, known)
    if not file.prices:
        raise BadInput(f"{source.name} has no unit prices. {source.parts[0].table.listing}")
    file.skipped = sorted(
        set(file.skipped), key=lambda s: (s.row is None, s.sheet, s.row, s.reason)
    )
    return file


def _prices(part: Part, source: Source, file: PriceFile, known: Vocabulary) -> Iterator[Price]:
    choices, table = file.choices, part.table
    offers = offered(part)
    wanted = matching(part, choices.where)
    if choices.bidder:
        wanted = one_bidder(wanted, choices.bidder, source.sides, known)
    numbers = set(wanted.table.numbers)
    file.reconciliation.filtered += len(table.numbers) - len(numbers)
    taken = {offer.columns[0] for offer in wanted.columns.offers}
    # Every bid is read, since the low bidder is the lowest of them all.
    reported = {offer: numbers if offer.columns[0] in taken else set() for offer in offers}
    bids = {offer: _items(part, offer, source, file, known, reported[offer]) for offer in offers}
    projects = projects_of(part, source)
    roles = roles_of(part, bids, projects, choices, known)
    priced = (row.number for each in bids.values() for row in each)
    dates = dates_of(part, priced, source, choices, file.reconciliation)
    file.dated |= is_dated(part, source)
    spreads = _spreads(part, offers[0], choices)
    same = cache(plain)
    for offer in offers:
        for row, role in zip(bids[offer], roles[offer], strict=True):
            if (at := row.number) in reported[offer]:
                price = same(row.unit_price)
                assert price is not None
                yield Price(
                    row.code, row.description, row.unit, same(row.quantity), price,
                    dates[at], projects[at], role, *spreads.get(at, ()),
                )  # fmt: skip


def _items(
    part: Part, offer: Offer, source: Source, file: PriceFile, known: Vocabulary, wanted: set[int]
) -> list[Row]:
    """The rows that price an item. Only the `wanted` ones are reported on."""
    table, choices, report = part.table, file.choices, file.reconciliation
    found = rows(part, offer, choices, known, file.currency)
    reasons = {row: "--skip-row" for row in found if row.number in choices.skip_rows}
    one_bid = not part.columns.long and "average" not in part.columns.roles
    one_bid = one_bid and len(set(part.texts("project")) - {""}) < 2
    if one_bid and offer.quantity is not None and len(found) < MAX_LINES:
        entries = reckon(part, found, choices, known)
        reasons |= {
            e.row: str(e.kind) for e in entries if e.kind not in (Kind.LINE, Kind.ALTERNATE)
        }
        for entry in entries:
            entry.row.alternate = "yes" * entry.alternate
        if wanted:
            listed = listed_totals(part, offer, source.sides, known)
            check_totals(table, entries, listed, known, report, strict=False)
    if wanted:
        checked = (row for row in found if row.number in wanted and row not in reasons)
        check_amounts(table, checked, report, not choices.accept_differences)
    split_codes(part, found, known)
    items = []
    for row in found:
        reason = reasons.get(row) or _unusable(row, offer, known)
        if not reason:
            items.append(row)
        elif row.number in wanted:
            file.skipped.append(Skipped(table.sheet.name, row.number, reason, row.label))
    return items


def _unusable(row: Row, offer: Offer, known: Vocabulary) -> str | None:
    """Why the row gives no unit price. Works the price out where only the amount is stated."""
    if row.unit_price is not None and row.unit and (row.code or row.description):
        return None
    measured = row.unit or (
        row.extension is not None and row.amount is not None and not row.differs
    )
    if not measured and known.says_total(row.label):
        return "total"
    if row.unit_price is None and row.amount:
        if row.quantity:
            row.unit_price = round(row.amount / row.quantity, 6)
        elif is_lump_sum(row.unit) or (offer.quantity is None and offer.unit_price is None):
            row.unit_price = row.amount
    if row.unit_price is None:
        return "no unit price"
    return None if row.code or row.description else "no code or description"


def _spreads(part: Part, offer: Offer, choices: Choices) -> dict[int, _Spread]:
    """The low, high and count of each row, where the table is a summary."""
    roles = part.columns.roles
    if not roles.keys() & {"low", "high", "count"}:
        return {}
    columns = {role: roles.get(role) for role in ("low", "high", "count")}
    if columns["count"] == offer.quantity:
        columns["count"] = None
    read = figures(part.table, columns | offer.figures, choices.decimal).values
    each = zip(part.table.numbers, read["low"], read["high"], read["count"], strict=True)
    return {
        number: (plain(low), plain(high), int(count) if count and 0 < count < 10**9 else None)
        for number, low, high, count in each
    }
