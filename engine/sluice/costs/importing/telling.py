"""What an import tells its user, as lines of text or as one JSON object."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from decimal import Decimal

from sluice.costs.importing.identities import Changes, differences
from sluice.costs.importing.prices import PriceImport
from sluice.costs.importing.schedule import ScheduleImport
from sluice.tables import PriceFile, Schedule, Skipped
from sluice.tables.reconciliation import counted, reasons
from sluice_gate.schedule import Line

_MOST_SHOWN = 20


def schedule_result(done: ScheduleImport) -> dict[str, object]:
    schedule, changes = done.schedule, done.changes
    return {
        "lines": len(schedule.lines),
        "total": schedule.total,
        "currency": schedule.money.code,
        "new_currency": done.new_currency and done.new_currency.code,
        **_account(schedule),
        "changes": changes
        and {
            "renumbered": {old.line: new.line for old, new in changes.renumbered},
            "added": [asdict(line) for line in changes.added],
            "removed": [asdict(line) for line in changes.removed],
            "changed": [{"line": a.line, "fields": differences(a, b)} for a, b in changes.changed],
        },
    }


def prices_result(done: PriceImport) -> dict[str, object]:
    return {
        "rows": sum(len(file.prices) for file in done.files),
        "added": sum(done.added),
        "history": done.history,
        "new_currency": done.new_currency and done.new_currency.code,
        "files": [
            {"source": file.source, "rows": len(file.prices), "added": added, **_account(file)}
            for file, added in zip(done.files, done.added, strict=True)
        ],
    }


def _account(file: Schedule | PriceFile) -> dict[str, object]:
    return {
        "reconciliation": file.reconciliation.sentence,
        "warnings": file.reconciliation.warnings,
        "skipped": [skipped._asdict() for skipped in file.skipped],
        "filtered": file.reconciliation.filtered,
    }


def schedule_lines(done: ScheduleImport) -> Iterator[str]:
    schedule = done.schedule
    size = counted(len(schedule.lines), "line")
    yield f"{schedule.source}: {size}, {schedule.total:,} {schedule.money.code}"
    yield from _new_currency(done)
    yield from _told(schedule)
    if schedule.skipped:
        yield f"Skipped {counted(len(schedule.skipped), 'row')} ({reasons(schedule.skipped)}):"
        yield from _some(map(_skipped, schedule.skipped), "costs/schedule.md")
    if alternates := [s.amount or Decimal(0) for s in schedule.skipped if s.reason == "alternate"]:
        yield f"The alternates come to {sum(alternates):,}. To take them too, pass --alternates."
    if done.changes:
        yield from _changes(done.changes, schedule)


def prices_lines(done: PriceImport) -> Iterator[str]:
    for file, added in zip(done.files, done.added, strict=True):
        roles = Counter(price.role for price in file.prices)
        kinds = ", ".join(f"{n:,} {role}" for role, n in sorted(roles.items()))
        yield f"{file.source}: {counted(len(file.prices), 'price')} ({kinds}), {added:,} new"
        yield from _told(file)
        if file.skipped:
            yield f"Skipped {counted(len(file.skipped), 'row')} ({reasons(file.skipped)})."
    yield from _new_currency(done)
    yield f"The history has {counted(done.history, 'row')}; costs/prices.md lists what was skipped."


def ending(committed: bool, dry_run: bool) -> str:
    if dry_run:
        return "Dry run: nothing was written."
    return "Committed to wiki." if committed else "The bundle has this already: nothing changed."


def _new_currency(done: ScheduleImport | PriceImport) -> Iterator[str]:
    if done.new_currency:
        yield (
            f"These are the project's first costs, so `currency` in project.md becomes "
            f"{done.new_currency.code}. Correct it there if that is wrong."
        )


def _told(file: Schedule | PriceFile) -> Iterator[str]:
    report = file.reconciliation
    yield report.sentence
    yield from _some((f"Warning: {warning}" for warning in report.warnings), "--json")
    if report.filtered:
        yield f"The flags left out {counted(report.filtered, 'other row')}."


def _skipped(skipped: Skipped) -> str:
    place = " ".join(filter(None, [skipped.sheet, f"row {skipped.row}" if skipped.row else ""]))
    said = skipped.text[:70] if skipped.row else ""
    amount = "" if skipped.amount is None else f"{skipped.amount:,}"
    return "  ".join(filter(None, [f"{place}, {skipped.reason}", said, amount]))


def _changes(changes: Changes, schedule: Schedule) -> Iterator[str]:
    before = schedule.money.total(
        line.amount for line in (*changes.removed, *(a for a, _ in changes.changed))
    )
    after = schedule.money.total(
        line.amount for line in (*changes.added, *(b for _, b in changes.changed))
    )
    yield (
        f"Since the last import: {len(changes.added):,} added, {len(changes.removed):,} removed, "
        f"{len(changes.changed):,} changed; the total moves by {after - before:+,}."
    )
    listed = [f"+ {_named(line)}" for line in changes.added]
    listed += [f"- {_named(line)}" for line in changes.removed]
    for old, new in changes.changed:
        fields = differences(old, new).items()
        moved = (f"{name} {was or 'none'} → {now or 'none'}" for name, (was, now) in fields)
        listed.append(f"~ {_named(new)}: {', '.join(moved)}")
    yield from _some(listed, "--json")
    if moves := changes.renumbered:
        old, new = moves[0]
        yield (
            f"The file renumbers {counted(len(moves), 'line')} ({_named(old)} is now "
            f"{new.line}), so verdicts on them no longer apply. To keep the earlier numbers, "
            "revert any commit that this made, and import with --column line=."
        )


def _named(line: Line) -> str:
    return " ".join(filter(None, [f"line {line.line}", line.code, line.description[:50]]))


def _some(lines: Iterable[str], where: str) -> Iterator[str]:
    every = list(lines)
    yield from (f"  {line}" for line in every[:_MOST_SHOWN])
    if len(every) > _MOST_SHOWN:
        yield f"  … and {len(every) - _MOST_SHOWN:,} more, in {where}"
