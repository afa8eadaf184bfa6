"""The gate's rules, on commits that no hook has seen."""

import json
import re

from sluice_gate.gate import judge_move
from tests.gate.clones import ENGINEER, EXPERT, PAGE, PERSONA, POLICY

NEWCOMER = "newcomer@example.org"
WIDER = POLICY.replace(EXPERT, NEWCOMER)


def test_pages_and_sound_approvals_pass(road):
    assert road.broken(road.built({"notes/clay.md": PAGE, road.path(): road.verdict()})) == []


def test_a_yaml_writer_may_quote_the_format(road):
    assert road.broken(road.built({road.path(): road.verdict(format='"1"')})) == []


def test_a_page_passes_as_editors_and_formatters_leave_it(road):
    top, page = road.verdict().split("# Proposal")
    saved = [
        page.replace("\n", "  \r\n").rstrip(),
        page.replace("|---|--:|", "| :--- | -----: |").replace(" |\n", "     |\n"),
        page.replace("\n- ", "\n* ").replace("*Stated by an expert.*", "_Stated by an expert._"),
        page.replace("subbase shall", "subbase\n> shall").replace("else is", "else\nis"),
        re.sub(r"(?s)## How to decide.*(?=## Rationale)", "", page),
    ]
    assert page not in saved
    texts = (f"{top}# Proposal{each}" for each in saved)
    assert [road.broken(road.built({road.path(): text})) for text in texts] == [[]] * len(saved)


def test_a_draft_stays_good_when_later_ones_are_worded_otherwise(road, monkeypatch):
    monkeypatch.setattr("sluice.review.page._KINDS", {"design": "A change of design."})
    road.unhooked().run("r2", 2)
    assert "A change of design." in road.show(road.path(1), "review/r2")
    for n, run in enumerate(("r1", "r2")):
        road.decide(n, "approved", "--run", run)
        assert road.sluice("promote", run, "--defer", "--json").json["promoted"] == [road.ids[n]]


def test_each_fault_of_a_verdict_breaks_its_rule(road):
    good, adjust = road.verdict(), "approved_with_adjustment"
    human = f"verified: {{by: 'human:{PERSONA}', at: '2026-01-01T00:00:00Z'}}\nrun:"
    faults = [
        ("not-an-approval", road.show(road.path(), "review/r1")),
        ("not-an-approval", road.verdict(0, "rejected")),
        ("not-an-approval", road.verdict(0, "revoked")),
        ("bad-verdict", road.verdict(why="")),
        ("unlisted-reviewer", road.verdict(reviewer=NEWCOMER)),
        ("misplaced-verdict", road.verdict(1)),
        ("unknown-proposal", road.verdict(run="r9")),
        ("unknown-proposal", road.verdict(run_commit=road.tip())),
        ("wrong-figures", road.verdict(digest="0000")),
        ("wrong-figures", road.verdict(currency="GBP")),
        ("wrong-figures", good.replace('"10000.00"', '"90000.00"')),
        ("wrong-figures", road.verdict(title="Flatten the slopes")),
        ("changed-page", good.replace("| 10,000.00 |", "| 90,000.00 |")),
        ("changed-page", good.replace("by 10%", "by 7%")),
        ("changed-page", good.replace("by 10%", "by ~~10%~~")),
        ("changed-page", good.replace("| 1 | 203-1 |", "| 2 | 203-1 |")),
        ("changed-page", good.replace("shall be finished", "shall not be finished")),
        ("changed-page", good.replace("## The clause", "## Earlier view\n\n## The clause")),
        ("changed-page", good.replace("## What", "<!--\n## What").replace("## How", "-->\n## How")),
        ("changed-page", good.replace("## Rationale", "It saves twice that.\n\n## Rationale")),
        ("bad-adjustment", road.verdict(0, adjust, adjusted_saving=0)),
        ("bad-adjustment", road.verdict(0, adjust, adjusted_saving=60_000)),
        ("stale-verdict", road.verdict(replaces="a" * 40)),
        ("bad-stamp", road.verdict(reviewer=PERSONA).replace("\nrun:", f"\n{human}")),
    ]
    found = [road.broken(road.built({road.path(): text})) for _, text in faults]
    assert found == [[rule] for rule, _ in faults]


def test_nothing_passes_as_a_verdict_or_an_artefact_from_elsewhere(road):
    proposal = road.show(f"runs/r1/proposals/{road.ids[0]}.json", "output")
    report = road.show("runs/r1/report.md", "output")
    faults = [
        ("stray-artefact", "notes/report.md", f"{PAGE}\n{report}"),
        ("stray-artefact", "report.txt", report.replace("\n", "\r\n")),
        ("stray-artefact", "draft.txt", road.show(f"runs/r1/drafts/{road.ids[0]}.md", "output")),
        ("misplaced-verdict", "notes/ok.md", road.verdict()),
        ("misplaced-verdict", ".hidden/ok.txt", road.verdict().replace("Verdict", '"verdict"')),
        ("misplaced-verdict", road.path().replace("v", "V"), road.verdict()),
        ("not-a-verdict", "verdicts/figures.csv", "1,2\n"),
        ("stray-artefact", "runs/r1/report.txt", "A saving\n"),
        ("stray-artefact", "notes/copy.json", proposal),
        ("stray-artefact", "notes/c.json", road.show("runs/r1/coverage.json", "output")),
        ("missing-type", "notes/bare.md", "---\ntitle: Bare\n---\n"),
    ]
    found = [road.broken(road.built({path: text})) for _, path, text in faults]
    assert found == [[rule] for rule, _, _ in faults]


