"""`check`, `diff` and `mv` in a bundle that Sluice made."""

import pytest

from sluice_gate.layout import SCHEDULE

CLAUSE = "requirements/203.09.md"
PROMOTED = []
METHOD = "---\ntype: Method\napplies_to: sod\nlever: reduce\npercent: [1, 2, 3]\n---\n"


@pytest.fixture
def promoted(road, tmp_path):
    """Lines 1 and 2 have approvals in the wiki. Made once, and copied."""
    if not PROMOTED:
        road.unhooked().decide_all()
        road.sluice("promote", "r1")
        PROMOTED.append(road)
    return PROMOTED[0].copy(tmp_path / "promoted")


def test_a_bundle_checks_clean_before_during_and_after_a_review(promoted):
    for rev in ("wiki~", "wiki^2", "wiki"):
        assert promoted.sluice("check", "--rev", rev, "--json").json["findings"] == []
    assert promoted.sluice("check", "--fix", "--json").json["fixed"] == []


def test_sluices_own_files_are_checked_by_their_parsers(road):
    files = {
        "project.md": "---\ntype: Project\nstage: built\n---\n",
        "sluice.toml": 'maintainers = ["a@example.org"]\nreviewers = 3\n',
        SCHEDULE: road.show(SCHEDULE).replace(",10000,", ",ten,"),
        "costs/prices.csv": "code,price\n",
        CLAUSE: "---\ntype: Requirement\nforbids: {quote: Never said.}\n---\n",
        "bad.md": METHOD.replace("reduce", "shrink"),
        "retired.md": METHOD.replace("reduce", "shrink\nstatus: deprecated"),
        "said.md": "---\ntype: Feedback\nkind: waiver\nauthor: a@example.org\n---\nWaived.",
        road.path(): road.verdict(why=""),
    }
    for path, text in files.items():
        road.write(path, text)
    findings = road.sluice("check", "--json", code=1).json["findings"]
    assert {f["rule"]: (f["path"], f["line"]) for f in findings if f["severity"] == "error"} == {
        "bad-project": ("project.md", 3),
        "bad-policy": ("sluice.toml", 2),
        "bad-schedule": (SCHEDULE, 3),
        "bad-prices": ("costs/prices.csv", 1),
        "bad-requirement": (CLAUSE, 3),
        "bad-method": ("bad.md", 4),
        "bad-feedback": ("said.md", 1),
        "bad-verdict": (road.path(), 1),
    }


def test_another_bundle_may_have_its_own_idea_of_a_method(sluice, tmp_path):
    (tmp_path / "m.md").write_text("---\ntype: Method\n---\n")
    sluice(tmp_path, "check")


def test_a_diff_gives_cost_lines_and_the_verdicts_that_they_make_stale(promoted):
    table = promoted.show(SCHEDULE).replace("5000,20.00,100000.00", "4000,20.00,80000.00")
    promoted.commit({SCHEDULE: table + "9,,,Fence,LF,10,1.50,15.00\n"})
    found = promoted.sluice("diff", "wiki~", "wiki", "--json").json
    assert [(k["line"], k["change"], k["difference"]) for k in found["cost_lines"]] == [
        ("1", "changed", "-20000.00"),
        ("9", "added", "15.00"),
    ]
    assert found["cost_difference"] == "-19985.00"
    assert [(v["id"], v["lines"]) for v in found["stale_verdicts"]] == [(promoted.ids[0], ["1"])]

    promoted.write(SCHEDULE, table.replace("4000", "3000"))
    assert promoted.sluice("diff", "wiki", ".", "--json").json["stale_verdicts"] == []
    promoted.write(SCHEDULE, "not a schedule")
    assert "must have the header" in promoted.sluice("diff", "wiki", ".").out


def test_rewording_a_quoted_clause_makes_verdicts_stale_and_moving_it_does_not(promoted):
    promoted.sluice("mv", CLAUSE, "requirements/earthworks.md")
    assert promoted.sluice("diff", "wiki", ".", "--json").json["stale_verdicts"] == []
    promoted.write("requirements/earthworks.md", promoted.show(CLAUSE).replace("shall", "may"))
    stale = promoted.sluice("diff", "wiki", ".", "--json").json["stale_verdicts"]
    assert {v["id"]: v["clauses"] for v in stale} == {each: [CLAUSE] for each in promoted.ids[:2]}
    for fixed in ("project.md", "costs", promoted.path()):
        promoted.sluice("mv", fixed, "elsewhere.md", code=2)


def test_two_run_ids_compare_runs(road):
    road.unhooked().run("r2", 1, 2)
    assert len(road.sluice("diff", "r1", "r2", "--json").json["removed"]) == 1
    assert "Give two runs" in road.sluice("diff", "r1", "wiki", code=2).err
