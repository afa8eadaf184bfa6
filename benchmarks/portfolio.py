"""Michigan's contracts of 2024 as a portfolio, with their history as a library."""

import json
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import REAL_DATA, SLUICE, Cost, Figure, process, show

ESTIMATES = "--by", "Proposal ID", "--where", "Vend Rank=0", "--library", "history"


def figures() -> Iterator[Figure]:
    if not REAL_DATA.is_dir():
        return
    lettings = sorted((REAL_DATA / "michigan").glob("*.xlsx"))
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = str(Path(scratch, "cache"))

        def sluice(*args: str | Path) -> Cost:
            return process(SLUICE, *args, "--json", cwd=Path(scratch))

        started = sluice("init", "history")
        prices = sluice("-C", "history", "import", "prices", *lettings)
        imported = sluice("import", "portfolio", *lettings, *ESTIMATES, "--into", "all")
        ran = sluice("portfolio", "run", "all")
        count = json.loads(ran.output)["counts"]["ran"]
        steps = {"the history": prices, "the projects": imported}
        yield from (Figure(f"Import {what}", cost.seconds, "s") for what, cost in steps.items())
        yield Figure(f"Run {count} projects", ran.seconds, "s")
        total = sum(cost.seconds for cost in (started, prices, imported, ran))
        yield Figure(f"Import and run {count} projects", total, "s", "under 180")
        yield Figure("The same pass again", sluice("portfolio", "run", "all").seconds, "s")
        yield Figure("The ledger's report", sluice("ledger", "report", "all").seconds, "s")

        few = sluice("import", "portfolio", lettings[-1], *ESTIMATES, "--into", "few")
        some = json.loads(few.output)["projects"]
        for what, small, large in (
            ("import", few, imported),
            ("pass", sluice("portfolio", "run", "few"), ran),
        ):
            yield Figure(f"Largest process, {what} of {some}", small.megabytes, "MB")
            yield Figure(f"Largest process, {what} of {count}", large.megabytes, "MB", "flat")


if __name__ == "__main__":
    show(figures())
