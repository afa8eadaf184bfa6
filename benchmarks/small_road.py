"""A small invented bundle, for the benchmarks and the tests of review."""

from decimal import Decimal
from pathlib import Path

from okf_tools.git import Repo
from sluice.starting import init
from sluice_gate import schedule
from sluice_gate.layout import SCHEDULE
from sluice_gate.schedule import Line

_CLAUSE = b"""\
---
type: Requirement
title: Earthworks
ref: "203.09"
governs: ["203", "301"]
---

Excavation and subbase shall be finished to the lines, grades and slopes shown on the plans.
"""


def make(folder: Path, lines: int = 3, files: dict[str, bytes] | None = None) -> Repo:
    """Line n has the code 203-n, but line 3 has 301-3. Each costs n × 100,000."""
    rows = [
        Line(
            *(str(n), "", f"{301 if n == 3 else 203}-{n}", f"Excavation, area {n}", "CYS"),
            *(Decimal(n * 5000), Decimal("20.00"), Decimal(f"{n * 100_000}.00")),
        )
        for n in range(1, lines + 1)
    ]
    own = {SCHEDULE: schedule.dump(rows), "requirements/203.09.md": _CLAUSE}
    return init(folder, files=own | (files or {}))


def mandate(path: Path, *lines: int, likely: int = 10) -> Path:
    """One approach for each line, which saves `likely` percent of it."""
    approaches = (
        f'[[approach]]\nid = "a{n}"\ntext = "Steepen the slopes of area {n}"\n'
        f'requirement = "203.09"\n'
        f'change = [{{ lever = "reduce", line = "{n}", percent = [5, {likely}, 60] }}]\n'
        for n in lines
    )
    path.write_text('objective = "Dig less"\n' + "".join(approaches))
    return path
