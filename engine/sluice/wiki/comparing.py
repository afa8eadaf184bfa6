"""`diff`: decide whether two names are runs, revisions or folders, and compare them."""

from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from okf_tools import diff
from okf_tools.bundle import Bundle
from okf_tools.diff import wording
from okf_tools.errors import BadInput
from okf_tools.git import Repo
from okf_tools.locating import Location
from sluice_gate import layout

if TYPE_CHECKING:
    from sluice.wiki.savings import LineChange, Stale


class Comparison(Protocol):
    def as_json(self) -> dict[str, object]: ...
    def as_text(self) -> str: ...
    def as_markdown(self) -> str: ...


class Revisions(NamedTuple):
    concepts: diff.Diff
    lines: tuple[LineChange, ...] = ()
    stale: tuple[Stale, ...] = ()
    unread: tuple[str, ...] = ()
    """Why cost lines or verdicts could not be compared."""

    @property
    def difference(self) -> Decimal:
        return sum((line.difference for line in self.lines), Decimal(0))

    def as_json(self) -> dict[str, object]:
        return self.concepts.as_json() | {
            "cost_lines": [line.as_json() for line in self.lines],
            "cost_difference": self.difference,
            "stale_verdicts": [each._asdict() for each in self.stale],
            "unread": self.unread,
        }

    def as_text(self) -> str:
        return wording.as_text(self._blocks())

    def as_markdown(self) -> str:
        return wording.as_markdown(self._blocks())

    def _blocks(self) -> wording.Blocks:
        return {
            "Verdicts made stale": [each.as_item() for each in self.stale],
            f"Cost lines, {self.difference:+,f} in all": [line.as_item() for line in self.lines],
            "Not compared": [wording.Item(reason) for reason in self.unread],
            **wording.blocks(self.concepts),
        }


def compare(a: str, b: str) -> Comparison:
    here = Location()
    repo = _repository(here)
    old, new = (repo.resolve(name) if repo and not _is_a_path(name) else None for name in (a, b))
    runs = _runs(repo, a, b) if repo else []
    if repo and len(runs) == 2:
        from sluice.runs.compare import compare as compare_runs

        return compare_runs(repo, a, b)
    for name, commit in ((a, old), (b, new)):
        if not commit and not Path(name).is_dir():
            if name in runs:
                raise BadInput(
                    f"{name} is a run and {b if name == a else a} is not. Give two runs."
                )
            raise BadInput(f"{name} is not a run, a revision or a folder. Check its spelling.")
    if repo and old and new:
        found = diff.compare_commits(repo, old, new, here.folder)
        return _with_savings(found, lambda: (here.open(old), here.open(new)))
    if repo and (old or new):
        # A revision is held against the folder's own place in it, where it has one.
        place = _place(b if old else a)
        here = (
            place if place.top and place.top == here.top and place.open(old or new).paths else here
        )
    bundles = _open(here, a, old), _open(here, b, new)
    return _with_savings(diff.compare(*bundles), lambda: bundles)


def _with_savings(found: diff.Diff, opened: Callable[[], tuple[Bundle, Bundle]]) -> Revisions:
    result = Revisions(found)
    types = {each.type.lower() for each in found.changed + found.renamed}
    types |= {each.type.lower() for each in found.removed}
    if layout.SCHEDULE not in found.files and "requirement" not in types:
        return result
    from sluice.wiki import savings, settings

    old, new = opened()
    if not (settings.is_sluice(old) or settings.is_sluice(new)):
        return result
    try:
        lines = savings.line_changes(savings.lines_of(old), savings.lines_of(new))
        result = result._replace(lines=tuple(lines))
        moved = {each.old_path: each.path for each in found.renamed}
        return result._replace(stale=tuple(savings.stale_verdicts(old, new, moved)))
    except BadInput as error:
        return result._replace(unread=(str(error),))


def _repository(here: Location) -> Repo | None:
    is_bare = (here.root / "objects").is_dir() and (here.root / "HEAD").is_file()
    return here.repo if here.top or is_bare else None


def _is_a_path(name: str) -> bool:
    return name.endswith("/") or name in (".", "..")


def _runs(repo: Repo, *names: str) -> list[str]:
    """Asks git directly, since the run store takes longer to import than a small diff takes."""
    tips = layout.known_tips(repo, layout.OUTPUT)
    return [n for n in names if any(repo.read(f"{tip}:{layout.run_path(n)}") for tip in tips)]


def _open(here: Location, name: str, commit: str | None) -> Bundle:
    return here.open(commit) if commit else _place(name).on_disk()


def _place(folder: str) -> Location:
    return Location(folder, is_root=folder != ".")