def test_a_promoted_verdict_is_neither_deleted_nor_edited_in_place(road):
    approved = road.built({road.path(): road.verdict()})
    assert road.broken(road.built({road.path(): None}, approved)) == ["deleted-verdict"]
    edited = road.built({road.path(): road.verdict(why="Other words.")}, approved)
    assert road.broken(edited) == ["stale-verdict"]
    blob = road.repo.id_of(f"{approved}:{road.path()}")
    revoked = road.verdict(0, "revoked", replaces=blob)
    withdrawn = road.built({road.path(): revoked}, approved)
    assert road.broken(withdrawn) == []
    assert road.broken(road.built({road.path(): road.verdict()}, withdrawn)) == ["stale-verdict"]


def test_an_approval_needs_its_own_lines_unchanged(road):
    schedule = road.show("costs/schedule.csv").replace("5000,20.00,100000", "5000,30.00,150000", 1)
    repriced = road.built({"costs/schedule.csv": schedule})
    assert road.broken(road.built({road.path(0): road.verdict(0)}, repriced)) == ["changed-lines"]
    assert road.broken(road.built({road.path(1): road.verdict(1)}, repriced)) == []


def test_an_approval_needs_a_proposal_that_output_holds_as_validated(road):
    approval = road.built({road.path(): road.verdict()})
    assert judge_move(road.repo, road.tip(), approval, outputs=[])[0].rule == "unknown-proposal"
    path = f"runs/r1/proposals/{road.ids[0]}.json"
    failed = json.dumps(json.loads(road.show(path, "output")) | {"outcome": "rejected"})
    road.force("output", road.built({path: failed}, "output"))
    assert road.broken(approval) == ["unknown-proposal"]
    of_that = road.built({road.path(): road.verdict(run_commit=road.tip("output"))})
    assert road.broken(of_that) == ["unknown-proposal"]


def test_steps_are_judged_one_by_one(road):
    added = road.built({"runs/r1/run.json": "{}"})
    assert road.broken(road.built({"runs/r1/run.json": None}, added)) == ["stray-artefact"]
    listed = road.built({"sluice.toml": WIDER})
    assert road.broken(road.built({road.path(): road.verdict(reviewer=NEWCOMER)}, listed)) == []


def test_a_policy_changes_alone_and_stays_valid(road):
    both = road.built({"sluice.toml": WIDER, road.path(): road.verdict(reviewer=NEWCOMER)})
    assert road.broken(both) == ["unlisted-reviewer", "policy-not-alone"]
    assert road.broken(road.built({"sluice.toml": "maintainers = []"})) == ["bad-policy"]
    removed = road.built({"sluice.toml": None})
    assert road.broken(road.built({"a.md": PAGE}, removed)) == ["bad-policy", "unreadable"]


def test_only_a_maintainer_of_the_parent_changes_the_policy(road, monkeypatch):
    monkeypatch.setenv("GIT_AUTHOR_EMAIL", EXPERT)
    usurping = POLICY.replace(ENGINEER, EXPERT)
    usurped = road.built({"sluice.toml": usurping})
    assert road.broken(usurped) == ["not-a-maintainer"]
    monkeypatch.delenv("GIT_AUTHOR_EMAIL")
    assert road.broken(road.built({"sluice.toml": usurping}, also=[usurped])) == [
        "not-a-maintainer"
    ]
    proposed = road.built({"sluice.toml": WIDER})
    monkeypatch.setenv("GIT_AUTHOR_EMAIL", "forge@example.org")
    assert road.broken(road.built({"sluice.toml": WIDER}, also=[proposed])) == []


def test_the_old_tip_stays_on_the_first_parent_line(road):
    aside = road.built({"a.md": PAGE}, "wiki^")
    for target in (road.repo.resolve("wiki^"), aside, road.built({}, aside, also=[road.tip()])):
        assert road.broken(target) == ["not-forward"]
    assert road.broken(None) == ["deleted-branch"]


def test_a_merge_may_not_make_a_verdict_of_its_own(road):
    side = road.built({road.path(): road.verdict()})
    mixed = road.built({road.path(): road.verdict(why="Other words.")}, also=[side])
    assert road.broken(mixed) == ["merged-verdict"]


def test_the_command_judges_a_move_or_a_pull_request(road):
    found = road.sluice("gate", "--merge", "wiki", "review/r1", "--json", code=1).json
    assert {each["path"] for each in found["violations"]} == set(map(road.path, range(3)))
    assert road.sluice("gate", "0" * 40, "wiki", "--json").json == {"violations": []}
    assert "not a commit" in road.sluice("gate", "wiki", "nowhere", code=2).err
