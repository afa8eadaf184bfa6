"""Which part of its source file the schedule is, from the account that its import left."""

import re
import shlex
from contextlib import suppress
from itertools import pairwise

_FLAGS = re.compile(r"^- Flags: (.+)$", re.MULTILINE)
_LEFT_OUT = re.compile(r"^The flags left out ([\d,]+) other rows", re.MULTILINE)
_MEANINGS = {
    "--sheet": "sheet {}",
    "--table": "table {}",
    "--bidder": "bidder {}",
    "--where": "rows where {}",
    "--skip-row": "without row {}",
    "--keep-row": "with row {}",
    "--alternates": "with the alternates",
}


def selection(account: str) -> str:
    """Such as `Rows where Contract is R-1; bidder Acme. Other rows left out: 7,502.`"""
    words: list[str] = []
    if found := _FLAGS.search(account):
        # The page can be edited by hand.
        with suppress(ValueError):
            words = shlex.split(re.sub(r"\\(.)", r"\1", found[1]))
    text = "; ".join(
        _MEANINGS[flag].format(value.replace("=", " is ", flag == "--where"))
        for flag, value in pairwise([*words, ""])
        if flag in _MEANINGS
    )
    others = _LEFT_OUT.search(account)
    left_out = f" Other rows left out: {others[1]}." if others else ""
    return text and f"{text[0].upper()}{text[1:]}.{left_out}"
