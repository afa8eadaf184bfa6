"""The stored cost schedule. It lives here because the gate must tell when a line has changed."""

import csv
import io
from collections.abc import Iterable
from dataclasses import dataclass, fields
from decimal import Decimal, InvalidOperation

from okf_tools.errors import BadInput
from sluice_gate.layout import SCHEDULE


@dataclass(frozen=True, slots=True)
class Line:
    """One row of the schedule. `line` is its identity; codes repeat, and may be missing.

    A lump sum may have no quantity or unit price. An unpriced line has no amount either.
    """

    line: str
    section: str
    code: str
    description: str
    unit: str
    quantity: Decimal | None
    unit_price: Decimal | None
    amount: Decimal | None


COLUMNS = tuple(field.name for field in fields(Line))
_FIX = "Correct it, or bring the table in with `sluice import schedule FILE`."


def parse(data: bytes) -> dict[str, Line]:
    """The lines of `costs/schedule.csv` by identity, in the file's order."""
    try:
        header, *rows = csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    except (ValueError, csv.Error) as error:
        raise BadInput(f"{SCHEDULE} is not a UTF-8 CSV table ({error}). {_FIX}") from None
    if tuple(header) != COLUMNS:
        raise BadInput(f"{SCHEDULE} must have the header {','.join(COLUMNS)}. {_FIX}")
    lines: dict[str, Line] = {}
    for number, row in enumerate(rows, 2):
        if not any(row):
            continue
        try:
            line, section, code, description, unit, quantity, price, amount = row
            if not line or line in lines:
                raise ValueError(f"each row needs its own `line`, not {line!r}")
            numbers = _number(quantity), _number(price), _number(amount)
        except ValueError as error:
            raise BadInput(f"{SCHEDULE}, row {number}: {error}. {_FIX}") from None
        lines[line] = Line(line, section, code, description, unit, *numbers)
    return lines


def dump(lines: Iterable[Line]) -> bytes:
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(COLUMNS)
    for line in lines:
        values = (getattr(line, column) for column in COLUMNS)
        writer.writerow(f"{value:f}" if isinstance(value, Decimal) else value for value in values)
    return table.getvalue().encode()


def _number(text: str) -> Decimal | None:
    if not text:
        return None
    try:
        if (number := Decimal(text)).is_finite():
            return number
    except InvalidOperation:
        pass
    raise ValueError(f"{text!r} is not a plain number such as 1234.50")
