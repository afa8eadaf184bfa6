"""Which section each line is in, and whether that is an alternate."""

import re

from sluice.tables.numbering import is_numbered, is_parent, may_be_parent
from sluice.tables.outline import Entry, Kind
from sluice.tables.vocabulary import Vocabulary, words

_KINDS = ("alternate", "numbered_alternate")
_NUMBER = r"(no |nr )?(\d+[a-z]?|[a-z]\d*|[ivx]+)\b"


def is_alternate(title: str, known: Vocabulary) -> bool:
    if known.has("base", title) and known.after("alternate", title) is None:
        return False
    parts = words(title).split()
    tails = (known.after("numbered_alternate", " ".join(parts[at:])) for at in range(len(parts)))
    numbered = any(tail is not None and re.match(_NUMBER, tail) for tail in tails)
    return numbered or known.has("alternate", title) or known.only("numbered_alternate", title)


def assign(entries: list[Entry], opening: str, known: Vocabulary) -> None:
    """Give each entry its section. `opening` is what stands right above the header."""
    section, alternate = opening, is_alternate(opening, known)
    parents: list[Entry] = []  # the numbered headings whose numbers are still being extended
    umbrella = False  # an alternate with headings of its own lasts until its total
    for entry, below in zip(entries, [*entries[1:], None], strict=True):
        row = entry.row
        while parents and _has_ended(parents[-1], entry):
            parents.pop()
            section, alternate = (
                (parents[-1].section, parents[-1].alternate) if parents else ("", False)
            )
        title = _title(entry) if entry.kind == Kind.HEADING else row.section
        if title and title != section and entry.kind in (Kind.HEADING, Kind.LINE, Kind.BARE):
            umbrella = umbrella and not known.has("base", title)
            inherited = umbrella or any(parent.alternate for parent in parents)
            section, alternate = title, inherited or is_alternate(title, known)
            if below and entry.kind == Kind.HEADING and _heads(entry, below):
                parents.append(entry)
            elif below and entry.kind == below.kind == Kind.HEADING:
                umbrella = alternate
        entry.section = section
        entry.alternate = alternate or (entry.kind == Kind.LINE and _is_marked(entry, known))
        if entry.kind == Kind.TOTAL and is_alternate(row.label, known):
            section, alternate, umbrella = "", False, False


def _heads(heading: Entry, entry: Entry) -> bool:
    """2 heads 2.1, and also 21 where it states a sum. An assembly heads its parts."""
    if heading.parts:
        return entry.row.number <= heading.parts[-1].row.number
    rows = heading.row, entry.row
    return is_parent(*rows) or (heading.amount is not None and may_be_parent(*rows))


def _has_ended(heading: Entry, entry: Entry) -> bool:
    return bool(heading.parts or is_numbered(entry.row)) and not _heads(heading, entry)


def _title(entry: Entry) -> str:
    row = entry.row
    if row.description:
        return f"{row.id} {row.description}".strip()
    return row.section or row.label


def _is_marked(entry: Entry, known: Vocabulary) -> bool:
    """A line that says it is an alternate: "Alternate 2: slate roof", or the number ALT-2."""
    row = entry.row
    if row.alternate and not known.only("no", row.alternate):
        return True
    if not any(known.has(kind, f"{row.id} {row.description}") for kind in _KINDS):
        return False
    for said in (row.id, re.sub(r"^(?i:add|deduct|bid)\W+", "", row.description)):
        for kind in _KINDS:
            tail = known.after(kind, said)
            if tail is not None and (
                re.match(r"(no |nr )?\d+\b", tail) or re.match(r"\w+( \w)? ?[:–-] ", said)
            ):
                return True
    return any(
        known.only("alternate", aside) for aside in re.findall(r"\(([^()]*)\)", row.description)
    )
