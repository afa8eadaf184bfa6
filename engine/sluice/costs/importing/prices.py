"""`import prices`: adds to `costs/prices.csv` the rows that it does not hold yet."""

import gc
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from okf_tools import frontmatter
from okf_tools.bundle import Bundle, Snapshot
from okf_tools.errors import BadInput
from okf_tools.git import Edits, Repo
from sluice.costs import history
from sluice.costs.history import Price
from sluice.costs.importing import pages
from sluice.costs.importing.committing import commit, terms, with_indexes
from sluice.costs.importing.copies import correct
from sluice.costs.importing.currency import currency_edits, new_currency
from sluice.costs.money import Currency
from sluice.markup import escape
from sluice.tables import Choices, PriceFile, Reconciliation, read_price_file
from sluice.tables.reconciliation import counted
from sluice_gate.layout import FORMAT, PRICES, WIKI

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
    new_currency: Currency | None = None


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
        corrected = correct(rows, held, file, seen)
        new = _unheld(file.prices, held)
        rows += new
        added.append(len(new))
        if new or corrected:
            counts = {name: getattr(file.reconciliation, name) for name in _COUNTS}
            imports.append({"source": file.source, "sha256": file.sha256, **counts})
            what = f"{counted(len(new), 'row')} added"
            what += f", {corrected:,} corrected" if corrected else ""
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
    _, known = terms(repo)
    files = [read_price_file(path, choices, known) for path in paths]

    def plan(bundle: Bundle) -> PriceImport:
        new = new_currency(bundle, files)
        done = price_edits(bundle, files, anew)
        return replace(done, edits={**done.edits, **currency_edits(bundle, new)}, new_currency=new)

    names = files[0].source if len(files) == 1 else counted(len(files), "file")
    done, committed = commit(repo, f"Import prices from {names}", plan, dry_run)
    if committed:
        _warm(repo, done.history)
    return done, committed


def _warm(repo: Repo, rows: int) -> None:
    """Fill the price model's cache now, so that the first run need not read the history."""
    from sluice.prices import store  # NumPy is slow to load, and `import schedule` needs none

    if rows >= store.WORTH_KEEPING:
        store.load([Snapshot.at(repo, WIKI)])
