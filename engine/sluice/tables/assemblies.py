"""Assemblies: priced rows whose amount is that of the parts below them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import islice, pairwise, takewhile

from sluice.costs.units import is_lump_sum
from sluice.tables.numbering import is_numbered, is_parent
from sluice.tables.outline import COSTS, Entry, Kind, sum_of
from sluice.tables.reconciliation import close, digits
from sluice.tables.rows import Row

Indent = Callable[[Row], int]
Assemblies = dict[Entry, Sequence[Entry]]

_MOST_PARTS = 60
"""Of an assembly that nothing marks but its sum."""
_SHORT = 25
_MARKUP = Decimal("1.3")
"""An assembly may be priced this far from its parts."""


def settle_assemblies(entries: list[Entry], indent: Indent) -> set[Entry]:
    """Make each assembly the heading of its parts. Returns the rows that only may be one."""
    _settle_closing(_costs(entries), indent)
    doubtful = set()
    for at in reversed(range(len(entries) - 1)):
        entry = entries[at]
        if entry.kind not in COSTS or not entry.amount:
            continue
        indented = _indented(entry, _below(entries, at), indent)
        nudged = _indented(entry, _below(entries, at), indent, least=1)
        several = (parts for parts in (nudged, _unnumbered(entries, at)) if len(parts) > 1)
        marked = indented, _numbered(entries, at), *several
        if parts := next((each for each in marked if _adds_up(each, entry.amount)), None):
            entry.kind, entry.parts = Kind.HEADING, parts
        elif len(indented) > 1 and _adds_up(indented, entry.row.unit_price):
            for part in indented:
                part.kind = Kind.BREAKDOWN
        elif len(indented) > 1 and 1 / _MARKUP < sum_of(indented) / entry.amount < _MARKUP:
            entry.parts = indented
            doubtful.add(entry)
    return doubtful


def _settle_closing(costs: list[Entry], indent: Indent) -> None:
    """Where a table starts with parts, each assembly stands below its own."""
    for at, entry in enumerate(costs):
        if indent(entry.row) < indent(costs[0].row):
            parts = _indented(entry, (costs[n] for n in reversed(range(at))), indent)
            if _adds_up(parts, entry.amount):
                entry.kind, entry.confirmed = Kind.TOTAL, True


def settle_unmarked(entries: list[Entry]) -> set[Entry]:
    """The same where only the sums tell, as in a workbook that lost its indents as CSV."""
    marked: Assemblies = {e: e.parts for e in entries if e.kind == Kind.HEADING and e.parts}
    taken, costs = _rows_of(marked), _costs(entries)
    found = {entry: parts for entry, parts in _equal_to_the_next(entries) if entry not in taken}
    covered = taken | _rows_of(found)
    # A line often equals its neighbours by chance, but most of a schedule does not.
    if 2 * len(covered.intersection(costs)) <= len(costs):
        exact = {e: parts for e, parts in found.items() if _is_no_chance(e, parts, len(costs))}
        return _noted(exact, ())
    telling = [entry for entry in marked | found if digits(entry.amount) > 2]
    if not (marked or telling or len(found) > 1):
        return set()
    checked = any(entry.states_a_sum and not entry.parts for entry in entries)
    singles: Assemblies = {
        entry: [part]
        for entry, part in pairwise(costs)
        if entry.amount == part.amount != 0 and covered.isdisjoint((entry, part))
    }
    sure = {e: parts for e, parts in singles.items() if e.row.id and not parts[0].row.id}
    sure |= found if len(telling) > 1 and not checked else {}
    return _noted(found | singles if found else sure, sure)


def _rows_of(assemblies: Assemblies) -> set[Entry]:
    return set(assemblies).union(*assemblies.values())


def _noted(assemblies: Assemblies, sure: Collection[Entry]) -> set[Entry]:
    for entry, parts in assemblies.items():
        entry.kind, entry.parts = Kind.HEADING if entry in sure else entry.kind, parts
    return assemblies.keys() - sure


def _is_no_chance(entry: Entry, parts: Sequence[Entry], lines: int) -> bool:
    """Among the many measured lines of a real bid, even six digits agree now and then."""
    row = entry.row
    if lines <= _SHORT:
        by_chance = 2 if row.quantity in (None, 1) else 3
    else:
        by_chance = 6 if row.unit and not is_lump_sum(row.unit) else 3
    return entry.amount == sum_of(parts) and digits(entry.amount) > by_chance


def _equal_to_the_next(entries: list[Entry]) -> Iterator[tuple[Entry, Sequence[Entry]]]:
    below: list[Entry] = []
    for entry in reversed(entries):
        if entry.kind == Kind.TOTAL:
            below = []
        elif entry.kind in COSTS and entry.amount:
            left, parts = entry.amount, []
            for part in islice(reversed(below), _MOST_PARTS):
                left -= part.value
                parts.append(part)
                if left < 1:
                    break
            if len(parts) > 1 and abs(left) < 1 and _adds_up(parts, entry.amount):
                yield entry, parts
            else:
                below.append(entry)


def _indented(entry: Entry, beside: Iterable[Entry], indent: Indent, least: int = 2) -> list[Entry]:
    """One space alone is often a slip of the hand."""
    depth = indent(entry.row) + least
    return _costs(takewhile(lambda part: indent(part.row) >= depth, beside))


def _numbered(entries: list[Entry], at: int) -> list[Entry]:
    row = entries[at].row
    below = _below(entries, at) if is_parent(row, entries[at + 1].row) else ()
    numbered = (entry for entry in below if is_numbered(entry.row))
    parts = _costs(takewhile(lambda entry: is_parent(row, entry.row), numbered))
    # To supply something and to install it may well cost the same.
    twins = len(parts) == 1 and parts[0].row.quantity == row.quantity not in (None, 1)
    return [] if twins else parts


def _unnumbered(entries: list[Entry], at: int) -> list[Entry]:
    below = _below(entries, at) if entries[at].row.id else ()
    return list(takewhile(lambda entry: entry.kind == Kind.LINE and not entry.row.id, below))


def _below(entries: list[Entry], at: int) -> Iterator[Entry]:
    return (entries[n] for n in range(at + 1, len(entries)))


def _costs(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.kind in COSTS and entry.amount is not None]


def _adds_up(parts: list[Entry], amount: Decimal | None) -> bool:
    return bool(parts and amount and close(amount, sum_of(parts), len(parts)))
