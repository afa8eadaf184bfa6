"""One `index.md`: read its entries, and change some of them while every other byte stays."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from okf_tools import frontmatter, links
from okf_tools.concepts import INDEX
from okf_tools.markdown import Outline, escape, outline

_BULLET = re.compile(rb"[ \t]*(?:[*+-]|\d{1,9}[.)])[ \t]+")
_WRAPPED = rb"(?:\r?\n[ \t]+(?![*+-] |\d+[.)] |```|~~~)\S[^\r\n]*)*"
_DESCRIPTION = re.compile(
    rb"(?:([ \t]*(?:-|:|\xe2\x80[\x93\x94])[ \t]+)([^\r\n]*%s))?[ \t]*(\r?\n|\Z)" % _WRAPPED
)
_DIGITS = re.compile(r"(\d{1,18})")


class Listing(NamedTuple):
    """What an index says of a concept, or of a folder, whose path ends in a slash."""

    path: str
    title: str
    description: str = ""
    group: str = "Folders"
    """The heading that it goes under, where the index has no better place."""
    is_markdown: bool = False
    """Whether the title and description come from another index, and so need no escaping."""

    @property
    def subject(self) -> str:
        return self.path.removesuffix(f"/{INDEX}").rstrip("/")


class Entry(NamedTuple):
    """A list item of the form `* [title](target) - description`, as it is written."""

    target: str
    line: int
    title: str
    description: str
    start: int
    end: int
    bullet: str
    link_end: str
    """From the bracket that closes the title up to the description."""


def entries(body: bytes, found: Outline) -> Iterator[Entry]:
    for link in found.links:
        # No bullet is longer, and looking further back is quadratic on one long line.
        reach = max(link.start - 80, 0)
        start = body.rfind(b"\n", reach, link.start) + 1
        if (reach and not start) or not _BULLET.fullmatch(body, start, link.start):
            continue
        close = body.rfind(b"](", link.start, link.end)
        rest = _DESCRIPTION.match(body, link.end)
        if rest and close > 0 and body[link.start] == ord("["):
            yield Entry(
                link.target,
                link.line,
                body[link.start + 1 : close].decode(),
                " ".join((rest[2] or b"").decode().split()),
                start,
                rest.end(),
                body[start : link.start].decode(),
                (body[close : link.end] + (rest[1] or b"")).decode(),
            )


def says(written: str, text: str) -> bool:
    """Whether an entry's title or description is `text`, escaped or not."""
    return written == text or written in (escape(text), " ".join(text.split()))


def subject(index: str, target: str) -> str | None:
    """The concept or folder that a link of `index` stands for, without a final slash."""
    path = None if links.is_external(target) else links.resolve(index, target)
    return links.folder_of(path)[:-1] if path and f"/{path}".endswith(f"/{INDEX}") else path


def amend(
    index: str,
    text: str,
    *,
    add: Iterable[Listing] = (),
    reword: Mapping[str, Listing] = {},
    drop: Iterable[str] = (),
) -> str:
    """The index with entries added, brought up to date and removed. A link counts as an entry."""
    body = frontmatter.parse(text).body
    source, found = body.encode(), outline(body)
    newline = "\r\n" if "\r\n" in text else "\n"
    dropped = {path.rstrip("/") for path in drop}
    kept: list[tuple[str, Entry]] = []
    changes: list[tuple[int, int, str]] = []
    for entry in entries(source, found):
        path = subject(index, entry.target)
        if path in dropped:
            changes.append((entry.start, entry.end, ""))
        elif path is not None:
            kept.append((path, entry))
            if path in reword and "#" not in entry.target:
                changes.append((entry.start, entry.end, _reworded(entry, reword[path]) + newline))
    linked = {subject(index, link.target) for link in found.links}
    new = [item for item in add if item.subject not in linked]
    insertions, unplaced = _place(index, sorted(new, key=_in_order), kept, found)
    changes += [(at, at, line + newline) for at, line in insertions]
    result = text[: len(text) - len(body)] + _spliced(source, changes, newline)
    if unplaced:
        gap = "" if not result or result.endswith(newline * 2) else newline
        gap += newline if result and not result.endswith("\n") else ""
        result += gap + groups(index, unplaced).replace("\n", newline)
    return result


