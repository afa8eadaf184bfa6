"""What a form sent, read as people type it."""

import re
from decimal import Decimal, InvalidOperation
from urllib.parse import parse_qs

from okf_tools.errors import BadInput

_LARGEST = 10**15
_DECIMALS = 8


class Form:
    def __init__(self, encoded: bytes) -> None:
        self._values = parse_qs(encoded.decode(errors="replace"), keep_blank_values=True)

    def text(self, name: str) -> str:
        return self._values.get(name, [""])[0].replace("\r\n", "\n").strip()

    def items(self, name: str) -> list[str]:
        """A list with commas or semicolons between its items."""
        return [item.strip() for item in re.split("[,;]", self.text(name)) if item.strip()]

    def range(self, name: str) -> tuple[Decimal, ...]:
        """Low, likely and high, or nothing. The likely value alone stands for all three."""
        typed = [value.strip() for value in self._values.get(name, [])]
        if not any(typed):
            return ()
        if len(typed) == 3 and not (typed[0] or typed[2]):
            typed = [typed[1]] * 3
        if len(typed) != 3 or not all(typed):
            raise BadInput("Give the low, likely and high value, or the likely value alone.")
        values = [_number(value) for value in typed]
        if values != sorted(values):
            raise BadInput(f"{', '.join(typed)} is not in the order low, likely, high.")
        return tuple(values)


def _number(typed: str) -> Decimal:
    try:
        if 0 <= (value := Decimal(typed)) < _LARGEST and value == round(value, _DECIMALS):
            return value
    except InvalidOperation:
        pass
    raise BadInput(f"{typed!r} is not a plain number from zero up, such as 12.5.")
