"""`import portfolio`: one bundle for each project of some lettings."""

import hashlib
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Literal

from okf_tools.bundle import Folder, Snapshot
from okf_tools.errors import BadInput, ExpectedError, Refused
from okf_tools.git import Repo
from sluice.costs.importing import schedule_edits
from sluice.costs.importing.committing import commit
from sluice.costs.importing.schedule import PAGE
from sluice.portfolio.folder import bundles_in, each, opened, project_of
from sluice.portfolio.pins import use
from sluice.portfolio.processes import apart
from sluice.portfolio.shared import Shared
from sluice.starting import init
from sluice.tables import Choices, Schedule, read_schedules, vocabulary
from sluice_gate.layout import POLICY, PROJECT, SCHEDULE, WIKI

_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)

Status = Literal["created", "updated", "unchanged", "failed", "read", "left out"]
Projects = dict[str, Schedule | None]
"""None for one that has no row that passes `--where`."""


@dataclass(frozen=True)
class Imported:
    id: str
    folder: str
    status: Status
    lines: int
    total: Decimal
    warnings: Sequence[str]
    error: str | None = None


def import_portfolio(
    files: Sequence[Path], by: str, into: Path, choices: Choices, shared: Shared, dry_run: bool
) -> Iterator[Imported]:
    """Every file is read before anything is written. Then each project stands or falls alone."""
    if (into / PROJECT).exists() or into.is_file():
        raise BadInput(f"{into} is a bundle or a file. Give --into a folder for the bundles.")
    schedules = _read(files, partial(_read_file, by, choices, shared))
    places = _places(into, [name for name, schedule in schedules.items() if schedule])

    def one(name: str) -> Imported:
        if not (schedule := schedules.pop(name)):
            why = f"No row passes {Choices(where=choices.where).flags}."
            return Imported(name, "", "left out", 0, shared.money.total([]), [why])
        place, error = places[name], None
        status: Status = "read"
        try:
            if not dry_run:
                write = _update if place.exists() else partial(_create, name)
                status = write(place, schedule, shared)
        except (ExpectedError, OSError) as problem:
            status, error = "failed", str(problem)
        found = len(schedule.lines), schedule.total, schedule.reconciliation.warnings
        return Imported(name, place.name, status, *found, error)

    return each(one, list(schedules))


def _read(files: Sequence[Path], read: Callable[[Path], Projects]) -> Projects:
    found: Projects = {}
    for schedules in apart(read, files, few=1):
        for name, schedule in schedules.items():
            first = found[name] = found.get(name) or schedule
            if first and schedule and first.lines != schedule.lines:
                raise BadInput(
                    f"{name} is in both {first.source} and {schedule.source}, with different "
                    "lines. Import the files one at a time, and the one that rules last."
                )
    return found


def _read_file(by: str, choices: Choices, shared: Shared, file: Path) -> Projects:
    found = read_schedules(file, by, choices, shared.money, vocabulary(shared.headers))
    if not found:
        raise BadInput(f"{file.name} names no project under {by!r}. Give --by another column.")
    return found


def _places(into: Path, names: Sequence[str]) -> Mapping[str, Path]:
    """A project keeps the bundle that has its id, whatever that folder is called by now."""
    bundles = bundles_in(into)
    known = dict(zip(each(_id_of, bundles), bundles, strict=True))
    taken = {path.name.casefold() for path in into.glob("*")}
    for name in names:
        if name not in known:
            folder = re.sub(r"[\W_]+", "-", name).strip("-")[:60]
            if not folder or folder.casefold() in taken or _DEVICES.match(folder):
                folder = f"{folder or 'project'}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"
            taken.add(folder.casefold())
            known[name] = into / folder
    return {name: known[name] for name in names}


def _id_of(bundle: Path) -> str:
    try:
        return project_of(opened(bundle)).id
    except BadInput as error:
        raise BadInput(f"Cannot tell which project {bundle} is: {error}") from None


def _create(name: str, place: Path, schedule: Schedule, shared: Shared) -> Status:
    """Built aside and then renamed, so that an interrupted import leaves no half a bundle."""
    title = f"{name}: {schedule.title}" if schedule.title else name
    terms: dict[str, object] = {"id": name, "title": title, "stage": shared.stage}
    terms |= {"libraries": shared.pins} if shared.pins else {}
    place.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".importing-", dir=place.parent) as aside:
        edits = schedule_edits(Folder(aside), schedule).edits
        wanted = {SCHEDULE: edits[SCHEDULE], PAGE: edits[PAGE], POLICY: shared.policy}
        files = {path: data for path, data in wanted.items() if data}
        draft = Path(aside, place.name)
        init(draft, shared.money.code, files, starter_methods=not shared.has_methods, terms=terms)
        draft.rename(place)
    return "created"


def _update(place: Path, schedule: Schedule, shared: Shared) -> Status:
    repo = opened(place)
    before = repo.tip(WIKI)
    if (currency := project_of(repo).money) != shared.money:
        raise BadInput(f"It is in {currency.code}. Import it with --currency {currency.code}.")
    bundle = Snapshot.at(repo, WIKI)
    if not _edited_by_hand(repo):
        message = f"Import the schedule from {schedule.source}"
        commit(repo, message, lambda tip: schedule_edits(tip, schedule), dry_run=False)
    elif not (page := bundle.concept(PAGE)) or page.text("sha256") != schedule.sha256:
        raise Refused(
            f"{SCHEDULE} was edited after its import, and is left as it is. To replace it, use "
            f"`sluice -C {place} import schedule FILE {schedule.choices.flags}`."
        )
    use(repo, shared.libraries)
    return "unchanged" if repo.tip(WIKI) == before else "updated"


def _edited_by_hand(repo: Repo) -> bool:
    """An import writes the table and its page together."""
    query = ("log", "-1", "--format=", "--name-only", f"refs/heads/{WIKI}", "--", SCHEDULE, PAGE)
    return repo.text(*query).split() == [SCHEDULE]
