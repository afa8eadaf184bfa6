"""Compares a verdict's page with the one that its run wrote, as a reader would."""

import re

INSTRUCTIONS = "## How to decide"
"""The last section of a page, which an expert may tidy away."""

# What editors and Markdown formatters change: the width of a table's rule, the bullet, and
# where a quotation wraps.
_TABLE_RULE = re.compile(r"^[ |:]*-[ |:-]*$", re.MULTILINE)
_MARGIN = re.compile(r"^ *(?:>|[-+*] )", re.MULTILINE)


def alteration(written: str, shown: str) -> str | None:
    """Where `shown` first says something other than `written`, in words. None if nowhere."""
    if shown.split() == written.split():
        return None
    words = _words(shown)
    if words == _words(written.partition(f"\n{INSTRUCTIONS}")[0]):
        return None
    at = 0
    for line in written.splitlines():
        expected = _words(line)
        if words[at : at + len(expected)] != expected:
            return f"at or just before “{line}”"
        at += len(expected)
    return f"from “{' '.join(words[at : at + 8])}” on" if words[at:] else None


def _words(text: str) -> list[str]:
    bare = _MARGIN.sub("", _TABLE_RULE.sub("", "\n".join(text.splitlines())))
    return bare.replace("\\", "").replace("_", "*").replace("|", " | ").split()
