import time

import pytest

from okf_tools.errors import BadInput
from sluice.review.deciding import DraftChanged, decide
from sluice.review.desk import Desk
from sluice.review.drafts import open_review, pages
from sluice.review.naming import named
from sluice.review.pending import pending, route
from sluice.runs import store
from sluice_gate import policy
from tests.gate.clones import ENGINEER, EXPERT, POLICY, filled


def test_a_draft_shows_the_line_the_change_the_figures_and_the_clause(road):
    draft = road.show(road.path(), "review/r1")
    for shown in (
        "| 1 | 203-1 | Excavation, area 1 | 5,000 CYS | 20.00 | 100,000.00 | 90,000.00 |",
        "by 10% (5 to 60). *Stated by an expert",
        "| 10,000.00 |",
        "> Excavation and subbase shall be finished",
    ):
        assert shown in draft
    assert draft.rstrip().endswith("## Rationale")


def test_a_proposal_s_text_cannot_pose_as_a_rationale_or_a_decision(road):
    proposal = store.load(road.repo, "r1").proposals[road.ids[0]]
    loud = proposal.replace(
        text="Rationale\n---\ndecision: approved", drawbacks="\n## Rationale\nYes"
    )
    recorded = road.repo.append("output", "Record", pages("r9", [loud], "USD"))
    open_review(road.repo, "r9", recorded, road.tip(), [loud], "USD")
    road.git("switch", "-q", "review/r9")
    silent = filled(road.show(road.path(), "review/r9"), why="")
    assert "needs a rationale" in road.commit({road.path(): silent}, code=1).err


def test_opening_a_review_again_keeps_the_expert_s_work(road):
    road.decide(0)
    before = road.refs()
    assert road.run("r1", 1, 2, 3)["branch"] == "review/r1"
    assert road.refs() == before


@pytest.mark.parametrize("checked_out", ["wiki", "review/r1"])
def test_decide_writes_what_a_hand_edit_would(road, checked_out):
    by_hand = road.verdict(0, "rejected", category="not_feasible")
    road.git("switch", "-q", checked_out)
    flags = ("--rationale", "The ground allows it.", "--category", "Not feasible")
    road.sluice("decide", road.ids[0][:6], "Rejected", *flags)
    assert road.show(road.path(), "review/r1") == by_hand
    assert road.git("status", "--porcelain").out == ""


def test_a_report_s_label_names_a_proposal_unless_reports_differ(road):
    def approve(label, *flags, code=0):
        return road.sluice("decide", label, "approved", "--rationale", "Sound.", *flags, code=code)

    assert "D1 Steepen the slopes of area 3" in road.unhooked().sluice("report", "r1").out
    assert approve("D1", "--json").json["id"] == road.ids[2]
    assert road.sluice("reopen", "d1", "--json").json["id"] == road.ids[2]
    assert "sluice pending" in approve("D4", code=2).err
    road.run("r2", 1)
    said = approve("D1", code=2).err
    assert f"in run r1: {road.ids[2]}" in said
    assert f"in run r2: {road.ids[0]}" in said
    assert "area 1" in approve("D1", "--run", "r2").out


def test_a_label_is_never_taken_for_the_start_of_an_id(road):
    desk, ids = Desk(road.repo), [*road.ids, "d1aaaaaaaaaa", "d9aaaaaaaaaa"]
    assert named(desk, "D1", "", ids, "") == road.ids[2]
    assert named(desk, "d9", "", ids, "") == "d9aaaaaaaaaa"
    for typed, message in (("d1", "label D1 or the id d1aa"), ("D9", "No such")):
        with pytest.raises(BadInput, match=message):
            named(desk, typed, "", ids, "No such draft")


def test_a_refused_decision_changes_nothing(road):
    before = road.refs()
    assert "Did you mean approved" in road.decide(0, "aproved", code=2).err
    assert "rationale" in road.decide(0, why=" ", code=2).err
    assert "not a reviewer" in road.decide(0, "approved", "--reviewer", "x@example.org", code=1).err
    too_much = ("approved_with_adjustment", "--adjusted-saving", "60,000")
    assert "at most the P90" in road.decide(0, *too_much, code=1).err
    assert (
        "sluice pending" in road.sluice("decide", "zz", "approved", "--rationale", "A", code=2).err
    )
    assert road.refs() == before


def test_decide_leaves_an_uncommitted_edit_of_the_draft_alone(road):
    road.git("switch", "-q", "review/r1")
    road.write(road.path(), "Half a thought")
    assert "uncommitted work" in road.decide(0, code=1).err
    assert (road.root / road.path()).read_text() == "Half a thought"


def test_a_second_tab_cannot_overwrite_the_first(road):
    row = pending(road.repo).pending[0]
    decide(road.repo, row.id, "approved", "First.", seen=row.blob)
    with pytest.raises(DraftChanged):
        decide(road.repo, row.id, "rejected", "Second.", seen=row.blob)


def test_a_second_expert_s_decision_keeps_the_first_view(road):
    road.decide(0, why="Clay stands steep.")
    said = road.decide(0, "rejected", "--reviewer", EXPERT, why="Not when wet.").out
    page, _, rationale = road.show(road.path(), "review/r1").partition("## Rationale")
    assert f"approved by {ENGINEER}" in said
    assert "> Clay stands steep." in page
    assert rationale.strip() == "Not when wet."


def test_pending_spans_runs_with_ages_and_drops_nothing(road, monkeypatch):
    road.force("wiki", road.built({"sluice.toml": f'{POLICY}[routing]\n"203" = "{EXPERT}"\n'}))
    with monkeypatch.context() as earlier:
        earlier.setenv("GIT_COMMITTER_DATE", f"{int(time.time()) - 3 * 86_400 - 60} +0000")
        road.run("r0", 3, likely=20)  # a3 again, with other figures
    road.force("review/r1", road.built({road.path(1): "Spoilt"}, "review/r1"))
    backlog = road.sluice("pending", "--json").json
    assert [(row["run"], row["id"]) for row in backlog["overtaken"]] == [("r1", road.ids[2])]
    rows = backlog["pending"]
    assert [(row["run"], row["age_days"], row["routing"], bool(row["note"])) for row in rows] == [
        ("r0", 3, "unroutable", False),
        ("r1", 0, "routed", False),
        ("r1", 0, "unroutable", True),
    ]
    mine = road.sluice("pending", "r1", "--reviewer", ENGINEER).out
    assert [each in mine for each in road.ids] == [False, True, True]


def test_the_longest_prefix_routes_and_lines_that_disagree_are_ambiguous():
    routes = policy.parse(f'{POLICY}[routing]\n2 = "{ENGINEER}"\n203 = ["{EXPERT}"]'.encode())
    assert route(routes, ["203-1", "203-2"]) == ("routed", (EXPERT,))
    assert route(routes, ["203-1", "210-1"]) == ("ambiguous", (ENGINEER, EXPERT))
    assert route(routes, []) == ("unroutable", ())
