"""One interface to a bundle's files, whether they lie in a folder, the index or a commit."""

import os
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Self

from okf_tools.concepts import Concept, is_concept_path
from okf_tools.errors import BadInput
from okf_tools.git import Entry, Repo


class Bundle(ABC):
    """Paths are relative to the root, with forward slashes. Symlinks are never followed."""

    @property
    @abstractmethod
    def paths(self) -> Collection[str]:
        """Every regular file, in order. Names that start with a dot are not part of a bundle."""

    @abstractmethod
    def read(self, path: str) -> bytes | None:
        """The file's bytes, or None where `paths` does not have it."""

    def read_many(self, paths: Iterable[str]) -> Iterator[bytes]:
        return (self.read(path) or b"" for path in paths)

    def concept(self, path: str) -> Concept | None:
        data = self.read(path)
        return None if data is None else Concept.parse(path, data)

    def concepts(self, folder: str = "") -> Iterator[Concept]:
        """Every concept whose path starts with `folder`."""
        paths = [path for path in self.paths if path.startswith(folder) and is_concept_path(path)]
        return map(Concept.parse, paths, self.read_many(paths))


class Folder(Bundle):
    """A bundle on disk, in git or not."""

    def __init__(self, root: str | Path) -> None:
        self.root = Path(root)

    @cached_property
    def paths(self) -> Collection[str]:
        return dict.fromkeys(sorted(self._walk("")))

    def read(self, path: str) -> bytes | None:
        return (self.root / path).read_bytes() if path in self.paths else None

    def _walk(self, folder: str) -> Iterator[str]:
        for entry in os.scandir(self.root / folder):
            if entry.name.startswith("."):
                continue
            if entry.is_dir(follow_symlinks=False):
                yield from self._walk(f"{folder}{entry.name}/")
            elif entry.is_file(follow_symlinks=False):
                yield folder + entry.name


class Snapshot(Bundle):
    """A bundle in git's objects."""

    def __init__(self, repo: Repo, entries: Mapping[str, Entry]) -> None:
        self.repo = repo
        self.ids = {
            path: entry.id
            for path, entry in entries.items()
            if entry.mode.startswith("100") and "/." not in f"/{path}"
        }

    @classmethod
    def at(cls, repo: Repo, rev: str) -> Self:
        commit = repo.resolve(rev)
        if commit is None:
            raise BadInput(f"{rev} is not a commit of {repo.root}.")
        return cls(repo, repo.tree(commit))

    @classmethod
    def staged(cls, repo: Repo) -> Self:
        return cls(repo, repo.index())

    @property
    def paths(self) -> Collection[str]:
        return self.ids.keys()

    def read(self, path: str) -> bytes | None:
        return self.repo.read(self.ids[path]) if path in self.ids else None

    def read_many(self, paths: Iterable[str]) -> Iterator[bytes]:
        return self.repo.read_many(self.ids[path] for path in paths)
