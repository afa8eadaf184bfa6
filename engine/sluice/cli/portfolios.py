"""Shows a portfolio's import and its passes on the terminal."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sluice.cli.terminal import progress, say, table

if TYPE_CHECKING:
    from sluice.portfolio.importing import Imported
    from sluice.portfolio.rows import Row

_ENDINGS = {
    "goal": "The goal is reached, so the other projects were not run.",
    "budget": "What is left of the budget cannot fund another run. Raise --budget to go on.",
    "interrupt": "Interrupted. The same command takes up the rest.",
}


def show_import(done: Sequence[Imported], total: str, into: Path | None) -> None:
    """`into` is None for a dry run."""
    headers = ("Project", "Folder", "Status", "Lines", "Total")
    rows = ((p.id, p.folder, p.status, f"{p.lines:,}", f"{p.total:,}") for p in done)
    table(headers, rows, right=headers[3:])
    show_problems((p.folder or p.id, note) for p in done for note in (p.error, *p.warnings[:3]))
    say(f"\nProjects: {_counts(Counter(p.status for p in done))}. Total {total}.")
    say(f"Next: sluice portfolio run {shlex.quote(str(into))}" if into else "Nothing was written.")


def teller(waiting: int) -> Callable[[Row], None]:
    done = count(1)
    return lambda row: progress(f"[{next(done)}/{waiting}] {row.bundle.name}: {row.status}")


def show_pass(summary: Mapping[str, Any], folder: Path) -> None:
    from sluice.portfolio.folder import is_repository
    from sluice.report.subject import KINDS

    projects = summary["projects"]
    headers = ("Project", "Run", "Status", "Schedule", *KINDS.values(), "Currency")
    ranked = sorted(projects, key=lambda p: [saving or 0 for saving in _savings(p)], reverse=True)
    table(headers, map(_cells, ranked), right=headers[3:6])
    show_problems(
        (p["folder"], note) for p in projects for note in (p["error"], p["warning"], *p["lacks"])
    )
    if any("sluice import" in lack for p in projects for lack in p["lacks"]):
        say(
            "Import these once, into a library (`sluice init LIBRARY`). Then give it to every "
            f"project: sluice portfolio update {shlex.quote(str(folder))} --library LIBRARY"
        )
    say(f"\nProjects: {_counts(summary['counts'])}.")
    for currency, total in summary["totals"].items():
        for kind, heading in KINDS.items():
            say(f"{heading}: {_total(total[kind], total['schedule'], currency)}.")
    if summary["tokens"]:
        budget = f" of {summary['budget']:,}" if summary["budget"] else ""
        say(f"Tokens: {summary['tokens']:,}{budget}.")
    if goal := summary["goal"]:
        targets = ", ".join(f"{value:,.0f} {code}" for code, value in goal["targets"].items())
        reached = "reached" if goal["reached"] else "not reached"
        say(f"Goal: {KINDS[goal['kind']].lower()} of {targets}, {reached}.")
    if summary["stop"] in _ENDINGS:
        say(_ENDINGS[summary["stop"]])
    if first := next((p for p in ranked if p["branch"]), None):
        inside = folder / first["folder"]
        where = inside if is_repository(inside) else folder
        say(f"Next: sluice -C {shlex.quote(str(where))} review {first['run']}")


def show_problems(problems: Iterable[tuple[str, str | None]]) -> None:
    """One cause is shown once, however many projects it struck."""
    struck = defaultdict(list)
    for folder, problem in problems:
        if problem:
            struck[problem].append(folder)
    if struck:
        say()
    for problem, (first, *others) in struck.items():
        say(f"{first}{f' and {len(others):,} more' if others else ''}: {problem}")


def _savings(project: Mapping[str, Any]) -> list[Any]:
    return [found and found["nominal"] for found in (project["design"], project["price"])]


def _cells(project: Mapping[str, Any]) -> tuple[str, ...]:
    figures = [project["schedule"], *_savings(project)]
    shown = ("" if figure is None else f"{figure:,.0f}" for figure in figures)
    status = project["status"]
    return project["folder"], project["run"] or "", status, *shown, project["currency"] or ""


def _total(total: Mapping[str, Any], schedule: Any, currency: str) -> str:
    share = f" ({total['nominal'] / schedule:.1%} of {schedule:,.0f})" if schedule else ""
    assumed = f", of which {total['assumed']:,.0f} rests on assumed ranges" * bool(total["assumed"])
    return f"{total['nominal']:,.0f} {currency}{share}{assumed}"


def _counts(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{number:,} {status}" for status, number in counts.items())
