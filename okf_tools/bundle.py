"""One interface to a bundle's files, whether they lie in a folder, the index or a commit."""

import hashlib
import os
import time
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import batched
from pathlib import Path
from typing import Self

from okf_tools.concepts import Concept, is_concept_path
from okf_tools.errors import BadInput
from okf_tools.git import Difference, Edits, Entry, Repo

_SYMLINK = "120000"
_BATCH = 500
# A file may change again within one tick of the file system's clock, which is 2 s at its coarsest.
_SETTLED_NS = 2 * 10**9


def blob_id(data: bytes, algorithm: str = "sha1") -> str:
    """The id that git gives to these bytes."""
    digest = hashlib.new(algorithm, b"blob %d\0" % len(data))
    digest.update(data)
    return digest.hexdigest()


class Bundle(ABC):
    """Paths are relative to the root, with forward slashes. Symlinks are never followed."""

    home: Path | None = None
    """The folder that the bundle belongs to, which names its caches. None caches nothing."""

    @property
    @abstractmethod
    def paths(self) -> Collection[str]:
        """Every regular file, in order. Names that start with a dot are not part of a bundle."""

    @property
    def symlinks(self) -> Collection[str]:
        return ()

    @abstractmethod
    def read(self, path: str) -> bytes | None:
        """The file's bytes, or None where `paths` does not have it."""

    def read_many(self, paths: Iterable[str], limit: int | None = None) -> Iterator[bytes]:
        """The bytes of each file in turn, or only the first `limit` of each."""
        return ((self.read(path) or b"")[:limit] for path in paths)

    def identify(self, paths: Collection[str]) -> dict[str, str]:
        """The git id of each of these files."""
        known = self.known_ids(paths)
        self.remember(new := {path: self._hash(path) for path in paths if path not in known})
        return {path: known.get(path) or new[path] for path in paths}

    def known_ids(self, paths: Iterable[str]) -> dict[str, str]:
        """Those ids that can be had without reading the files."""
        return {}

    def remember(self, ids: Mapping[str, str]) -> None:  # noqa: B027
        """Take note of ids that `known_ids` lacked, and that were worked out after it was asked."""

    def _hash(self, path: str) -> str:
        return blob_id(self.read(path) or b"")

    def concept(self, path: str) -> Concept | None:
        data = self.read(path)
        return None if data is None else Concept.parse(path, data)

    def concepts(self, folder: str = "") -> Iterator[Concept]:
        """Every concept whose path starts with `folder`."""
        paths = [path for path in self.paths if path.startswith(folder) and is_concept_path(path)]
        return map(Concept.parse, paths, self.read_many(paths), strict=True)


class Folder(Bundle):
    """A bundle on disk, in git or not. It is listed once: make a new one to see new files."""

    def __init__(self, root: str | Path, ignored: Collection[str] = ()) -> None:
        self._ignored = ignored
        self._states: dict[str, bytes] = {}
        self.root = Path(root)
        self.home = self.root.resolve()
        self._prefix = os.path.join(self.home, "")

    @property
    def paths(self) -> Collection[str]:
        return self._listing[0]

    @property
    def symlinks(self) -> Collection[str]:
        return self._listing[1]

    def read(self, path: str) -> bytes | None:
        return self._read(path, None) if path in self.paths else None

    def read_many(self, paths: Iterable[str], limit: int | None = None) -> Iterator[bytes]:
        return (self._read(path, limit) if path in self.paths else b"" for path in paths)

    def known_ids(self, paths: Iterable[str]) -> dict[str, str]:
        """Like git's index, this trusts a file whose size, times and inode have not changed."""
        settled = time.time_ns() - _SETTLED_NS
        remembered, ids = self._remembered, {}
        for path in paths:
            s = os.stat(self._prefix + path)
            state = b"%a %d %d %d %d" % (path, s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns)
            if oid := remembered.get(state):
                ids[path] = oid
            elif s.st_ctime_ns < settled:
                self._states[path] = state
        return ids

    def remember(self, ids: Mapping[str, str]) -> None:
        from okf_tools import cache

        if new := {
            self._states.pop(path): oid for path, oid in ids.items() if path in self._states
        }:
            if len(self._remembered) > 2 * len(self.paths):
                self._remembered.clear()
            self._remembered |= new
            cache.store(cache.location("ids", self.home), self._remembered)

    @cached_property
    def _remembered(self) -> dict[bytes, str]:
        from okf_tools import cache

        return cache.load(cache.location("ids", self.home), dict[bytes, str]) or {}

    def _hash(self, path: str) -> str:
        with open(self._prefix + path, "rb", buffering=0) as file:
            digest = hashlib.sha1(b"blob %d\0" % os.fstat(file.fileno()).st_size)
            while chunk := file.read(1 << 16):
                digest.update(chunk)
        return digest.hexdigest()

    def _read(self, path: str, limit: int | None) -> bytes:
        with open(self._prefix + path, "rb", buffering=0) as file:
            too_long = limit is not None and os.fstat(file.fileno()).st_size > limit
            return file.read(limit) if too_long else file.readall()

    @cached_property
    def _listing(self) -> tuple[dict[str, None], list[str]]:
        files, symlinks, folders = [], [], [""]
        while folders:
            folder = folders.pop()
            for entry in os.scandir(self._prefix + folder):
                if entry.name[0] == "." or (self._ignored and folder + entry.name in self._ignored):
                    continue
                if entry.is_file(follow_symlinks=False):
                    files.append(folder + entry.name)
                elif entry.is_dir(follow_symlinks=False):
                    folders.append(f"{folder}{entry.name}/")
                elif entry.is_symlink():
                    symlinks.append(folder + entry.name)
        return dict.fromkeys(sorted(files)), sorted(symlinks)


