"""The circumstances of a price: its project, its date, and whether it won."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from okf_tools.errors import BadInput
from sluice.costs.history import ROLES
from sluice.tables import dates
from sluice.tables.bidders import is_estimate
from sluice.tables.cells import text
from sluice.tables.choices import Choices
from sluice.tables.filters import bare
from sluice.tables.offers import Offer
from sluice.tables.reconciliation import Reconciliation
from sluice.tables.rows import Row
from sluice.tables.selection import Part, Source
from sluice.tables.vocabulary import Vocabulary

AWARDED, BID, ESTIMATE = ROLES

_COMPLETE = 0.9
"""The share of the fullest bid's items that another must price, to be compared with it."""


def _by_row(part: Part, role: str) -> list[str]:
    """A column's cells, each at the place of its row's number."""
    found = [""] * (len(part.table.sheet.rows) + 1)
    if role in part.columns.roles:
        for number, said in zip(part.table.numbers, part.texts(role), strict=True):
            found[number] = said
    return found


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


def projects_of(part: Part, source: Source) -> list[str]:
    """By row. A bid tabulation without such a column is of the project in its title."""
    if "project" in part.columns.roles:
        return _by_row(part, "project")
    tabulation = len(part.columns.offers) > 1 or part.columns.long
    names = [*_beside(source, "project"), *(_titles(part) if tabulation else ()), ""]
    return [names[0][:80]] * (len(part.table.sheet.rows) + 1)


def is_dated(part: Part, source: Source) -> bool:
    titles = (*_beside(source, "date"), *_titles(part))
    stated = (set(dates.within(title).values()) for title in titles)
    return "date" in part.columns.roles or any(len(days) == 1 for days in stated)


def dates_of(
    part: Part, priced: Iterable[int], source: Source, choices: Choices, report: Reconciliation
) -> list[str]:
    """By row: its own date, else `--date`, else one in the title or the file's name."""
    cells = _by_row(part, "date")
    first = {cells[number]: number for number in sorted(priced, reverse=True)}
    hints = [*_beside(source, "date"), *_titles(part), part.table.sheet.name, source.name]
    found = [(hint, each) for hint in hints if (each := dates.within(hint))]
    sure = [(hint, *set(each.values())) for hint, each in found if len(set(each.values())) == 1]
    readings = {cell: dates.of_cell(cell) for cell in first if cell}
    wanted: str | None = choices.date_order
    for cell, each in readings.items():
        if not each or (wanted and wanted not in each):
            order = f" in the order {wanted}" if each else ""
            raise BadInput(
                f"{part.table.sheet.place(first[cell])}: {cell!r} is not a date{order}. "
                "Write it as 2024-03-01, or leave the column out with --column date=."
            )
    orders = [wanted] if wanted else dates.orders(readings.values(), {day for _, day in sure})
    if len(orders) != 1:
        raise _no_order(part, readings, first, orders)
    stored = {cell: each[orders[0]] for cell, each in readings.items()}
    if "" in first:
        told = [(hint, each[wanted]) for hint, each in found if wanted in each] if wanted else []
        stored[""] = _default(choices.date, [*told, *sure], source.name, report)
    return [stored.get(cell, "") for cell in cells]


def _no_order(
    part: Part, readings: Mapping[str, dict[str, str]], first: Mapping[str, int], orders: list[str]
) -> BadInput:
    if orders:
        cell, each = next((c, each) for c, each in readings.items() if each["dmy"] != each["mdy"])
        return BadInput(
            f"{part.table.sheet.place(first[cell])}: {cell!r} is {each['dmy']} with --date-order "
            f"dmy and {each['mdy']} with --date-order mdy, and no other date tells which. "
            "Choose one."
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
    projects: list[str],
    choices: Choices,
    known: Vocabulary,
) -> dict[Offer, list[str]]:
    """For each row of each offer: what the file says, else whether its bidder was the lowest."""
    if choices.role:
        return {offer: [choices.role] * len(rows) for offer, rows in bids.items()}
    facts = [projects, *(_by_row(part, role) for role in ("date", "bidder", "rank", "role"))]
    by_row = list(zip(*facts, strict=True))
    grouped: dict[tuple[Offer, tuple[str, ...]], list[Row]] = {}
    for offer, rows in bids.items():
        own = defaultdict(list)
        for row in rows:
            own[by_row[row.number]].append(row)
        grouped |= {(offer, fact): each for fact, each in own.items()}
    roles: dict[Offer, dict[tuple[str, ...], str]] = {offer: {} for offer in bids}
    lettings = defaultdict(list)
    for offer, fact in grouped:
        project, day, bidder, rank, role = fact
        stated = _stated(role, rank, bidder or offer.label, known)
        roles[offer][fact] = stated or BID
        if not stated and "rank" not in part.columns.roles:
            lettings[project, day].append((offer, fact))
    for rivals in lettings.values():
        offer, fact = rivals[_lowest([grouped[rival] for rival in rivals])]
        roles[offer][fact] = AWARDED
    return {o: [roles[o][by_row[row.number]] for row in rows] for o, rows in bids.items()}


def _stated(role: str, rank: str, bidder: str, known: Vocabulary) -> str | None:
    if any(is_estimate(said, known) for said in (role, rank, bidder) if said):
        return ESTIMATE
    if role:
        return AWARDED if known.only("awarded", role) else BID
    if rank:
        return {"0": ESTIMATE, "1": AWARDED}.get(bare(rank), BID)
    return None


def _lowest(bids: list[list[Row]]) -> int:
    """Which is the low bid, alternates aside. One that leaves much unpriced is not."""
    bases = [[row for row in rows if not row.alternate] for rows in bids]
    enough = _COMPLETE * max(map(len, bases))
    totals = {
        at: sum(row.amount or row.extension or row.unit_price or 0 for row in rows)
        for at, rows in enumerate(bases)
        if len(rows) >= enough
    }
    return min(totals, key=totals.__getitem__)
