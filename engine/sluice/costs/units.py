"""Units of measure: which spellings mean the same, and which have no unit price to compare."""

import re
import tomllib
import unicodedata
from functools import cache

from sluice.resources import SHARED

TABLE = SHARED / "units.toml"


@cache
def normal(unit: str) -> str:
    """One name for all spellings of a unit. An unknown one only loses its case and punctuation."""
    return _names().get(_bare(unit), _bare(unit))


def is_lump_sum(unit: str) -> bool:
    """Whether this is a lump sum or an allowance."""
    return normal(unit) in _table()["unmeasured"]


def _bare(unit: str) -> str:
    return re.sub(r"[\s.^_-]", "", unicodedata.normalize("NFKC", unit).casefold())


@cache
def _table() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(TABLE.read_text(encoding="utf-8"))


@cache
def _names() -> dict[str, str]:
    return {
        _bare(spelling): name
        for group in _table().values()
        for name, spellings in group.items()
        for spelling in (name, *spellings)
    }
