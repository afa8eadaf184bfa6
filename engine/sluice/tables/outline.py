"""What each row of a schedule is: a line, a heading, a total, tax or a remark.

Words suggest and arithmetic decides, since a subtotal taken for a line doubles the cost.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from sluice.costs.units import is_lump_sum
from sluice.tables.choices import Choices
from sluice.tables.layout import marks_the_columns
from sluice.tables.numbering import is_numbered, is_parent, may_be_parent, shape
from sluice.tables.rows import Row
from sluice.tables.vocabulary import Vocabulary, words

_SHARE_OF = re.compile(r"(?<=\d) ?% (of|on|av) .*")
"""In "Contingency, 10% of total", the total is another row."""


class Kind(StrEnum):
    LINE = "line"
    BARE = "amount"
    """An amount with nothing to show whether it is a lump sum or a subtotal. Settled later."""
    HEADING = "heading"
    TOTAL = "total"
    TAX = "tax"
    REMARK = "remark"
    BREAKDOWN = "part of the line above"
    AFTERWORD = "after the total"
    ALTERNATE = "alternate"
    UNWANTED = "--skip-row"


COSTS = (Kind.LINE, Kind.BARE)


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
    """A line that equals the lines next to it, as their sum would."""
    parts: Sequence[Entry] = ()
    """The rows below that an assembly is, or may be, the sum of."""

    @property
    def value(self) -> Decimal:
        return self.amount or Decimal(0)

    @property
    def states_a_sum(self) -> bool:
        return self.kind in (Kind.HEADING, Kind.TOTAL) and self.amount is not None

    @property
    def in_base_bid(self) -> bool:
        return self.kind == Kind.LINE and bool(self.amount) and not self.alternate


def sum_of(entries: Iterable[Entry]) -> Decimal:
    return sum((entry.value for entry in entries), Decimal(0))


def outline(rows: list[Row], choices: Choices, known: Vocabulary) -> list[Entry]:
    measured = [row for row in rows if row.extension is not None] or rows
    shapes = {shape(row.id) for row in measured}
    entries = []
    for row, below in zip(rows, [*rows[1:], None], strict=True):
        amount = _amount(row)
        if row.number in choices.skip_rows:
            kind = Kind.UNWANTED
        elif row.number in choices.keep_rows:
            kind = Kind.LINE
        elif amount is None:
            kind = _without_amount(row, below, shapes, known)
        elif known.after("of_which", row.description) is not None:
            kind = Kind.BREAKDOWN
        else:
            kind = _with_amount(row, below, known)
        entries.append(Entry(row, kind, amount))
    _join_long_posts(entries)
    _settle_adjustments(entries, known)
    return entries


def _settle_adjustments(entries: list[Entry], known: Vocabulary) -> None:
    """A tax on the sum above it, and a discount that is written without its minus."""
    figured = [entry for entry in entries if entry.amount]
    for above, entry, below in zip(figured, figured[1:], [*figured[2:], None], strict=False):
        if entry.kind != Kind.BARE or not entry.amount or entry.amount < 0:
            continue
        label = entry.row.description or entry.row.label
        on_a_sum = above.kind == Kind.TOTAL and not is_numbered(entry.row)
        left = below.amount if below and below.kind == Kind.TOTAL else None
        lowers = on_a_sum and left is not None and above.amount == left + entry.amount
        if lowers or known.after("deduction", label) is not None:
            entry.amount = -entry.amount
        elif on_a_sum and known.has("tax", label) and entry.amount < above.value / 3:
            entry.kind = Kind.TAX


def _amount(row: Row) -> Decimal | None:
    if row.amount is not None:
        # A form's formulas show 0 until someone fills in the price.
        return None if row.amount == 0 and row.extension is None else row.amount
    if row.quantity is None and (not row.unit or is_lump_sum(row.unit)):
        return row.unit_price
    return row.extension


def _with_amount(row: Row, below: Row | None, known: Vocabulary) -> Kind:
    if marks_the_columns(row.cells):
        return Kind.REMARK
    measured = row.extension is not None and not row.differs
    if measured and row.amount is None and known.only("total", row.label):
        return Kind.REMARK  # the sums of two columns, which mean nothing
    if row.quantity == 1 and known.only("tax", row.description):
        return Kind.TAX
    like_one_item = (row.quantity or 1) == 1 and (row.unit or is_numbered(row))
    if like_one_item and sounds_like_a_sum(row, known):
        certain = known.only("total", row.description) or known.only("subtotal", row.description)
        return Kind.TOTAL if certain else Kind.BARE
    is_rate = row.unit == "%" or any(str(cell).endswith("%") for cell in row.cells)
    if (measured or row.unit) and not is_rate and not _is_total_in(row.unit, row, known):
        return Kind.LINE
    label = _SHARE_OF.sub("%", row.label)
    if known.only("tax", known.without("total", label)):
        return Kind.TAX
    if known.says_total(label) or _is_base_with_alternates(label, known):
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


def _is_base_with_alternates(label: str, known: Vocabulary) -> bool:
    """As in "Base bid + Alt 1"."""
    rest = known.after("base", label) or ""
    return known.has("alternate", rest) or known.has("numbered_alternate", rest)


def _is_total_in(unit: str, row: Row, known: Vocabulary) -> bool:
    """Whether the word in the unit's column is a total's label, set beside its figure."""
    unnamed = not (row.description or row.id)
    return known.says_total(unit) and (unnamed or not is_lump_sum(unit))


def sounds_like_a_sum(row: Row, known: Vocabulary) -> bool:
    return known.says_total(row.description) or known.only("base", row.description)


def _without_amount(row: Row, below: Row | None, shapes: set[str], known: Vocabulary) -> Kind:
    label = row.label
    named = row.description or row.id
    if row.quantity is None and not row.unit and known.says_total(label):
        return Kind.REMARK
    if named and (row.quantity is not None or row.unit or row.unit_price):
        return Kind.REMARK if known.only("total", label) else Kind.LINE
    heads = below is not None and (is_parent(row, below) or may_be_parent(row, below))
    if row.description and is_numbered(row) and shape(row.id) in shapes and not heads:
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
    return any(map(str.isalpha, title)) and not title[:1].islower() and not sentence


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
