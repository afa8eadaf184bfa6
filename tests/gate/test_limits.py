"""The gate's rules at their edges: what only just passes, and what only just does not."""

import json
from decimal import Decimal

from sluice_gate.appending import Policies, judge_output
from sluice_gate.gate import common_line, judge_move
from sluice_gate.layout import rejection_path
from tests.gate.clones import ENGINEER, EXPERT, PAGE, POLICY


def on_output(road, new, old="output"):
    found = judge_output(road.repo, old and road.tip(old), new, Policies(road.repo, road.tip()))
    return [each.rule for each in found]


def rejection(road, text):
    """The blob of a rejection, and the file that records it."""
    blob = road.repo.run("hash-object", "--stdin", stdin=text.encode()).decode().strip()
    return blob, {rejection_path(road.ids[0], blob): text}


def test_an_adjustment_may_be_one_cent_or_the_p90_and_no_more(road):
    held = json.loads(road.show(f"runs/r1/proposals/{road.ids[0]}.json", "output"))
    cent, p90 = Decimal("0.01"), Decimal(held["saving"]["p90"])
    verdicts = (
        road.verdict(0, "approved_with_adjustment", adjusted_saving=amount)
        for amount in (cent, p90, p90 + cent)
    )
    found = [road.broken(road.built({road.path(): text})) for text in verdicts]
    assert found == [[], [], ["bad-adjustment"]]


def test_a_figure_that_is_no_number_is_a_wrong_figure(road):
    good = road.verdict()
    faults = [good.replace('"10000.00"', figure) for figure in ("sNaN", "plenty")]
    faults.append(good.replace("\nsaving:", "\nsaving: 5\nsaved:"))
    found = [road.broken(road.built({road.path(): text})) for text in faults]
    assert found == [["wrong-figures"]] * 3


def test_a_fault_in_one_file_hides_none_in_the_next(road):
    files = {"verdicts/0.csv": "1,2\n", road.path(): road.verdict(digest="0000")}
    assert road.broken(road.built(files)) == ["not-a-verdict", "wrong-figures"]


def test_what_only_resembles_a_verdict_or_an_artefact_passes(road):
    files = {
        "notes/cut.json": '{"format": 1, "digest": "d", "outcome": ',
        "notes/part.json": '{"format": 1, "digest": "d"}',
        "notes/list.json": '["format", "digest", "outcome"]',
        "notes/says.txt": "Write this:\ntype: Verdict\n",
        "notes/minutes.txt": "Cost report, run r1. We read it today.\n\n## Actions\n",
        "notes/torn.txt": "---\ntype: [Note\n---\n",
    }
    assert road.broken(road.built(files)) == []


def test_a_stray_verdict_is_found_though_torn_or_saved_with_a_byte_order_mark(road):
    files = {
        "torn.txt": "---\ntype: Verdict\nrun: [\n---\n",
        "saved.txt": f"\ufeff{road.verdict()}",
    }
    assert road.broken(road.built(files)) == ["misplaced-verdict"] * 2


def test_an_approval_may_name_a_recorded_rejection_and_the_reviewer_s_own_stamp(road):
    blob, files = rejection(road, road.verdict(0, "rejected"))
    road.force("output", road.built(files, "output"))
    stamp = f"\nverified: {{by: 'human:{ENGINEER}', at: '2026-01-01T00:00:00Z'}}\nrun:"
    approval = road.verdict(replaces=blob).replace("\nrun:", stamp)
    assert road.broken(road.built({road.path(): approval})) == []


def test_an_approval_must_name_a_rejection_that_the_wiki_has_seen_but_no_other(road):
    text = road.verdict(0, "rejected")
    road.force("output", road.built(rejection(road, text)[1], "output"))
    approval = {road.path(): road.verdict()}
    assert road.broken(road.built(approval)) == []
    seen = road.built({}, also=[road.built({road.path(): text})])
    assert road.broken(road.built(approval, seen)) == ["stale-verdict"]


def test_a_revocation_passes_though_its_line_has_changed(road):
    approved = road.built({road.path(): road.verdict()})
    schedule = road.show("costs/schedule.csv").replace("5000,20.00,100000", "5000,30.00,150000", 1)
    revoked = road.verdict(0, "revoked", replaces=road.repo.id_of(f"{approved}:{road.path()}"))
    files = {"costs/schedule.csv": schedule, road.path(): revoked}
    assert road.broken(road.built(files, approved)) == []


