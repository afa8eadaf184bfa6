"""Summaries, collections and front sheets, which state the sums of other rows again."""

from collections import defaultdict
from decimal import Decimal
from itertools import pairwise

from sluice.tables.outline import COSTS, Entry, Kind
from sluice.tables.reconciliation import close
from sluice.tables.vocabulary import Vocabulary, key

_MOST_COMPARED = 600
_ZERO = Decimal(0)


def drop_summaries(entries: list[Entry]) -> None:
    """A summary repeats each section's name with its sum, before or after the lines."""
    sums: dict[str, list[Decimal]] = defaultdict(list)
    for entry in entries:
        if entry.kind in COSTS and entry.amount is not None:
            sums[key(entry.section)].append(entry.amount)
    named = [name for name in sums if name][:_MOST_COMPARED]
    for entry in entries:
        said = key(entry.row.description or entry.row.label) if entry.kind == Kind.BARE else ""
        if len(said) > 2:
            for name in named:
                same = (said in name or name in said) and name != key(entry.section)
                if same and close(entry.amount or _ZERO, sum(sums[name], _ZERO), len(sums[name])):
                    entry.kind, entry.confirmed = Kind.TOTAL, True


def drop_collections(entries: list[Entry], known: Vocabulary) -> None:
    """A collection states the totals of pages or bills again, as "Page 2/1" or under any name."""
    figured = [entry for entry in entries if entry.amount]
    totals = [(above, entry) for above, entry in pairwise(figured) if entry.kind == Kind.TOTAL]
    follows = defaultdict(list)  # by a total's amount, the row above it
    for above, total in totals:
        follows[total.amount].append(above)
    restating = {
        entry
        for entry in figured
        if entry.kind in COSTS
        and entry.row.quantity in (None, 1)
        and any(above is not entry for above in follows.get(entry.amount, ()))
    }
    in_turn = set(pairwise(total.amount for _, total in totals))
    found = [entry for entry in restating if _is_in_collection(entry, known)]
    for one, other in pairwise(figured if restating else ()):
        if {one, other} <= restating and (one.amount, other.amount) in in_turn:
            found += [one, other] if one.amount != other.amount else []
    for entry in found:
        entry.kind, entry.confirmed = Kind.TOTAL, True


def _is_in_collection(entry: Entry, known: Vocabulary) -> bool:
    paged = known.has("page", entry.row.label) and any(map(str.isdigit, entry.row.label))
    return (paged and entry.kind == Kind.BARE) or known.has("summary", entry.section)


def drop_front_sheet(tables: list[list[Entry]]) -> None:
    """Where tables are added up, one without quantities may only restate the others' sums."""
    lines = [[entry for entry in table if entry.kind == Kind.LINE] for table in tables]
    fronts = [each for each in lines if all(entry.row.quantity in (None, 1) for entry in each)]
    details = [each for each in lines if len(each) > 1 or each not in fronts] if fronts else []
    sums = [(each, _section_sums(each)) for each in details]
    for front in fronts:
        others = {amount for each, amounts in sums if each is not front for amount in amounts}
        restating = [entry for entry in front if entry.amount and round(entry.amount) in others]
        if 2 * len(restating) >= len(front):
            for entry in restating:
                entry.kind = Kind.TOTAL


def _section_sums(lines: list[Entry]) -> set[int]:
    """What each section comes to, and all of them together, in whole units."""
    sums: dict[str, Decimal] = defaultdict(Decimal)
    for entry in lines:
        sums[entry.section] += entry.amount or _ZERO
    return {round(amount) for amount in (*sums.values(), sum(sums.values(), _ZERO))}
