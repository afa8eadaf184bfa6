"""The sums that a schedule states, each matched with the lines that give it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import cache, cached_property
from itertools import accumulate, combinations, pairwise
from operator import attrgetter

from sluice.tables.outline import Entry, Kind
from sluice.tables.reconciliation import close
from sluice.tables.sections import is_alternate
from sluice.tables.vocabulary import Vocabulary

_REACH = 60
"""How many headings and totals away a sum may start or end, besides the table's own ends."""
_MOST_ALTERNATES = 8
_ZERO = Decimal(0)
_as_stated = attrgetter("value")
_NET, _GROSS = (Kind.LINE,), (Kind.LINE, Kind.TAX)


def _unrounded(entry: Entry) -> Decimal:
    """A spreadsheet adds up the products, whatever it prints of them."""
    return entry.value if entry.row.differs else entry.row.extension or entry.value


def _is_edge(above: Entry, entry: Entry) -> bool:
    """Whether a sum may start or end between these rows."""
    unmeasured = entry.row.quantity is None and above.row.quantity is not None
    return (
        entry.kind in (Kind.HEADING, Kind.TOTAL)
        or entry.section != above.section
        or 0 < len(entry.row.id) < len(above.row.id)  # as from 23 back up to 3
        or (above.kind == Kind.LINE and not above.row.id and bool(entry.row.id))
        or (entry.kind == Kind.LINE and unmeasured)
    )


class Sums:
    """Running sums of the lines: all of them or the base bid, each with or without tax."""

    def __init__(self, entries: list[Entry], known: Vocabulary) -> None:
        self.entries = entries
        self.known = known
        self._is_rounded = cache(lambda entry: known.has("rounded", entry.row.label))
        self.counts = list(accumulate((entry.kind == Kind.LINE for entry in entries), initial=0))
        self.sums = [
            self._running(kinds, alternates, amount)
            for amount in (_as_stated, _unrounded)
            for kinds in (_NET, _GROSS)
            for alternates in (True, False)
        ]
        self.edges = [
            at
            for at, (above, entry) in enumerate(pairwise([*entries[:1], *entries]))
            if _is_edge(above, entry)
        ]

    def _running(
        self, kinds: tuple[Kind, ...], alternates: bool, amount: Callable[[Entry], Decimal]
    ) -> list[Decimal]:
        counted = (
            amount(entry) if entry.kind in kinds and (alternates or not entry.alternate) else _ZERO
            for entry in self.entries
        )
        return list(accumulate(counted, initial=_ZERO))

    def confirm(self) -> int:
        """Mark the sums that the lines give, and those lines. Returns where the last one ends."""
        reach = [0] * (len(self.entries) + 1)
        stated = [(n, at) for n, at in enumerate(self.edges) if self.entries[at].amount is not None]
        for n, at in stated:
            entry = self.entries[at]
            if entry.kind in (Kind.HEADING, Kind.TOTAL) and not entry.confirmed:
                span = next((s for s in self._spans(n, at) if self._gives(entry, *s)), None)
                entry.confirmed = bool(span) or self.gives_whole(entry.value)
                if span:
                    reach[span[0]] = max(reach[span[0]], span[1])
                    if span[1] == at:
                        self._mark_alternate(entry, *span)
        for at, (entry, end) in enumerate(zip(self.entries, accumulate(reach, max), strict=False)):
            entry.confirmed |= entry.kind == Kind.LINE and at < end
        return max(reach)

    def _spans(self, n: int, at: int) -> Iterator[tuple[int, int]]:
        above = [(start, at) for start in (*self.edges[max(n - _REACH, 0) : n][::-1], 0)]
        below = [(at, end) for end in (*self.edges[n + 1 : n + _REACH], len(self.entries))]
        yield from below + above if self.entries[at].kind == Kind.HEADING else above + below
        yield 0, len(self.entries)
        # A summary or a later page may state any section's sum again.
        yield from zip(
            self.edges[: 10 * _REACH], [*self.edges[1:], len(self.entries)], strict=False
        )
        yield from ((0, end) for end in self.edges[max(n - _REACH, 0) : n])

    def _gives(self, entry: Entry, start: int, end: int) -> bool:
        lines = self.counts[end] - self.counts[start]
        stated = entry.value
        found = [sums[end] - sums[start] for sums in self.sums] if lines else []
        if stated and self._is_rounded(entry):
            step = 10 ** int(stated.normalize().as_tuple().exponent)
            return any(abs(stated - summed) < min(step, abs(stated) / 20) for summed in found)
        return any(close(stated, summed, lines) for summed in found)

    def gives_whole(self, stated: Decimal) -> bool:
        """Whether this is the base bid with any choice of alternates, or the alternates alone."""
        return any(close(stated, whole, self.counts[-1]) for whole in self._wholes)

    @cached_property
    def _wholes(self) -> list[Decimal]:
        extras: dict[str, Decimal] = defaultdict(Decimal)
        for entry in self.entries:
            if entry.kind == Kind.LINE and entry.alternate:
                named = is_alternate(entry.section, self.known)
                extras[entry.section if named else str(entry.row.number)] += entry.value
        sizes = range(len(extras) + 1) if len(extras) <= _MOST_ALTERNATES else (0, 1, len(extras))
        picks = [sum(pick, _ZERO) for size in sizes for pick in combinations(extras.values(), size)]
        bases = [self._running(kinds, False, _as_stated)[-1] for kinds in (_NET, _GROSS)]
        return [base + pick for base in (*bases, _ZERO) for pick in picks]

    def nearest(self, at: int) -> Decimal:
        """Of the sums that the row at this place could be stating, the one that it misses least."""
        n, entry, sums = bisect_left(self.edges, at), self.entries[at], self.sums[0]
        spans = [(start, at) for start in (*self.edges[max(n - _REACH, 0) : n], 0)]
        if entry.kind == Kind.HEADING:
            spans = [(at, end) for end in self.edges[n + 1 : n + _REACH]]
        found = [sums[end] - sums[start] for start, end in spans] + [sums[-1]]
        return min(filter(None, found), key=lambda s: abs(s - entry.value), default=_ZERO)

    def _mark_alternate(self, entry: Entry, start: int, end: int) -> None:
        """Lines are an alternate if only their total says so."""
        if self.counts[start] and is_alternate(entry.row.label, self.known):
            for line in self.entries[start:end]:
                line.alternate = True
