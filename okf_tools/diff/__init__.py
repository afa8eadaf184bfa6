"""Compare two states of a bundle, concept by concept."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import msgspec

from okf_tools import trust
from okf_tools.bundle import Bundle, Snapshot
from okf_tools.concepts import INDEX, MAX_BYTES, Concept, is_concept_path
from okf_tools.diff.changes import Change, Shift, change
from okf_tools.git import Repo
from okf_tools.parallel import in_batches
from okf_tools.renames import renames

__all__ = ["Change", "Diff", "compare", "compare_commits"]


class Named(msgspec.Struct):
    path: str
    title: str
    type: str


class Diff(NamedTuple):
    added: list[Named]
    removed: list[Named]
    changed: list[Change]
    renamed: list[Change]
    reformatted: list[str]
    """Concepts whose bytes differ while their meaning does not."""
    files: dict[str, str]
    """What became of each index, log and asset that differs: added, removed, changed or renamed."""

    def as_json(self) -> dict[str, Any]:
        found: dict[str, Any] = msgspec.to_builtins(self._asdict())
        for each in found["changed"]:
            del each["old_path"]
        for each in found["renamed"]:
            each |= {"from": each.pop("old_path"), "to": each["path"]}
        return found


def compare(old: Bundle, new: Bundle) -> Diff:
    """Any two bundles: folders, commits, or one of each."""
    return _compare(old, new, Shift(*(trust.version_of(b.read(INDEX)) for b in (old, new))))


def compare_commits(repo: Repo, old: str, new: str, folder: str = "") -> Diff:
    """Two commits or trees, at a cost that follows the change and not the bundle."""
    versions = (trust.version_of(repo.read(f"{rev}:{folder}{INDEX}")) for rev in (old, new))
    return _compare(*Snapshot.differing(repo, repo.differences(old, new), folder), Shift(*versions))


def _compare(old: Bundle, new: Bundle, versions: Shift) -> Diff:
    moved = {a: b for a, b in renames(old, new).items() if is_concept_path(a) == is_concept_path(b)}
    arrived = set(moved.values())
    shared = [path for path in new.paths if path in old.paths]
    old_ids, new_ids = old.identify(shared), new.identify(shared)
    differing = [path for path in shared if old_ids[path] != new_ids[path]]
    added = [path for path in new.paths if path not in old.paths and path not in arrived]
    removed = [path for path in old.paths if path not in new.paths and path not in moved]

    def changes(pairs: Sequence[tuple[str, str]]) -> list[Change]:
        was, now = _read(old, [a for a, _ in pairs]), _read(new, [b for _, b in pairs])
        return [change(a, b, versions, moved) for a, b in zip(was, now, strict=True)]

    pairs = [
        pair for pair in (*((p, p) for p in differing), *moved.items()) if is_concept_path(pair[1])
    ]
    found = [each for batch in in_batches(changes, pairs) for each in batch]
    stayed = [each for each in found if each.path == each.old_path]
    fates = {"added": added, "removed": removed, "changed": differing, "renamed": arrived}
    files = {p: fate for fate, paths in fates.items() for p in paths if not is_concept_path(p)}
    return Diff(
        added=_named(new, added),
        removed=_named(old, removed),
        changed=[each for each in stayed if not each.is_empty],
        renamed=sorted((c for c in found if c.path != c.old_path), key=lambda c: c.path),
        reformatted=[each.path for each in stayed if each.is_empty],
        files=dict(sorted(files.items())),
    )


def _named(bundle: Bundle, paths: list[str]) -> list[Named]:
    def named(some: Sequence[str]) -> list[Named]:
        return [Named(each.path, each.title, each.type) for each in _read(bundle, some)]

    return [n for batch in in_batches(named, [*filter(is_concept_path, paths)]) for n in batch]


def _read(bundle: Bundle, paths: Sequence[str]) -> Iterator[Concept]:
    return map(Concept.salvage, paths, bundle.read_many(paths, MAX_BYTES + 1), strict=True)
