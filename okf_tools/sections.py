"""A body, cut at its headings."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from okf_tools.concepts import Concept
from okf_tools.errors import BadInput
from okf_tools.markdown import Heading, outline, slug, slugs

TRAIL = " > "


class Section(NamedTuple):
    """The text from a heading to the next of any level. What precedes the first has no trail."""

    trail: tuple[str, ...]
    """The headings that it lies under, and then its own."""
    text: str


def split(body: str, headings: Sequence[Heading] | None = None) -> Iterator[Section]:
    """The sections in order, each with its heading. Pass `headings` if they are at hand."""
    lines = body.split("\n")
    above: list[Heading] = []
    start = 0
    for heading in outline(body).headings if headings is None else headings:
        yield Section(tuple(h.text for h in above), "\n".join(lines[start : heading.line - 1]))
        above = [*(h for h in above if h.level < heading.level), heading]
        start = heading.line - 1
    yield Section(tuple(h.text for h in above), "\n".join(lines[start:]))


def section(concept: Concept, heading: str) -> str:
    """One section, with its heading and its subsections.

    `heading` is its text in any case, its anchor, or a trail such as `Joins > Notes`.
    """
    sections = list(split(concept.body))
    wanted = heading.lstrip("#").strip()
    anchors = ["", *slugs(trail[-1] for trail, _ in sections[1:])]
    for at, (trail, text) in enumerate(sections):
        if trail and (anchors[at] == wanted or _is_named(trail, wanted)):
            parts = [text]
            for later in sections[at + 1 :]:
                if len(later.trail) <= len(trail):
                    break
                parts.append(later.text)
            return "\n".join(parts).strip()
    known = "; ".join(trail[-1] for trail, _ in sections if trail)
    choices = f"Its headings are: {known}" if known else "It has no headings"
    raise BadInput(f"{concept.path} has no section {wanted!r}. {choices}.")


def _is_named(trail: tuple[str, ...], wanted: str) -> bool:
    names = [slug(name) for name in wanted.split(TRAIL)]
    return slug(trail[-1]) == slug(wanted) or names == [slug(h) for h in trail[-len(names) :]]
