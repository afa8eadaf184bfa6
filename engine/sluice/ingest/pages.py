"""The concepts that one document becomes."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from okf_tools import frontmatter, markdown
from okf_tools.concepts import INDEX, Concept, is_concept_path
from okf_tools.errors import BadInput
from sluice.ingest import clauses
from sluice.ingest.conversion import markdown_of
from sluice.ingest.document import Document, Held
from sluice.ingest.screening import excerpt, screened

_OWN_TYPES = ("verdict", "project")


@dataclass
class Pages:
    files: dict[str, bytes] = field(default_factory=dict)
    held: list[tuple[str, Held]] = field(default_factory=list)
    """Each with its page, or with the document where it never reached a page."""


def pages_of(document: Document) -> Pages:
    text, hidden = markdown_of(document)
    pages = Pages()
    pages.held += [(document.origin, h._replace(what=excerpt(h.what))) for h in hidden]
    for path, page in _drafts(document, text):
        head, body = head_and_body(page)
        body, held = screened(body)
        # A mark in the frontmatter could break its YAML, so then the whole page stays out.
        if in_head := screened(head)[1]:
            held = [h._replace(what=f"{h.what}; the whole page was left out") for h in in_head]
        else:
            pages.files[path] = (head + body).encode()
        pages.held += [(path, each) for each in held]
    return pages


def head_and_body(page: str) -> tuple[str, str]:
    body = frontmatter.skip(page).body
    return page[: len(page) - len(body)], body


def _drafts(document: Document, text: str) -> Iterator[tuple[str, str]]:
    path = f"{document.place}.md"
    concept = Concept(path, {}, text)
    if document.format == "markdown":
        concept = Concept.parse(document.origin, text.encode())
        if concept.type.lower() in _OWN_TYPES:
            raise BadInput(f"{document.origin} is a {concept.type}, which cannot be imported.")
        if document.whole and posixpath.basename(path) == INDEX:
            yield path, concept.body  # only the bundle's own index may have frontmatter
            return
        if concept.type or (document.whole and not is_concept_path(path)):
            yield path, text
            return
    if not concept.body.strip() and not document.whole:
        raise BadInput(f"{document.origin} has no text. If it is a scan, run OCR on it first.")
    name = posixpath.basename(document.place)
    preamble, found = ("", []) if document.whole else clauses.split(concept.body)
    meta = {"type": "Requirement", "title": "", **concept.meta}
    meta |= {"title": concept.text("title") or _title(preamble or concept.body, name)}
    meta.setdefault("sources", [{"resource": document.origin}])
    if document.whole:
        page = frontmatter.set_value(text, "type", meta["type"])
        yield (
            path,
            page if concept.text("title") else frontmatter.set_value(page, "title", meta["title"]),
        )
    elif found:
        yield from _clause_pages(document.place, meta, preamble, found)
    else:
        path = path if is_concept_path(path) else f"{document.place}-page.md"
        yield path, _page(meta, concept.body)


def _clause_pages(
    folder: str, meta: dict[str, Any], preamble: str, found: list[clauses.Clause]
) -> Iterator[tuple[str, str]]:
    if preamble:
        yield f"{folder}/preamble.md", _page({**meta, "type": "Reference"}, preamble)
    seen: Counter[str] = Counter()
    for clause in found:
        seen[clause.ref] += 1
        name = clause.ref if seen[clause.ref] == 1 else f"{clause.ref}_{seen[clause.ref]}"
        own = {"title": clause.title, "ref": clause.ref}
        own |= {"description": f"Part of {clause.within}"} if clause.within else {}
        yield f"{folder}/{name}.md", _page({"type": "", **own} | meta | own, clause.text)


def _title(text: str, name: str) -> str:
    return next((heading.text for heading in markdown.outline(text).headings), "") or name


def _page(meta: dict[str, Any], body: str) -> str:
    # Text from a PDF has a wide gap where a paragraph began.
    body = re.sub(r"(?<=[a-z)]\.) {3,}+(?=[A-Z(])", "\n\n", body.strip())
    body = re.sub(r"\n{3,}", "\n\n", re.sub(r"(?m)(?<![ \t])[ \t]++$", "", body))
    return frontmatter.compose(meta, body and f"{body}\n")
