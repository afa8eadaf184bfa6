"""Summaries, collections and front sheets, which state the sums of other rows again."""

from collections import Counter, defaultdict
from decimal import Decimal
from itertools import groupby, pairwise

from sluice.tables.outline import COSTS, Entry, Kind, sum_of
from sluice.tables.reconciliation import close
from sluice.tables.vocabulary import Vocabulary, key

_MOST_COMPARED = 600


def drop_summaries(entries: list[Entry]) -> None:
    """A summary repeats each section's name with its sum, before or after the lines."""
    sections = defaultdict(list)
    for entry in entries:
        if entry.kind in COSTS and entry.amount is not None:
            sections[key(entry.section)].append(entry)
    named = [name for name in sections if name][:_MOST_COMPARED]
    for entry in entries:
        said = key(entry.row.description or entry.row.label) if entry.kind == Kind.BARE else ""
        if len(said) > 2:
            for name in named:
                same = (said in name or name in said) and name != key(entry.section)
                if same and close(entry.value, sum_of(sections[name]), len(sections[name])):
                    entry.kind, entry.confirmed = Kind.TOTAL, True


def drop_collections(entries: list[Entry], known: Vocabulary) -> None:
    """A collection states the totals of pages or bills again, as "Page 2/1" or under any name."""
    figured = [entry for entry in entries if entry.amount]
    restating = _restating(figured)
    # A sewer's "Collection system" is no collection, even if one of its lines equals a total.
    costs = Counter(entry.section for entry in figured if entry.kind in COSTS)
    summaries = {
        section
        for section, rows in Counter(entry.section for entry in restating).items()
        if known.has("summary", section) and 3 * rows >= costs[section]
    }
    found = [e for e in restating if e.section in summaries or _names_a_page(e, known)]
    in_turn = set(pairwise(entry.amount for entry in figured if entry.kind == Kind.TOTAL))
    for one, other in pairwise(figured if restating else ()):
        amounts = one.amount, other.amount
        if {one, other} <= restating and amounts in in_turn and one.amount != other.amount:
            found += one, other
    for entry in found:
        entry.kind, entry.confirmed = Kind.TOTAL, True


def _restating(figured: list[Entry]) -> set[Entry]:
    """The lump sums that equal a total of other rows."""
    last = None
    closed = defaultdict(set)  # by a total's amount, the last cost above it
    for entry in figured:
        if entry.kind in COSTS:
            last = entry
        elif entry.kind == Kind.TOTAL:
            closed[entry.amount].add(last)
    lump_sums = (e for e in figured if e.kind in COSTS and e.row.quantity in (None, 1))
    return {e for e in lump_sums if any(last is not e for last in closed.get(e.amount, ()))}


def _names_a_page(entry: Entry, known: Vocabulary) -> bool:
    label = entry.row.label
    return entry.kind == Kind.BARE and known.has("page", label) and any(map(str.isdigit, label))


def drop_breakdowns(entries: list[Entry]) -> None:
    """Bare amounts between a total of measured lines and the same total again, as its funding."""
    figured = (entry for entry in entries if entry.amount)
    runs = [list(run) for _, run in groupby(figured, lambda entry: entry.kind)]
    for at in range(len(runs) - 3):
        _, above, shares, below = four = runs[at : at + 4]
        shaped = [run[0].kind for run in four] == [Kind.LINE, Kind.TOTAL, Kind.BARE, Kind.TOTAL]
        summed = sum_of(shares) if shaped else None
        if len(shares) > 1 and above[-1].amount == summed == below[0].amount:
            for entry in shares:
                entry.kind, entry.confirmed = Kind.TOTAL, True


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
        sums[entry.section] += entry.value
    return {round(amount) for amount in (*sums.values(), sum_of(lines))}
