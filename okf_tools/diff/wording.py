"""A comparison in words: as plain text, or as Markdown for a pull request."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from okf_tools.diff import Diff
from okf_tools.diff.changes import Change, FieldChange
from okf_tools.markdown import escape

NOTHING = "No differences."

_VALUE_LENGTH = 120
_json = json.JSONEncoder(ensure_ascii=False).encode


class Item(NamedTuple):
    subject: str
    note: str = ""
    details: Sequence[str] = ()


Blocks = dict[str, list[Item]]
"""Items under headings. A heading without items is left out."""


def blocks(diff: Diff) -> Blocks:
    return {
        "Added": [Item(each.path, each.title) for each in diff.added],
        "Removed": [Item(each.path, each.title) for each in diff.removed],
        "Renamed": [Item(f"{c.old_path} → {c.path}", "", [*_details(c)]) for c in diff.renamed],
        "Changed": [Item(each.path, each.title, [*_details(each)]) for each in diff.changed],
        "Reformatted only": [Item(path) for path in diff.reformatted],
        "Other files": [Item(path, fate) for path, fate in diff.files.items()],
    }


def as_text(found: Blocks) -> str:
    lines = []
    for heading, items in found.items():
        lines += ["", f"{heading} ({len(items):,})"] if items else []
        for subject, note, details in items:
            lines.append(f"  {subject}  {' '.join(note.split())}".rstrip())
            lines += [f"      {detail}" for detail in details]
    return "\n".join(lines[1:]) or NOTHING


def as_markdown(found: Blocks) -> str:
    lines = []
    for heading, items in found.items():
        lines += ["", f"### {heading} ({len(items):,})", ""] if items else []
        for subject, note, details in items:
            lines.append(f"- **{escape(subject)}** {escape(note)}".rstrip())
            lines += [f"  - {escape(detail)}" for detail in details]
    return "\n".join(lines[1:]) or NOTHING


def _details(change: Change) -> Iterator[str]:
    for name, shift in (("status", change.status), ("trust", change.trust)):
        if shift:
            yield f"{name}: {shift.old} → {shift.new}"
    for field in change.fields:
        if not (field.field == "status" and change.status):
            yield f"field {field.field}: {_field(field)}"
    for part in change.sections:
        where = f"section {_json(part.heading)}" if part.heading else "opening text"
        lines = f" (+{part.lines_added} −{part.lines_removed} lines)" * (part.change == "changed")
        yield f"{where} {part.change}{lines}"
    yield from (f"link added: {target}" for target in change.links_added)
    yield from (f"link removed: {target}" for target in change.links_removed)


def _field(change: FieldChange) -> str:
    old, new = change.old, change.new
    if isinstance(old, list) and isinstance(new, list):
        was, now = dict.fromkeys(map(_json, old)), dict.fromkeys(map(_json, new))
        marked = [f"−{_cut(item)}" for item in was if item not in now]
        marked += [f"+{_cut(item)}" for item in now if item not in was]
        if marked and not all(isinstance(item, int | float) for item in new):
            return ", ".join(marked)
    before, after = _value(old), _value(new)
    # Long values are cut, so both start shortly before the first place where they differ.
    same = next((at for at, (a, b) in enumerate(zip(before, after, strict=False)) if a != b), None)
    start = (min(len(before), len(after)) if same is None else same) - _VALUE_LENGTH // 4
    start *= max(len(before), len(after)) > _VALUE_LENGTH and start > 0
    return f"{_cut(before, start)} → {_cut(after, start)}"


def _value(value: Any) -> str:
    return "none" if value is None else _json(value)


def _cut(text: str, start: int = 0) -> str:
    end = start + _VALUE_LENGTH
    return "…" * bool(start) + text[start:end] + "…" * (len(text) > end)
