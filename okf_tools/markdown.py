"""What a Markdown body is made of: links, headings, footnotes and code blocks."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

import pyromark
from msgspec import Struct

OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES

_NOT_IN_SLUG = re.compile(r"[^\w\- ]")
_GIVEN_ID = re.compile(r"\{#([^\s{}]+)[^{}]*\}$")
_FOOTNOTE = re.compile(rb"(?<!\\)\[\^([^\s\[\]]+)\]")
_SUBSCRIPT = re.compile(rb"[\w\])^]")
_MARKUP = re.compile(r"[\\`*\[\]<]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")


class Link(Struct, gc=False):
    """A link or an image. `start` and `end` count the bytes of the body in UTF-8."""

    target: str
    line: int
    start: int
    end: int


class Heading(Struct, gc=False):
    text: str
    level: int
    line: int


class Footnote(NamedTuple):
    label: str
    line: int
    defined: bool


class Outline(Struct):
    links: list[Link]
    headings: list[Heading]
    code_blocks: list[tuple[int, bool]]
    """The line of each, and whether it is fenced."""


def outline(body: str, first_line: int = 1) -> Outline:
    """Scan `body` as CommonMark with tables and footnotes. Lines count from `first_line`."""
    found = Outline([], [], [])
    source = body.encode()
    line, counted = first_line, 0
    heading: list[str] | None = None
    # Most of a cold check is spent in this loop, hence plain tests in the place of `match`.
    for event, span in events(body):
        if "Start" in event:
            tag = event["Start"]
            if type(tag) is str or "List" in tag:
                continue
            start = span["start"]
            line += source.count(b"\n", counted, start)
            counted = start
            if link := tag.get("Link") or tag.get("Image"):
                scheme = "mailto:" if link["link_type"] == "Email" else ""
                found.links.append(Link(scheme + link["dest_url"], line, start, span["end"]))
            elif "Heading" in tag:
                heading, heading_line = [], line
            elif "CodeBlock" in tag:
                found.code_blocks.append((line, tag["CodeBlock"] != "Indented"))
        elif heading is not None:
            if type(event) is str:
                heading.append(" ")
            elif type(end := event.get("End")) is dict and "Heading" in end:
                level = int(end["Heading"][1])
                found.headings.append(Heading("".join(heading).strip(), level, heading_line))
                heading = None
            else:
                heading.append(event.get("Text") or event.get("Code") or "")
    return found


def events(body: str) -> Iterator[Any]:
    """Pairs of an event and its span in bytes."""
    return pyromark.events_with_range(body, options=OPTIONS)


def footnotes(body: str, first_line: int = 1) -> Iterator[Footnote]:
    """Each place that cites a footnote."""
    if "[^" not in body:
        return
    source = body.encode()
    line, counted = first_line, 0
    for event, span in events(body):
        defined = "FootnoteReference" in event
        if defined or event == {"Text": "["}:
            start = span["start"]
            line += source.count(b"\n", counted, start)
            counted = start
            if cited := _FOOTNOTE.match(source, start):
                yield Footnote(cited[1].decode(), line, defined)


def undefined_references(body: str, first_line: int = 1) -> Iterator[tuple[str, int]]:
    """The label and line of each `[text][label]` that has no definition."""
    if "][" not in body:
        return
    unresolved: list[Any] = []
    pyromark.html(body, options=OPTIONS, broken_link_callback=unresolved.append)
    source = body.encode()
    line, counted = first_line, 0
    full = (link for link in unresolved if link["link_type"] == "Reference")
    for start, label in sorted({(link["span"]["start"], link["reference"]) for link in full}):
        # `rows[i][j]`, `[1][2]` and `^[a][b]` are prose.
        if not (_SUBSCRIPT.match(source, max(start - 1, 0), start) or label.isdigit()):
            line += source.count(b"\n", counted, start)
            counted = start
            yield label, line


def slug(heading: str) -> str:
    """The anchor that GitHub gives to a heading."""
    keep = "" if heading.isascii() else _if_a_mark
    return _NOT_IN_SLUG.sub(keep, heading.lower()).replace(" ", "-")


def _if_a_mark(found: re.Match[str]) -> str:
    """Many scripts write their vowels as combining marks, which `\\w` leaves out."""
    return found[0] if unicodedata.category(found[0]) in ("Mn", "Mc") else ""


def slugs(headings: Iterable[str]) -> Iterator[str]:
    """The anchor of each heading in turn. A repeated one is numbered: `notes`, `notes-1`."""
    repeats: dict[str, int] = {}
    for heading in headings:
        name = base = slug(heading)
        while name in repeats:
            repeats[base] += 1
            name = f"{base}-{repeats[base]}"
        repeats[name] = 0
        yield name


def anchors(headings: Collection[str]) -> set[str]:
    """Their slugs, the ids that some give themselves with `{#id}`, and the top of the page."""
    given = (_GIVEN_ID.search(heading) for heading in headings if heading.endswith("}"))
    return {"", "top", *slugs(headings), *(found[1].lower() for found in given if found)}


def escape(text: str) -> str:
    """`text` on one line, written so that Markdown shows it as it is."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
