"""What each row of a schedule is: a line, a heading, a total, tax or a remark.

Words suggest and arithmetic decides, since a subtotal taken for a line doubles the cost.
"""

import re
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from sluice.costs.units import is_lump_sum
from sluice.tables.choices import Choices
from sluice.tables.numbers import figure
from sluice.tables.rows import Row
from sluice.tables.vocabulary import Vocabulary, words


class Kind(StrEnum):
    LINE = "line"
    BARE = "amount"
    """An amount with nothing to show whether it is a lump sum or a subtotal. Settled later."""
    HEADING = "heading"
    TOTAL = "total"
    TAX = "tax"
    REMARK = "remark"
    AFTERWORD = "after the total"
    ALTERNATE = "alternate"
    UNWANTED = "--skip-row"


@dataclass(slots=True, eq=False)
class Entry:
    row: Row
    kind: Kind
    amount: Decimal | None
    """A line's cost, or the sum that a total or heading states."""
    section: str = ""
    alternate: bool = False
    confirmed: bool = False
    """For a line, that a stated sum covers it; for a stated sum, that the lines give it."""
    doubtful: bool = False
    """A lump sum that equals the lump sums next to it, as their subtotal would."""

    @property
    def states_a_sum(self) -> bool:
        return self.kind in (Kind.HEADING, Kind.TOTAL) and self.amount is not None

    @property
    def in_base_bid(self) -> bool:
        return self.kind == Kind.LINE and bool(self.amount) and not self.alternate


def outline(rows: list[Row], choices: Choices, known: Vocabulary) -> list[Entry]:
    measured = [row for row in rows if row.extension is not None] or rows
    shapes = {_shape(row.id) for row in measured}
    entries = []
    for row, below in zip(rows, [*rows[1:], None], strict=True):
        amount = _amount(row)
        if row.number in choices.skip_rows:
            kind = Kind.UNWANTED
        elif row.number in choices.keep_rows:
            kind = Kind.LINE
        elif amount is None:
            kind = _without_amount(row, below, shapes, known)
        else:
            kind = _with_amount(row, below, known)
        entries.append(Entry(row, kind, amount))
    _join_long_posts(entries)
    return entries


def _amount(row: Row) -> Decimal | None:
    if row.amount is not None:
        # A form's formulas show 0 until someone fills in the price.
        return None if row.amount == 0 and row.extension is None else row.amount
    if row.quantity is None and (not row.unit or is_lump_sum(row.unit)):
        return row.unit_price
    return row.extension


def is_numbered(row: Row) -> bool:
    """Whether the row has a number or code of its own, rather than a label in that column."""
    return (
        bool(re.fullmatch(r"\S*\d\S*|\S{1,2}|[A-Z]{1,4}([- ]\S+)?", row.id))
        and (bool(row.description) or row.quantity is not None)
        and words(row.id) not in ("sum", "vat", "mva", "tax", "gst")
    )


def _with_amount(row: Row, below: Row | None, known: Vocabulary) -> Kind:
    if _numbers_the_columns(row):
        return Kind.REMARK
    measured = row.extension is not None and not row.differs
    if measured and row.amount is None and known.only("total", row.label):
        return Kind.REMARK  # the sums of two columns, which mean nothing
    if (
        (row.quantity or 1) == 1
        and (row.unit or is_numbered(row))
        and sounds_like_a_sum(row, known)
    ):
        certain = known.only("total", row.description) or known.only("subtotal", row.description)
        return Kind.TOTAL if certain else Kind.BARE
    is_rate = row.unit == "%" or any(str(cell).endswith("%") for cell in row.cells)
    if (measured or row.unit) and not is_rate and not _is_total_in(row.unit, row, known):
        return Kind.LINE
    label = row.label
    if known.says_total(label):
        return Kind.REMARK if known.has("ratio", label) else Kind.TOTAL
    if known.after("tax", re.sub(r"^[\W\d]*(?i:add|plus)?\W*", "", label)) is not None or (
        known.has("tax", label) and (is_rate or "%" in label)
    ):
        return Kind.TAX
    if row.quantity is not None and (row.description or row.id):
        return Kind.LINE
    if not label and not row.id:
        return Kind.TOTAL
    if (row.section and not (row.description or row.id)) or (below and is_parent(row, below)):
        return Kind.HEADING
    return Kind.BARE


