"""Libraries: other bundles that a project reads from their own git objects, pinned by commit."""

import os
import re
from functools import lru_cache
from pathlib import Path

from okf_tools import frontmatter
from okf_tools.bundle import Snapshot
from okf_tools.errors import BadInput, EnvironmentFailed
from okf_tools.git import Edits, Repo
from sluice.knowledge.project import Library, Project
from sluice.knowledge.shelf import Shelf
from sluice_gate.layout import OUTPUT, PROJECT, WIKI, branch_tip


def pin(bundle_root: Path, source: Path, name: str | None = None) -> Library:
    """The entry for `source` as it stands. Its path is relative, so the two can move together."""
    repo = Repo(source)
    entry = {
        "name": name or _name_for(repo.root),
        "source": Path(os.path.relpath(repo.root, bundle_root.resolve())).as_posix(),
        "wiki": branch_tip(repo, WIKI),
        "output": branch_tip(repo, OUTPUT),
    }
    return Library.read(entry, str(source))


def _name_for(folder: Path) -> str:
    name = re.sub(r"[^A-Za-z0-9]+", "-", folder.name.removesuffix(".git"))
    return name if name[:1].isalpha() else f"library-{name}"


def shelf_of(library: Library, user: Repo) -> Shelf:
    return _shelf(place(library, user), library.replace(source=""))


def place(library: Library, user: Repo) -> Path:
    """Where the library is, for this clone."""
    return (user.root / (user.config(f"sluice.library.{library.name}") or library.source)).resolve()


@lru_cache(maxsize=16)
def _shelf(folder: Path, library: Library) -> Shelf:
    repo = Repo(folder) if folder.is_dir() else None
    if not (repo and repo.resolve(library.wiki) and repo.resolve(library.output)):
        raise EnvironmentFailed(
            f"The library {library.name} is not in {folder} at its pinned commits. Fetch it "
            f"there, or point to your copy: git config sluice.library.{library.name} PATH"
        )
    return Shelf(repo, library.wiki, f"libraries/{library.name}/")


def in_use(repo: Repo) -> tuple[Library, ...]:
    return Project.of(Snapshot.at(repo, branch_tip(repo, WIKI))).libraries


def add(repo: Repo, source: Path, name: str | None) -> Library:
    library = pin(repo.root, source, name)
    if Repo(source).common_dir == repo.common_dir:
        raise BadInput(f"{source} is this bundle. A library is another bundle.")
    if any(other.name == library.name and other.source != library.source for other in in_use(repo)):
        raise BadInput(f"Another library is called {library.name}. Give this one a --name.")
    _store(repo, [library], f"Use the library {library.name}")
    return library


def update(repo: Repo) -> list[Library]:
    """Move every pin to its library's present tips. Returns those that moved."""
    moved = []
    for old in in_use(repo):
        new = pin(repo.root, place(old, repo), old.name).replace(source=old.source)
        moved += [new] if new != old else []
    _store(repo, moved, "Update the libraries")
    return moved


def _store(repo: Repo, entries: list[Library], message: str) -> None:
    def edits(tip: str | None) -> Edits:
        bundle = Snapshot.at(repo, tip or WIKI)
        by_name = {
            each.name: each.model_dump() for each in (*Project.of(bundle).libraries, *entries)
        }
        text = (bundle.read(PROJECT) or b"").decode()
        return {PROJECT: frontmatter.set_value(text, "libraries", list(by_name.values())).encode()}

    if entries:
        repo.append(WIKI, message, edits)
