"""What changed in one concept, by meaning: quoting, wrapping and line endings do not count."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Literal

import pyromark
from msgspec import Struct

from okf_tools import links, markdown, sections, trust
from okf_tools.concepts import Concept

_SPACE_OUTSIDE_CODE = re.compile(r"(<pre>.*?</pre>)|\s+", re.DOTALL)


class FieldChange(Struct):
    field: str
    """Nested keys are joined with dots."""
    old: Any
    new: Any


class SectionChange(Struct):
    heading: str
    """With the headings above it. The text before the first heading has none."""
    change: Literal["added", "removed", "changed", "moved"]
    lines_added: int = 0
    lines_removed: int = 0


class Shift(Struct):
    old: str
    new: str


class Change(Struct):
    path: str
    title: str
    type: str
    old_path: str
    fields: list[FieldChange]
    sections: list[SectionChange]
    links_added: list[str]
    links_removed: list[str]
    status: Shift | None
    trust: Shift | None

    @property
    def is_empty(self) -> bool:
        return not (self.fields or self.sections or self.links_added or self.links_removed)


def change(old: Concept, new: Concept, versions: Shift, moved: Mapping[str, str]) -> Change:
    """`moved` maps old paths to new ones, so that a link which follows a rename is no change."""
    parts: list[SectionChange] = []
    before: set[str] = set()
    after: set[str] = set()
    if old.path == new.path and not (old.meta or old.body or new.meta or new.body):
        parts = [SectionChange("", "changed")]  # Too large to read, and its bytes differ.
    elif old.body != new.body or old.path != new.path:
        was, now = markdown.outline(old.body), markdown.outline(new.body)
        parts = list(_section_changes(_sections(old, was), _sections(new, now)))
        if old.path != new.path or [k.target for k in was.links] != [k.target for k in now.links]:
            before = _destinations(old.path, was, lambda path: moved.get(path, path))
            after = _destinations(new.path, now, lambda path: moved.get(path, path))
    return Change(
        path=new.path,
        title=new.title,
        type=new.type,
        old_path=old.path,
        fields=list(_field_changes(old.meta, new.meta, "")),
        sections=parts,
        links_added=sorted(after - before),
        links_removed=sorted(before - after),
        status=_shift(old.status, new.status),
        trust=_shift(trust.tier(old.meta, versions.old), trust.tier(new.meta, versions.new)),
    )


def _shift(old: str, new: str) -> Shift | None:
    return None if old == new else Shift(old, new)


def _field_changes(old: dict[str, Any], new: dict[str, Any], at: str) -> Iterator[FieldChange]:
    for key in old | new:
        was, now = old.get(key), new.get(key)
        if isinstance(was, dict) and isinstance(now, dict):
            yield from _field_changes(was, now, f"{at}{key}.")
        elif repr(was) != repr(now) and _meaning(was, at + key) != _meaning(now, at + key):
            yield FieldChange(at + key, was, now)


def _meaning(value: Any, field: str = "") -> object:
    if value in (None, "", []):
        return None
    if field in ("tags", "sources", "verified", "parameters") and not isinstance(value, list):
        value = [value]
    if isinstance(value, list):
        return set(map(str, value)) if field == "tags" else [_meaning(item) for item in value]
    if isinstance(value, dict):
        return {key: _meaning(item) for key, item in value.items()}
    return trust.instant(value) or str(value).strip()


def _sections(concept: Concept, outline: markdown.Outline) -> dict[str, str]:
    found = {}
    seen: Counter[str] = Counter()
    for trail, text in sections.split(concept.body, outline.headings):
        if text.strip():
            seen[name := sections.TRAIL.join(trail)] += 1
            found[name if seen[name] == 1 else f"{name} ({seen[name]})"] = text
    return found


def _section_changes(old: dict[str, str], new: dict[str, str]) -> Iterator[SectionChange]:
    old_order = (heading for heading in old if heading in new)
    for heading, text in new.items():
        if heading not in old:
            yield SectionChange(heading, "added", *_line_counts("", text))
            continue
        in_place = next(old_order) == heading
        if not _reads_the_same(old[heading], text):
            yield SectionChange(heading, "changed", *_line_counts(old[heading], text))
        elif not in_place:
            yield SectionChange(heading, "moved")
    for heading, text in old.items():
        if heading not in new:
            yield SectionChange(heading, "removed", *_line_counts(text, ""))


def _reads_the_same(old: str, new: str) -> bool:
    return old == new or (old.split() == new.split() and _rendered(old) == _rendered(new))


def _rendered(text: str) -> str:
    html = pyromark.html(text.replace("\r\n", "\n").rstrip(), options=markdown.OPTIONS)
    return _SPACE_OUTSIDE_CODE.sub(lambda found: found[1] or " ", html)


def _line_counts(old: str, new: str) -> tuple[int, int]:
    was, now = (set(map(str.rstrip, text.split("\n"))) - {""} for text in (old, new))
    return len(now - was), len(was - now)


def _destinations(path: str, outline: markdown.Outline, now: Callable[[str], str]) -> set[str]:
    found = set()
    for target in {link.target for link in outline.links}:
        inner = None if links.is_external(target) else links.resolve(path, target)
        _, mark, anchor = target.partition("#")
        found.add(target if inner is None else now(inner) + mark + anchor)
    return found
