"""Text from users and models, made inert for Markdown."""

import re

from okf_tools import markdown

# Cells, strike-through and mathematics, which forges add to Markdown; then what opens a block.
_EXTENSIONS = re.compile(r"[|~$>]")
_OPENS_A_BLOCK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[#=+-]))")


def escape(text: str) -> str:
    """`text` on one line that renders as itself: in a paragraph, a heading or a table cell."""
    return _OPENS_A_BLOCK.sub(r"\1\\", _EXTENSIONS.sub(r"\\\g<0>", markdown.escape(text)))
