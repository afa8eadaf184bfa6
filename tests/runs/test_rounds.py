"""Comparing runs, measuring rounds, and deriving a recorded run again."""

import json

import pytest

from sluice.feedback import give
from sluice.review.deciding import decide, reopen
from sluice.review.pending import pending
from sluice.review.promoting import promote
from sluice.runs.recompute import recompute
from sluice.runs.run import Options, run
from tests.projects import make, terms

EXPERT = "expert@example.org"


@pytest.fixture
def road(tmp_path):
    return make(tmp_path / "road")


def ids(done):
    return {name: proposal.id for name, proposal in done.run.by_approach()}


def test_a_diff_of_two_runs_says_what_changed_in_money_and_why(road, sluice):
    first = ids(run(road, Options()))
    decide(road, first["price-5"], "rejected", "Rock | in the <trench>.")
    promote(road, "r1", defer=True)
    correction = give(road, "correction", EXPERT, "Less.", lines=["1"], percent=[4])
    direction = give(road, "direction", EXPERT, "Use fewer tunnel fans")
    run(road, Options())

    found = sluice(road.root, "diff", "r1", "r2", "--json").json
    changed = {each["approach"]: each for each in found["changed"]}
    assert found["flipped"] == [first["price-5"]]
    assert changed["price-5"]["why"] == [
        "verdict: rejected by engineer@example.org: Rock | in the <trench>."
    ]
    assert changed["steeper-slopes"]["why"] == [f"wiki: {correction} changed"]
    assert [each["why"] for each in found["added"]] == [[f"wiki: {direction} changed"]]
    assert found["package"]["design"] == {
        "before": "20000.00",
        "after": "8000.00",
        "change": "-12000.00",
    }
    assert "20,000.00 → 8,000.00 USD" in sluice(road.root, "diff", "r1", "r2").out
    assert (
        r"Rock \| in the \<trench\>"
        in sluice(road.root, "diff", "r1", "r2", "--format", "markdown").out
    )
    assert len(sluice(road.root, "diff", "r2", "r1", "--json").json["removed"]) == 1


def test_a_change_of_terms_is_named_as_the_cause(road, sluice):
    run(road, Options())
    road.append("wiki", "Share savings", terms(owner_share=50))
    run(road, Options())
    (changed,) = sluice(road.root, "diff", "r1", "r2", "--json").json["changed"]
    assert changed["why"] == ["wiki: owner_share went from 100 to 50"]


def test_a_report_has_settled_after_three_rounds_of_which_the_last_kept_most(tmp_path, sluice):
    from okf_tools.git import Repo

    sluice(tmp_path, "demo", "school", "--example", "energy")
    school = Repo(tmp_path / "school")
    rounds = []
    for lines in (["2", "3", "4"], ["5", "6"], ["7"]):
        give(school, "correction", EXPERT, "Measured.", lines=lines, percent=[3, 4, 5])
        run(school, Options())
        rounds.append(sluice(school.root, "eval", "rounds", "--json").json)
    assert [each["settled"] for each in rounds] == [False, False, True]
    assert rounds[-1]["rounds"][-1]["changed"] == 1
    run(school, Options())
    assert not sluice(school.root, "eval", "rounds", "--json").json["settled"]
    assert "did not come after" in sluice(school.root, "eval", "rounds", "r2", "r1", code=1).out


def test_a_later_run_overtakes_the_drafts_that_it_repeats_or_corrects_but_not_a_reopened_one(road):
    first = ids(run(road, Options()))
    decide(road, first["price-5"], "approved", "Sound.")
    promote(road, "r1", defer=True)
    reopen(road, first["price-5"])
    give(road, "correction", EXPERT, "Less.", lines=["1"], percent=[4])
    second = ids(run(road, Options()))
    backlog = pending(road)
    assert {row.id for row in backlog.pending} == {first["price-5"], second["steeper-slopes"]}
    assert [row.id for row in backlog.overtaken] == [first["steeper-slopes"]]
    assert len(pending(road, "r1").pending) == 2


def forge(repo, path, edit):
    stored = json.loads(repo.read(f"output:{path}"))
    edit(stored)
    tree = repo.write_tree(repo.tip("output"), {path: json.dumps(stored).encode()})
    return repo.commit(tree, [repo.tip("output")], "By hand")


def test_a_recorded_proposal_is_derived_again_and_a_hand_written_one_is_found_out(road):
    found = ids(run(road, Options()))
    assert {recompute(road, road.tip("output"), "r1", each).status for each in found.values()} == {
        "same"
    }
    slopes = found["steeper-slopes"]
    for edit in (
        lambda p: p["saving"].update(p10="19000.00"),
        lambda p: p["changes"][0]["range"].update(low="9"),
        lambda p: p["requirement"].update(quote="Anything goes."),
        lambda p: p.update(method=None),
    ):
        forged = forge(road, f"runs/r1/proposals/{slopes}.json", edit)
        assert recompute(road, forged, "r1", slopes).status == "different"
    unpinned = forge(road, "runs/r1/run.json", lambda record: record.update(wiki="wiki"))
    assert "not a commit" in recompute(road, unpinned, "r1", slopes).detail
    aside = road.commit(road.write_tree(road.tip("wiki"), {}), [road.tip("wiki")], "On no branch")
    elsewhere = forge(road, "runs/r1/run.json", lambda record: record.update(wiki=aside))
    assert "never part of wiki" in recompute(road, elsewhere, "r1", slopes).detail


def test_a_run_of_an_older_calculation_is_reported_as_such(road, monkeypatch):
    slopes = ids(run(road, Options()))["steeper-slopes"]
    monkeypatch.setattr("sluice.runs.recompute.CALCULATION", 99)
    assert recompute(road, road.tip("output"), "r1", slopes).status == "older calculation"
