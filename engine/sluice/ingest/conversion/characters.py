"""Characters that a model reads and a person cannot see, and those that are set above the line."""

import re

_TAGS = re.compile("[\U000e0000-\U000e007f]+")
"""An invisible copy of ASCII."""
_UNSEEN = re.compile(
    "[\u200b\u2060-\u2064\u202a-\u202e\u2066-\u2069\ufeff\u180e\u3164\U000e0100-\U000e01ef]"
    # Joiners and selectors have honest work in other scripts and in emoji, one at a time.
    "|[\u200c-\u200f\ufe00-\ufe0f](?:(?<=[ -~].)(?!\u20e3)|(?<=[\u200c-\u200f\ufe00-\ufe0e].))"
)
_RAISED = str.maketrans("0123456789+-\u2212\u2013", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")


def raised(text: str) -> str:
    """A superscript as plain text. Set on the line, 10⁷ would read as 107."""
    return text.translate(_RAISED)


def visible(text: str) -> tuple[str, list[str]]:
    """`text` without them, and what they said or how many they were."""
    if text.isascii():
        return text, []
    hidden = ["".join(chr(ord(tag) - 0xE0000) for tag in run) for run in _TAGS.findall(text)]
    text, count = _UNSEEN.subn("", _TAGS.sub("", text))
    if count:
        hidden.append(f"{count} invisible character{'s' * (count > 1)}")
    return text.replace("\xad", ""), hidden  # a soft hyphen would only break a quote
