"""What every benchmark shares: timing a whole process, and printing figures beside targets."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

SLUICE = str(Path(sys.executable).with_name("sluice"))
REAL_DATA = Path(__file__).parents[2] / "shared" / "data"

# Users' machines keep byte code, so the benchmarks do too.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    output: str


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str
    target: str = ""


def process(*command: str | Path, cwd: Path | None = None, ok: tuple[int, ...] = (0,)) -> Cost:
    """Run a command to its end: wall time, peak memory and standard output."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        start = time.perf_counter()
        child = subprocess.Popen(command, cwd=cwd, stdout=out, stderr=err)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        if child.returncode not in ok:
            raise RuntimeError(f"{command} ended with {child.returncode}: {err.read()}")
        return Cost(seconds, usage.ru_maxrss / 1024, out.read())


def median_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(repeats))


def show(figures: Iterable[Figure]) -> None:
    """Print Markdown table rows as they come. Each benchmark module yields from `figures()`."""
    print("| What | Measured | Target |\n|---|--:|---|")
    for figure in figures:
        value = f"{figure.value:,.0f}" if abs(figure.value) >= 100 else f"{figure.value:.3g}"
        print(f"| {figure.name} | {value} {figure.unit} | {figure.target} |", flush=True)
