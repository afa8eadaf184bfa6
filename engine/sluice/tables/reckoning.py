"""One offer's rows, sorted into lines and the rest, and checked against the file's own figures."""

from collections.abc import Iterable
from decimal import Decimal

from okf_tools.errors import BadInput
from sluice.tables.choices import Choices
from sluice.tables.layout import Table
from sluice.tables.outline import Entry, Kind, is_numbered, outline
from sluice.tables.reconciliation import Reconciliation
from sluice.tables.rows import Row
from sluice.tables.sections import assign
from sluice.tables.totals import Sums, drop_summaries, settle_bare_amounts
from sluice.tables.vocabulary import Vocabulary, key

_ACCEPT = "If the file is wrong and the lines are right, pass --accept-differences."


def reckon(table: Table, rows: list[Row], choices: Choices, known: Vocabulary) -> list[Entry]:
    """Every row with its kind, and every stated sum with whether the lines give it."""
    entries = outline(rows, choices, known)
    doubtful = settle_bare_amounts(entries)
    opening = _opening(table, entries)
    assign(entries, opening, known)
    drop_summaries(entries)
    # "Total station survey" reads like a total, and a subtotal may read like a lump sum.
    worded = [e for e in entries if e.kind == Kind.TOTAL and _may_be_a_line(e, known)]
    first = _tried(entries, {}, opening, known)
    unmatched = [
        e for e, tried in zip(entries, first, strict=True) if e in worded and not tried.confirmed
    ]
    others = [dict.fromkeys(unmatched, Kind.BARE), dict.fromkeys(doubtful, Kind.TOTAL)]
    for changes in [{}, *filter(None, others)]:
        tried = _tried(entries, changes, opening, known) if changes else first
        proof = [
            e for e, was in zip(tried, entries, strict=True) if _states(e) and was not in changes
        ]
        if proof and all(e.confirmed for e in tried if _states(e) or (changes and _is_priced(e))):
            return tried
    if doubtful and not any(map(_states, first)):
        row = doubtful[0].row
        raise BadInput(
            f"{table.sheet.place(row.number)}: {row.label!r} equals the sum of the rows next to it, "
            f"so it could be their subtotal. If it is, pass --skip-row {row.number}; if it is a "
            f"lump sum, --keep-row {row.number}."
        )
    return first


def _opening(table: Table, entries: list[Entry]) -> str:
    """The title right above the header is the first section's, if later sections have one too."""
    above = [
        cell
        for cell in table.captions.get(table.top, next(reversed(table.captions.values()), []))
        if cell
    ]
    repeats = table.numbers[-1] - table.numbers[0] >= len(table.numbers)
    return (
        above[0]
        if repeats and len(above) == 1 and any(e.kind == Kind.HEADING for e in entries)
        else ""
    )


def _may_be_a_line(entry: Entry, known: Vocabulary) -> bool:
    return len(known.without("subtotal", known.without("total", entry.row.description))) > 3


def _states(entry: Entry) -> bool:
    return entry.kind in (Kind.HEADING, Kind.TOTAL) and entry.amount is not None


def _is_priced(entry: Entry) -> bool:
    return entry.kind == Kind.LINE and bool(entry.amount) and not entry.alternate


def _tried(
    entries: list[Entry], changes: dict[Entry, Kind], opening: str, known: Vocabulary
) -> list[Entry]:
    """A copy with `changes` made, lump sums turned into lines, and the sums checked."""
    tried = [Entry(e.row, changes.get(e, e.kind), e.amount, confirmed=e.confirmed) for e in entries]
    bare = {at for at, entry in enumerate(tried) if entry.kind == Kind.BARE}
    for at in bare:
        tried[at].kind = Kind.LINE
    assign(tried, opening, known)
    end = Sums(tried, known).confirm()
    closing = tried[end] if end < len(tried) else None
    if (
        closing
        and end
        and closing.kind == Kind.TOTAL
        and not known.has("subtotal", closing.row.label)
    ):
        # What follows the last total with only an amount is a bid bond, an estimate or the like.
        after = [(at, e) for at, e in enumerate(tried) if at > end and e.kind == Kind.LINE]
        later = [e for e in tried[end:] if _states(e) and not e.confirmed]
        if not later and all(at in bare and not is_numbered(e.row) for at, e in after):
            for _, entry in after:
                entry.kind = Kind.ALTERNATE if entry.alternate else Kind.AFTERWORD
    return tried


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
            f"{wrong[0]} So it is in {len(wrong):,} of {len(full):,} rows, which suggests that a "
            "column was misread: see --column and --decimal. To take the stated amounts as they "
            "are, pass --accept-differences."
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
    stated = [entry for entry in entries if _states(entry)]
    lines = [entry for entry in entries if _is_priced(entry)]
    if len(stated) == 1 and known.only("total", stated[0].row.label) and not lines[0].confirmed:
        stated[0].confirmed = False  # the only total must not leave the first lines out
    wrong = [_difference(table, entries, entry) for entry in stated if not entry.confirmed]
    report.totals += len(stated)
    for place, amount in listed:
        report.totals += 1
        if Sums(entries, known).gives_whole(amount):
            for entry in lines:
                entry.confirmed = True
        else:
            wrong.append(
                f"{place} states {amount:,.2f} for this bidder, but the lines add up to {_sum(lines):,.2f}."
            )
    if wrong and strict:
        raise BadInput(f"{wrong[0]} {_ACCEPT}")
    report.differing_totals += len(wrong)
    report.unconfirmed += sum(not entry.confirmed for entry in lines)
    report.warnings += wrong


def _sum(entries: Iterable[Entry]) -> Decimal:
    return sum((e.amount or 0 for e in entries if e.kind == Kind.LINE), Decimal(0))


def _difference(table: Table, entries: list[Entry], total: Entry) -> str:
    at = entries.index(total)
    edges = [n for n, entry in enumerate(entries) if _states(entry) or entry.kind == Kind.HEADING]
    if total.kind == Kind.HEADING:
        spans = [entries[at : next((n for n in edges if n > at), None)]]
    else:
        spans = [entries[:at], entries, *(entries[n:at] for n in edges if n < at)][:200]
    stated = total.amount or Decimal(0)
    summed = min(map(_sum, spans), key=lambda summed: abs(summed - stated))
    row = total.row
    fix = (
        f"Look for a missing or doubled row. If this row is a cost line, pass --keep-row {row.number}; "
        f"if it is neither, --skip-row {row.number}."
    )
    return (
        f"{table.sheet.place(row.number)}: {row.label or 'the total'!r} is {stated:,.2f}, but its "
        f"lines add up to {summed:,.2f}, a difference of {abs(stated - summed):,.2f}. {fix}"
    )


def check_repeats(table: Table, entries: list[Entry]) -> None:
    """The same items twice over are two bids or two versions, unless a total says otherwise."""
    lines = [entry for entry in entries if _is_priced(entry)]
    items = {(key(e.row.code), key(e.row.description), e.row.quantity) for e in lines}
    whole = any(
        _states(e) and e.confirmed and abs((e.amount or 0) - _sum(lines)) < 1 for e in entries
    )
    if len(items) > 1 and len(lines) >= 1.9 * len(items) and not whole:
        raise BadInput(
            f"{table.sheet.place()} lists the same {len(items):,} items and quantities over again, "
            "as it would for several bidders, and no total adds them up. Choose with --where "
            "COLUMN=VALUE or --column bidder=HEADER. If they are all to be built, pass "
            "--accept-differences."
        )
