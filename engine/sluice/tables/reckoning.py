"""One offer's rows, sorted into lines and the rest in the way that its totals bear out."""

from decimal import Decimal
from itertools import takewhile

from sluice.tables.assemblies import settle_assemblies, settle_unmarked
from sluice.tables.choices import Choices
from sluice.tables.layout import Table
from sluice.tables.numbering import is_numbered
from sluice.tables.outline import COSTS, Entry, Kind, outline, sum_of
from sluice.tables.rows import Row
from sluice.tables.sections import assign
from sluice.tables.selection import Part
from sluice.tables.subtotals import settle_bare_amounts, settle_measured_totals
from sluice.tables.summaries import drop_breakdowns, drop_collections, drop_summaries
from sluice.tables.totals import Sums
from sluice.tables.vocabulary import Vocabulary

_LEAST_COST = Decimal(10)


def reckon(part: Part, rows: list[Row], choices: Choices, known: Vocabulary) -> list[Entry]:
    """Every row with its kind, and every stated sum with whether the lines give it."""
    entries = outline(rows, choices, known)
    doubtful = settle_assemblies(entries, lambda row: part.indent(row.number))
    doubtful |= settle_bare_amounts(entries, known)
    settle_measured_totals(entries, known)
    opening = _opening(part.table, entries)
    assign(entries, opening, known)
    drop_summaries(entries)
    drop_collections(entries, known)
    drop_breakdowns(entries)
    doubtful |= settle_unmarked(entries)
    for entry in entries:
        if entry.row.number in choices.keep_rows:
            entry.kind, entry.confirmed = Kind.LINE, False
    doubtful = {e for e in doubtful if e.kind in COSTS and e.row.number not in choices.keep_rows}
    return _best_reading(entries, doubtful, opening, known)


def _best_reading(
    entries: list[Entry], doubtful: set[Entry], opening: str, known: Vocabulary
) -> list[Entry]:
    """The plain reading, unless only another makes the totals come out."""
    plain = dict(zip(entries, _tried(entries, {}, opening, known), strict=True))
    # "Total station survey" reads like a total, and a subtotal may read like a lump sum.
    unmatched = [e for e in entries if not plain[e].confirmed and _may_be_a_line(e, known)]
    readings = (
        dict.fromkeys(unmatched, Kind.BARE),
        {entry: Kind.TOTAL for entry in doubtful if not entry.parts},
        {entry: Kind.HEADING for entry in doubtful if entry.parts},
    )
    for changes in () if _is_proved(plain, {}) else filter(None, readings):
        tried = _tried(entries, changes, opening, known)
        if _is_proved(dict(zip(entries, tried, strict=True)), changes):
            return tried
    for entry in doubtful:
        plain[entry].doubtful = True
    return list(plain.values())


def _is_proved(tried: dict[Entry, Entry], changes: dict[Entry, Kind]) -> bool:
    """Changes need more: a sum that is not itself one of them, and every line under some sum."""
    sums = {was: entry for was, entry in tried.items() if entry.states_a_sum}
    lines = [entry for entry in tried.values() if changes and entry.in_base_bid]
    return bool(sums.keys() - changes) and all(e.confirmed for e in (*sums.values(), *lines))


def _opening(table: Table, entries: list[Entry]) -> str:
    """The title right above the header is the first section's, if later sections have one too."""
    above = list(filter(None, next(reversed(table.captions.values()), [])))
    header_repeats = table.numbers[-1] - table.numbers[0] >= len(table.numbers)
    headed = any(entry.kind == Kind.HEADING for entry in entries)
    return above[0] if header_repeats and headed and len(above) == 1 else ""


def _may_be_a_line(entry: Entry, known: Vocabulary) -> bool:
    rest = known.without("subtotal", known.without("total", entry.row.description))
    return entry.kind == Kind.TOTAL and len(rest) > 3


def _tried(
    entries: list[Entry], changes: dict[Entry, Kind], opening: str, known: Vocabulary
) -> list[Entry]:
    """A copy with `changes` made, lump sums turned into lines, and the sums checked."""
    tried, bare = [], set()
    for entry in entries:
        kind = changes.get(entry, entry.kind)
        confirmed = entry.confirmed or changes.get(entry) in (Kind.TOTAL, Kind.HEADING)
        tried.append(Entry(entry.row, kind, entry.amount, confirmed=confirmed, parts=entry.parts))
        if kind == Kind.BARE:
            tried[-1].kind = Kind.LINE
            bare.add(tried[-1])
    assign(tried, opening, known)
    end = Sums(tried, known).confirm()
    closing = tried[end] if 0 < end < len(tried) else None
    if closing and closing.kind == Kind.TOTAL and not known.has("subtotal", closing.row.label):
        _set_aside(tried[end:], bare)
    elif not any(entry.states_a_sum for entry in tried):
        _set_aside(_small_change(tried), bare)
    return tried


def _small_change(entries: list[Entry]) -> list[Entry]:
    """The last rows, while their figures can only be counts or percentages beside the costs."""
    least = min(_LEAST_COST, sum_of(entry for entry in entries if entry.in_base_bid) / 1000)
    last = takewhile(lambda e: not e.row.extension and abs(e.value) < least, reversed(entries))
    return [entry for entry in last if entry.amount]


def _set_aside(closing: list[Entry], bare: set[Entry]) -> None:
    """Loose figures after the costs are a bid bond, an estimate, a floor area or the like."""
    lines = [entry for entry in closing if entry.kind == Kind.LINE]
    goes_on = any(is_numbered(e.row) or e.row.unit or e.row.extension for e in lines)
    if not goes_on and all(entry.confirmed for entry in closing if entry.states_a_sum):
        for entry in lines:
            if (entry in bare or entry.amount is None) and not entry.alternate:
                entry.kind = Kind.AFTERWORD
