"""Dates as people type them. 04/08/2026 is read only where something tells day from month."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta

from dateutil.parser import parse, parserinfo

_ISO = re.compile(r"(?<!\d)((?:19|20)\d\d)([-/._]?)(\d\d?)\2(\d\d?)(?!\d)")
_NUMERIC = re.compile(r"(?<![\d./-])(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?![\d/-])")
_PERIOD = re.compile(r"(?:FY ?)?((?:19|20)\d\d)(?:[-/](0[1-9]|1[0-2]))?")
_EXCEL_EPOCH = date(1899, 12, 30)


class _Months(parserinfo):
    MONTHS = [  # noqa: RUF012
        ("Jan", "January", "januar"),
        ("Feb", "February", "februar"),
        ("Mar", "March", "mars"),
        ("Apr", "April"),
        ("May", "mai"),
        ("Jun", "June", "juni"),
        ("Jul", "July", "juli"),
        ("Aug", "August"),
        ("Sep", "Sept", "September"),
        ("Oct", "October", "okt", "oktober"),  # type: ignore[list-item]
        ("Nov", "November"),
        ("Dec", "December", "des", "desember"),  # type: ignore[list-item]
    ]


_MONTH = "|".join(name for names in _Months.MONTHS for name in names)
_WORDED = re.compile(
    rf"\b(\d\d?(st|nd|rd|th|\.)?[ -]?)?({_MONTH})\b\.?[ -]"
    r"(\d\d?(st|nd|rd|th)?,? )?(\d{4}|(?<=-)\d\d)\b",
    re.IGNORECASE,
)


def of_cell(text: str) -> dict[str, str]:
    """The stored form of a cell's date under each order that can read it: "dmy" and "mdy"."""
    if period := _PERIOD.fullmatch(text):
        return _either("-".join(filter(None, period.groups())))
    if month := re.fullmatch(r"(0?[1-9]|1[0-2])[-/.]((?:19|20)\d\d)", text):
        return _either(f"{month[2]}-{month[1]:0>2}")
    if re.fullmatch(r"[2-6]\d{4}(\.\d+)?", text):  # a spreadsheet's day number
        return _either((_EXCEL_EPOCH + timedelta(int(float(text)))).isoformat())
    return within(text)


def within(text: str) -> dict[str, str]:
    """The same for a date that is somewhere in a title or a file's name."""
    with suppress(ValueError, OverflowError):
        if (found := _ISO.search(text)) and (found[2] or len(found[0]) == 8):
            return _either(date(*map(int, found.group(1, 3, 4))).isoformat())
        if found := _WORDED.search(text):
            day = parse(found[0], _Months(dayfirst=True), default=datetime(2000, 1, 1)).date()
            return _either(day.isoformat()[: 10 if found[1] or found[4] else 7])
    readings = {}
    if found := _NUMERIC.search(text):
        first, second, year = map(int, found.group(1, 3, 4))
        year += 0 if year > 99 else 2000 if year < 70 else 1900
        for order, (day_of_month, month) in {
            "dmy": (first, second),
            "mdy": (second, first),
        }.items():
            with suppress(ValueError):
                readings[order] = date(year, month, day_of_month).isoformat()
        if found[2] == "." and "dmy" in readings:  # only those who put the day first use full stops
            return {"dmy": readings["dmy"]}
    return readings


def _either(stored: str) -> dict[str, str]:
    return {"dmy": stored, "mdy": stored}


def orders(readings: Iterable[dict[str, str]], hints: set[str]) -> list[str]:
    """The orders that can read every date. A known day among `hints` decides between two."""
    every = list(readings)
    possible = [order for order in ("dmy", "mdy") if all(order in each for each in every)]
    if len(possible) < 2 or all(each["dmy"] == each["mdy"] for each in every):
        return possible[:1]
    telling = [each for each in every if each["dmy"] != each["mdy"]]
    hinted = [order for order in possible if {each[order] for each in telling} & hints]
    return hinted or possible
