"""`search`, `show`, `graph` and `mv`, on the bundle that holds the current folder."""

from pathlib import Path

from okf_tools import graph, moving
from okf_tools.check import survey
from okf_tools.check.survey import Survey
from okf_tools.concepts import INDEX
from okf_tools.errors import BadInput
from okf_tools.locating import Location
from okf_tools.saving import save
from okf_tools.showing import Shown
from sluice.wiki.settings import is_sluice, verdict_folders
from sluice_gate.layout import POLICY, PRICES, PROJECT, SCHEDULE, VERDICTS


def show(name: str, heading: str | None, rev: str | None) -> Shown:
    location = Location()
    return Shown.of(survey(location.open(rev)), _from_the_root(location, name), heading)


def links(rev: str | None, folder: str, around: str | None, depth: int) -> graph.Graph:
    location = Location()
    found = survey(location.open(rev))
    whole = graph.Graph.of(found)
    if around is not None:
        whole = whole.around(graph.named(found, _from_the_root(location, around)), depth)
    return whole.within(folder)


def move(source: str, destination: str, *, dry_run: bool) -> moving.Plan:
    location = Location(Path(source).absolute().parent / INDEX)
    bundle = location.open()
    before = survey(bundle, unindexed=verdict_folders(bundle))
    if Path(source).is_symlink():
        raise BadInput(f"{source} is a symbolic link. Move the file that it leads to.")
    if destination.endswith("/"):
        destination += Path(source).name
    plan = moving.plan(
        before, location.inside(source), location.inside(destination), before.unindexed
    )
    _require_movable(before, plan.move)
    target = location.root / plan.move.destination
    # Git may be ignoring a file there. On some disks, a change of case finds the source itself.
    if target.exists() and not target.samefile(source):
        raise BadInput(f"{target} exists. Remove it, or choose another name.")
    if not dry_run:
        save(location.root, plan.rewritten, plan.move)
    return plan


def _require_movable(before: Survey, move: moving.Move) -> None:
    if not is_sluice(before.bundle):
        return
    for path in (POLICY, PROJECT, SCHEDULE, PRICES):
        if move.of(path) != path and path in before.bundle.paths:
            raise BadInput(f"Sluice looks for {path} by that name, so it cannot move.")
    if any(f"{path}/".startswith(VERDICTS) for path in move):
        raise BadInput(f"Only `sluice promote` changes {VERDICTS}.")


def _from_the_root(location: Location, name: str) -> str:
    """A name may be a path from the current folder."""
    path, mark, heading = name.partition("#")
    is_here = path.endswith(".md") and Path(path).is_file()
    return location.inside(path) + mark + heading if is_here else name
