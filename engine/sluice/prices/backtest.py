"""The back-test: raise findings on later projects from earlier prices, and see what came true."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from okf_tools.errors import BadInput
from sluice.costs import units
from sluice.costs.history import Price, by_column, first_day
from sluice.prices.items import Catalogue, Name
from sluice.prices.model import PriceModel
from sluice.prices.scores import Finding
from sluice.prices.table import AWARDED, Table
from sluice.validator.simulation import quantile
from sluice.validator.support import ENOUGH_PRICES
from sluice_gate.schedule import Line

RULE_MARGIN, RULE_AMOUNT = 1.25, 5_000
"""The agencies' rule flags a line this far above the item's weighted average."""

_ROLES = {"design": ("estimate", "awarded"), "awarded": ("awarded", "bid")}
"""By stage, the price that is screened and the one that it is then compared with."""


class Case(NamedTuple):
    asked: Price
    outcome: Decimal


@dataclass(frozen=True)
class BackTest:
    stage: str
    split: date | None
    """The first day tested. None where each project is tested against all the others."""
    projects: int
    lines: int
    findings: list[Finding]
    rule: list[Finding]
    """What the agencies' weighted-average rule flags on the same lines."""


def back_test(prices: Sequence[Price], split: date | None = None) -> BackTest:
    """Without `split`, the last third of the dates is tested."""
    stage, cases = _paired(prices)
    days = {text: first_day(text) if text else date.min for text in {row.date for row in prices}}
    split = split or _last_third(sorted(set(days.values())), max(days[c.asked.date] for c in cases))
    if split:
        prices = [row for row in prices if days[row.date] < split]
        cases = [case for case in cases if days[case.asked.date] >= split]
        if not prices or not cases:
            raise BadInput(
                f"Nothing lies {'on or after' if prices else 'before'} {split} that the back-test "
                f"can use. The history ends on {max(days.values())}: change --split."
            )
    table = Table.of(by_column(prices))
    projects = {case.asked.project for case in cases}
    findings = list(_by_model(PriceModel(table), cases, stage))
    return BackTest(stage, split, len(projects), len(cases), findings, list(_by_rule(table, cases)))


def _paired(prices: Sequence[Price]) -> tuple[str, list[Case]]:
    """The lines whose outcome is known, by project, at the earliest stage that has any."""
    lines: dict[tuple[object, ...], dict[str, list[Price]]] = defaultdict(lambda: defaultdict(list))
    for row in prices:
        if row.project and row.high is None and not units.is_lump_sum(row.unit):
            lines[row.project, row.date, row.code, row.description, row.unit, row.quantity][
                row.role
            ].append(row)
    for stage, (before, after) in _ROLES.items():
        cases = [
            Case(asked, outcome.unit_price)
            for roles in lines.values()
            for asked, outcome in zip(roles.get(before, ()), roles.get(after, ()), strict=False)
            if asked.quantity and asked.quantity > 0
        ]
        if cases:
            return stage, sorted(cases, key=lambda case: (case.asked.date, case.asked.project))
    raise BadInput(
        "The history has no line with both an estimate and a winning bid, or both a winning bid "
        "and another, so no finding could be checked. Use bid tabulations that name the project."
    )


def _last_third(days: Sequence[date], last_case: date) -> date | None:
    days = [day for day in days if day <= last_case]
    return days[len(days) * 2 // 3] if len(days) > 1 else None


def _by_model(model: PriceModel, cases: Iterable[Case], stage: str) -> Iterator[Finding]:
    """The findings that a run would validate, with the figures that it would report."""
    for asked, outcome in cases:
        line = Line("1", "", *asked[:5], None)
        change = model.finding(line, stage, asked.project)
        if change and change.range and change.evidence and change.evidence.count >= ENOUGH_PRICES:
            dear, cheap = quantile(change.range, np.array([0.9, 0.1])).tolist()
            yield _finding(asked, outcome, float(change.range.likely), dear, cheap)


def _by_rule(table: Table, cases: Iterable[Case]) -> Iterator[Finding]:
    """The rule needs five winning bids of the item too, or it would flag a single odd price."""
    rows = table.rows.compress(table.rows["role"] == AWARDED)
    counts = np.where(rows["summary"] & (rows["count"] == 0), ENOUGH_PRICES, rows["count"].clip(1))
    weights = np.where(rows["quantity"] > 0, rows["quantity"], counts)
    prices, projects = rows["price"], np.array(table.projects)[rows["project"]]
    starts = np.searchsorted(rows["item"], np.arange(len(table.names) + 1))
    catalogue = Catalogue(table.names, table.items)
    for asked, outcome in cases:
        item = catalogue.find(Name(asked.code, asked.description, asked.unit))
        if item is None:
            continue
        at = starts[item] + np.flatnonzero(
            projects[starts[item] : starts[item + 1]] != asked.project
        )
        if counts[at].sum() >= ENOUGH_PRICES:
            average = float(prices[at] @ weights[at] / weights[at].sum())
            finding = _finding(asked, outcome, average, average, average)
            if asked.unit_price > RULE_MARGIN * average and finding.claimed > RULE_AMOUNT:
                yield finding


def _finding(asked: Price, outcome: Decimal, mean: float, dear: float, cheap: float) -> Finding:
    quantity, price = float(asked.quantity or 0), float(asked.unit_price)
    savings = (quantity * (price - after) for after in (float(outcome), mean, dear, cheap))
    return Finding(asked, outcome, *savings)