def groups(index: str, listings: Iterable[Listing]) -> str:
    """New sections that list these, one for each group."""
    lines: dict[str, list[str]] = {}
    for item in sorted(listings, key=_in_order):
        lines.setdefault(item.group, []).append(_line(index, item, "* ", "") + "\n")
    return "\n".join(f"# {escape(group)}\n\n{''.join(lines[group])}" for group in sorted(lines))


def _place(
    index: str, new: list[Listing], kept: list[tuple[str, Entry]], found: Outline
) -> tuple[list[tuple[int, str]], list[Listing]]:
    """Each new line goes under its group's heading, or else among the entries of its kind."""
    homes: dict[object, list[tuple[str, Entry]]] = {}
    headings = found.headings[::-1]
    group = ""
    for path, entry in kept:
        while headings and headings[-1].line < entry.line:
            group = headings.pop().text
        homes.setdefault(group, []).append((path, entry))
        homes.setdefault((links.folder_of(path), path.endswith(".md")), []).append((path, entry))
    insertions, unplaced = [], []
    passed: dict[object, int] = {}
    for item in new:
        path = item.subject
        kind = links.folder_of(path), path.endswith(".md")
        key = item.group if item.group in homes else kind
        # Under a heading that names another type, the entry would be filed wrongly.
        if key not in homes or (key is kind and kind[1] and _is_by_type(found)):
            unplaced.append(item)
            continue
        home, at = homes[key], passed.get(key, 0)
        while at < len(home) and _natural(home[at][0]) < _natural(path):
            at += 1
        passed[key] = at
        _, beside = home[max(at - 1, 0)]
        root = "/" if beside.target.startswith("/") else ""
        place = beside.end if at else beside.start
        insertions.append((place, _line(index, item, beside.bullet, root)))
    return insertions, unplaced


def _is_by_type(found: Outline) -> bool:
    """Indexes that tools write have one top-level heading for each type, and nothing else."""
    return bool(found.headings) and all(heading.level == 1 for heading in found.headings)


def _spliced(source: bytes, changes: list[tuple[int, int, str]], newline: str) -> str:
    parts, at = [], 0
    for start, end, text in sorted(changes, key=lambda change: change[:2]):
        if before := source[at:start].decode():
            parts.append(before if before.endswith("\n") else before + newline)
        parts.append(text)
        at = end
    return "".join(parts) + source[at:].decode()


def _line(index: str, item: Listing, bullet: str, root: str) -> str:
    target = root + item.path if root else item.path.removeprefix(links.folder_of(index))
    title, description = (t if item.is_markdown else escape(t) for t in item[1:3])
    return f"{bullet}[{title}]({links.encode(target)}){description and f' - {description}'}"


def _reworded(entry: Entry, item: Listing) -> str:
    title = entry.title if says(entry.title, item.title) else escape(item.title)
    same = says(entry.description, item.description)
    description = entry.description if same else escape(item.description)
    link_end = entry.link_end[: entry.link_end.rindex(")") + 1]
    separator = entry.link_end[len(link_end) :] or " - "
    return f"{entry.bullet}[{title}{link_end}{separator + description if description else ''}"


def _natural(path: str) -> list[str]:
    """Sorts clause 9 before clause 10, and 203.08 before 203.08.1."""
    parts = _DIGITS.split(path.removesuffix(".md").casefold())
    return [part.zfill(18) if at % 2 else part for at, part in enumerate(parts)]


def _in_order(item: Listing) -> tuple[list[str], str]:
    return _natural(item.subject), item.path
