"""A file as a cost schedule, or as one schedule for each of its projects."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import count
from pathlib import Path

from okf_tools.errors import BadInput
from sluice.costs.money import Currency
from sluice.tables.bidders import listed_totals, one_bidder
from sluice.tables.checks import check_amounts, check_repeats, check_totals
from sluice.tables.choices import Choices
from sluice.tables.currency import Denomination
from sluice.tables.filters import column_named, grouped, matching
from sluice.tables.merged import filled
from sluice.tables.outline import Entry, Kind
from sluice.tables.reckoning import reckon
from sluice.tables.reconciliation import Reconciliation, Skipped
from sluice.tables.rows import rows, split_codes
from sluice.tables.sections import is_alternate
from sluice.tables.selection import Part, Source, named_few, open_source
from sluice.tables.summaries import drop_front_sheet
from sluice.tables.vocabulary import Vocabulary, vocabulary
from sluice_gate.schedule import Line

MAX_LINES = 100_000
GIVEN = "x"
"""Starts the number of a line that has none, in a file whose other lines do."""

_AS_IT_STANDS = Choices()
_DOLLAR = Currency("USD", 2)


@dataclass
class Schedule:
    source: str
    sha256: str
    choices: Choices
    money: Currency
    title: str = ""
    """The project's name, where the file has a column for it."""
    currency: Denomination = field(default_factory=Denomination)
    """What the file says of it. `money` only rounds the amounts."""
    lines: list[Line] = field(default_factory=list)
    unnumbered: set[int] = field(default_factory=set)
    """The places in `lines` where `line` is not the file's own number, but was counted out."""
    skipped: list[Skipped] = field(default_factory=list)
    reconciliation: Reconciliation = field(default_factory=Reconciliation)

    @property
    def numbered(self) -> bool:
        return len(self.unnumbered) < len(self.lines)

    @property
    def total(self) -> Decimal:
        return self.money.total(line.amount for line in self.lines)


def read_schedule(
    path: Path,
    choices: Choices = _AS_IT_STANDS,
    money: Currency = _DOLLAR,
    known: Vocabulary | None = None,
) -> Schedule:
    """One bidder's lines for one project. BadInput says what to choose where there are several."""
    known = known or vocabulary()
    source = open_source(path, choices, known)
    parts = [matching(filled(part, known), choices.where) for part in source.parts]
    schedule = _schedule(source, parts, choices, money, known)
    schedule.reconciliation.filtered += _rows_in(source.parts) - _rows_in(parts)
    return schedule


def read_schedules(
    path: Path,
    by: str,
    choices: Choices = _AS_IT_STANDS,
    money: Currency = _DOLLAR,
    known: Vocabulary | None = None,
) -> dict[str, Schedule | None]:
    """A schedule for each value of the column `by`, in the file's order, from one reading.

    None stands for a project that has no row that passes `choices.where`.
    """
    known = known or vocabulary()
    source = open_source(path, choices, known)
    groups: dict[str, list[Part]] = {}
    for whole in source.parts:
        roles = {**whole.columns.roles, "project": column_named(whole, by, "--by")}
        whole = filled(replace(whole, columns=replace(whole.columns, roles=roles)), known)
        groups |= {name: [] for name in _projects(whole) if name not in groups}
        for name, part in _split(matching(whole, choices.where), choices):
            groups.setdefault(name, []).append(part)
    schedules: dict[str, Schedule | None] = dict.fromkeys(groups)
    for name in filter(groups.__getitem__, groups):
        own = replace(choices, where=(*choices.where, (by, name)))
        try:
            schedule = schedules[name] = _schedule(source, groups[name], own, money, known)
        except BadInput as error:
            raise BadInput(f"Project {name}: {error}") from None
        if not schedule.currency.allows(money.code):
            raise BadInput(
                f"{source.name} has the prices of {name} in {schedule.currency}, not {money.code}. "
                f"Pass --currency {' or '.join(sorted(schedule.currency.codes))}, or convert them."
            )
    return schedules


def _projects(part: Part) -> Iterator[str]:
    rows = zip(part.texts("project"), part.texts("description"), part.texts("code"), strict=True)
    return (project for project, *names in rows if project and any(names))


def _split(part: Part, choices: Choices) -> Iterator[tuple[str, Part]]:
    groups = grouped(part, part.texts("project"))
    stray = part.only(groups.pop("", []))
    for number, unit in zip(stray.table.numbers, stray.texts("unit"), strict=True):
        if unit and number not in choices.skip_rows:
            raise BadInput(
                f"{part.table.sheet.place(number)} is a line of no project. Fill in its project, "
                f"or leave it out with --skip-row {number}."
            )
    return ((name, part.only(numbers)) for name, numbers in groups.items())


def _rows_in(parts: Sequence[Part]) -> int:
    return sum(len(part.table.numbers) for part in parts)


