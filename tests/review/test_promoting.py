import json
import re

import pytest

from sluice.review.standing import rulings
from tests.gate.clones import ENGINEER, EXPERT, PAGE, PERSONA, POLICY, filled

NOTHING = {"pending": [], "decided": [], "overtaken": []}


def on_record(clone):
    return rulings(clone.repo, clone.tip(), clone.tip("output"))


def standing(clone):
    found = on_record(clone).standing
    return [found[each].decision if each in found else None for each in clone.ids]


def test_promote_merges_approvals_and_records_rejections_from_the_review_branch(road):
    road.git("switch", "-q", "review/r1")
    verdicts = [
        road.verdict(0),
        road.verdict(1, "Approved with adjustment", adjusted_saving="15,000"),
        road.verdict(2, "rejected", category="already done"),
    ]
    road.commit({road.path(n): text for n, text in enumerate(verdicts)})
    done = road.sluice("promote", "r1", "--json").json
    assert (set(done["promoted"]), done["rejected"]) == (set(road.ids[:2]), road.ids[2:])
    stamp = rf'verified: \[{{by: "human:{ENGINEER}", at: "20\S+Z"}}\]\n'
    assert re.subn(stamp, "", road.show(road.path())) == (verdicts[0], 1)
    assert road.show(road.path(2)) is None
    assert len(road.repo.read_commit(road.tip()).parents) == 2
    trailers = road.git("log", "-1", "--format=%(trailers)", "wiki").out
    assert f"Run: r1\nPromoted-By: {ENGINEER}\nPromoted-At: 20" in trailers
    found = on_record(road).standing
    assert (found[road.ids[1]].adjusted_saving, found[road.ids[2]].category) == (
        15000,
        "already_done",
    )
    assert road.git("status", "--porcelain").out == ""
    assert road.sluice("audit", "--recompute", "--json").json["recomputed"] == 2

    before = road.refs()
    assert road.sluice("promote", "r1", "--json").json == done | {"commit": None}
    assert road.refs() == before


def test_a_pending_verdict_stops_promote_until_it_is_deferred(road):
    road.unhooked().decide(0)
    before = road.refs()
    assert road.ids[1] in road.sluice("promote", "r1", code=1).err
    assert road.refs() == before
    done = road.sluice("promote", "r1", "--defer", "--json").json
    assert (set(done["deferred"]), done["deferred_to"]) == (set(road.ids[1:]), "review/r1+2")
    before = road.refs()
    road.sluice("promote", "r1", "--defer")
    assert road.refs() == before
    road.decide(1)
    road.decide(2, "rejected")
    road.sluice("promote", "r1")
    assert standing(road) == ["approved", "approved", "rejected"]
    assert road.sluice("pending", "--json").json == NOTHING


def test_promote_finds_the_one_review_with_verdicts_and_says_what_they_are_worth(road):
    road.unhooked().run("r2", 3, likely=20)
    assert "r1 or r2" in road.sluice("promote", code=2).err
    road.decide(0, "approved_with_adjustment", "--adjusted-saving", "$9,000")
    road.decide(1, "rejected")
    assert "Steepen the slopes of area 3" in road.sluice("promote", code=1).err
    rows = [" ".join(line.split()) for line in road.sluice("promote", "--defer").out.splitlines()]
    assert f"{road.ids[0]} Promoted 10,000.00 9,000 Steepen the slopes of area 1" in rows
    assert f"{road.ids[1]} Rejected 20,000.00 Steepen the slopes of area 2" in rows


def test_a_verdict_committed_on_another_branch_is_not_deferred_in_silence(road):
    road.unhooked().git("switch", "-qc", "mine", "review/r1")
    road.commit({road.path(): road.verdict()})
    assert f"git merge {road.tip('mine')[:10]}" in road.sluice("promote", "--defer", code=1).err


def test_uncommitted_work_survives_or_stops_everything(road):
    road.unhooked().decide_all()
    road.write(road.path(), "In the way")
    road.write("project.md", "An edit")
    before = road.refs()
    assert road.path() in road.sluice("promote", "r1", code=1).err
    assert road.refs() == before
    (road.root / road.path()).unlink()
    road.sluice("promote", "r1")
    assert road.git("status", "--porcelain").out == "M project.md"


def test_an_approval_of_lines_that_have_changed_is_refused_until_withdrawn(road):
    road.unhooked().decide_all()
    road.commit({"costs/schedule.csv": road.show("costs/schedule.csv").replace("5000,", "50,", 1)})
    before = road.refs()
    assert "[changed-lines]" in road.sluice("promote", "r1", code=1).err
    assert road.refs() == before
    road.sluice("reopen", road.ids[0])
    road.sluice("promote", "r1", "--defer")
    assert standing(road) == [None, "approved", "rejected"]


@pytest.mark.parametrize("button", ["--no-ff", "--squash"])
def test_a_prepared_review_passes_a_forge_s_merge_and_squash(road, button):
    road.decide_all()
    road.force("wiki", before := road.built({"notes/clay.md": PAGE}))
    road.sluice("promote", "r1", "--prepare")
    assert road.tip() == before
    road.sluice("gate", "--merge", "wiki", "review/r1")
    road.git("merge", button, "--no-commit", "review/r1")
    road.git("commit", "-m", "Merge the pull request")
    assert standing(road) == ["approved", "approved", "rejected"]
    assert road.sluice("pending", "--json").json == NOTHING
    assert road.sluice("promote", "r1", "--json").json["commit"] is None


