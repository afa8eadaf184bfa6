"""The validator and the package, in process, on invented proposals."""

import random
import tempfile
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from benchmarks.measuring import Figure, median_seconds, show
from okf_tools import frontmatter
from sluice.knowledge.wiki import Wiki
from sluice.runs.outside import current_wiki, validate
from sluice.starting import init
from sluice.validator.package import select
from sluice.validator.totals import package
from sluice_gate import schedule

LINES = 3000


def _wiki(folder: Path, dice: random.Random) -> Wiki:
    amounts = [Decimal(dice.randint(1_000, 900_000)) for _ in range(LINES)]
    lines = [
        schedule.Line(str(at), "", f"100-{at}", f"Item {at}", "EA", Decimal(1), amount, amount)
        for at, amount in enumerate(amounts)
    ]
    clause = frontmatter.compose({"type": "Requirement", "ref": "100.01"}, "Items shall be sound.")
    files = {"costs/schedule.csv": schedule.dump(lines), "requirements/100.01.md": clause.encode()}
    return current_wiki(init(folder, files=files))


def _proposal(dice: random.Random, lines: int) -> dict[str, object]:
    cuts = [
        {"lever": "reduce", "line": at, "percent": sorted(dice.sample(range(3, 40), 3))}
        for at in dice.sample(range(LINES), lines)
    ]
    return {
        "text": "Use less",
        "requirement": "100.01",
        "change": [*cuts, {"lever": "add", "cost": [10, 20, 40]}],
        "uses": {"days": dice.randint(1, 20), "hours": dice.randint(5, 200)},
    }


def figures() -> Iterator[Figure]:
    dice = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        wiki = _wiki(Path(folder), dice)
        for lines, target in ((1, "5 ms"), (5, "5 ms"), (50, "")):
            stated = _proposal(dice, lines)
            seconds = median_seconds(lambda stated=stated: validate(stated, wiki), 51)
            yield Figure(
                f"Validate a proposal on {lines} of {LINES:,} lines", seconds * 1e3, "ms", target
            )

        made = [validate(_proposal(dice, dice.randint(1, 2)), wiki) for _ in range(2000)]
        for count, target in ((200, ""), (2000, "2 s")):
            some = [each.replace(excludes=(dice.choice(made).id,)) for each in made[:count]]
            limits = {"days": Decimal(2 * count), "hours": Decimal(20 * count)}
            seconds = median_seconds(lambda s=some, most=limits: select(s, most), 3)
            yield Figure(
                f"Choose among {count:,}, with exclusions and two limits", seconds, "s", target
            )
            seconds = median_seconds(lambda s=some: package(s, wiki.project, 0.5), 3)
            yield Figure(
                f"Choose among {count:,}, no limits, and simulate the set", seconds, "s", target
            )


if __name__ == "__main__":
    show(figures())
