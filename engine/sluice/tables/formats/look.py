"""How a spreadsheet shows a cell, and names a column."""

import re
from typing import NamedTuple

BUILT_IN = {1: "0", 2: "0.00"}
"""The formats that Excel knows by number alone, and that can shape a code."""
STEP = 3
"""How many spaces wide one level of a spreadsheet's indent is."""

_LOCALE = re.compile(r"\[\$([^]-]*)[^]]*\]")
_LAYOUT = re.compile(r'\[[^]]*\]|[_*].|[\\"]|General')


class Look(NamedTuple):
    number_format: str = ""
    indent: int = 0
    """In spaces."""

    @property
    def _mask(self) -> str:
        """For a positive number: `[$€-407] #,##0.00;[Red]-0` gives `€ #,##0.00`."""
        return _LAYOUT.sub("", _LOCALE.sub(r"\1", self.number_format.split(";")[0])).strip()

    @property
    def beside(self) -> str:
        """The text that is shown with a number, such as its currency."""
        return re.sub(r"[#0?.,()@-]", "", self._mask).strip()

    def code(self, stored: str) -> str:
        """A number with the zeros that are shown: 1.1 as `00.00` is 01.10. No digit is dropped."""
        mask, (whole, _, decimals) = self._mask.lstrip("#"), stored.partition(".")
        if not (whole + decimals).isdecimal():
            return stored
        if found := re.fullmatch(r"(0+)(?:\.(0+))?", mask):
            decimals = decimals.ljust(len(found[2] or ""), "0")
            return f"{whole.zfill(len(found[1]))}.{decimals}".rstrip(".")
        if re.fullmatch(r"0+([ -]0+)+", mask) and not decimals and len(whole) <= mask.count("0"):
            return mask.replace("0", "{}").format(*whole.zfill(mask.count("0")))
        return stored


def letter(column: int) -> str:
    """A spreadsheet's name for a column: 0 is A, and 26 is AA."""
    return (letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
