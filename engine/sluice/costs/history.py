"""The stored price history, `costs/prices.csv`."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal, InvalidOperation
from itertools import batched
from operator import itemgetter
from typing import Any, NamedTuple

from okf_tools.errors import BadInput
from sluice_gate.layout import PRICES

ROLES = ("awarded", "bid", "estimate")


class Price(NamedTuple):
    """One earlier price, or a summary of several, whose `unit_price` is then their average.

    A summary's `quantity` is the total that was bought, and `count` the number of prices. Either
    may be unknown. A "number of items" that times the average gives the total is a quantity.
    """

    code: str
    description: str
    unit: str
    quantity: Decimal | None
    unit_price: Decimal
    date: str = ""
    """2024-03-01, 2024-03, 2024 or empty."""
    project: str = ""
    role: str = "awarded"
    low: Decimal | None = None
    high: Decimal | None = None
    count: int | None = None  # type: ignore[assignment]  # hides tuple.count, which nobody needs


COLUMNS = Price._fields
_PLAIN = COLUMNS[: COLUMNS.index("low")]
_BATCH = 500  # few enough rows alive at once to keep the garbage collector idle
_FIX = "Correct it, or bring the table in with `sluice import prices FILE`."


class _Column(dict[Any, int]):
    """A column as its distinct values, in order, and each row's place among them.

    Most cells repeat, so this is small, and each value needs converting only once.
    """

    def __init__(self, cells: Iterable[object] = ()) -> None:
        self.places: list[int] = []
        self.add(cells)

    def add(self, cells: Iterable[object]) -> None:
        self.places += map(self.__getitem__, cells)

    def __missing__(self, value: object) -> int:
        self[value] = place = len(self)
        return place


Columns = list[tuple[list[Any], list[int]]]
"""For each of `COLUMNS`, its values and each row's place among them."""


def parse(data: bytes) -> list[Price]:
    """The rows of `costs/prices.csv`, in the file's order."""
    cells = (map(values.__getitem__, places) for values, places in columns(data))
    return list(map(Price, *cells, strict=True))


def columns(data: bytes) -> Columns:
    """The same table by column, which is quicker to read and smaller."""
    rows = _rows(data)
    try:
        header = tuple(next(rows, _PLAIN))
        if header not in (_PLAIN, COLUMNS):
            raise BadInput(f"{PRICES} must have the header {','.join(_PLAIN)}. {_FIX}")
        found = [_Column() for _ in header]
        for batch in batched(filter(any, rows), _BATCH, strict=False):
            for column, cells in zip(found, zip(*batch, strict=True), strict=True):
                column.add(cells)
        read = [
            (list(map(_READERS.get(name, str), column)), column.places)
            for name, column in zip(header, found, strict=True)
        ]
    except (UnicodeError, csv.Error) as error:
        raise BadInput(f"{PRICES} is not a UTF-8 CSV table ({error}). {_FIX}") from None
    except ValueError:
        raise BadInput(f"{PRICES}, {next(_problems(data))}. {_FIX}") from None
    return read + [([None], [0] * len(found[0].places))] * (len(COLUMNS) - len(header))


def by_column(rows: Sequence[Price]) -> Columns:
    found = (_Column(map(itemgetter(at), rows)) for at in range(len(COLUMNS)))
    return [(list(column), column.places) for column in found]


def dump(rows: Iterable[Price]) -> bytes:
    """The table, with the columns `low`, `high` and `count` only where a row is a summary."""
    rows = list(rows)
    header = COLUMNS if any(row[len(_PLAIN) :] != (None,) * 3 for row in rows) else _PLAIN
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(
        [f"{value:f}" if type(value) is Decimal else value for value in row[: len(header)]]
        for row in rows
    )
    return table.getvalue().encode()


def first_day(text: str) -> date:
    """The day that a stored date starts on: 2024 and 2024-01 both start on 1 January."""
    try:
        return date.fromisoformat(text + "-01" * (2 - text.count("-")))
    except ValueError:
        raise ValueError(f"{text!r} is not a date such as 2024-03-01, 2024-03 or 2024") from None


def _rows(data: bytes) -> Iterator[list[str]]:
    return csv.reader(io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", newline=""))


def _problems(data: bytes) -> Iterator[str]:
    rows = _rows(data)
    header = next(rows)
    for number, row in enumerate(rows, 2):
        if not any(row):
            continue
        if len(row) != len(header):
            yield f"row {number}: it has {len(row)} cells, and the header has {len(header)}"
        for name, text in zip(header, row, strict=False):
            try:
                _READERS.get(name, str)(text)
            except ValueError as error:
                yield f"row {number}, {name}: {error}"


def _number(text: str) -> Decimal:
    try:
        if (number := Decimal(text)).is_finite():
            return number
    except InvalidOperation:
        pass
    raise ValueError(f"{text!r} is not a plain number such as 1234.50")


def _optional(text: str) -> Decimal | None:
    return _number(text) if text else None


def _count(text: str) -> int | None:
    if text and not (text.isdecimal() and len(text) < 10):
        raise ValueError(f"{text!r} is not a whole number of prices")
    return int(text) if text else None


def _date(text: str) -> str:
    if text:
        first_day(text)
    return text


def _role(text: str) -> str:
    if text and text not in ROLES:
        raise ValueError(f"{text!r} is not one of {', '.join(ROLES)}")
    return text or "awarded"


_READERS: dict[str, Callable[[str], object]] = {
    "quantity": _optional,
    "unit_price": _number,
    "date": _date,
    "role": _role,
    "low": _optional,
    "high": _optional,
    "count": _count,
}
