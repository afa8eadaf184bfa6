"""Move a file or a folder, and keep every link, path field and index true."""

import os
import posixpath
import re
from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from okf_tools import index_file, links
from okf_tools.bundle import Edited
from okf_tools.check import drift, survey
from okf_tools.check.page import Page, kind_of
from okf_tools.check.survey import Survey
from okf_tools.concepts import INDEX, is_concept_path
from okf_tools.errors import BadInput
from okf_tools.index_file import Listing
from okf_tools.links import folder_of, folders_above
from okf_tools.relinking import relink_body, relink_fields


class Move(NamedTuple):
    source: str
    destination: str

    def of(self, path: str) -> str:
        """Where `path` is after the move."""
        moves = f"{path}/".startswith(f"{self.source}/")
        return self.destination + path[len(self.source) :] if moves else path


class Plan(NamedTuple):
    move: Move
    rewritten: dict[str, bytes]
    """The files whose bytes change, by their paths after the move."""
    left: list[str]
    """Frozen files that still name the old place."""


def plan(before: Survey, source: str, destination: str, frozen: Collection[str] = ()) -> Plan:
    """What a move takes. Nothing is written. Files in the folders of `frozen` never change."""
    if destination in before.existing and destination not in before.bundle.paths:
        destination = posixpath.join(destination, posixpath.basename(source))
    move = Move(source, destination)
    _require_possible(before, move)
    rewritten, left = {}, []
    for path, old in zip(before.files, before.bundle.read_many(before.files), strict=True):
        is_linked = any(move.of(to) != to for to in (path, *before.leads_to(path)))
        is_named = os.fsencode(source) in old
        if not (is_linked or is_named) or (new := _relinked(before, move, path, old)) == old:
            continue
        if path.startswith(tuple(frozen)):
            left.append(path)
        else:
            rewritten[move.of(path)] = new
    return Plan(move, rewritten | _reindexed(before, move, rewritten), left)


def _require_possible(before: Survey, move: Move) -> None:
    source, destination = move
    is_file = source in before.bundle.paths
    faults = {
        f"{source} is not in the bundle": source not in before.existing,
        f"{destination} exists. Remove it, or choose another name": destination in before.existing,
        "a folder cannot move into itself": not source or destination.startswith(f"{source}/"),
        "a name that starts with a dot is not part of a bundle": "/." in f"/{destination}",
        "a part of the new path is a file": any(
            folder[:-1] in before.bundle.paths for folder in folders_above(destination)
        ),
        "a concept's name ends in .md, and is neither index.md nor log.md": is_file
        and is_concept_path(source)
        and not is_concept_path(destination),
    }
    for fault, found in faults.items():
        if found:
            raise BadInput(f"Cannot move {source or 'the root'} to {destination}: {fault}.")


def _relinked(before: Survey, move: Move, path: str, data: bytes) -> bytes:
    page = Page(data, kind_of(path), before.version)
    if not page.text:
        return data

    def field(value: str) -> str:
        from_root = before.field_destination(path, value) != links.resolve(path, value)
        return _retarget(move, INDEX if from_root else path, value)

    def name(value: str) -> str:
        """Under a key that OKF does not define, only a page's whole path is surely a path."""
        named = value.removeprefix("/")
        return value.replace(named, move.of(named)) if named in before.files else value

    body = page.document.body
    head = page.text[: len(page.text) - len(body)]
    if page.fields:
        head = relink_fields(path, head, field, name)
    return (head + relink_body(path, body, partial(_retarget, move, path))).encode()


def _retarget(move: Move, path: str, target: str) -> str:
    """A target of the file `path` as it must read afterwards, in the style that it had."""
    written, suffix = re.split(r"(?=[#?]|\Z)", target, maxsplit=1)
    if not written or links.is_external(target):
        return target
    old, folder = links.resolve(path, target), f"/{folder_of(move.of(path))}"
    if old is None:
        if written.startswith("/") or folder == f"/{folder_of(path)}":
            return target
        way_back = links.encode(posixpath.relpath(f"/{folder_of(path)}", folder))
        return posixpath.normpath(f"{way_back}/{written}") + suffix
    if links.resolve(move.of(path), target) == move.of(old):
        return target
    new = f"/{move.of(old)}"
    if not written.startswith("/"):
        new = posixpath.relpath(new, folder)
        new = f"./{new}" if written.startswith("./") and not new.startswith(".") else new
    return links.encode(new) + "/" * written.endswith("/") + suffix


def _reindexed(before: Survey, move: Move, rewritten: dict[str, bytes]) -> dict[str, bytes]:
    """An entry follows its subject from the nearest index above it to the new nearest one."""
    bundle = before.bundle
    moved = [path for path in bundle.paths if move.of(path) != path]
    edits = {move.of(path): bundle.read(path) if path in before.files else b"" for path in moved}
    after = survey(
        Edited(bundle, dict.fromkeys(moved) | edits | rewritten), unindexed=before.unindexed
    )
    wanted = {
        index: listing
        for index, listing in drift.unlisted(after)
        if f"{move.destination}/".startswith(f"{listing.subject}/")
    }
    texts = {}
    old_home = next(drift.indexes_above(before, move.source), "")
    new_home = next(drift.indexes_above(after, move.destination), "")
    if old_home in after.files and old_home != new_home and new_home in wanted:
        texts[old_home] = _amended(after, old_home, drop=[move.destination])
        new = wanted[new_home]
        for target, _, title, description in after.files[old_home].entries:
            if index_file.subject(old_home, target) == new.subject == move.destination:
                wanted[new_home] = Listing(new.path, title, description, new.group, True)
    return texts | {index: _amended(after, index, add=[item]) for index, item in wanted.items()}


def _amended(
    after: Survey, index: str, *, add: Collection[Listing] = (), drop: Collection[str] = ()
) -> bytes:
    text = (after.bundle.read(index) or b"").decode()
    return index_file.amend(index, text, add=add, drop=drop).encode()
