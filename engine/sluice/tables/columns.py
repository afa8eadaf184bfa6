"""Which column has which role, and whose prices stand where."""

import re
from dataclasses import dataclass
from itertools import pairwise

from okf_tools.errors import BadInput
from sluice.tables.choices import Choices
from sluice.tables.formats.look import letter
from sluice.tables.layout import Header, Table
from sluice.tables.offers import Offer
from sluice.tables.pricing import offers
from sluice.tables.vocabulary import Vocabulary

# Earlier roles take their pick of the headers that could be several things.
_ORDER = (
    *("bidder", "project", "title", "date", "role", "rank", "currency"),
    *("average", "low", "high", "count", "description", "unit", "section", "alternate"),
)
_OUTLINE_NUMBER = re.compile(r"[A-Z]?\d{0,2}(\.\d+)*\.?")


@dataclass(frozen=True)
class Columns:
    roles: dict[str, int]
    offers: list[Offer]
    """Only those that hold a price."""

    @property
    def long(self) -> bool:
        """Whether a column says whose price each row is."""
        return bool(self.roles.keys() & {"bidder", "rank", "role"})


def columns(table: Table, known: Vocabulary, choices: Choices) -> Columns:
    given = _given(table, known, choices)
    free = [h for h in table.headers if h.meaning.roles and table.sample(h.column)]
    roles = {role: column for role, column in given.items() if column is not None}

    def candidates(role: str) -> list[Header]:
        found = [h for h in free if role in h.meaning.roles and h.column not in roles.values()]
        return [] if role in given else sorted(found, key=lambda h: h.meaning.roles[role])

    for role in _ORDER:
        if found := [h for h in candidates(role) if _fits(role, h, table, roles)]:
            roles[role] = found[0].column
    roles |= _identifiers(table, candidates("line"), candidates("code"))
    if "description" not in roles and "description" not in given:
        roles |= _wordiest(
            table,
            [h for h in table.headers if not h.meaning.roles and h.column not in roles.values()],
        )
    return Columns(roles, offers(table, roles, given, known))


def _given(table: Table, known: Vocabulary, choices: Choices) -> dict[str, int | None]:
    given: dict[str, int | None] = {}
    for role, name in choices.columns:
        found = table.header(name) if name else []
        if len(found) > 1:
            raise BadInput(
                f"{table.sheet.place()} has {' and '.join(map(str, found))}. "
                f"Name one by its letter: --column {role}={letter(found[0].column)}."
            )
        if name and not found:
            raise BadInput(f"{table.sheet.place()} has no column {name!r}. {table.listing}")
        given[role] = found[0].column if found else None
    return given


def _fits(role: str, header: Header, table: Table, roles: dict[str, int]) -> bool:
    """Whether the table bears out this reading of a header that has others too."""
    if len(header.meaning.roles) == 1 and role != "unit":
        return True
    match role:
        case "rank":
            return "bidder" in roles
        case "count":
            return "average" in roles or "low" in roles
        case "unit":
            return not table.is_numeric(header.column)
        case "description":
            return _is_worded(table.sample(header.column))
    return True


def _is_worded(cells: list[str]) -> bool:
    return sum(len(re.findall(r"[^\W\d]", cell)) > len(cell) / 2 for cell in cells) > len(cells) / 3


def _wordiest(table: Table, unknown: list[Header]) -> dict[str, int]:
    """Descriptions under a blank or unknown header: the column with the most to say."""
    samples = {header.column: table.sample(header.column) for header in unknown}
    said = {
        column: len("".join(set(cells))) for column, cells in samples.items() if _is_worded(cells)
    }
    return {"description": max(said, key=said.__getitem__)} if said else {}


def _identifiers(table: Table, lines: list[Header], codes: list[Header]) -> dict[str, int]:
    """A header such as "Item No." is a line number where it counts the rows, and else a code."""
    line = next((h for h in lines if "code" not in h.meaning.roles), None)
    code = next((h for h in codes if "line" not in h.meaning.roles), None)
    either = [header for header in codes if header in lines]
    line = line or next((h for h in either if _counts(table.sample(h.column))), None)
    if code is None:
        code = next((header for header in either if header != line), None)
    outlined = (
        header
        for header in sorted(either, key=lambda header: header == code)
        if header != code or _is_outline(table.sample(header.column))
    )
    line = line or next(outlined, None)
    return {role: header.column for role, header in (("line", line), ("code", code)) if header}


def _counts(cells: list[str]) -> bool:
    numbered = [cell for cell in cells if re.search(r"\d", cell) and " " not in cell]
    numbers = [int(found[1]) for c in numbered if (found := re.fullmatch(r"(\d{1,6})\w?\.?", c))]
    steps = [0 <= b - a <= 10 or b <= 10 for a, b in pairwise([0, *numbers])]
    return bool(numbers) and numbers[0] <= 10 and sum(steps) >= 0.7 * len(numbered)


def _is_outline(cells: list[str]) -> bool:
    return sum(bool(_OUTLINE_NUMBER.fullmatch(cell)) for cell in cells) > len(cells) / 2
