"""The price model: how its findings come true on public lettings, and what a run costs."""

import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

import numpy as np

from benchmarks.measuring import REAL_DATA, SLUICE, Figure, process, show
from sluice.costs import history
from sluice.costs.history import Price
from sluice.prices.backtest import back_test
from sluice.prices.scores import Score
from sluice.tables.prices import read_prices
from sluice_gate import schedule
from sluice_gate.schedule import Line

SPLIT = "2024-09-01"
TARGETS = "at least 1.25", "0.9 to 1.1", "at least 82", "75 to 85"


def figures() -> Iterator[Figure]:
    for rows in 30_000, 300_000:
        yield from _run(rows)
    if REAL_DATA.is_dir():
        yield from _lettings()


def _lettings() -> Iterator[Figure]:
    prices = read_prices(sorted((REAL_DATA / "michigan").glob("*.xlsx")))
    for month in range(4, 13):
        split = date(2024, month, 1).isoformat()
        yield from _scores(f"Michigan from {split}", prices, split, split == SPLIT)
    earlier = [row for row in prices if row.date < SPLIT and row.role == "awarded"]
    later = [row for row in prices if row.date >= SPLIT]
    yield from _scores("Michigan, winning bids alone", earlier + later, SPLIT)
    yield from _scores("Michigan, as a summary", [*_summarised(earlier), *later], SPLIT)
    yield from _scores("Michigan, after award", [r for r in prices if r.role != "estimate"], SPLIT)
    yield from _scores(
        "Indiana letting", read_prices([REAL_DATA / "indiana/letting-2026-04-08.csv"])
    )


def _scores(
    name: str, prices: Sequence[Price], split: str = "", aimed: bool = False
) -> Iterator[Figure]:
    test = back_test(prices, date.fromisoformat(split) if split else None)
    ours, rule = Score.of(test.findings), Score.of(test.rule)
    measured = (
        ("realised ÷ the rule's", float(ours.realised / rule.realised), "×"),
        ("realised ÷ claimed", ours.ratio or 0, ""),
        (f"lower, of {ours.findings:,} findings", 100 * (ours.lower or 0), "%"),
        ("within P10–P90", 100 * (ours.covered or 0), "%"),
    )
    for (what, value, unit), target in zip(measured, TARGETS, strict=True):
        yield Figure(f"{name}: {what}", value, unit, target * aimed)


def _summarised(prices: Sequence[Price]) -> Iterator[Price]:
    """Low, weighted average and high with the total quantity, as Indiana publishes them."""
    items = defaultdict(list)
    for row in prices:
        if row.quantity:
            items[row[:3]].append((row.quantity, row.unit_price))
    for name, bought in items.items():
        quantities, paid = zip(*bought, strict=True)
        average = sum(quantity * price for quantity, price in bought) / sum(quantities)
        yield Price(*name, sum(quantities), average, "2024", low=min(paid), high=max(paid))


def _invented(rows: int) -> Iterator[Price]:
    """Projects of 200 lines, each with an estimate and four bids."""
    random = np.random.default_rng(0)
    worth = np.exp(random.normal(4, 1.5, 3000))
    popularity = 1 / np.arange(20, 3020)
    for project in range(rows // 1000):
        day = (date(2022, 1, 1) + timedelta(project // 5 * 14)).isoformat()
        for item in random.choice(3000, 200, replace=False, p=popularity / popularity.sum()):
            quantity = int(np.exp(random.normal(6, 1.2))) + 1
            prices = worth[item] * quantity**-0.15 * np.exp(random.normal(0, 0.3, 5))
            for role, price in zip(["estimate", "awarded", *["bid"] * 3], prices, strict=True):
                name = f"{item:05}", f"Invented work of kind {item}", "m2"
                yield Price(
                    *name, Decimal(quantity), Decimal(f"{price:.2f}"), day, f"p{project}", role
                )


def _write_tables(folder: Path, rows: int) -> None:
    prices = list(_invented(rows + 1000))
    lines = [
        Line(str(at), "", *row[:5], (row.quantity or 0) * row.unit_price)
        for at, row in enumerate(prices[rows::5], 1)
    ]
    (folder / "prices.csv").write_bytes(history.dump(prices[:rows]))
    (folder / "schedule.csv").write_bytes(schedule.dump(lines))


def _run(rows: int) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder, bundle = Path(name), Path(name, "bundle")
        os.environ["XDG_CACHE_HOME"] = str(folder / "cache")
        with ProcessPoolExecutor(1) as apart:  # a child's peak memory starts from this process's
            apart.submit(_write_tables, folder, rows).result()
        process(SLUICE, "init", bundle)
        for table in "schedule", "prices":
            process(SLUICE, "import", table, folder / f"{table}.csv", cwd=bundle)
        for when in "after the import", "with no cache":
            cost = process(SLUICE, "run", cwd=bundle)
            shutil.rmtree(folder / "cache", ignore_errors=True)
            what = f"A run {when}, 200 lines and {rows:,} prices"
            yield Figure(what, cost.seconds, "s", "under 1.5")
            yield Figure(what, cost.megabytes, "MB", "under 300")


if __name__ == "__main__":
    show(figures())
