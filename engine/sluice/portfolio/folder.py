"""A portfolio is a folder of bundles. Nothing else records which projects are in it."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from okf_tools.bundle import Snapshot
from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice.knowledge.project import Project
from sluice_gate import schedule
from sluice_gate.layout import POLICY, PROJECT, SCHEDULE, WIKI, branch_tip
from sluice_gate.schedule import Line


def cores() -> int:
    """Those that this process may use, which in a container are not all of the machine's."""
    return os.process_cpu_count() or 1


def is_repository(folder: Path) -> bool:
    return (folder / ".git").exists() or (
        (folder / "HEAD").is_file() and (folder / "refs").is_dir()
    )


def bundles_in(folder: Path) -> list[Path]:
    inside = sorted(folder.resolve().iterdir()) if folder.is_dir() else []
    return [path for path in inside if not path.name.startswith(".") and _is_project(path)]


def _is_project(folder: Path) -> bool:
    """One that was copied without its history must be named, not missed from the totals."""
    return is_repository(folder) or all((folder / name).is_file() for name in (PROJECT, POLICY))


def bundles_of(folder: Path) -> list[Path]:
    """The bundle that `folder` is, else those in it."""
    found = [folder.resolve()] if _is_bundle(folder) else bundles_in(folder)
    if not found:
        raise BadInput(
            f"{folder} is no bundle, and has none in it. Make them with `sluice import portfolio`."
        )
    return found


def bundles_here() -> list[Path]:
    """Those in the current folder, else the bundle that it is somewhere inside."""
    here = Path.cwd()
    return bundles_of(here) if bundles_in(here) else [Repo().root]


def _is_bundle(folder: Path) -> bool:
    """A portfolio's folder may be a git repository of its own."""
    return is_repository(folder) and ((folder / PROJECT).exists() or not bundles_in(folder))


def opened(bundle: Path) -> Repo:
    if not is_repository(bundle):
        raise BadInput(f"{bundle} has no .git folder. Clone the bundle again, or move this out.")
    repo = Repo(bundle)
    if repo.root != bundle.resolve():
        raise BadInput(
            f"{bundle} has a damaged .git folder. Restore it, or clone the bundle again."
        )
    return repo


def project_of(repo: Repo, wiki: str | None = None) -> Project:
    return Project.of(Snapshot(repo, repo.tree(wiki or branch_tip(repo, WIKI), PROJECT)))


def schedule_of(repo: Repo, wiki: str) -> dict[str, Line]:
    table = repo.read(f"{wiki}:{SCHEDULE}")
    return schedule.parse(table) if table else {}


def second_copy(first: str) -> str:
    """Why a bundle is left out of a total, which would count its project twice."""
    return f"It has the same `id` as {first}, which is counted in its place. Move one of them out."


def each[T, R](work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`map` on threads, for work that mostly waits for git."""
    with ThreadPoolExecutor(2 * cores()) as threads:
        yield from threads.map(work, items)
