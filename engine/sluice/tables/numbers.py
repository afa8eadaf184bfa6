"""Figures as people type them: currency signs, brackets, decimal commas and grouped thousands."""

import re
from decimal import Decimal
from typing import NamedTuple

from sluice.tables.cells import Cell, text

MAX_DIGITS = 15
"""Before the decimal mark. More than that is an identifier or a mistake, never money."""

_CURRENCIES = {
    "$": "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU BRL JMD TTD BBD BSD XCD FJD NAD",
    "KR": "NOK SEK DKK ISK",
    "¥": "JPY CNY",
    "€": "EUR",
    "£": "GBP",
    "₹": "INR",
    "₱": "PHP",
    "₦": "NGN",
    "₩": "KRW",
    "₪": "ILS",
    "RS": "INR PKR LKR NPR MUR",
    "US$": "USD",
    "C$": "CAD",
    "CA$": "CAD",
    "A$": "AUD",
    "AU$": "AUD",
    "NZ$": "NZD",
    "R$": "BRL",
}
# Not all of ISO 4217, which has ALL, TOP and CUP.
_OTHERS = (
    "AED BDT BGN BHD BWP CHF CZK EGP ETB GHS HUF IDR ILS JOD KES KRW KWD KZT MWK MYR MZN NGN OMR "
    "PGK PHP PLN QAR RON RSD RWF SAR THB TZS UAH UGX VND XAF XOF ZAR ZMW"
)
_CODES = " ".join([*_CURRENCIES.values(), _OTHERS]).split()
_NAMES = {"KRONER": "KR", "EURO": "EUR", "EUROS": "EUR", "R": "ZAR", "KSH": "KES", "KSHS": "KES"}
_RAND = r"R(?= \d.*[.,]\d\d$)"  # without its cents, "R 19" is more likely insulation
_SIGN = rf"(?:(?i:kr\.|rs\.|{'|'.join(map(re.escape, [*_CODES, *_CURRENCIES]))})|{_RAND})"
_FIGURE = re.compile(
    rf"(?P<before>[-+( ]*)(?:(?P<sign>{_SIGN})(?P<between>[-+( ]*))?"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?P<power>[eE][-+]?\d\d?)?(?:[.,]-{1,2}|\.)?"
    rf"(?P<after>[) ]*)(?P<unit>{_SIGN}|%)?(?P<last>[-) ]*| ?CR)[*^†]*",
    re.ASCII,
)
_DIGIT = re.compile(r"\d")
_ACCOUNTANTS_ZERO = re.compile(rf"\s*({_SIGN})\s*-\s*")
_LOOKALIKES = str.maketrans("−–—‑’０１２３４５６７８９．，", "----'0123456789.,")
_NOTATIONS = {
    "point": re.compile(r"(\d*|[1-9]\d{0,2}(?:([, '])(?:\d{2,3}\2)*\d{3}))(?:\.(\d+))?"),
    "comma": re.compile(r"(\d*|[1-9]\d{0,2}(?:([. '])(?:\d{3}\2)*\d{3}))(?:,(\d+))?"),
}
# The forms that large files are full of, each of which can be read one way only.
_COMMON = re.compile(
    r"(\$?)(?:(\d{1,15})|(\d{1,15}\.\d\d?|[1-9]\d{0,2}(?:,\d{3}){1,4}\.\d+))", re.ASCII
)


class Figure(NamedTuple):
    """A cell's value if the decimal mark is a point, and if it is a comma. One may be None."""

    point: Decimal | None
    comma: Decimal | None
    currency: str = ""

    @property
    def ambiguous(self) -> bool:
        return self.comma is not None and self.point is not None and self.point != self.comma

    @property
    def notation(self) -> str | None:
        """The decimal mark that this figure proves, if any."""
        if self.comma is None or (self.currency in ("$", "£") and self.ambiguous):
            return "point"
        return "comma" if self.point is None else None

    def value(self, notation: str | None = None) -> Decimal | None:
        """`notation` counts only where the figure can be read both ways."""
        return (
            self.comma
            if self.point is None or (notation == "comma" and self.ambiguous)
            else self.point
        )


def currencies(sign: str) -> set[str]:
    """The ISO codes that a sign can stand for."""
    return set(_CURRENCIES.get(sign, sign).split())


def sign(word: str) -> str:
    """The one spelling of a currency's sign, code or name. Empty for any other word."""
    found = _spelt(word)
    return found if (len(word) > 1 and found in _CODES) or found in _CURRENCIES else ""


def _spelt(typed: str) -> str:
    found = typed.upper().rstrip(".")
    return _NAMES.get(found, found)


def figure(cell: Cell) -> Figure | None:
    """What the cell says as a number, or None where it is not one."""
    if type(cell) is not str:
        value = Decimal(f"{cell:.15g}") if type(cell) in (float, int) else None
        return Figure(value, value) if value is not None and abs(cell) < 10**MAX_DIGITS else None
    if common := _COMMON.fullmatch(cell):
        dollar, whole, pointed = common.groups()
        value = Decimal(whole or pointed.replace(",", ""))
        return Figure(value, value if whole else None, dollar)
    if len(cell) > 60:
        return None
    if not _DIGIT.search(cell):
        nil = _ACCOUNTANTS_ZERO.fullmatch(cell)
        return nil and Figure(Decimal(0), Decimal(0), _spelt(nil[1]))
    found = _FIGURE.fullmatch(text(cell).translate(_LOOKALIKES))
    if not found:
        return None
    marks = found["before"] + (found["between"] or "") + found["after"] + found["last"]
    if marks.count("(") != marks.count(")"):
        return None
    minus = "-" if marks.strip("+ ") else ""
    percent = found["unit"] == "%"
    power = "e-2" if percent else found["power"] or ""
    point, comma = (_value(minus, found["digits"], power, form) for form in _NOTATIONS.values())
    typed = found["sign"] or ("" if percent else found["unit"]) or ""
    return None if point is comma is None else Figure(point, comma, _spelt(typed))


def _value(minus: str, digits: str, power: str, notation: re.Pattern[str]) -> Decimal | None:
    found = notation.fullmatch(digits)
    if not found:
        return None
    whole = found[1].replace(found[2], "") if found[2] else found[1]
    value = Decimal(f"{minus}{whole}.{found[3] or ''}{power}")
    return value if value.adjusted() < MAX_DIGITS else None