def test_a_forge_s_rebase_button_is_refused(road):
    road.unhooked().decide_all()
    road.sluice("promote", "r1", "--prepare")
    assert "not-an-approval" in road.broken(road.tip("review/r1"))


def test_the_later_verdict_rules_and_all_stay_on_record(road):
    road.unhooked().decide(0, "rejected", why="First.")
    road.decide(1)
    road.decide(2)
    road.sluice("promote", "r1")
    for decision, why, expected in (
        ("approved", "Second.", "approved"),
        ("rejected", "Third.", "revoked"),
    ):
        earlier = standing(road)
        road.sluice("reopen", road.ids[0])
        road.decide(0, decision, "--reviewer", EXPERT, why=why)
        assert standing(road) == earlier
        road.sluice("promote", "r1")
        assert standing(road)[0] == expected
    history = [each.rationale for each in on_record(road).history if each.id == road.ids[0]]
    assert history == ["First.", "Second.", "Third."]
    assert all(why in road.show(road.path()) for why in history)
    road.sluice("audit")


def test_an_approval_may_not_pass_over_a_rejection_in_silence(road):
    approval = road.verdict()
    road.unhooked().decide(0, "rejected")
    road.sluice("promote", "r1", "--defer")
    assert road.broken(road.built({road.path(): approval})) == ["stale-verdict"]
    again = road.sluice("reopen", road.ids[0], "--json").json
    approval = filled(road.show(road.path(), again["branch"]))
    assert road.broken(road.built({road.path(): approval})) == []
    road.decide(0, "rejected", why="Still no.")
    road.sluice("promote", again["review"])
    assert road.broken(road.built({road.path(): approval})) == ["stale-verdict"]


def test_two_reviews_that_disagree_are_settled_with_both_views(road):
    road.unhooked().run("r2", 1, 2)
    for n in (0, 1):
        road.decide(n, "approved", "--run", "r1", why="Clay stands steep.")
    road.decide(0, "rejected", "--run", "r2", "--reviewer", EXPERT, why="Not when wet.")
    road.decide(1, "approved", "--run", "r2", "--reviewer", EXPERT)
    road.sluice("promote", "r1", "--defer")
    assert "[disagreement]" in road.sluice("promote", "r2", code=1).err
    road.sluice("reopen", road.ids[0], "--run", "r2")
    road.decide(0, "rejected", why="The expert is right.")
    done = road.sluice("promote", "r2", "--json").json
    assert (done["revoked"], done["concurred"]) == (road.ids[:1], road.ids[1:2])
    assert all(view in road.show(road.path()) for view in ("Clay stands steep.", "Not when wet."))
    road.sluice("audit")
    branch = road.sluice("reopen", road.ids[1], "--json").json["branch"]
    assert "> The ground allows it." in road.show(road.path(1), branch)


def test_a_persona_is_never_a_human_even_once_it_is_unlisted(road):
    road.unhooked().decide(0, "approved", "--reviewer", PERSONA)
    road.sluice("promote", "r1", "--defer")
    assert f'by: "process:{PERSONA}"' in road.show(road.path())
    road.commit({"sluice.toml": POLICY.replace(f'"{PERSONA}"', "")})
    assert not on_record(road).standing[road.ids[0]].human
    road.decide(1, "approved", "--reviewer", PERSONA, code=1)


def test_a_file_that_cannot_be_keyed_is_counted_and_rules_nothing(road):
    road.force("wiki", road.built({road.path(): road.verdict(digest="other")}))
    found = on_record(road)
    assert (found.standing, found.unkeyed) == ({}, [road.path()])


def test_a_hand_written_run_passes_the_gate_and_is_found_out_by_recomputing(road):
    def inflated(text):
        return text.replace('"10000.00"', '"19000.00"').replace("| 10,000.00", "| 19,000.00")

    files = {
        path.replace("r1", "r7"): inflated(road.show(path, "output"))
        for path in road.repo.tree("output", "runs/r1")
    }
    road.unhooked().force("output", road.built(files, "output"))
    forged = inflated(road.verdict(run="r7", run_commit=road.tip("output")))
    road.force("review/r7", road.built({road.path(): forged}))
    assert "[not-reproducible]" in road.sluice("promote", "r7", code=1).err
    road.force("wiki", road.tip("review/r7"))
    road.sluice("audit")
    found = json.loads(road.sluice("audit", "--recompute", "--json", code=1).out)
    assert [each["rule"] for each in found["violations"]] == ["not-reproducible"]


def test_a_figure_of_an_older_calculation_is_reported_as_such(road, monkeypatch):
    road.force("wiki", road.built({road.path(): road.verdict()}))
    monkeypatch.setattr("sluice.runs.recompute.CALCULATION", 999)
    found = road.sluice("audit", "--recompute", "--json").json
    assert (found["recomputed"], len(found["older_calculation"])) == (0, 1)
