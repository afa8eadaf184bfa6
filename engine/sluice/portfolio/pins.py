"""Moves the library pins of a whole portfolio."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from okf_tools.errors import ExpectedError
from okf_tools.git import Repo
from sluice.knowledge import libraries
from sluice.portfolio.folder import each, opened


@dataclass(frozen=True)
class Repinned:
    folder: str
    updated: Sequence[str] = ()
    """The libraries whose pins moved."""
    error: str | None = None


def update(bundles: Sequence[Path], added: Sequence[Path]) -> Iterator[Repinned]:
    return each(partial(_update, added), bundles)


def use(repo: Repo, sources: Sequence[Path]) -> None:
    """One project may be the library of all the others."""
    for source in sources:
        if source.resolve() != repo.root:
            libraries.add(repo, source, None)


def _update(added: Sequence[Path], bundle: Path) -> Repinned:
    try:
        repo = opened(bundle)
        before = libraries.in_use(repo)
        use(repo, added)
        libraries.update(repo)
    except (ExpectedError, OSError) as error:
        return Repinned(bundle.name, error=str(error))
    return Repinned(bundle.name, [new.name for new in libraries.in_use(repo) if new not in before])
