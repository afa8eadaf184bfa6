"""`import schedule`: replaces `costs/schedule.csv`, and keeps its lines' identities."""

from dataclasses import dataclass, replace
from pathlib import Path

from okf_tools import frontmatter
from okf_tools.bundle import Bundle
from okf_tools.git import Edits, Repo
from sluice.costs.importing import pages
from sluice.costs.importing.committing import commit, terms, with_indexes
from sluice.costs.importing.currency import currency_edits, new_currency
from sluice.costs.importing.identities import Changes, identified
from sluice.costs.money import Currency
from sluice.tables import Choices, Schedule, read_schedule
from sluice_gate import schedule as stored
from sluice_gate.layout import FORMAT, SCHEDULE

PAGE = "costs/schedule.md"

_ABOUT = """\
[schedule.csv](schedule.csv) has one row for each line of work. `line` is a row's identity, which
proposals and verdicts refer to. `sluice import schedule` writes both files, and replaces edits.
"""


@dataclass(frozen=True)
class ScheduleImport:
    schedule: Schedule
    edits: Edits
    changes: Changes | None
    """None for a bundle's first schedule."""
    new_currency: Currency | None = None


def schedule_edits(bundle: Bundle, schedule: Schedule) -> ScheduleImport:
    """The files that put `schedule` into `bundle`, indexes and all."""
    table = bundle.read(SCHEDULE)
    old = stored.parse(table) if table else {}
    last = pages.earlier(bundle, PAGE).meta.get("last_line")
    lines, last = identified(schedule, old, last if isinstance(last, int) else 0)
    meta = {
        "type": "Table",
        "title": "Cost schedule",
        "description": "What is to be built, line by line, with quantities and prices.",
        "format": FORMAT,
        "source": schedule.source,
        "sha256": schedule.sha256,
        "lines": len(lines),
        "total": str(schedule.total),
        "reconciliation": schedule.reconciliation.sentence,
        "last_line": last,
    }
    page = frontmatter.compose(meta, f"{_ABOUT}\n{pages.account(schedule, '##')}")
    edits = with_indexes(bundle, {SCHEDULE: stored.dump(lines), PAGE: page.encode()})
    return ScheduleImport(schedule, edits, Changes.between(old, lines) if old else None)


def import_schedule(
    repo: Repo, path: Path, choices: Choices, dry_run: bool = False
) -> tuple[ScheduleImport, bool]:
    """What was read, and whether it made a commit."""
    money, known = terms(repo)
    schedule = read_schedule(path, choices, money, known)

    def plan(bundle: Bundle) -> ScheduleImport:
        new = new_currency(bundle, [schedule])
        # Another currency may round to other digits.
        done = schedule_edits(bundle, read_schedule(path, choices, new, known) if new else schedule)
        return replace(done, edits={**done.edits, **currency_edits(bundle, new)}, new_currency=new)

    message = f"Import the schedule from {schedule.source}\n\n{schedule.reconciliation.sentence}"
    return commit(repo, message, plan, dry_run)