def _is_total_in(unit: str, row: Row, known: Vocabulary) -> bool:
    """Whether the word in the unit's column is a total's label, set beside its figure."""
    unnamed = not (row.description or row.id)
    return known.says_total(unit) and (unnamed or not is_lump_sum(unit))


def sounds_like_a_sum(row: Row, known: Vocabulary) -> bool:
    return known.says_total(row.description) or known.only("base", row.description)


def _numbers_the_columns(row: Row) -> bool:
    """A row of 1, 2, 3, … or (1), (2), (3), … under the header."""
    if row.description and not figure(row.description):
        return False
    found = [figure(cell) for cell in row.cells if cell != ""]
    values = [abs(each.point) if each and each.point else None for each in found]
    return len(values) > 3 and values == list(range(1, len(values) + 1))


def _without_amount(row: Row, below: Row | None, shapes: set[str], known: Vocabulary) -> Kind:
    label = row.label
    named = row.description or row.id
    if row.quantity is None and not row.unit and known.says_total(label):
        return Kind.REMARK
    if named and (row.quantity is not None or row.unit or row.unit_price):
        return Kind.REMARK if known.only("total", label) else Kind.LINE
    heads = below is not None and (is_parent(row, below) or may_be_parent(row, below))
    if row.description and is_numbered(row) and _shape(row.id) in shapes and not heads:
        return Kind.LINE
    return Kind.HEADING if _is_title(row, known) else Kind.REMARK


def _is_title(row: Row, known: Vocabulary) -> bool:
    title = row.description or row.section or row.label
    if (row.description and is_numbered(row)) or known.after("section", title) is not None:
        return bool(words(title))
    if (known.after("page", title) or "")[:1].isdigit():
        return False
    if not (row.description or row.section or row.id) and sum(cell != "" for cell in row.cells) > 1:
        return False  # units or names over the figures
    if note := re.match(r"([^\d:]+\w\w): \S", title):
        return known.has("alternate", note[1]) or known.has("base", note[1])
    sentence = len(title) > 90 or (title.endswith(".") and len(title) > 30)
    return bool(words(title)) and not title[:1].islower() and not sentence


def _shape(identifier: str) -> str:
    return re.sub(r"[^\W\d]+", "A", re.sub(r"\d+", "9", identifier))


def is_parent(row: Row, below: Row) -> bool:
    """As 2 and 2.0 are of 2.1, and B is of B1."""
    return _extends(row.line, below.line) or _extends(row.code, below.code)


def _extends(short: str, long: str) -> bool:
    if not short or long == short or long[:1] != short[0]:
        return False
    stem = re.sub(r"([. ]0+)*\.?$", "", short)
    rest = r"[. -]" if stem[-1:].isdigit() else r"[. -]?\d"
    return bool(stem) and long.startswith(stem) and bool(re.match(rest, long[len(stem) :]))


def may_be_parent(row: Row, below: Row) -> bool:
    """As 2 may be of 21, and 200 of 201."""
    stem = row.id.rstrip("0") if row.id.endswith("00") else row.id
    return bool(stem) and below.id != row.id and below.id.startswith(stem)


def _join_long_posts(entries: list[Entry]) -> None:
    """A post may run over several rows: its number and title first, and its figures last."""
    priced = [at for at, entry in enumerate(entries) if entry.row.quantity is not None]
    for at, following in zip(priced, [*priced[1:], None], strict=False):
        row, start = entries[at].row, at - 1
        while start >= 0 and _is_prose(entries[start]):
            start -= 1
        first = entries[start].row
        opens = start >= 0 and entries[start].amount is None and first.quantity is None
        if row.id or entries[at].kind != Kind.LINE or not opens or not is_numbered(first):
            continue
        below = entries[at + 1 : (following or at) + 1]
        if below and not any(entry.row.id for entry in below):
            continue  # a numbered heading over several lines that have no numbers
        row.line, row.code, row.unit = first.line, first.code, row.unit or first.unit
        row.description = " ".join(
            filter(None, (e.row.description for e in entries[start : at + 1]))
        )
        for entry in entries[start:at]:
            entry.kind = Kind.REMARK


def _is_prose(entry: Entry) -> bool:
    return entry.kind in (Kind.HEADING, Kind.REMARK) and entry.amount is None and not entry.row.id
