"""Bundles that released versions wrote. They are never made again: each must open whole, for good.

format-1.bundle is an invented road after two runs (one scripted), with feedback, an approval, an
adjustment, a rejection, a deferred draft and a ledger entry.
"""

import json
from pathlib import Path

import pytest

from okf_tools.git import Repo


@pytest.fixture
def stored(tmp_path, git):
    git(
        tmp_path,
        "clone",
        "--branch",
        "wiki",
        Path(__file__).parent / "stored/format-1.bundle",
        "old",
    )
    return tmp_path / "old"


def test_a_bundle_of_format_1_opens_whole(stored, sluice):
    assert sluice(stored, "audit", "--recompute", "--json").json["violations"] == []
    assert sluice(stored, "check", "--json").json["findings"] == []
    backlog = sluice(stored, "pending", "--json").json
    assert [[row["run"] for row in backlog[key]] for key in ("pending", "overtaken")] == [
        ["r2"],
        ["r1"],
    ]
    assert "12,000" in sluice(stored, "ledger", "report").out
    assert sluice(stored, "diff", "r1", "r2", "--json").json["flipped"]
    for run in ("r1", "r2"):
        assert "Steepen the cut slopes" in sluice(stored, "report", run).out
    again = sluice(stored, "run", "--json").json
    judged = {p["approach"]: p["judged"]["decision"] for p in again["proposals"] if p["judged"]}
    assert judged == {
        "steeper-slopes": "approved_with_adjustment",
        "price-5": "rejected",
        "0001-sow-grass": "approved",
    }
    assert again["package"]["design"]["approved"] == "50000.00"


def test_a_run_of_a_later_format_is_refused_clearly(stored, sluice, git):
    git(stored, "branch", "output", "origin/output")
    repo = Repo(stored)
    newer = json.loads(repo.read("output:runs/r1/run.json")) | {"format": 2}
    repo.append("output", "From a later release", {"runs/r1/run.json": json.dumps(newer).encode()})
    assert "Upgrade Sluice" in sluice(stored, "report", "r1", code=2).err
