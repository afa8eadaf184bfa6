"""Text from users and models, made inert for Markdown."""

import re

_INLINE = re.compile(r"[\\`*_\[\]<>|~$]|&(?=#?\w+;)")
_OPENS_A_BLOCK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[#=+-]))")


def escape(text: str) -> str:
    """`text` on one line that renders as itself: in a paragraph, a heading or a table cell."""
    inline = _INLINE.sub(r"\\\g<0>", " ".join(text.split()))
    return _OPENS_A_BLOCK.sub(r"\1\\", inline)
