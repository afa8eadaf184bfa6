"""What a report is made of. All text here is plain: each format escapes it in its own way."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Literal

from sluice.proposals.measure import Kind, PastPrice

Tone = Literal["plain", "good", "caution", "bad"]


@dataclass(frozen=True)
class Figure:
    """An exact number, and how to show it. A percentage is held as a fraction."""

    value: Decimal
    digits: int = 0
    percent: bool = False
    signed: bool = False

    def __str__(self) -> str:
        value = self.value * 100 if self.percent else self.value
        shown = value.scaleb(self.digits).to_integral_value(ROUND_HALF_UP).scaleb(-self.digits)
        sign = "−" if shown < 0 else "+" if shown and self.signed else ""
        return f"{sign}{abs(shown):,.{self.digits}f}{'%' * self.percent}"


def exact(value: Decimal | None, at_least: int = 0) -> Figure | None:
    """A quantity or a unit price, with every decimal that it has."""
    if value is None:
        return None
    return Figure(value, max(at_least, -int(value.normalize().as_tuple().exponent)))


def share(part: Decimal | float, whole: Decimal | int = 1, digits: int = 1) -> Figure:
    return Figure(Decimal(str(part)) / whole if whole else Decimal(0), digits, percent=True)


@dataclass(frozen=True)
class Link:
    """Leads to a proposal's sheet."""

    text: str
    proposal: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Tag:
    text: str
    tone: Tone = "plain"

    def __str__(self) -> str:
        return self.text


Cell = str | Figure | Link | Tag | tuple[Link | Tag, ...] | None


def words(cell: Cell) -> str:
    if isinstance(cell, tuple):
        return ", ".join(map(str, cell))
    return "" if cell is None else str(cell)


@dataclass(frozen=True)
class Paragraph:
    text: str
    label: str = ""
    style: Literal["plain", "lead", "aside", "caution"] = "plain"


@dataclass(frozen=True)
class Points:
    items: Sequence[Paragraph]
    numbered: bool = False


@dataclass(frozen=True)
class Quote:
    text: str
    source: str
    clause: str = ""
    """The path of the requirement that is quoted, if it is one."""


@dataclass(frozen=True)
class Facts:
    """Named values. Those of a `strip` stand side by side, as headline figures."""

    pairs: Sequence[tuple[str, Cell]]
    strip: bool = False

    @property
    def table(self) -> Table:
        return Table([name for name, _ in self.pairs], [[value for _, value in self.pairs]])


@dataclass(frozen=True)
class Table:
    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    total: Sequence[Cell] = ()

    @property
    def numeric(self) -> list[bool]:
        rows = [*self.rows, self.total] if self.total else self.rows
        return [any(isinstance(r[at], Figure) for r in rows) for at in range(len(self.headers))]

    def without_empty_columns(self) -> Table:
        kept = [at for at in range(len(self.headers)) if any(row[at] for row in self.rows)]
        return Table(
            [self.headers[at] for at in kept],
            [[row[at] for at in kept] for row in self.rows],
            [self.total[at] for at in kept] if self.total else (),
        )


@dataclass(frozen=True)
class Card:
    kind: Kind
    title: str
    meaning: str
    headline: Figure
    facts: Sequence[tuple[str, Cell]]


@dataclass(frozen=True)
class Cards:
    """The headline figures of the two kinds. Every card has the same facts."""

    currency: str
    cards: Sequence[Card]

    @property
    def table(self) -> Table:
        names = [name for name, _ in self.cards[0].facts]
        rows: list[list[Cell]] = [["Net", *(card.headline for card in self.cards)]]
        rows += [
            [name, *(card.facts[at][1] for card in self.cards)] for at, name in enumerate(names)
        ]
        return Table([self.currency, *(f"{c.title}: {c.meaning}" for c in self.cards)], rows)


@dataclass(frozen=True)
class Bar:
    label: str | Link
    low: Decimal
    middle: Decimal
    high: Decimal
    kind: Kind
    weak: bool = False
    """Its range is assumed, or a default."""


@dataclass(frozen=True)
class Ranges:
    """Each proposal from its P10 to its P90. The register has the same figures."""

    caption: str
    bars: Sequence[Bar]


@dataclass(frozen=True)
class Tornado:
    """How far each uncertainty moves a saving, down and up."""

    caption: str
    bars: Sequence[Bar]

    @property
    def table(self) -> Table:
        rows = [
            (b.label, *(Figure(end - b.middle, signed=True) for end in (b.low, b.high)))
            for b in self.bars
        ]
        return Table(("Uncertainty", "If it goes badly", "If it goes well"), rows)


@dataclass(frozen=True)
class Distribution:
    caption: str
    kind: Kind
    percentiles: Sequence[Decimal]
    """P0 to P100."""
    marks: dict[str, Decimal]

    @property
    def table(self) -> Table:
        return Table(list(self.marks), [[Figure(value) for value in self.marks.values()]])


@dataclass(frozen=True)
class History:
    """A price against the earlier ones. The range's source says the same in words."""

    caption: str
    kind: Kind
    earlier: Sequence[PastPrice]
    scheduled: Decimal | None
    """None for a substitute, which the schedule does not price."""
    quantity: Decimal | None
    expected: tuple[Decimal, Decimal, Decimal]


Chart = Ranges | Tornado | Distribution | History


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
    anchor: str = ""
    tags: tuple[Tag, ...] = ()


Block = Paragraph | Points | Quote | Facts | Table | Cards | Chart | Section


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    status: Tag
    sections: Sequence[Section]
