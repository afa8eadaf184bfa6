"""A check speaks of files and keys. Someone at the page sees only a form and its labels."""

import re

from sluice.web.offers import OFFERS

_LABELS = {
    **{field.name: field.label for offer in OFFERS.values() for field in offer.fields},
    "adjusted_saving": "The net amount",
    "approach": "The proposal",
    "category": "Kind of fault",
    "requirement": "Requirement",
}
_PLACE = re.compile(r"^ *(?:verdicts/\S+\.md|The feedback)(?:[:,] (?:line \d+: )?)", re.MULTILINE)
_RULE = re.compile(r" \[[a-z-]+\]$", re.MULTILINE)
_KEY = re.compile(r"`(\w+)`")


def in_page_words(message: str) -> str:
    def label(key: re.Match[str]) -> str:
        name = _LABELS.get(key[1], key[1].replace("_", " ")).removeprefix("Or ")
        return f"“{name[0].upper()}{name[1:]}”"

    lines = _KEY.sub(label, _RULE.sub("", _PLACE.sub("", message))).split("\n")
    return "\n".join(line[:1].upper() + line[1:] for line in lines)
