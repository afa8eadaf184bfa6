"""Importing again: takes what the source changed, and keeps what a person changed.

A record holds a hash of each page as its source last gave it. The frontmatter and the body are
judged apart, since people add rules to the one while new editions change the other.
"""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from okf_tools.bundle import Snapshot
from okf_tools.concepts import is_concept_path
from okf_tools.errors import BadInput
from sluice.ingest.pages import head_and_body
from sluice_gate.layout import FORMAT, require_format

RECORD = ".imported.json"

Winner = Literal["bundle", "source"]
Record = dict[str, dict[str, str]]
"""For each document's place, the hashes of its pages."""


@dataclass
class Merge:
    edits: dict[str, bytes | None] = field(default_factory=dict)
    kept: list[str] = field(default_factory=list)
    """Pages on which a person's edit stands."""
    conflicts: list[str] = field(default_factory=list)


def merge(
    bundle: Snapshot,
    record: Record,
    documents: Mapping[str, Mapping[str, bytes]],
    winner: Winner | None,
) -> Merge:
    """`documents` holds the pages of each place. The edits include the new record."""
    new = {path: page for pages in documents.values() for path, page in pages.items()}
    last = {path: hashes for pages in record.values() for path, hashes in pages.items()}
    paths = sorted({*new, *(path for place in documents for path in record.get(place, ()))})
    present = [path for path in paths if path in bundle.paths]
    standing = dict(zip(present, bundle.read_many(present), strict=True))
    result = Merge()
    for path in paths:
        ours, theirs = standing.get(path), new.get(path)
        if ours == theirs or (ours is not None and not is_concept_path(path)):
            continue  # an index that the bundle has is amended, never replaced
        page, conflict = _merged(ours, theirs, last.get(path, ""), winner)
        if conflict and not winner:
            result.conflicts.append(f"{path} ({conflict})")
        if page != ours:
            result.edits[path] = page
        if page != theirs:
            result.kept.append(path)
    hashes = {
        place: {p: _hashes(d) for p, d in pages.items()} for place, pages in documents.items()
    }
    text = json.dumps({"format": FORMAT, "documents": record | hashes}, indent=0, sort_keys=True)
    result.edits[RECORD] = f"{text}\n".encode()
    return result


def read_record(data: bytes | None) -> Record:
    try:
        stored: Any = json.loads(data) if data else {"format": FORMAT, "documents": {}}
        require_format(stored["format"], RECORD)
        return {place: dict(pages) for place, pages in stored["documents"].items()}
    except ValueError, KeyError, TypeError, AttributeError:
        raise BadInput(f"{RECORD} is damaged. Restore it with git, or delete it.") from None


def _merged(
    ours: bytes | None, theirs: bytes | None, last: str, winner: Winner | None
) -> tuple[bytes | None, str | None]:
    """The page to keep, and what the conflict is if there is one."""
    if _hashes(ours) == last:
        return theirs, None
    if _hashes(theirs) == last:
        return ours, None
    fallback = theirs if winner == "source" else ours
    if ours is None:
        return fallback, "deleted here, changed in the source"
    if theirs is None:
        return fallback, "edited here, gone from the source"
    if not last:
        return fallback, "written here, and not by an import"
    parts, conflict = [], None
    for mine, new, was in zip(_parts(ours), _parts(theirs), last.split(), strict=False):
        clash = mine != new and was not in (_hash(mine), _hash(new))
        conflict = "edited here and in the source" if clash else conflict
        parts.append(new if _hash(mine) == was or (clash and winner == "source") else mine)
    return b"".join(parts), conflict


def _parts(page: bytes) -> list[bytes]:
    return [part.encode("latin-1") for part in head_and_body(page.decode("latin-1"))]


def _hashes(page: bytes | None) -> str:
    return "" if page is None else " ".join(map(_hash, _parts(page)))


def _hash(part: bytes) -> str:
    return hashlib.sha256(part).hexdigest()[:12]
