"""How fast schedules and prices import, through the command line, on invented and real files."""

import csv
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

import xlsxwriter

from benchmarks.measuring import REAL_DATA, SLUICE, Cost, Figure, process, show

HEADER = (
    *("Contract", "Letting date", "Item code", "Description", "Unit", "Quantity"),
    *("Bidder", "Unit price", "Extension"),
)


def bids(count: int) -> Iterator[tuple[str, ...]]:
    """Four bids on each of 75 items a contract, with the figures typed as text and no rank."""
    chance = random.Random(count)
    for at in range(count // 4):
        contract, item = at // 75, chance.randrange(5000)
        quantity = round(chance.lognormvariate(5, 2)) + 1
        day = f"{contract % 12 + 1:02}/{contract % 28 + 1:02}/2024"
        about = f"C-{contract}", day, f"{item:03}-{item}", f"Invented item {item}", "CY"
        for bidder in range(4):
            price = round((item % 400 + 1) * chance.lognormvariate(0, 0.3), 2)
            figures = f"${price:,.2f}", f"${price * quantity:,.2f}"
            yield *about, f"{quantity:,}", f"Firm {(contract + bidder) % 90}", *figures


def schedule(count: int) -> Iterator[tuple[str, ...]]:
    yield "Item", "Description", "Unit", "Quantity", "Rate", "Amount"
    for section in range(1, count // 50 + 1):
        yield str(section), f"Section {section}"
        for n in range(1, 51):
            price = section + n
            yield f"{section}.{n}", f"Work {section} {n}", "m3", str(n), str(price), str(n * price)
        yield "", "Subtotal", "", "", "", str(sum(n * (section + n) for n in range(1, 51)))


def save(path: Path, rows: list[tuple[str, ...]]) -> Path:
    if path.suffix == ".csv":
        with path.open("w", newline="") as file:
            csv.writer(file).writerows(rows)
        return path
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row)
    return path


def imported(folder: Path, *args: str | Path) -> Cost:
    bundle = Path(tempfile.mkdtemp(dir=folder))
    process(SLUICE, "init", bundle)
    return process(SLUICE, "import", *args, cwd=bundle)


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for count, suffix in (30_000, "csv"), (300_000, "csv"), (300_000, "xlsx"):
            cost = imported(folder, "prices", save(folder / f"p.{suffix}", [HEADER, *bids(count)]))
            what = f"Import {count:,} prices from {suffix.upper()}"
            yield Figure(what, cost.seconds, "s", "under 10 s" * (count == 300_000))
            yield Figure(f"{what}: memory", cost.megabytes, "MB")
        for count in (200, 5_000, 50_000):
            cost = imported(folder, "schedule", save(folder / "s.csv", list(schedule(count))))
            yield Figure(f"Import a schedule of {count:,} lines", cost.seconds, "s")
        if lettings := sorted(REAL_DATA.glob("michigan/*.xlsx")):
            cost = imported(folder, "prices", *lettings)
            yield Figure("Import Michigan's twelve lettings", cost.seconds, "s")


if __name__ == "__main__":
    show(figures())
