"""What `eval prices` reads and what it reports."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import Any

from okf_tools.bundle import Snapshot
from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice.costs.history import Price
from sluice.knowledge.wiki import Wiki
from sluice.prices import store
from sluice.prices.backtest import BackTest
from sluice.prices.scores import Score, ratio_range, share
from sluice.tables import Choices
from sluice.tables.prices import read_prices
from sluice_gate.layout import WIKI, branch_tip


def history_of(files: Sequence[Path], choices: Choices) -> list[Price]:
    """The prices in `files`, or without any, those that a run in this bundle would use."""
    if files:
        return read_prices(dict.fromkeys(files), choices)
    if choices.flags:
        raise BadInput(f"{choices.flags} says how to read a file. Name one, or leave that out.")
    repo = Repo()
    wiki = Wiki(repo, branch_tip(repo, WIKI))
    bundles = [Snapshot.at(repo, wiki.commit), *(each.bundle for each in wiki.libraries.values())]
    if prices := store.prices(bundles):
        return prices
    raise BadInput("The bundle has no price history. Name files, or run `sluice import prices`.")


def result(test: BackTest) -> dict[str, Any]:
    ours, rule = Score.of(test.findings), Score.of(test.rule)
    by_date = groupby(test.findings, lambda finding: finding.asked.date)
    return {
        "stage": test.stage,
        "split": test.split,
        "projects": test.projects,
        "lines": test.lines,
        **asdict(ours),
        "ratio_range": ratio_range(test.findings),
        "gain": share(float(ours.realised), float(rule.realised)),
        "weighted_average": asdict(rule),
        "by_date": [{"date": date, **asdict(Score.of(list(some)))} for date, some in by_date],
    }
