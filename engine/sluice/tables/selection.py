"""From a file to the tables, rows and bidder that are meant. Where several could be, it asks."""

import hashlib
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from okf_tools.errors import BadInput
from sluice.tables.cells import Sheet, load, sheets, text
from sluice.tables.choices import ALL, Choices
from sluice.tables.columns import Columns, columns
from sluice.tables.formats.look import letter
from sluice.tables.layout import Header, Table, tables
from sluice.tables.reconciliation import Skipped
from sluice.tables.vocabulary import Vocabulary, key

_MOST_NAMED = 15
_IDENTIFIERS = {"line", "code", "project"}


@dataclass(frozen=True, eq=False)
class Part:
    """A table of priced items, with its columns."""

    table: Table
    columns: Columns

    def texts(self, role: str) -> Sequence[str]:
        return self.table.texts(self.columns.roles.get(role))

    def indent(self, number: int) -> int:
        """How far a row's number and name are set in."""
        roles = self.columns.roles
        columns = (roles[role] for role in ("line", "code", "description") if role in roles)
        return sum(self.table.sheet.indents(column)[number] for column in columns)

    def names(self, bidder: str) -> bool:
        """Whether this bidder is named over the table or over one of its offers."""
        above = (said for cells in self.table.captions.values() for said in cells)
        labels = (offer.label for offer in self.columns.offers)
        return key(bidder) in key(" ".join([self.table.sheet.name, *above, *labels]))

    def only(self, numbers: Sequence[int]) -> Part:
        return replace(self, table=self.table.only(numbers))


@dataclass
class Source:
    name: str
    sha256: str
    parts: list[Part] = field(default_factory=list)
    sides: list[Table] = field(default_factory=list)
    """Tables that list no items, on any sheet."""
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def open_source(path: Path, choices: Choices, known: Vocabulary) -> Source:
    for role, _ in choices.columns:
        if role not in known.roles:
            raise BadInput(
                f"--column: {role!r} is not a role. Use one of {', '.join(known.roles)}."
            )
    data = load(path)
    source = Source(path.name, hashlib.sha256(data).hexdigest())
    every = sheets(path.name, data)
    wanted = _named_sheets(every, choices.sheets)
    named = {key(name): role for role, name in choices.columns if len(name) > 1}
    found = {sheet.name: tables(sheet, known, named) or _bare(sheet, choices) for sheet in every}
    source.sides = [t for each in found.values() for t in each if not t.lists_items and t.top >= 0]
    listed = [t for sheet in wanted for t in found[sheet.name] if t not in source.sides]
    for sheet, column in {(t.sheet, h.column) for t in listed for h in _identifiers(t, choices)}:
        sheet.spell_codes(column)
    priced = _priced(listed, known, choices)
    if not priced:
        raise _nothing_found(path.name, wanted, listed)
    names = _chosen_sheets(priced, choices)
    for sheet in every:
        if sheet.name in names:
            parts = _chosen([p for p in priced if p.table.sheet is sheet], choices, known)
            source.parts += parts
            source.skipped += _outside(sheet, found[sheet.name], parts)
            source.warnings += [
                f"{sheet.place(table.top + 1)} starts a table whose headers are not known, so it "
                f"was left out. {table.listing}"
                for table in found[sheet.name]
                if table in source.sides and not any(h.meaning.roles for h in table.headers)
            ]
        elif any(map(any, sheet.rows)):
            source.skipped.append(Skipped(sheet.name, None, "another sheet", sheet.name))
            if choices.sheets and sheet in wanted and not found[sheet.name]:
                source.warnings.append(f"{sheet.place()} has no known header, so it was left out.")
    return source


def _chosen_sheets(priced: list[Part], choices: Choices) -> list[str]:
    names = list(dict.fromkeys(part.table.sheet.name for part in priced))
    if choices.bidder and not choices.sheets:  # a sheet for each bidder
        names = [name for name in names if key(choices.bidder) in key(name)] or names
    if len(names) > 1 and not choices.sheets:
        raise BadInput(
            f"{priced[0].table.sheet.file} has prices on {len(names)} sheets: {named_few(names)}. "
            f"Choose with --sheet NAME (repeat it to add sheets up), or take --sheet {ALL}."
        )
    return names


def named_few(names: Iterable[str]) -> str:
    every = list(names)
    more = f" and {len(every) - _MOST_NAMED} more" * (len(every) > _MOST_NAMED)
    return ", ".join(map(repr, every[:_MOST_NAMED])) + more


def _named_sheets(every: list[Sheet], names: Sequence[str]) -> list[Sheet]:
    found = []
    for name in names or [ALL]:
        matching = [s for s in every if s.name == name] or [
            s for s in every if key(s.name) == key(name)
        ]
        if name == ALL and not (names and matching):
            matching = [sheet for sheet in every if not sheet.hidden]
        elif not matching:
            has = f"the sheets {named_few(s.name for s in every)}" if every[0].name else "no sheets"
            raise BadInput(f"--sheet {shlex.quote(name)}: {every[0].file} has {has}.")
        found += matching
    return [sheet for sheet in every if sheet in found]