class Snapshot(Bundle):
    """A bundle in git's objects. `folder`, with its final slash, is its place in the repository."""

    def __init__(self, repo: Repo, entries: Mapping[str, Entry], folder: str = "") -> None:
        self.repo = repo
        self.home = repo.root / folder
        inside = {
            name: entry
            for path, entry in entries.items()
            if path.startswith(folder) and "/." not in f"/{(name := path[len(folder) :])}"
        }
        self.ids = {path: entry.id for path, entry in inside.items() if entry.mode[:3] == "100"}
        self._symlinks = [path for path, entry in inside.items() if entry.mode == _SYMLINK]

    @classmethod
    def at(cls, repo: Repo, rev: str, folder: str = "") -> Self:
        return cls(repo, repo.tree(commit_of(repo, rev)), folder)

    @classmethod
    def staged(cls, repo: Repo, folder: str = "") -> Self:
        return cls(repo, repo.index(), folder)

    @classmethod
    def differing(
        cls, repo: Repo, found: Collection[Difference], folder: str = ""
    ) -> tuple[Self, Self]:
        """Two commits or trees, each cut down to the files that they disagree on."""
        return (
            cls(repo, {path: entry for path, entry, _ in found if entry}, folder),
            cls(repo, {path: entry for path, _, entry in found if entry}, folder),
        )

    @property
    def paths(self) -> Collection[str]:
        return self.ids.keys()

    @property
    def symlinks(self) -> Collection[str]:
        return self._symlinks

    def read(self, path: str) -> bytes | None:
        return self.repo.read(self.ids[path]) if path in self.ids else None

    def read_many(self, paths: Iterable[str], limit: int | None = None) -> Iterator[bytes]:
        for batch in batched((self.ids[path] for path in paths), _BATCH, strict=False):
            yield from (data[:limit] for data in self.repo.read_many(batch))

    def known_ids(self, paths: Iterable[str]) -> dict[str, str]:
        return {path: self.ids[path] for path in paths}


class Edited(Bundle):
    """A bundle as it would be after `edits`."""

    def __init__(self, base: Bundle, edits: Edits) -> None:
        self._base = base
        self._edits = edits
        self.home = base.home

    @cached_property
    def paths(self) -> Collection[str]:
        every = sorted({*self._base.paths, *(p for p in self._edits if "/." not in f"/{p}")})
        return dict.fromkeys(path for path in every if self._edits.get(path, b"") is not None)

    def read(self, path: str) -> bytes | None:
        if path not in self.paths:
            return None
        return self._edits[path] if path in self._edits else self._base.read(path)

    def known_ids(self, paths: Iterable[str]) -> dict[str, str]:
        return self._base.known_ids(path for path in paths if path not in self._edits)


def commit_of(repo: Repo, rev: str) -> str:
    commit = repo.resolve(rev)
    if commit is None:
        raise BadInput(f"{rev} is not a commit of {repo.root}.")
    return commit
