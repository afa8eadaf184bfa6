"""An amount of money as it is typed on a command line."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from okf_tools.errors import BadInput
from sluice.tables.numbers import currencies, figure

_CODE = re.compile(r"^\s*([A-Za-z]{3})(?![A-Za-z])|(?<![A-Za-z])([A-Za-z]{3})\s*$")


@dataclass(frozen=True)
class Amount:
    value: Decimal
    sign: str
    """A currency's sign or code, if one was typed."""

    @classmethod
    def parse(cls, typed: str, flag: str) -> Self:
        code = _CODE.search(typed)
        found = None if "%" in typed else figure(_CODE.sub("", typed, count=1).strip())
        # As in a verdict, 40,000 is forty thousand, and 40.000 could be either.
        unclear = found is None or (found.ambiguous and not found.notation and "." in typed)
        if found is None or unclear or (value := found.value(None)) is None:
            raise BadInput(
                f"{flag} {typed!r} is not one clear amount. Write it as 60000 or 60000.50."
            )
        return cls(value, (code[1] or code[2]).upper() if code else found.currency)

    def may_be_in(self, currency: str) -> bool:
        return not self.sign or currency in currencies(self.sign)
