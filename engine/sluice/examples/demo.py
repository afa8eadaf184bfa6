"""Makes a real bundle from one of the invented examples."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path

from okf_tools.bundle import Folder
from okf_tools.git import Repo
from sluice.resources import EXAMPLES
from sluice.starting import init


def make(folder: Path, example: str, files: Mapping[str, bytes] | None = None) -> Repo:
    source = Folder(EXAMPLES / example)
    pages = dict(zip(source.paths, source.read_many(source.paths), strict=True))
    return init(folder, files={**pages, **(files or {})})


def free_folder(name: str) -> Path:
    """`name`, then `name-2` and so on, so that a second demo never touches the first."""
    folders = (Path(name if number == 1 else f"{name}-{number}") for number in count(1))
    return next(folder for folder in folders if not folder.exists())