def test_a_merge_may_bring_several_changes_of_policy_if_maintainers_made_them_all(
    road, monkeypatch
):
    first = {"sluice.toml": f"{POLICY}# One\n"}
    second = {"sluice.toml": f"{POLICY}# Two\n"}
    sound = road.built(second, road.built(first))
    with monkeypatch.context() as patch:
        patch.setenv("GIT_AUTHOR_EMAIL", EXPERT)
        usurped = road.built(first)
        assert road.broken(road.built(second, also=[sound])) == []
    covered = road.built(second, also=[road.built(second, usurped)])
    (found,) = judge_move(road.repo, road.tip(), covered)
    assert (found.rule, found.commit) == ("not-a-maintainer", covered)
    assert f"({ENGINEER}) must be the author of" in found.message


def test_a_maintainer_s_earlier_change_does_not_authorise_its_return(road, monkeypatch):
    changed = {"sluice.toml": f"{POLICY}# One\n"}
    undone = road.built({"sluice.toml": POLICY}, road.built(changed))
    monkeypatch.setenv("GIT_AUTHOR_EMAIL", EXPERT)
    assert road.broken(road.built(changed, undone), undone) == ["not-a-maintainer"]


def test_one_maintainer_s_signature_is_needed_and_enough_where_another_has_no_key(road):
    policy = f"""\
maintainers = ["{EXPERT}", "{ENGINEER}"]
signed = true
keys = {{ "{ENGINEER}" = "{road.new_key("engineer")}" }}
"""
    before = road.built({"sluice.toml": policy})
    road.unhooked().force("wiki", before)
    (unsigned,) = judge_move(road.repo, before, road.built({"sluice.toml": POLICY}))
    assert "must sign the commit" in unsigned.message
    road.sign_as("engineer")
    road.commit({"sluice.toml": f"{policy}# Agreed\n"})
    assert road.broken(road.tip(), before) == []


def test_a_stranger_is_told_who_may_review(road):
    new = road.built({road.path(): road.verdict(reviewer="stranger@example.org")})
    (found,) = judge_move(road.repo, road.tip(), new)
    assert f"lists {ENGINEER}, {EXPERT}." in found.message


def test_standing_still_is_no_move_and_a_shallow_history_is_not_trusted(road):
    assert road.broken(road.tip()) == on_output(road, road.tip("output")) == []
    shallow = road.clone("shallow", "--depth=1")
    assert [found.rule for found in judge_move(shallow.repo, None, shallow.tip())] == ["shallow"]


def test_the_common_line_is_the_last_first_parent_that_both_have(road):
    ours, theirs = (road.built({name: PAGE}) for name in ("a.md", "b.md"))
    merged = road.built({}, ours, also=[theirs])
    assert common_line(road.repo, merged, theirs) == road.tip()
    assert common_line(road.repo, merged, road.tip("output")) is None


def test_output_takes_no_file_of_the_wiki_and_no_rejection_under_another_name(road):
    text = road.verdict(0, "rejected")
    files = {road.path(): text, "sluice.toml": POLICY, rejection_path(road.ids[0], "0" * 40): text}
    expected = ["bad-record", "wrong-branch", "wrong-branch"]
    assert on_output(road, road.built(files, "output")) == expected
    assert on_output(road, road.built(files, "output"), old=None) == expected


def test_a_rejection_cannot_be_judged_without_the_wiki(road):
    new = road.built(rejection(road, road.verdict(0, "rejected"))[1], "output")
    (found,) = judge_output(road.repo, road.tip("output"), new, Policies(road.repo, None))
    assert "Push both branches" in found.message


def test_a_join_keeps_both_sides_and_judges_each_file_once(road):
    ours, theirs = {"runs/a/run.json": "{}"}, {"sluice.toml.txt": "A note", road.path(): PAGE}
    one, other = road.built(ours, "output"), road.built(theirs, "output")
    assert on_output(road, road.built(theirs, one, also=[other])) == ["wrong-branch"]
    assert on_output(road, road.built({}, "output", also=[one])) == ["not-append-only"]


def test_a_fault_that_output_already_holds_does_not_block_later_additions(road):
    road.force("output", road.built({"sluice.toml": POLICY}, "output"))
    assert on_output(road, road.built({"runs/a/run.json": "{}"}, "output")) == []


def test_a_first_commit_is_judged_under_its_own_policy(road):
    root = road.repo.first_parents(road.tip(), None)[0].id
    assert judge_move(road.repo, None, root) == []


def test_an_artefact_is_known_by_its_bare_keys(road):
    bare = '{"format": 1, "design": {}, "price": {}}'
    assert road.broken(road.built({"notes/total.json": bare})) == ["stray-artefact"]


def test_a_policy_that_came_with_other_files_still_rules_the_next_step(road):
    mixed = road.built({"sluice.toml": POLICY.replace(f', "{EXPERT}"', ""), "a.md": PAGE})
    approval = road.built({road.path(): road.verdict(reviewer=EXPERT)}, mixed)
    assert road.broken(approval) == ["policy-not-alone", "unlisted-reviewer"]
