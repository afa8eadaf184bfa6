"""Moves the library pins of a whole portfolio."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from okf_tools.errors import ExpectedError
from sluice.knowledge import libraries
from sluice.portfolio.folder import each, opened


@dataclass(frozen=True)
class Repinned:
    folder: str
    updated: Sequence[str] = ()
    """The libraries whose pins moved."""
    error: str | None = None


def update(bundles: Sequence[Path]) -> Iterator[Repinned]:
    return each(_update, bundles)


def _update(bundle: Path) -> Repinned:
    try:
        return Repinned(bundle.name, [library.name for library in libraries.update(opened(bundle))])
    except (ExpectedError, OSError) as error:
        return Repinned(bundle.name, error=str(error))
