"""Find the bundle that a path belongs to, and open it as it is on disk, staged or committed."""

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from okf_tools import trust
from okf_tools.bundle import Bundle, Folder, Snapshot
from okf_tools.concepts import INDEX
from okf_tools.errors import BadInput
from okf_tools.git import Repo

_TUCKED_AWAY = ".okf"


class Location:
    """The root is the nearest folder whose index declares `okf_version`.

    Without one it is the folder that was named or, for a file, the current folder. A `.okf` in
    that folder takes its place, since a name with a dot would otherwise be passed over.
    """

    def __init__(self, path: str | Path = ".", *, is_root: bool = False) -> None:
        named = Path(path).resolve()
        start = named if named.is_dir() else named.parent
        here = Path.cwd()
        usual = here if named != start and named.is_relative_to(here) else start
        self._named = named
        tucked = named / _TUCKED_AWAY
        if (tucked / INDEX).is_file() and not tucked.is_symlink() and not (named / INDEX).exists():
            usual = tucked
        above = () if is_root else _up_to_the_repository(start)
        self.root = next(filter(_declares_a_version, above), usual)
        self.top = next((f for f in _up_to_the_repository(start) if (f / ".git").exists()), None)
        """The top of the git work tree, if there is one."""

    @cached_property
    def repo(self) -> Repo:
        try:
            return Repo(self.root)
        except BadInput:
            if self.top:
                raise
            raise BadInput(
                f"{self.root} is not in a git repository, so it has no revisions and nothing "
                "staged. Leave the revision out, or run `git init` there."
            ) from None

    @property
    def folder(self) -> str:
        """The bundle's place in its repository."""
        return "".join(f"{part}/" for part in self.root.relative_to(self.repo.root).parts)

    def inside(self, path: str | Path) -> str:
        """A path that a user typed, as a path of the bundle. The root is ""."""
        found = Path(path).resolve()
        if found == self._named == self.root.parent:
            return ""
        if not found.is_relative_to(self.root):
            raise BadInput(f"{path} is outside the bundle, which is {self.root}.")
        return "/".join(found.relative_to(self.root).parts)

    def open(self, rev: str | None = None, *, staged: bool = False) -> Bundle:
        if staged:
            return Snapshot.staged(self.repo, self.folder)
        if rev is None:
            return self.on_disk()
        try:
            return Snapshot.at(self.repo, rev, self.folder)
        except BadInput:
            if rev != "HEAD" or self.repo.resolve(rev):
                raise
            return Snapshot(self.repo, {}, self.folder)  # a hook runs before the first commit too

    def on_disk(self) -> Folder:
        """The files in the folder, less those that git is told to ignore."""
        rules = (folder / ".gitignore" for folder in _up_to_the_repository(self.root))
        if not self.top or not any(map(Path.exists, rules)):
            return Folder(self.root)
        query = ("--others", "--ignored", "--exclude-standard", "--directory", "-z")
        ignored = os.fsdecode(self.repo.run("ls-files", *query)).split("\0")
        folder = self.folder
        inside = {path[len(folder) :].rstrip("/") for path in ignored if path.startswith(folder)}
        return Folder(self.root, inside)


def _up_to_the_repository(start: Path) -> Iterator[Path]:
    for folder in (start, *start.parents):
        yield folder
        if (folder / ".git").exists():
            return


def _declares_a_version(folder: Path) -> bool:
    index = folder / INDEX
    with suppress(OSError):
        if index.is_file() and not index.is_symlink():
            with index.open("rb") as file:
                return bool(trust.declared_version(file.read(trust.HEAD)))
    return False
