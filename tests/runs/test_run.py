import json
import shutil
import subprocess
import sys

import pytest

from okf_tools.git import Repo
from sluice.proposals.approach import Mandate
from sluice.runs.run import Options, preview
from tests.projects import SLOPES, make, page, terms

MANDATE = """\
objective = "Lower the earthworks cost"

[[approach]]
id = "words"
text = "Steepen the cut slopes so that there is less common excavation"

[[approach]]
id = "stated"
text = "Blast less rock"
requirement = 203.09
change = [{ lever = "reduce", code = "203-200", percent = [5, 10, 20] }]

[[approach]]
id = "again"
text = "The same in other words"
change = [{ lever = "reduce", line = 2, percent = [5.0, 10, 20] }]

[[approach]]
id = "nothing"
text = "Use fewer tunnel fans"
"""


@pytest.fixture
def road(tmp_path):
    (tmp_path / "mandate.toml").write_text(MANDATE)
    return make(tmp_path / "road").root


def by_approach(result):
    return {proposal["approach"]: proposal for proposal in result.json["proposals"]}


def test_without_a_mandate_a_run_tries_the_methods_and_the_price_history(road, sluice, git):
    result = sluice(road, "run", "--json")
    design, price = (by_approach(result)[name] for name in ("steeper-slopes", "price-5"))
    assert (result.json["run"], result.json["branch"], result.json["tokens"]) == (
        "r1",
        "review/r1",
        0,
    )
    assert (design["kind"], design["outcome"], design["assumed"]) == ("design", "validated", True)
    assert (design["requirement"]["quote"], design["saving"]["nominal"]) == (SLOPES, "20000.00")
    assert (price["kind"], price["outcome"], price["requirement"]) == ("price", "validated", None)
    for kind, proposal in (("design", design), ("price", price)):
        total = result.json["package"][kind]
        assert (total["proposals"], total["p10"]) == ([proposal["id"]], proposal["saving"]["p10"])
    drafts = git(road, "diff", "--name-only", "wiki", "review/r1").out.split()
    assert sorted(drafts) == sorted(f"verdicts/{p['id']}.md" for p in (design, price))


def test_every_approach_of_a_mandate_is_answered_and_a_measure_counts_once(road, sluice):
    result = sluice(road, "run", "--mandate", "../mandate.toml", "--json")
    found = by_approach(result)
    assert [
        (name, p["outcome"], [line["line"] for line in p["lines"]]) for name, p in found.items()
    ] == [
        ("words", "validated", ["1"]),
        ("stated", "validated", ["2"]),
        ("again", "validated", ["2"]),
        ("nothing", "unsupported", []),
    ]
    assert (found["again"]["id"], found["again"]["same_as"]) == (found["stated"]["id"], "stated")
    design = result.json["package"]["design"]
    assert (design["nominal"], design["assumed"]) == ("30000.00", "20000.00")


def test_the_same_inputs_give_the_same_bytes_in_another_process(road, sluice, git, tmp_path):
    twin = shutil.copytree(road, tmp_path / "twin")
    sluice(road, "run", "--run-id", "x")
    subprocess.run([sys.executable, "-m", "sluice", "run", "--run-id", "x"], cwd=twin, check=True)
    assert git(road, "rev-parse", "output:runs").out == git(twin, "rev-parse", "output:runs").out
    record = json.loads(git(road, "show", "output:runs/x/run.json").out)
    assert [record["wiki"], record["output"]] == git(
        road, "rev-parse", "wiki", "output^"
    ).out.split()


def test_a_run_reads_the_commit_and_leaves_uncommitted_work_alone(road, sluice, git):
    (road / "costs" / "schedule.csv").write_text("half typed")
    git(road, "add", "costs")
    result = sluice(road, "run", "--json")
    assert result.json["package"]["design"]["nominal"] == "20000.00"
    assert "does not see the edits to costs/schedule.csv" in result.err
    assert git(road, "status", "--short").out == "M  costs/schedule.csv"


