"""A table's lines, checked against its own amounts and totals."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal

from okf_tools.errors import BadInput
from sluice.tables.cells import text
from sluice.tables.layout import Table
from sluice.tables.outline import Entry, Kind, sum_of
from sluice.tables.reconciliation import Reconciliation, counted, digits
from sluice.tables.rows import Row
from sluice.tables.totals import Sums
from sluice.tables.vocabulary import Vocabulary, key

_ACCEPT = "If the file is wrong and the lines are right, pass --accept-differences."


def check_amounts(table: Table, rows: Iterable[Row], report: Reconciliation, strict: bool) -> None:
    """The stated amount rules. Many that differ mean that a column was misread."""
    full = [row for row in rows if row.amount is not None and row.extension is not None]
    wrong = [
        f"{table.sheet.place(row.number)}: {row.quantity:,f} × {row.unit_price:,f} is "
        f"{row.extension:,.2f}, but the file states {row.amount:,f}."
        for row in full
        if row.differs
    ]
    if strict and len(wrong) > max(1, len(full) / 5):
        raise BadInput(
            f"{wrong[0]} So it is in {len(wrong):,} of {len(full):,} rows. If a column was "
            "misread, see --column and --decimal. If the stated amounts are right, as after a "
            "discount, pass --accept-differences."
        )
    report.checked += len(full)
    report.differing += len(wrong)
    report.warnings += wrong


def check_totals(
    table: Table,
    entries: list[Entry],
    listed: Iterable[tuple[str, Decimal]],
    known: Vocabulary,
    report: Reconciliation,
    strict: bool,
) -> None:
    """`listed` has the totals that other tables state for this bidder, each with its place."""
    stated = [entry for entry in entries if entry.states_a_sum]
    lines = [entry for entry in entries if entry.in_base_bid]
    only_total = len(stated) == 1 and known.only("total", stated[0].row.label)
    if only_total and lines and not lines[0].confirmed:
        stated[0].confirmed = False  # the only total must not leave the first lines out
    elsewhere = list(listed)
    wrong = list(_wrong_totals(table, entries, elsewhere, known))
    whole = len(wrong) < sum(not entry.confirmed for entry in stated) + len(elsewhere)
    report.totals += len(stated) + len(elsewhere)
    if wrong and strict:
        raise BadInput(f"{wrong[0]} {_ACCEPT}")
    doubts = [entry for entry in entries if entry.doubtful and not entry.confirmed]
    telling = [entry for entry in doubts if entry.parts or digits(entry.amount) > 2]
    if telling and strict:
        fix = "To take all such rows as costs, pass --accept-differences."
        raise BadInput(f"{_doubt(table, telling[0])} {fix}")
    report.differing_totals += len(wrong)
    report.unconfirmed += 0 if whole else sum(not entry.confirmed for entry in lines)
    report.warnings += wrong + [f"{_doubt(table, e)} It was kept." for e in doubts]
    report.warnings += _afterwords(table, entries)


def _wrong_totals(
    table: Table, entries: list[Entry], elsewhere: list[tuple[str, Decimal]], known: Vocabulary
) -> Iterator[str]:
    missed = [at for at, entry in enumerate(entries) if entry.states_a_sum and not entry.confirmed]
    if not (missed or elsewhere):
        return
    sums = Sums(entries, known)
    yield from (_difference(table, entries[at], sums.nearest(at)) for at in missed)
    for place, amount in elsewhere:
        if not sums.gives_whole(amount):
            summed = sum_of(entry for entry in entries if entry.in_base_bid)
            yield f"{place} states a total of {amount:,.2f}, but the lines give {summed:,.2f}."


def _doubt(table: Table, entry: Entry) -> str:
    row, parts = entry.row, entry.parts
    likeness = "equals the sum of the rows next to it"
    if parts:
        likeness = (
            f"is {entry.amount:,.2f}, and may be made up of the {counted(len(parts), 'line')} "
            f"below it, with {sum_of(parts):,.2f}"
        )
    return (
        f"{table.sheet.place(row.number)}: {row.description or row.label!r} {likeness}. It is read "
        f"as a cost with --keep-row {row.number}, and as a subtotal with --skip-row {row.number}."
    )


def _afterwords(table: Table, entries: list[Entry]) -> Iterator[str]:
    for entry in entries:
        row = entry.row
        if entry.kind == Kind.AFTERWORD and entry.amount:
            yield (
                f"{table.sheet.place(row.number)}: {row.label!r}, {entry.amount:,.2f}, follows the "
                f"costs and was left out. For a cost line, pass --keep-row {row.number}."
            )


def _difference(table: Table, total: Entry, summed: Decimal) -> str:
    row, stated = total.row, total.value
    return (
        f"{table.sheet.place(row.number)}: {row.label or 'the total'!r} is {stated:,.2f}, but its "
        f"lines add up to {summed:,.2f}, a difference of {abs(stated - summed):,.2f}. Look for a "
        f"missing, doubled or hidden row. If this row is a cost line, pass --keep-row "
        f"{row.number}; if it is neither, --skip-row {row.number}."
    )


def check_repeats(table: Table, entries: list[Entry]) -> None:
    """The same items twice over are two bids or two versions, unless a total says otherwise."""
    lines = [entry for entry in entries if entry.in_base_bid]
    items = defaultdict(list)
    for entry in lines:
        items[key(entry.row.code), key(entry.row.description), entry.row.quantity].append(entry)
    # The same item at the same price in another building or location is no sign of either.
    rivalled = sum(
        len({entry.amount for entry in same}) > 1
        or len({(entry.section, *map(text, entry.row.cells)) for entry in same}) < len(same)
        for same in items.values()
        if len(same) > 1
    )
    total = sum_of(lines)
    whole = any(e.states_a_sum and e.confirmed and abs(e.value - total) < 1 for e in entries)
    if rivalled > max(1, 0.6 * len(items)) and not whole:
        raise BadInput(
            f"{table.sheet.place()} lists the same {len(items):,} items and quantities over again, "
            "as it would for several bidders, and no total adds them up. Choose with --where "
            "COLUMN=VALUE or --column bidder=HEADER. If they are all to be built, pass "
            "--accept-differences."
        )
