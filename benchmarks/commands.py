"""Each everyday command as a whole process, on the demo and on a real contract."""

import json
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import REAL_DATA, SLUICE, Figure, median_seconds, process, show

INDIANA = REAL_DATA / "indiana"


def _timed(name: str, folder: Path, *args: str | Path, target: str = "") -> Figure:
    return Figure(name, process(SLUICE, *args, cwd=folder).seconds, "s", target)


def _loop(label: str, bundle: Path) -> Iterator[Figure]:
    def timed(*args: str | Path, target: str = "") -> Figure:
        name = " ".join(str(arg) for arg in args[:2] if str(arg).isalpha() or arg == "--recompute")
        return _timed(f"{label}: `{name}`", bundle, *args, target=target)

    yield timed("run", target="3 s")
    found = json.loads(process(SLUICE, "run", "--run-id", "x", "--json", cwd=bundle).output)
    first = found["proposals"][0]
    outside = bundle.parent / "outside.json"
    change = {"lever": "reduce", "line": first["lines"][0]["line"], "percent": [1, 2, 3]}
    outside.write_text(json.dumps({"text": "Use less", "change": change}))
    yield timed("validate", outside)
    yield timed("pending")
    yield timed("decide", first["id"], "approved", "--rationale", "Sound.", "--run", "x")
    yield _timed(f"{label}: `promote`", bundle, "promote", "x", "--defer")
    yield timed("ledger", "record", first["id"], "--contracted", "1000", "--evidence", "Order 1")
    yield timed("report", "--format", "html", "--output", bundle.parent / "report.html")
    yield timed("diff", "r1", "x")
    yield timed("audit", "--recompute")
    yield timed("check")
    yield timed("search", "common excavation")
    yield timed("doctor")


def figures() -> Iterator[Figure]:
    yield Figure(
        "`--help`", 1e3 * median_seconds(lambda: process(SLUICE, "--help"), 15), "ms", "100 ms"
    )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield _timed("`demo`", folder, "demo", "demo", target="5 s")
        yield _timed("`simulate`", folder, "simulate")
        yield from _loop("Demo", folder / "demo")

        with tarfile.open(INDIANA / "requirements.tar.xz") as archive:
            archive.extractall(folder)
        yield _timed("`init`", folder, "init", "road")
        for what, source in (
            ("schedule", INDIANA / "R-41176-A.csv"),
            ("prices", INDIANA / "unit-prices-2024.xlsx"),
            ("docs", folder / "requirements"),
        ):
            yield _timed(f"R-41176-A: `import {what}`", folder / "road", "import", what, source)
        yield from _loop("R-41176-A", folder / "road")
        mandate = INDIANA / "R-41176-A.mandate.toml"
        yield _timed("R-41176-A: `run --mandate`", folder / "road", "run", "--mandate", mandate)


if __name__ == "__main__":
    show(figures())