def _bare(sheet: Sheet, choices: Choices) -> list[Table]:
    """A sheet with no known header can still be read by column letters."""
    headers = [Header(at, letter(at)) for at in range(max(map(len, sheet.rows), default=0))]
    letters = {header.name for header in headers}
    if choices.columns and all(name.upper() in letters for _, name in choices.columns):
        return [Table(sheet, -1, headers, range(1, len(sheet.rows) + 1))]
    return []


def _identifiers(table: Table, choices: Choices) -> list[Header]:
    named = (name for role, name in choices.columns if name and role in _IDENTIFIERS)
    known = [header for header in table.headers if header.meaning.roles.keys() & _IDENTIFIERS]
    return known + [header for name in named for header in table.header(name)]


def _priced(listed: list[Table], known: Vocabulary, choices: Choices) -> list[Part]:
    fitting = [table for table in listed if all(table.header(n) for _, n in choices.columns if n)]
    parts = [Part(table, columns(table, known, choices)) for table in fitting or listed]
    priced = [part for part in parts if part.columns.offers]
    # A section in which nothing is priced yet still belongs to the table that it continues.
    return [
        replace(part, columns=part.columns if part.columns.offers else like.columns)
        for part in parts
        if (like := next((p for p in priced if _same_header(part.table, p.table)), None))
    ]


def _same_header(one: Table, other: Table) -> bool:
    shapes = (
        [(h.column, *h.meaning.roles) for h in t.headers if h.meaning.roles] for t in (one, other)
    )
    return one.sheet is other.sheet and next(shapes) == next(shapes)


def _nothing_found(file: str, wanted: list[Sheet], listed: list[Table]) -> BadInput:
    fix = (
        "Name the columns with --column ROLE=HEADER (roles: description, quantity, unit, "
        "unit_price, amount, code), or add the headers to headers.toml in the bundle."
    )
    if listed:
        table = listed[0]
        return BadInput(
            f"{table.sheet.place()} has no prices that Sluice can find. {table.listing} {fix}"
        )
    rows = [[*filter(None, map(text, row))] for sheet in wanted for row in sheet.rows[:30]]
    if not any(rows):
        return BadInput(f"{file} is empty.")
    widest = max(rows, key=len)
    return BadInput(
        f"{file} has no header that names a description or code beside a quantity or price. "
        f"Its widest first row is {named_few(widest)}. {fix}"
    )


def _chosen(parts: list[Part], choices: Choices, known: Vocabulary) -> list[Part]:
    """A header that repeats on each page or section makes one table of several."""
    runs = [parts[:1]]
    for part in parts[1:]:
        if _continues(runs[-1][0], part, known):
            runs[-1].append(part)
        else:
            runs.append([part])
    if choices.bidder and choices.table is None:  # a table for each bidder
        runs = [run for run in runs if run[0].names(choices.bidder)] or runs
    if choices.table == ALL or (len(runs) == 1 and choices.table is None):
        return [_merged(run, known, choices) for run in runs]
    numbered = {str(number): run for number, run in enumerate(runs, 1)}
    if choices.table in numbered:
        return [_merged(numbered[choices.table], known, choices)]
    about = "; ".join(f"{number}: {_caption(run[0].table)}" for number, run in numbered.items())
    raise BadInput(
        f"{parts[0].table.sheet.place()} has {len(runs)} priced table{'s' * (len(runs) > 1)} "
        f"({about}). Choose with --table NUMBER, or add them up with --table {ALL}."
    )


def _caption(table: Table) -> str:
    above = [" ".join(filter(None, cells)) for cells in table.captions.values()]
    return f"row {table.top + 1}" + (f", under {above[-1][:60]!r}" if above else "")


def _continues(first: Part, part: Part, known: Vocabulary) -> bool:
    if not _same_header(first.table, part.table):
        return False
    bidders = [
        [offer.label for offer in each.columns.offers if offer.label] for each in (first, part)
    ]
    if all(bidders) and not set(bidders[0]) & set(bidders[1]):
        return False
    says_whose = first.columns.roles.keys() & {"project", "bidder"}
    if says_whose or known.has("alternate", _caption(part.table)):
        return True
    old, new = _items(first), _items(part)
    return len(new & old) < max(0.8 * len(new), 2)  # the same items again are another bid


def _items(part: Part) -> set[tuple[str, ...]]:
    offer = part.columns.offers[0]
    measured = part.table.texts(offer.columns[0] if offer.quantity is None else offer.quantity)
    rows = zip(part.texts("code"), part.texts("description"), measured, strict=True)
    return {row if offer.quantity is not None else row[:2] for row in rows if row[2]}


def _merged(run: list[Part], known: Vocabulary, choices: Choices) -> Part:
    if len(run) == 1:
        return run[0]
    table = run[0].table.only([number for part in run for number in part.table.numbers])
    return Part(table, columns(table, known, choices))


def _outside(sheet: Sheet, found: list[Table], parts: list[Part]) -> list[Skipped]:
    """The rows of a sheet that are neither the chosen tables' own nor their headers."""
    used = {number for part in parts for number in part.table.numbers}
    for table in found:
        if table.numbers and table.numbers[0] in used:
            used.update(range(table.top + 1, table.numbers[0]))
    rows = ((at, row) for at, row in enumerate(sheet.rows, 1) if at not in used)
    shown = ((at, " ".join(filter(None, map(text, row)))) for at, row in rows)
    return [Skipped(sheet.name, at, "outside the table", said) for at, said in shown if said]
