"""The sums that a schedule states, each matched with the lines that give it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import accumulate, combinations

from sluice.tables.outline import Entry, Kind, is_numbered, is_round_parent
from sluice.tables.sections import is_alternate
from sluice.tables.vocabulary import Vocabulary, key

_REACH = 60
"""How many headings and totals away a sum may start or end, besides the table's own ends."""
_MOST_ALTERNATES = 8
_ZERO = Decimal(0)


def close(stated: Decimal, summed: Decimal, lines: int) -> bool:
    """Whether rounding explains the gap. It cannot add up to much, however many lines there are."""
    step = Decimal("0.01") if stated % 1 else Decimal(1) if summed % 1 else _ZERO
    return abs(stated - summed) <= step * Decimal(min(lines / 2, lines**0.5) + 0.5)


def settle_bare_amounts(entries: list[Entry]) -> list[Entry]:
    """Tell lump sums from subtotals that are not called so. Returns those that could be either."""
    doubtful = []
    for order, kind in (entries[::-1], Kind.HEADING), (entries, Kind.TOTAL):
        run: list[Entry] = []
        sums, starts = [_ZERO], [0]
        for entry in order:
            if (
                entry.kind == Kind.BARE
                and (start := _start_of(entry, run, sums, starts)) is not None
            ):
                summed = run[start:]
                if _stands_apart(entry, summed):
                    entry.kind = kind
                elif len(summed) > 1 and not is_numbered(entry.row):
                    doubtful.append(entry)
            if entry.kind in (Kind.LINE, Kind.BARE) and entry.amount is not None:
                if run and (entry.kind == Kind.BARE) != (run[-1].kind == Kind.BARE):
                    starts.append(len(run))
                run.append(entry)
                sums.append(sums[-1] + entry.amount)
            elif entry.kind in (Kind.HEADING, Kind.TOTAL):
                starts.append(len(run))
    return [entry for entry in doubtful if entry.kind == Kind.BARE]


def _start_of(entry: Entry, run: list[Entry], sums: list[Decimal], starts: list[int]) -> int | None:
    for start in (*starts[: -_REACH - 1 : -1], 0):
        if start < len(run) and close(
            entry.amount or _ZERO, sums[-1] - sums[start], len(run) - start
        ):
            return start
    return None


def _stands_apart(entry: Entry, summed: list[Entry]) -> bool:
    """Whether a row that equals these lines also looks unlike them."""
    if is_numbered(entry.row):
        unlike = all(len(other.row.id) != len(entry.row.id) for other in summed) and len(summed) > 2
        lettered = entry.row.id.isalpha() and not any(other.row.id.isalpha() for other in summed)
        return unlike or lettered or is_round_parent(entry.row, summed[-1].row)
    numbered = all(is_numbered(other.row) for other in summed)
    return numbered or (len(summed) > 1 and any(other.kind == Kind.LINE for other in summed))


def drop_summaries(entries: list[Entry]) -> None:
    """A summary repeats each section's name with its sum, before or after the lines."""
    sums: dict[str, list[Decimal]] = defaultdict(list)
    for entry in entries:
        if entry.kind in (Kind.LINE, Kind.BARE) and entry.amount is not None:
            sums[key(entry.section)].append(entry.amount)
    named = [name for name in sums if name][: 10 * _REACH]
    for entry in entries:
        if (
            entry.kind == Kind.BARE
            and len(said := key(entry.row.description or entry.row.label)) > 2
        ):
            for name in named:
                same = (said in name or name in said) and name != key(entry.section)
                if same and close(entry.amount or _ZERO, sum(sums[name], _ZERO), len(sums[name])):
                    entry.kind, entry.confirmed = Kind.TOTAL, True


class Sums:
    """Running sums of the lines: all of them or the base bid, each with or without tax."""

    def __init__(self, entries: list[Entry], known: Vocabulary) -> None:
        self.entries = entries
        self.known = known
        self.counts = self._running(lambda entry: entry.kind == Kind.LINE, count=True)
        self.views: list[Callable[[Entry], bool]] = [
            lambda entry: entry.kind == Kind.LINE,
            lambda entry: entry.kind == Kind.LINE and not entry.alternate,
            lambda entry: entry.kind in (Kind.LINE, Kind.TAX),
            lambda entry: entry.kind in (Kind.LINE, Kind.TAX) and not entry.alternate,
        ]
        self.sums = [self._running(view) for view in self.views]
        self.edges = [
            at
            for at, entry in enumerate(entries)
            if entry.kind in (Kind.HEADING, Kind.TOTAL) or entry.section != entries[at - 1].section
        ]

    def _running(self, view: Callable[[Entry], bool], count: bool = False) -> list[Decimal]:
        amounts = (
            (Decimal(1) if count else e.amount or _ZERO) if view(e) else _ZERO for e in self.entries
        )
        return list(accumulate(amounts, initial=_ZERO))

    def confirm(self) -> int:
        """Mark the stated sums that the lines give, and those lines. Returns where the last ends."""
        reach = [0] * (len(self.entries) + 1)
        stated = [(n, at) for n, at in enumerate(self.edges) if self.entries[at].amount is not None]
        for n, at in stated:
            entry = self.entries[at]
            if entry.kind in (Kind.HEADING, Kind.TOTAL) and not entry.confirmed:
                span = next((s for s in self._spans(n, at) if self._gives(entry, *s)), None)
                entry.confirmed = bool(span) or self.gives_whole(entry.amount or _ZERO)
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
        # A summary at the end or the start states each section's sum again, and so may a later page.
        yield from zip(
            self.edges[: 10 * _REACH], [*self.edges[1:], len(self.entries)], strict=False
        )
        yield from ((0, end) for end in self.edges[max(n - _REACH, 0) : n])

    def _gives(self, entry: Entry, start: int, end: int) -> bool:
        lines = int(self.counts[end] - self.counts[start])
        stated = entry.amount or _ZERO
        return lines > 0 and any(close(stated, s[end] - s[start], lines) for s in self.sums)

    def gives_whole(self, stated: Decimal) -> bool:
        """Whether this is the base bid with any choice of alternates, or the alternates alone."""
        extras: dict[str, Decimal] = defaultdict(Decimal)
        for entry in self.entries:
            if entry.kind == Kind.LINE and entry.alternate:
                named = is_alternate(entry.section, self.known)
                extras[entry.section if named else str(entry.row.number)] += entry.amount or _ZERO
        sizes = range(len(extras) + 1) if len(extras) <= _MOST_ALTERNATES else (0, 1, len(extras))
        picks = [sum(pick, _ZERO) for size in sizes for pick in combinations(extras.values(), size)]
        bases = self.sums[1][-1], self.sums[3][-1], _ZERO
        return any(
            close(stated, base + pick, int(self.counts[-1])) for base in bases for pick in picks
        )

    def _mark_alternate(self, entry: Entry, start: int, end: int) -> None:
        """Lines are an alternate if only their total says so."""
        if self.counts[start] and is_alternate(entry.row.label, self.known):
            for line in self.entries[start:end]:
                line.alternate = True