@pytest.mark.parametrize(
    ("text", "percent", "unused"),
    [
        ("Cut the common excavation by 20%", (20, 20, 20), False),
        ("Reduce common excavation by 10 to 20 percent", (10, 15, 20), False),
        ("Steepen the common excavation slopes by 20%", (5, 10, 20), True),
        ("Steepen the common excavation slopes from 3 to 2", (5, 10, 20), True),
    ],
)
def test_a_figure_in_an_approachs_words_is_used_or_said_not_to_be(road, text, percent, unused):
    mandate = Mandate(approach={"id": "a", "text": text, "method": "steeper-slopes"})
    (proposal,) = preview(Repo(road), Options(mandate)).proposals.values()
    value = proposal.changes[0].range
    assert ((value.low, value.likely, value.high), "not used" in value.source) == (percent, unused)


def test_a_measure_keeps_its_id_when_its_figures_move(road, sluice):
    before = by_approach(sluice(road, "run", "--json"))["steeper-slopes"]
    Repo(road).append("wiki", "Share savings", terms(owner_share=50))
    after = by_approach(sluice(road, "run", "--json"))["steeper-slopes"]
    assert (after["id"], after["saving"]["nominal"]) == (before["id"], "10000.00")


def test_repeating_a_run_id_finishes_the_job_and_other_inputs_are_refused(road, sluice, git):
    first = sluice(road, "run", "--run-id", "r1", "--json").json
    tip = git(road, "rev-parse", "output").out
    git(road, "branch", "-D", "review/r1")
    assert sluice(road, "run", "--run-id", "r1", "--json").json == first
    refused = sluice(road, "run", "--run-id", "r1", "--mandate", "../mandate.toml", code=2)
    assert "exists, with another mandate" in refused.err
    assert "There is a run" in sluice(road, "run", "--run-id", "R1", code=2).err
    assert git(road, "rev-parse", "output", "review/r1").out.split()[0] == tip


def test_max_proposals_keeps_the_most_promising_and_accounts_for_the_rest(road, sluice, git):
    assert list(by_approach(sluice(road, "run", "--max-proposals", 1, "--json"))) == ["price-5"]
    rows = json.loads(git(road, "show", "output:runs/r1/coverage.json").out)["rows"]
    assert [row["status"] for row in rows] == ["proposed", "over the limit"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[[approach]]\nid = 'a'\ntxt = 'x'", "approach #1 txt: this key is not known"),
        ("[[approach]]\nid = a", "is not valid TOML: Invalid value (at line 2"),
        ("[[approach]]\nid = 'a'\ntext = 'x'\n" * 2, "two approaches have the id a"),
        ("[[approach]]\nid = 'a'\ntext = 'x'\nrequires = 'b'", "a names b"),
        ("[[approach]]\nid = 'a'\ntext = 'x'\nmethod = 'magic'", "no method 'magic'"),
        ("format = 2", "Upgrade Sluice"),
        ("a = " + "[" * 5000, "is not valid TOML"),
    ],
)
def test_a_bad_mandate_is_named_and_nothing_is_written(road, sluice, git, text, words):
    (road.parent / "bad.toml").write_text(text)
    assert words in sluice(road, "run", "--mandate", "../bad.toml", code=2).err
    assert git(road, "rev-list", "--count", "output").out == "1"


@pytest.mark.parametrize("name", ["../x", "a b", "-x", "x.lock", "a..b", "x.", "a/b"])
def test_a_run_id_must_be_able_to_name_a_branch(road, sluice, name):
    assert "cannot name a run" in sluice(road, "run", f"--run-id={name}", code=2).err


def test_a_bundle_with_no_schedule_says_how_to_add_one(tmp_path, sluice):
    sluice(tmp_path, "init", "new")
    assert "sluice import schedule" in sluice(tmp_path / "new", "run", code=2).err
    assert "already" in sluice(tmp_path, "init", "new", code=2).err
    assert (
        "not a currency" in sluice(tmp_path, "init", "other", "--currency", "dollars", code=2).err
    )
    assert not (tmp_path / "other").exists()


@pytest.mark.parametrize(("unless", "tried"), [("culvert", False), ("geogrid", True)])
def test_a_method_is_not_tried_where_the_rest_of_the_schedule_rules_it_out(tmp_path, unless, tried):
    method = page("Method", applies_to="sodding", unless=unless, lever="reduce", percent=10)
    done = preview(make(tmp_path / "road", {"methods/less.md": method}), Options())
    assert ("less" in dict(done.by_approach())) == tried
