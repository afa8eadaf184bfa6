"""The circumstances of a price: its project, its date, and whether it won."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import cache

from okf_tools.errors import BadInput
from sluice.costs.history import ROLES
from sluice.tables import dates
from sluice.tables.bidders import is_estimate
from sluice.tables.cells import text
from sluice.tables.choices import Choices
from sluice.tables.numbers import figure
from sluice.tables.offers import Offer
from sluice.tables.reconciliation import Reconciliation
from sluice.tables.rows import Row
from sluice.tables.selection import Part, Source
from sluice.tables.vocabulary import Vocabulary, key

AWARDED, BID, ESTIMATE = ROLES

_COMPLETE = 0.9
"""The share of the fullest bid's items that another must price, to be compared with it."""


def _by_row(part: Part, role: str) -> dict[int, str]:
    return dict(zip(part.table.numbers, part.texts(role), strict=True))


def _beside(source: Source, role: str) -> list[str]:
    """What the tables of one row, such as a letting's particulars, say."""
    return [
        values[0]
        for table in source.sides
        for header in table.headers
        if role in header.meaning.roles and len(values := table.sample(header.column)) == 1
    ]


def _titles(part: Part) -> list[str]:
    above = part.table.sheet.rows[: max(part.table.top, 0)][:20]
    return [said for row in above for cell in row if (said := text(cell))]


def projects_of(part: Part, source: Source) -> dict[int, str]:
    """By row. A bid tabulation without such a column is of the project in its title."""
    if "project" in part.columns.roles:
        return _by_row(part, "project")
    tabulation = len(part.columns.offers) > 1 or part.columns.long
    names = [*_beside(source, "project"), *(_titles(part) if tabulation else ()), ""]
    return dict.fromkeys(part.table.numbers, names[0][:80])


def dates_of(
    part: Part, priced: Iterable[int], source: Source, choices: Choices, report: Reconciliation
) -> dict[int, str]:
    """By row: its own date, else `--date`, else one in the title or the file's name."""
    cells = _by_row(part, "date")
    first = {cells[number]: number for number in sorted(priced, reverse=True)}
    hints = [*_beside(source, "date"), *_titles(part), part.table.sheet.name, source.name]
    found = [(hint, readings) for hint in hints if (readings := dates.within(hint))]
    sure = [(hint, *set(each.values())) for hint, each in found if len(set(each.values())) == 1]
    readings = {cell: dates.of_cell(cell) for cell in first if cell}
    wanted = choices.date_order
    for cell, each in readings.items():
        if not each or (wanted and wanted not in each):
            raise BadInput(
                f"{part.table.sheet.place(first[cell])}: {cell!r} is not a date"
                f"{f' in the order {wanted}' if each else ''}. Write it as 2024-03-01, or leave the "
                "column out with --column date=."
            )
    orders = [wanted] if wanted else dates.orders(readings.values(), {day for _, day in sure})
    if len(orders) != 1:
        raise _no_order(part, readings, first, orders)
    stored = {cell: each[orders[0]] for cell, each in readings.items()}
    if "" in first:
        told = [(hint, each[wanted]) for hint, each in found if wanted in each] if wanted else []
        stored[""] = _default(choices.date, [*told, *sure], source.name, report)
    return {number: stored.get(cell, "") for number, cell in cells.items()}


def _no_order(
    part: Part, readings: Mapping[str, dict[str, str]], first: Mapping[str, int], orders: list[str]
) -> BadInput:
    if orders:
        cell, each = next((c, each) for c, each in readings.items() if each["dmy"] != each["mdy"])
        return BadInput(
            f"{part.table.sheet.place(first[cell])}: {cell!r} is {each['dmy']} with --date-order "
            f"dmy and {each['mdy']} with --date-order mdy, and no other date tells which. Choose one."
        )
    one, other = (next(c for c, each in readings.items() if o not in each) for o in ("mdy", "dmy"))
    return BadInput(
        f"{part.table.sheet.place(first[one])}: {one!r} has its day first, but {other!r} in row "
        f"{first[other]} has its month first. Write the dates one way, such as 2024-03-01."
    )


def _default(
    given: str | None, found: list[tuple[str, ...]], file: str, report: Reconciliation
) -> str:
    if given:
        days = set(dates.of_cell(given).values())
        if len(days) != 1:
            raise BadInput(f"--date {given}: write it as 2024-03-01, 2024-03 or 2024.")
        return days.pop()
    if not found:
        report.warnings.append(f"{file} has prices without a date. To give one, pass --date.")
        return ""
    hint, day = found[0]
    report.warnings.append(f"{file}: rows without a date got {day}, from {hint!r}. See --date.")
    return day


def roles_of(
    part: Part,
    bids: Mapping[Offer, list[Row]],
    projects: Mapping[int, str],
    choices: Choices,
    known: Vocabulary,
) -> dict[Offer, list[str]]:
    """For each row of each offer: what the file says, else whether its bidder was the lowest."""
    if choices.role:
        return {offer: [choices.role] * len(rows) for offer, rows in bids.items()}
    said, ranks, bidders, days = (_by_row(part, r) for r in ("role", "rank", "bidder", "date"))

    @cache
    def stated(role: str, rank: str, bidder: str) -> str | None:
        place = figure(rank.removesuffix("st"))
        if is_estimate(role, known) or is_estimate(rank, known) or is_estimate(bidder, known):
            return ESTIMATE
        if role:
            return AWARDED if known.only("awarded", role) else BID
        if rank:
            return {0: ESTIMATE, 1: AWARDED}.get(place.point, BID) if place else BID  # type: ignore[arg-type]
        return None

    found: dict[Offer, list[str | None]] = {}
    for offer, rows in bids.items():
        numbers = (row.number for row in rows)
        found[offer] = [stated(said[at], ranks[at], bidders[at] or offer.label) for at in numbers]
    if "rank" in part.columns.roles:  # an unranked bid among ranked ones did not win
        return {offer: [role or BID for role in each] for offer, each in found.items()}

    def bid_of(offer: Offer, row: Row) -> tuple[tuple[str, str], str]:
        return (projects[row.number], days[row.number]), key(bidders[row.number]) or offer.name

    open_rows = (
        (bid_of(offer, row), row)
        for offer, rows in bids.items()
        for row, role in zip(rows, found[offer], strict=True)
        if not role
    )
    if len(bids) == 1 and "bidder" not in part.columns.roles:
        return {offer: [role or AWARDED for role in each] for offer, each in found.items()}
    lowest = _lowest(open_rows)
    return {
        offer: [
            role or (AWARDED if bid_of(offer, row) in lowest else BID)
            for row, role in zip(rows, found[offer], strict=True)
        ]
        for offer, rows in bids.items()
    }


_Bid = tuple[tuple[str, str], str]
"""A letting, as its project and date, and a bidder."""


def _lowest(rows: Iterable[tuple[_Bid, Row]]) -> set[_Bid]:
    totals: dict[_Bid, Decimal] = defaultdict(Decimal)
    items: Counter[_Bid] = Counter()
    for bid, row in rows:
        if not row.alternate:
            totals[bid] += row.amount or row.extension or row.unit_price or 0
            items[bid] += 1
    lettings = defaultdict(list)
    for bid in totals:
        lettings[bid[0]].append(bid)
    lowest = set()
    for rivals in lettings.values():
        fullest = max(items[bid] for bid in rivals)
        lowest.add(
            min((b for b in rivals if items[b] >= _COMPLETE * fullest), key=totals.__getitem__)
        )
    return lowest
