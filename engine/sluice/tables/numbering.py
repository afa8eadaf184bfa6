"""What the numbers and codes of rows say about them, and about which stands under which."""

import re

from sluice.tables.rows import Row
from sluice.tables.vocabulary import words


def is_numbered(row: Row) -> bool:
    """Whether the row has a number or code of its own, rather than a label in that column."""
    return (
        bool(re.fullmatch(r"\S*\d\S*|\S{1,2}|[A-Z]{1,4}([- ]\S+)?", row.id))
        and (bool(row.description) or row.quantity is not None)
        and words(row.id) not in ("sum", "vat", "mva", "tax", "gst")
    )


def shape(identifier: str) -> str:
    return re.sub(r"[^\W\d]+", "A", re.sub(r"\d+", "9", identifier))


def is_parent(row: Row, below: Row) -> bool:
    """As 2 and 2.0 are of 2.1, and B is of B1."""
    return _extends(row.line, below.line) or _extends(row.code, below.code)


def _extends(short: str, long: str) -> bool:
    if not short or long == short or long[:1] != short[0]:
        return False
    stem = re.sub(r"([. ]0+)*\.?$", "", short)
    rest = r"[. -]" if stem[-1:].isdigit() else r"[. -]?\d"
    return bool(stem) and long.startswith(stem) and bool(re.match(rest, long[len(stem) :]))


def may_be_parent(row: Row, below: Row) -> bool:
    """As 2 may be of 21, and 200 of 201."""
    stem = row.id.rstrip("0") if row.id.endswith("00") else row.id
    return bool(stem) and below.id != row.id and below.id.startswith(stem)