def _schedule(
    source: Source, parts: list[Part], choices: Choices, money: Currency, known: Vocabulary
) -> Schedule:
    schedule = Schedule(source.name, source.sha256, choices, money, skipped=list(source.skipped))
    schedule.reconciliation.warnings += source.warnings
    read = {}
    for whole in parts:
        _require_one(whole, "project")
        part = one_bidder(whole, choices.bidder, source.sides, known)
        _require_one(part, "role")
        _require_one(part, "rank")
        schedule.reconciliation.filtered += _rows_in([whole]) - _rows_in([part])
        schedule.title = schedule.title or next(filter(None, part.texts("title")), "")
        read[part] = _entries(part, source, len(parts) == 1 and not choices.where, schedule, known)
    drop_front_sheet(list(read.values()))
    for part, entries in read.items():
        sheet = part.table.sheet.name if len(parts) > 1 else ""
        for entry in entries:
            entry.section = entry.section or sheet
            entry.alternate |= bool(sheet) and is_alternate(sheet, known)
            _take(entry, part, schedule)
    if not any(line.amount for line in schedule.lines):
        left_out = any(skipped.reason == Kind.ALTERNATE for skipped in schedule.skipped)
        fix = "Pass --alternates to take the alternates." if left_out else parts[0].table.listing
        raise BadInput(f"{source.name} has no line with an amount. {fix}")
    _number(schedule)
    schedule.skipped.sort(key=lambda skipped: (skipped.row is None, skipped.sheet, skipped.row))
    return schedule


def _require_one(part: Part, role: str) -> None:
    if role not in part.columns.roles:
        return
    priced = zip(
        part.texts(role),
        part.table.texts(part.columns.offers[0].columns[0]),
        part.texts("description"),
        part.texts("code"),
        strict=True,
    )
    values = dict.fromkeys(
        value for value, price, *names in priced if value and price and any(names)
    )
    if len(values) > 1:
        name = part.table.headers[part.columns.roles[role]].name
        raise BadInput(
            f"{part.table.sheet.place()} has {len(values)} {role}s under {name!r}: "
            f"{named_few(values)}. Choose with --where '{name}=VALUE', or read them as one "
            f"schedule with --column {role}=."
        )


def _entries(
    part: Part, source: Source, alone: bool, schedule: Schedule, known: Vocabulary
) -> list[Entry]:
    table, (offer,), choices = part.table, part.columns.offers, schedule.choices
    place, report = table.sheet.place(), schedule.reconciliation
    if len(table.numbers) > MAX_LINES:
        raise BadInput(
            f"{place} has {len(table.numbers):,} rows, and the limit for one schedule is "
            f"{MAX_LINES:,}. Choose a part with --where, or split the file."
        )
    if offer.quantity is None and offer.amount is None:
        raise BadInput(
            f"{place} has prices, but no quantities or amounts. {table.listing} Name one with "
            "--column quantity=HEADER or --column amount=HEADER, or use `sluice import prices`."
        )
    found = rows(part, offer, choices, known, schedule.currency)
    entries = reckon(part, found, choices, known)
    split_codes(part, found, known)
    strict = not choices.accept_differences
    listed = listed_totals(part, offer, source.sides, known) if alone else ()
    check_amounts(table, (e.row for e in entries if e.kind == Kind.LINE), report, strict)
    check_totals(table, entries, listed, known, report, strict)
    if strict and all(name for _, name in choices.columns):
        check_repeats(table, entries)
    return entries


def _take(entry: Entry, part: Part, schedule: Schedule) -> None:
    row, kind = entry.row, entry.kind
    if kind == Kind.LINE and entry.alternate and not schedule.choices.alternates:
        kind = Kind.LINE if row.number in schedule.choices.keep_rows else Kind.ALTERNATE
    amount = None if entry.amount is None else schedule.money.round(entry.amount)
    if kind != Kind.LINE:
        said = row.description if kind == Kind.ALTERNATE else row.label
        schedule.skipped.append(Skipped(part.table.sheet.name, row.number, str(kind), said, amount))
        return
    price = row.unit_price
    if price is None and amount is not None and row.quantity:
        price = round(amount / row.quantity, 6)
    description = row.description or ("" if row.code else row.label)
    if amount is None:
        schedule.reconciliation.unpriced += 1
        place = part.table.sheet.place(row.number)
        lacks = "price" if price is None else "quantity"
        schedule.reconciliation.warnings.append(
            f"{place}: {description or row.code!r} has no {lacks}. It is kept, and adds nothing."
        )
    figures = plain(row.quantity), plain(price), amount
    schedule.lines.append(Line(row.line, entry.section, row.code, description, row.unit, *figures))


def plain(number: Decimal | None) -> Decimal | None:
    """One spelling for each value, so that 2.50 and 2.5 are stored alike."""
    return None if number is None else number.normalize() + 0


def _number(schedule: Schedule) -> None:
    """Keep the file's own numbers if they tell its lines apart. A few lines may lack one."""
    lines = schedule.lines
    own = Counter(line.line for line in lines)
    missing = own.pop("", 0)
    numbered = len(own) == own.total() > missing
    schedule.unnumbered = {at for at, line in enumerate(lines) if not (numbered and line.line)}
    names = (f"{GIVEN}{n}" if numbered else str(n) for n in count(1))
    spare = (name for name in names if not (numbered and name in own))
    for at in sorted(schedule.unnumbered):
        lines[at] = replace(lines[at], line=next(spare))
