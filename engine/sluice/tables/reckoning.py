"""One offer's rows, sorted into lines and the rest in the way that its totals bear out."""

from sluice.tables.choices import Choices
from sluice.tables.layout import Table
from sluice.tables.outline import Entry, Kind, is_numbered, outline
from sluice.tables.rows import Row
from sluice.tables.sections import assign
from sluice.tables.subtotals import drop_summaries, settle_bare_amounts, settle_parents
from sluice.tables.totals import Sums
from sluice.tables.vocabulary import Vocabulary


def reckon(table: Table, rows: list[Row], choices: Choices, known: Vocabulary) -> list[Entry]:
    """Every row with its kind, and every stated sum with whether the lines give it."""
    entries = outline(rows, choices, known)
    settle_parents(entries)
    doubtful = settle_bare_amounts(entries, known)
    opening = _opening(table, entries)
    assign(entries, opening, known)
    drop_summaries(entries)
    # "Total station survey" reads like a total, and a subtotal may read like a lump sum.
    worded = {e for e in entries if e.kind == Kind.TOTAL and _may_be_a_line(e, known)}
    first = _tried(entries, {}, opening, known)
    unmatched = [
        e for e, tried in zip(entries, first, strict=True) if e in worded and not tried.confirmed
    ]
    others = [dict.fromkeys(unmatched, Kind.BARE), dict.fromkeys(doubtful, Kind.TOTAL)]
    for changes in [{}, *filter(None, others)]:
        tried = _tried(entries, changes, opening, known) if changes else first
        proof = [
            e
            for e, was in zip(tried, entries, strict=True)
            if e.states_a_sum and was not in changes
        ]
        if proof and all(
            e.confirmed for e in tried if e.states_a_sum or (changes and e.in_base_bid)
        ):
            return tried
    for was, entry in zip(entries, first, strict=True):
        entry.doubtful = was in doubtful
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


def _tried(
    entries: list[Entry], changes: dict[Entry, Kind], opening: str, known: Vocabulary
) -> list[Entry]:
    """A copy with `changes` made, lump sums turned into lines, and the sums checked."""
    tried = [
        Entry(
            e.row,
            changes.get(e, e.kind),
            e.amount,
            confirmed=e.confirmed or changes.get(e) == Kind.TOTAL,
        )
        for e in entries
    ]
    bare = {at for at, entry in enumerate(tried) if entry.kind == Kind.BARE}
    for at in bare:
        tried[at].kind = Kind.LINE
    assign(tried, opening, known)
    end = Sums(tried, known).confirm()
    closing = tried[end] if 0 < end < len(tried) else None
    if closing and closing.kind == Kind.TOTAL and not known.has("subtotal", closing.row.label):
        _set_aside(tried[end:], {tried[at] for at in bare})
    return tried


def _set_aside(closing: list[Entry], bare: set[Entry]) -> None:
    """Loose figures after the last total are a bid bond, an estimate, a floor area or the like."""
    lines = [entry for entry in closing if entry.kind == Kind.LINE]
    goes_on = any(is_numbered(e.row) or e.row.unit or e.row.extension for e in lines)
    if not goes_on and all(entry.confirmed for entry in closing if entry.states_a_sum):
        for entry in lines:
            if (entry in bare or entry.amount is None) and not entry.alternate:
                entry.kind = Kind.AFTERWORD
