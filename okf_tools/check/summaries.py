"""All that the bundle-wide work needs to know of each file, cached by the file's git id."""

import re
from collections.abc import Sequence

import msgspec

from okf_tools import cache, index_file, links, markdown
from okf_tools.bundle import Bundle, blob_id
from okf_tools.check.page import Page, kind_of
from okf_tools.check.table import FILE_RULES
from okf_tools.concepts import MAX_BYTES, Concept
from okf_tools.parallel import in_batches

_HTML_ANCHOR = re.compile(r"""<[a-zA-Z][^<>]{0,500}?\s(?:id|name)=["']?([^\s"'<>]+)""")
# Bytes newly parsed for each file of the bundle. Below it, parsing again is quicker than storing.
_WORTH_STORING = 10


class Summary(msgspec.Struct, array_like=True, frozen=True, gc=False):
    is_readable: bool
    type: str
    title: str
    description: str
    ref: str
    status: str
    keys: str
    """The top-level keys, one on each line."""
    stale_after: tuple[str, int] | None
    packed_targets: str
    """One string loads quicker than many. A NUL parts them."""
    lines: tuple[int, ...]
    """The line of each target."""
    path_fields: tuple[tuple[str, int], ...]
    headings: str
    """Headings and HTML anchors, one on each line."""
    entries: tuple[tuple[str, int, str, str], ...]
    """Of an index: target, line, title and description."""
    problems: tuple[tuple[str, int, str], ...]
    """What the rules for single files found: rule, line and message."""

    def targets(self) -> list[str]:
        """Of the links that are not URLs, but without those to an anchor that this file has."""
        return self.packed_targets.split("\0") if self.lines else []

    def anchors(self) -> set[str]:
        return markdown.anchors(self.headings.split("\n"))


def summarise(page: Page) -> Summary:
    concept, body = Concept("", page.fields, ""), page.document.body
    headings = [heading.text for heading in page.outline.headings]
    if "id=" in body or "name=" in body:
        headings += [f"{{#{name}}}" for name in _HTML_ANCHOR.findall(body)]
    inner = [link for link in page.outline.links if not links.is_external(link.target)]
    if any(link.target.startswith("#") for link in inner):
        own = markdown.anchors(headings)
        inner = [k for k in inner if k.target[:1] != "#" or links.anchor(k.target) not in own]
    stale_after = concept.text("stale_after")
    listed = index_file.entries(body.encode(), page.outline) if "index" in page.kind else ()
    return Summary(
        is_readable=not (page.error or page.is_too_large),
        type=concept.type,
        title=concept.text("title"),
        description=concept.text("description"),
        ref=concept.text("ref"),
        status=concept.status,
        keys="\n".join(page.fields),
        stale_after=(stale_after, page.line(("stale_after",))) if stale_after else None,
        packed_targets="\0".join([link.target.replace("\0", "\ufffd") for link in inner]),
        lines=tuple([link.line for link in inner]),
        path_fields=tuple((path, page.line(keys)) for keys, path in links.path_fields(page.fields)),
        headings="\n".join(headings),
        entries=tuple(entry[:4] for entry in listed),
        problems=tuple([(rule.name, *found) for rule in FILE_RULES for found in rule.find(page)]),
    )


def summaries(bundle: Bundle, version: str, *, cached: bool) -> dict[str, Summary]:
    """The summary of each Markdown file, by path."""
    paths = [path for path in bundle.paths if path.endswith(".md")]
    ids = bundle.known_ids(paths)
    file = cache.location("summaries", bundle.home, version) if cached and bundle.home else None
    known = (cache.load(file, dict[str, Summary]) if file else None) or {}

    def read(some: Sequence[str]) -> bytes:
        made = []
        for path, data in zip(some, bundle.read_many(some, MAX_BYTES + 1), strict=True):
            # The id comes from the very bytes that are parsed, in case the file was just saved.
            oid = blob_id(data, "sha256" if len(ids.get(path, "")) == 64 else "sha1")
            summary = known.get(oid + kind_of(path)) or summarise(
                Page(data, kind_of(path), version)
            )
            made.append((oid, len(data), summary))
        return msgspec.msgpack.encode(made)

    keys = {path: ids.get(path, "") + kind_of(path) for path in paths}
    missing = [path for path, key in keys.items() if key not in known]
    decode = msgspec.msgpack.Decoder(list[tuple[str, int, Summary]]).decode
    made = (each for batch in in_batches(read, missing) for each in decode(batch))
    learnt, parsed = {}, 0
    for path, (oid, size, summary) in zip(missing, made, strict=True):
        keys[path] = oid + kind_of(path)
        parsed += size * (keys[path] not in known)
        known[keys[path]] = summary
        if size <= MAX_BYTES:
            learnt[path] = oid
    bundle.remember(learnt)
    if file and parsed > _WORTH_STORING * len(keys):
        # Other revisions' summaries stay, until they outnumber those of this one.
        is_crowded = len(known) > 2 * len(keys)
        cache.store(file, {key: known[key] for key in keys.values()} if is_crowded else known)
    return {path: known[key] for path, key in keys.items()}
