"""Rows that repeat the cost of other rows without being called a total."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from sluice.tables.numbering import is_numbered, may_be_parent
from sluice.tables.outline import COSTS, Entry, Kind, sounds_like_a_sum
from sluice.tables.reconciliation import close
from sluice.tables.vocabulary import Vocabulary, key

_NEAR = 8
"""How many headings away a rounded subtotal's lines may start. An exact one's may be anywhere."""
_MOST_COMPARED = 600
_ZERO = Decimal(0)


def settle_measured_totals(entries: list[Entry], known: Vocabulary) -> None:
    """A cost plan gives its totals a floor area and a rate, as if they were lines.

    A sum with its tax may go by any name.
    """
    whole, part, tax = _Run(), _Run(), _ZERO
    for entry in entries:
        if entry.kind == Kind.LINE and any(run.ends_in(entry, known) for run in (part, whole)):
            entry.kind = Kind.TOTAL
        if tax and entry.kind == Kind.BARE and whole.gives(entry.value - tax):
            entry.kind = Kind.TOTAL
        if entry.kind == Kind.TAX:
            tax += entry.value
        elif entry.kind in (Kind.HEADING, Kind.TOTAL):
            part = _Run()
        elif entry.kind in COSTS:
            whole.add(entry)
            part.add(entry)


@dataclass
class _Run:
    amount: Decimal = _ZERO
    lines: int = 0
    numbered: bool = True

    def add(self, entry: Entry) -> None:
        self.amount += entry.value
        self.lines += 1
        self.numbered = self.numbered and bool(entry.row.id)

    def gives(self, amount: Decimal) -> bool:
        return close(amount, self.amount, self.lines)

    def ends_in(self, entry: Entry, known: Vocabulary) -> bool:
        if self.lines < 2 or not entry.amount or not self.gives(entry.amount):
            return False
        return sounds_like_a_sum(entry.row, known) or (self.numbered and not entry.row.id)


def settle_bare_amounts(entries: list[Entry], known: Vocabulary) -> set[Entry]:
    """Tell lump sums from subtotals that are not called so. Returns those that could be either."""
    doubtful = set()
    totalled = any(entry.kind == Kind.TOTAL for entry in entries)
    headings = (e.row for e in reversed(entries) if e.kind == Kind.HEADING and e.row.description)
    titles = {key(row.description): row.number for row in headings}
    for order, kind in (entries[::-1], Kind.HEADING), (entries, Kind.TOTAL):
        # A row that equals just one line is a subtotal only where others in the table are.
        habit = any(_is_subtotal(entry, summed, False) for entry, summed in _equalled(order, False))
        # With no total to decide, a row that equals all the others is taken for their total.
        first = None if totalled else next((e for e in order if e.kind in COSTS), None)
        for entry, summed in _equalled(order, True):
            row = entry.row
            echoes = titles.get(key(row.description), row.number) < summed[0].row.number
            named = sounds_like_a_sum(row, known) or (echoes and kind == Kind.TOTAL)
            worded = named and (len(summed) > 1 or not row.quantity)
            of_all = len(summed) > 2 and summed[0] is first and not is_numbered(row)
            if worded or (row.quantity is None and (of_all or _is_subtotal(entry, summed, habit))):
                entry.kind = kind
            elif len(summed) > 1 and not is_numbered(row):
                doubtful.add(entry)
    return {entry for entry in doubtful if entry.kind == Kind.BARE}


def _equalled(order: list[Entry], lump_sums: bool) -> Iterator[tuple[Entry, list[Entry]]]:
    """Each bare amount that equals the lines just before it in `order`, with those lines."""
    run: list[Entry] = []
    sums, starts, exact = [_ZERO], [0], {_ZERO: 0}
    for entry in order:
        if entry.kind == Kind.BARE and entry.amount:
            near = (
                s
                for s in starts[:-_NEAR:-1]
                if close(entry.amount, sums[-1] - sums[s], len(run) - s)
            )
            start = next(near, exact.get(sums[-1] - entry.amount, len(run)))
            if start < len(run):
                yield entry, run[max(start, len(run) - _MOST_COMPARED) :]
        if entry.amount is not None and (
            entry.kind == Kind.LINE or (lump_sums and entry.kind == Kind.BARE)
        ):
            run.append(entry)
            sums.append(sums[-1] + entry.amount)
            exact[sums[-1]] = len(run)
        if entry.kind in (Kind.HEADING, Kind.TOTAL, Kind.BARE) and starts[-1] < len(run):
            starts.append(len(run))


def _is_subtotal(entry: Entry, summed: list[Entry], habit: bool) -> bool:
    """Whether a row that equals these lines also looks unlike them."""
    if is_numbered(entry.row):
        lettered = entry.row.id.isalpha() and not any(other.row.id.isalpha() for other in summed)
        return lettered or all(may_be_parent(entry.row, other.row) for other in summed)
    if len(summed) == 1 and not habit:
        return entry.row.label.isupper() and not summed[0].row.description.isupper()
    return any(is_numbered(other.row) or other.kind == Kind.LINE for other in summed)
