"""Rules for the fields that OKF defines. Each docstring is the rule's public description."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from okf_tools import trust
from okf_tools.check.findings import InFile, shown
from okf_tools.check.page import Page
from okf_tools.frontmatter import Keys, entries

STATUSES = ("draft", "stable", "deprecated")

_ACTOR = re.compile(r"[A-Za-z][\w+.-]*:\S.*|[^\s/:]+/\S+")
_ABSENT: tuple[object, ...] = (None, "", [])


def bad_field(page: Page) -> InFile:
    """`title`, `description` and `resource` are text, and `tags` is a list of text."""
    for key in ("title", "description", "resource"):
        if isinstance(value := page.fields.get(key), list | dict) and value:
            yield page.line((key,)), f"`{key}` is not text. Put quotes around it."
    for keys, tag in entries(page.fields, "tags"):
        if isinstance(tag, list | dict):
            yield page.line(keys), f"The tag {shown(tag)} is not text. Put quotes around it."
        elif len(keys) == 1 and (page.version != "0.3" or "," in str(tag)):
            yield page.line(keys), f"`tags` is the one tag {shown(tag)}. Write a list: [a, b]."


def bad_timestamp(page: Page) -> InFile:
    """A timestamp is an RFC 3339 date, or a date-time with an offset."""
    fix = "Write 2026-06-30T14:00:00Z, or a date alone."
    if (legacy := page.fields.get("timestamp")) not in _ABSENT and not _is_iso_8601(legacy):
        yield page.line(("timestamp",)), f"`timestamp` is {shown(legacy)}, not a time. {fix}"
    for keys, value in _timestamps(page) if page.version != "0.1" else ():
        if value not in _ABSENT and not trust.instant(value):
            problem = "which has no offset" if _lacks_offset(value) else "not a time"
            yield page.line(keys), f"{_named(keys)} is {shown(value)}, {problem}. {fix}"


def bad_actor(page: Page) -> InFile:
    """An actor is `producer/version`, or `scheme:id` such as `human:ada`."""
    for family, key in (("generated", "by"), ("verified", "by"), ("sources", "author")):
        for keys, actor in _values(page, family, key):
            if actor not in _ABSENT and not (isinstance(actor, str) and _ACTOR.fullmatch(actor)):
                fix = "Write human:ID, team:ID, process:ID or PRODUCER/VERSION."
                yield page.line(keys), f"{_named(keys)} is {shown(actor)}, not an actor. {fix}"


def bad_trust(page: Page) -> InFile:
    """`generated` has `by`, and each event of `verified` has `by` and `at`."""
    if isinstance(generated := page.fields.get("generated"), list) and generated:
        yield page.line(("generated",)), "`generated` is a list. Give one {by: …, at: …}."
    yield from _incomplete(page, "generated", "by")
    yield from _incomplete(page, "verified", "by", "at")


def outdated_verification(page: Page) -> InFile:
    """A verified concept was verified at or after `generated.at`."""
    dated = [event for event in trust.verifications(page.fields) if trust.instant(event.get("at"))]
    if dated and not trust.verifications(page.fields, current=True):
        yield (
            page.line(("verified",)),
            "The content changed after it was verified. Verify it again.",
        )


def bad_status(page: Page) -> InFile:
    """`status` is draft, stable or deprecated, and only a deprecated concept is superseded."""
    status = page.fields.get("status")
    if status not in _ABSENT and status not in STATUSES:
        yield page.line(("status",)), f"`status` is {shown(status)}. Use {', '.join(STATUSES)}."
    elif page.fields.get("superseded_by") and status != "deprecated":
        yield page.line(("superseded_by",)), "The concept is superseded. Set `status: deprecated`."


def bad_source(page: Page) -> InFile:
    """Each source has a `resource`, an `id` of its own, and a whole `usage_count`."""
    yield from _incomplete(page, "sources", "resource")
    seen = set()
    for keys, name in _values(page, "sources", "id"):
        if name is not None and str(name) in seen:
            yield page.line(keys), f"Two sources have the id {shown(name)}. Rename one."
        seen.add(str(name))
    for keys, count in _values(page, "sources", "usage_count"):
        if count not in _ABSENT and not str(count).isdecimal():
            yield page.line(keys), f"`usage_count` is {shown(count)}. Give a whole number."


def unknown_source(page: Page) -> InFile:
    """Where a concept has `sources`, each footnote is the `id` of one."""
    if page.fields.get("sources"):
        known = {str(name).casefold() for _, name in _values(page, "sources", "id")}
        for label, line, _ in page.footnotes:
            if label.casefold() not in known:
                yield line, f"No source has the id {shown(label)}. Add it to `sources`."


def bad_computation(page: Page) -> InFile:
    """An Attested Computation has a `runtime`, typed parameters and exactly one computation."""
    if page.fields.get("type") != "Attested Computation":
        return
    top = page.line(("type",))
    if not page.fields.get("runtime"):
        yield top, "The computation has no `runtime`. Name what runs it, such as `python`."
    yield from _incomplete(page, "parameters", "name", "type")
    yield from _incomplete(page, "executor", "resource")
    yield from _incomplete(page, "attester", "resource")
    blocks = _computation_blocks(page)
    if page.fields.get("computation") and blocks:
        yield blocks[0], "The computation is both a file and a code block. Keep one."
    elif not page.fields.get("computation") and not blocks:
        yield top, "There is no computation. Add a fenced block under `# Computation`."
    elif len(blocks) > 1:
        yield blocks[1], "`# Computation` has more than one code block. Keep one."


def _computation_blocks(page: Page) -> list[int]:
    headings = page.outline.headings
    own = next((h for h in headings if h.text.casefold() == "computation"), None)
    if own is None:
        return []
    end = next((h.line for h in headings if h.line > own.line and h.level <= own.level), None)
    return [
        line
        for line, fenced in page.outline.code_blocks
        # The examples of 0.2 itself indent their code.
        if own.line < line < (end or line + 1) and (fenced or page.version != "0.3")
    ]


def _incomplete(page: Page, family: str, *required: str) -> InFile:
    for keys, entry in entries(page.fields, family):
        for key in required:
            if not isinstance(entry, dict) or entry.get(key) in _ABSENT:
                shape = ", ".join(f"{name}: …" for name in required)
                yield page.line(keys), f"An entry of `{family}` has no `{key}`. Write {{{shape}}}."
                break


def _values(page: Page, family: str, key: str) -> Iterator[tuple[Keys, Any]]:
    for keys, entry in entries(page.fields, family):
        if isinstance(entry, dict):
            yield (*keys, key), entry.get(key)


def _timestamps(page: Page) -> Iterator[tuple[Keys, Any]]:
    yield ("stale_after",), page.fields.get("stale_after")
    yield from _values(page, "generated", "at")
    yield from _values(page, "verified", "at")
    yield from _values(page, "sources", "last_modified")
    windows = [*entries(page.fields, "usage_window"), *_values(page, "sources", "usage_window")]
    for keys, window in windows:
        if isinstance(window, dict):
            yield from (((*keys, end), window.get(end)) for end in ("from", "to"))
        else:
            yield keys, window


def _is_iso_8601(value: object) -> bool:
    try:
        datetime.fromisoformat(str(value))
    except ValueError:
        return False
    return True


def _lacks_offset(value: object) -> bool:
    return trust.instant(f"{value}Z") is not None


def _named(keys: Keys) -> str:
    return "`" + ".".join(key for key in keys if isinstance(key, str)) + "`"
