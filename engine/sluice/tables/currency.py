"""The currency of a file's prices, from wherever the file shows it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from okf_tools.errors import BadInput
from sluice.tables.layout import Header, Table
from sluice.tables.numbers import currencies, sign
from sluice.tables.offers import Offer
from sluice.tables.vocabulary import Vocabulary

_TOKEN = re.compile(r"[A-Z]{0,2}[$€£¥₹₱₦₩₪]|[^\W\d]+")
_BRACKETED = re.compile(r"[(\[]([^)\]]*)")
_RUND_SUM = ("RS", "rs")
"""Norwegian for a lump sum, and no rupees."""


@dataclass
class Denomination:
    """What the tables of one file say of their currency."""

    signs: set[str] = field(default_factory=set)
    norwegian: bool = False
    """Whether the headers are."""

    @property
    def codes(self) -> set[str]:
        """The currencies that fit every sign. Empty where there is no sign."""
        found = set.intersection(*map(currencies, self.signs)) if self.signs else set()
        return {"NOK"} if self.norwegian and "NOK" in found else found

    def allows(self, code: str) -> bool:
        return not self.signs or code in self.codes

    def __str__(self) -> str:
        return min(self.codes) if len(self.codes) == 1 else min(self.signs).lower()

    def note(self, table: Table, offer: Offer, typed: set[str], known: Vocabulary) -> None:
        """Add what a table shows for one offer. `typed` has the signs in its figures."""
        self.signs |= typed
        for column in offer.columns:
            self.signs.update(_over(table, table.headers[column]))
        if self.signs and not self.codes:
            raise BadInput(
                f"{table.sheet.place()} mixes currencies: {' and '.join(sorted(self.signs))}. "
                "Convert the prices to the project's currency."
            )
        # A title or a format may be left over from a template, so it only narrows the rest down.
        for hint in _hints(table, offer, known):
            if not self.signs or self.codes & currencies(hint):
                self.signs.add(hint)
        names = " ".join(header.name for header in table.headers)
        self.norwegian |= known.has("norwegian", names) and not known.has("neighbouring", names)


def _signs(said: str) -> list[str]:
    return list(filter(None, map(sign, _TOKEN.findall(said))))


def _over(table: Table, header: Header) -> Iterator[str]:
    """The signs in a header, or alone in a cell right below it."""
    if header.meaning.label:  # a bidder may well be called CAD Paving
        symbols = re.findall(r"\S*[$€£¥₹₱₦₩₪]", header.name)
        yield from _signs(" ".join([*symbols, *_BRACKETED.findall(header.name)]))
    else:
        yield from _signs(header.name)
    below = (row[header.column] for row in table.rows[:2])
    yield from filter(
        None, (sign(str(cell).strip("()[] ")) for cell in below if cell not in _RUND_SUM)
    )


def _hints(table: Table, offer: Offer, known: Vocabulary) -> Iterator[str]:
    for cells in table.captions.values():
        if known.has("currency_note", said := " ".join(cells)):
            yield from _signs(said)[:1]
    for column in offer.columns:
        yield from _signs(table.sheet.beside(column))
