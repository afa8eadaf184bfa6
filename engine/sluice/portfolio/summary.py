"""What a pass comes to. No total mixes currencies or kinds, and percentiles are never added."""

from collections import Counter, defaultdict
from dataclasses import asdict
from decimal import Decimal
from typing import Any

from sluice.portfolio.passes import Pass
from sluice.portfolio.rows import Row
from sluice.report.subject import KINDS

_ADDED = ("proposals", "nominal", "mean", "assumed")
_CAPPED, _INTERRUPTED = 3, 130


def summary(done: Pass) -> dict[str, Any]:
    goal = done.goal and {
        "kind": done.goal.kind,
        "targets": done.targets,
        "reached": done.goal_reached,
    }
    return {
        "stop": done.ending,
        "counts": dict(Counter(row.status for row in done.rows)),
        "tokens": sum(row.tokens for row in done.rows),
        "budget": done.budget,
        "goal": goal,
        "totals": _totals(done.rows),
        "projects": [_project(row) for row in done.rows],
    }


def exit_code(done: Pass) -> int:
    if done.ending == "interrupt":
        return _INTERRUPTED
    capped = done.ending == "budget" or any(row.status == "capped" for row in done.rows)
    return max(row.exit_code for row in done.rows) or _CAPPED * capped


def _totals(rows: list[Row]) -> dict[str, Any]:
    """By currency, over the projects that have a result."""
    totals: dict[str, Any] = defaultdict(
        lambda: {"projects": 0, "schedule": Decimal(0), **{str(kind): Counter() for kind in KINDS}}
    )
    for row in rows:
        if row.standing and row.result:
            total = totals[row.standing.currency]
            total["projects"] += 1
            total["schedule"] += row.standing.total
            for kind, found in row.result.savings.items():
                total[kind].update({name: getattr(found, name) for name in _ADDED})
    return dict(sorted(totals.items()))


def _project(row: Row) -> dict[str, object]:
    standing, result = row.standing, row.result
    return {
        "folder": row.bundle.name,
        "id": standing and standing.id,
        "title": standing and standing.title,
        "currency": standing and standing.currency,
        "schedule": standing and standing.total,
        "status": row.status,
        "run": result and result.run,
        "branch": result and result.branch,
        **{kind: result and asdict(result.savings[kind]) for kind in KINDS},
        "tokens": row.tokens,
        "attempts": row.attempts,
        "error": row.error,
        "lacks": result.lacks if result else (),
        "warning": result and result.warning,
    }
