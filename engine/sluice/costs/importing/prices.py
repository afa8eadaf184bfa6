"""`import prices`: adds to `costs/prices.csv` the rows that it does not hold yet."""

import gc
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from okf_tools import frontmatter
from okf_tools.bundle import Bundle
from okf_tools.errors import BadInput
from okf_tools.git import Edits, Repo
from sluice.costs import history
from sluice.costs.history import Price
from sluice.costs.importing import pages
from sluice.costs.importing.committing import commit, terms, with_indexes
from sluice.markup import escape
from sluice.tables import Choices, PriceFile, Reconciliation, read_price_file
from sluice.tables.numbers import currencies
from sluice.tables.reconciliation import counted
from sluice_gate.layout import FORMAT, PRICES

PAGE = "costs/prices.md"
MAX_ROWS = 3_000_000

_ABOUT = """\
[prices.csv](prices.csv) has earlier prices, which price findings and substitutions rest on. `role`
is `awarded`, `bid` or `estimate`. A row with `low` and `high` sums up several prices, and its
`unit_price` is their average. `sluice import prices` adds to both files.
"""
_COUNTS = ("checked", "differing", "totals", "differing_totals")


@dataclass(frozen=True)
class PriceImport:
    files: Sequence[PriceFile]
    edits: Edits
    added: list[int]
    """For each file, how many of its rows were new."""
    history: int
    """The rows that the history holds afterwards."""


def price_edits(bundle: Bundle, files: Sequence[PriceFile], anew: bool = False) -> PriceImport:
    """The files that add these prices to `bundle`, or with `anew` make them its whole history."""
    page = pages.earlier(bundle, PAGE)
    table = None if anew else bundle.read(PRICES)
    rows = history.parse(table) if table else []
    imports = [dict(each) for each in page.meta.get("imports", ())] if table else []
    accounts = re.split(r"^(?=## )", page.body, flags=re.MULTILINE)[1:] if table else []
    held = Counter(rows)
    added = []
    for file in files:
        seen = any(each.get("sha256") == file.sha256 for each in imports)
        corrected = _correct(rows, held, file) if seen else 0
        new = _unheld(file.prices, held)
        rows += new
        added.append(len(new))
        if new or corrected:
            counts = {name: getattr(file.reconciliation, name) for name in _COUNTS}
            imports.append({"source": file.source, "sha256": file.sha256, **counts})
            what = f"{counted(len(new), 'row')} added" + f", {corrected:,} corrected" * bool(
                corrected
            )
            accounts.append(f"## {escape(file.source)}\n\n{what}.\n\n{pages.account(file, '###')}")
    if len(rows) > MAX_ROWS:
        raise BadInput(
            f"The history would have {len(rows):,} rows, and the limit is {MAX_ROWS:,}. Import "
            "fewer years, or only the low bids with --where."
        )
    if len(imports) == len(page.meta.get("imports", ())) and table:
        return PriceImport(files, {}, added, len(rows))
    body = "\n\n".join(part.strip() for part in (_ABOUT, *accounts)) + "\n"
    text = frontmatter.compose(_meta(imports, len(rows)), body)
    edits = with_indexes(bundle, {PRICES: history.dump(rows), PAGE: text.encode()})
    return PriceImport(files, edits, added, len(rows))


def _unheld(prices: list[Price], held: Counter[Price]) -> list[Price]:
    """Two bidders may well give one price, so a row is new as often as it outnumbers the held."""
    new = []
    seen: dict[Price, int] = {}
    for price in prices:
        times = seen[price] = seen.get(price, 0) + 1
        if times > held.get(price, 0):
            held[price] = times
            new.append(price)
    return new


def _correct(rows: list[Price], held: Counter[Price], file: PriceFile) -> int:
    """Read again under another name or with other flags, a file has the same rows still.

    Only their date or role can differ, and then the new one replaces the old.
    """
    missing = Counter(file.prices) - held
    if not missing:
        return 0
    spare = held - Counter(file.prices)
    places = defaultdict(list)
    for at, row in enumerate(rows):
        if spare[row] > 0:
            spare[row] -= 1
            places[_substance(row, file)].append(at)
    corrected = 0
    for position, price in enumerate(file.prices):
        if missing[price] > 0 and (found := places[_substance(price, file)]):
            missing[price] -= 1
            at = found.pop()
            file.prices[position] = new = price._replace(date=price.date or rows[at].date)
            corrected += new != rows[at]
            held[rows[at]] -= 1
            held[new] += 1
            rows[at] = new
    return corrected


def _substance(price: Price, file: PriceFile) -> Price:
    """With other rows chosen and no new role given, another role means another bidder's row."""
    filters = file.choices.where or file.choices.bidder
    return price._replace(date="", role=price.role if filters and not file.choices.role else "")


def _meta(imports: list[dict[str, object]], rows: int) -> dict[str, object]:
    files = {each.get("sha256"): each for each in imports}
    counts = {name: sum(int(str(each.get(name, 0))) for each in files.values()) for name in _COUNTS}
    return {
        "type": "Table",
        "title": "Price history",
        "description": "Earlier unit prices, with their quantities, dates and projects.",
        "format": FORMAT,
        "source": ", ".join(str(each.get("source")) for each in files.values()),
        "sha256": ", ".join(map(str, files)),
        "rows": rows,
        "reconciliation": Reconciliation(**counts).sentence,  # type: ignore[arg-type]
        "imports": imports,
    }


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Rows make no cycles, and searching millions of them for some takes a third of the time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@_collector_paused()
def import_prices(
    repo: Repo, paths: Sequence[Path], choices: Choices, dry_run: bool = False, anew: bool = False
) -> tuple[PriceImport, bool]:
    """What was read, and whether it made a commit."""
    money, known = terms(repo)
    files = [read_price_file(path, choices, known) for path in paths]
    for file in files:
        if file.currency and money.code not in currencies(file.currency):
            raise BadInput(
                f"{file.source} has prices in {file.currency}, but the project's currency is "
                f"{money.code}. Convert them, or set `currency` in project.md and commit it."
            )
    names = files[0].source if len(files) == 1 else counted(len(files), "file")
    message = f"Import prices from {names}"
    return commit(repo, message, lambda bundle: price_edits(bundle, files, anew), dry_run)
