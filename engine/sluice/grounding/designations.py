"""The size, type or class that tells an item from others of its kind: "No. 73", "24 inch"."""

import re
from collections.abc import Collection, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from sluice.grounding.words import SMALL, split

_UNIT = r"""(?:inch(?:es)?\b|in\b(?! the)|["”]|ft\b|f(?:oo|ee)t\b|mm\b)"""
_NUMBER = r"(?:(?:\d{1,2}[ -])?\d{1,2}/[1-9]\d?|\d{1,5}(?:\.\d{1,4})?)"
_CODE = r"(?:[a-z]{0,3}-?\d+[a-z]?|[a-z]{1,3})\b"
_AND = r"(?:,? and |,? or |, | ?x ?)"
_SIZES = rf"{_NUMBER}(?:(?:, {_NUMBER}){{0,9}},? (?:and|or) {_NUMBER}| ?x ?{_NUMBER})?"
_CODED = re.compile(rf"\b(type|class|cl)(?:e?s)?\.? ({_CODE}(?: (?:and|or) {_CODE})*)")
_NUMBERED = re.compile(rf"(?:\bnos?\b\.?|#) ?(\d+\b(?: (?:and|or) \d+\b)*)(?![ -]*{_UNIT})")
_MEASURED = re.compile(rf"({_SIZES})[ -]*({_UNIT})")
_UNITS = {"f": "ft", "m": "mm"}
"""By first letter. Any other is the inch."""
_ROMAN = {"i": "1", "ii": "2", "iii": "3", "iv": "4"}

_BEFORE_A_NEW_CODE = re.compile(r"\b(?:an?|to|with|as) (?:\w+ )?$")
_BEFORE_A_PRESENT_SIZE = re.compile(
    r"(?:^|\b(?:the|existing|all|less|fewer|shorter|shorten|omit|delete|reuse"
    r"|(?:the \w+|less) of) )"
    rf"(?:{_NUMBER}[ -]*{_UNIT}\.?{_AND})*$"
)


class Designation(NamedTuple):
    label: str
    """`Type`, `Class`, `No.` or a unit."""
    value: str
    written: str

    @property
    def is_size(self) -> bool:
        return self.label.islower()

    def __str__(self) -> str:
        parts = self.label, self.written.upper()
        return " ".join(parts[::-1] if self.is_size else parts)


def of_what_is_there(text: str, among: Collection[str]) -> tuple[Designation, ...]:
    """Those that an approach states in the words `among`, for a thing that is in the design.

    "The 24 inch pipe" is there, and "a Type B" or "to 4 inches" is wanted.
    """
    return tuple(
        one
        for one, before in _read(text)
        if all(word in among for word in split(one.written))
        and (
            _BEFORE_A_PRESENT_SIZE.search(before)
            if one.is_size
            else not _BEFORE_A_NEW_CODE.search(before)
        )
    )


def is_shown(stated: Designation, description: str) -> bool:
    if has := _values(stated.label, description):
        # Type 2 takes in Type 2B, and not Type 21.
        return any(stated.value in (one, re.sub(r"(?<=\d)[a-z]$", "", one)) for one in has)
    # Schedules write "Concrete, A" for Class A, and "Aggregate 53" for No. 53.
    return not stated.is_size and stated.written in re.findall(r"\w+", description.lower())


def are_met(stated: Collection[Designation], description: str) -> bool:
    """Whether a line has one of the values stated for each label. It may leave a size unsaid."""
    shown = {one.label for one in stated if is_shown(one, description)}
    return all(
        one.label in shown or (one.is_size and not _values(one.label, description))
        for one in stated
    )


@lru_cache(maxsize=50_000)
def _values(label: str, description: str) -> list[str]:
    return [one.value for one, _ in _read(description) if one.label == label]


def _read(text: str) -> Iterator[tuple[Designation, str]]:
    """Each designation, with the text before it."""
    text = text.lower()
    for found in _CODED.finditer(text):
        label = "Type" if found[1] == "type" else "Class"
        for code in re.split(" and | or ", found[2]):
            if code == "a" or code not in SMALL:
                value = _ROMAN.get(code, code.replace("-", ""))
                yield Designation(label, value, code), text[: found.start()]
    for found in _NUMBERED.finditer(text):
        for number in re.findall(r"\d+", found[1]):
            yield Designation("No.", number, number), text[: found.start()]
    for found in _MEASURED.finditer(text):
        for size in re.split(_AND, found[1]):
            value = str(sum(map(Fraction, re.split("[ -]", size))))  # 1 1/2 is 1.50
            yield Designation(_UNITS.get(found[2][0], "inch"), value, size), text[: found.start()]
