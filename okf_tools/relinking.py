"""Change the targets of a file's links and path fields, and no other byte."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any

import pyromark

from okf_tools import frontmatter, links, markdown
from okf_tools.errors import BadInput
from okf_tools.frontmatter import Keys

Retarget = Callable[[str], str]

_OPENING = re.compile(rb"\][(:][\s>]*")
_DESTINATION = re.compile(
    rb"<(?:\\.|[^\\>\n])*+>|(?:\\.|[^\s()]|\((?:\\.|[^\s()]|\([^\s()]*+\))*+\))++"
)


def relink_body(path: str, body: str, retarget: Retarget) -> str:
    source, retarget = body.encode(), cache(retarget)
    found = markdown.outline(body).links
    definitions: Any = pyromark.reference_definitions(body, options=markdown.OPTIONS)
    spans = [(link.target, link.start, link.end) for link in found]
    spans += [(d["dest"], d["span"]["start"], d["span"]["end"]) for d in definitions.values()]
    changes = {}
    for target, start, end in spans:
        if (new := retarget(target)) != target:
            for place in _destinations(source, start, end, target):
                changes[place] = _written(new).encode()
                break
    parts, at = [], 0
    for (start, end), written in sorted(changes.items()):
        parts += [source[at:start], written]
        at = end
    edited = b"".join([*parts, source[at:]]).decode()
    wanted = [retarget(link.target) for link in found]
    if [link.target for link in markdown.outline(edited).links] != wanted:
        raise BadInput(f"A link in {path} cannot be rewritten safely. Write it as [text](target).")
    return edited


def relink_fields(path: str, text: str, retarget: Retarget, rename: Retarget = str) -> str:
    """`text` is a whole file, with frontmatter that can be read.

    `retarget` is for OKF's path fields, and `rename` for the text under any other key.
    """
    meta = frontmatter.parse(text).meta or {}
    paths = dict(links.path_fields(meta))
    fields = dict(_texts(meta)) | paths
    wanted = {keys: (retarget if keys in paths else rename)(old) for keys, old in fields.items()}
    if wanted == fields:
        return text
    places = frontmatter.places(text)
    changes = {places[keys]: new for keys, new in wanted.items() if new != fields[keys]}
    for (_, start, end), new in sorted(changes.items(), reverse=True):
        old = text[start:end].rstrip()
        if old.startswith("&"):
            raise BadInput(f"{path} has a YAML anchor on {new}. Write the path out in each place.")
        is_bare = old[0] not in "\"'" and re.fullmatch(r"[\w./%-]*[./][\w./%-]*[a-z/]", new)
        text = (
            text[:start] + (new if is_bare else frontmatter.inline(new)) + text[start + len(old) :]
        )
    return text


def _texts(meta: Mapping[str, Any]) -> Iterator[tuple[Keys, str]]:
    """The text under each key that a producer added, alone or in a list."""
    for key in meta.keys() - {"type", "title", "description", "tags"}:
        yield from ((keys, v) for keys, v in frontmatter.entries(meta, key) if isinstance(v, str))


def _destinations(source: bytes, start: int, end: int, target: str) -> Iterator[tuple[int, int]]:
    """Where `target` is written in a link. The last place comes first: an image may be inside."""
    for opening in reversed(list(_OPENING.finditer(source, start, end))):
        written = _DESTINATION.match(source, opening.end(), end)
        if written and _unescaped(written[0].decode()) == target:
            yield written.span()


def _unescaped(written: str) -> str | None:
    if not re.search(r"[\\<&]", written):
        return written
    read = markdown.outline(f"[]({written})").links
    return read[0].target if read else None


def _written(target: str) -> str:
    """The path is already percent-encoded, but what follows its `#` is as the author had it."""
    escaped = re.sub(r"[\\<>()]|&(?=#?\w+;)", r"\\\g<0>", target)
    return f"<{escaped}>" if re.search(r"\s", target) else escaped
