"""Every way of moving `wiki`, with the real hooks and plain git."""

import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.gate.clones import EXPERT, PAGE, POLICY, UNHOOKED


def test_a_slip_in_a_verdict_stops_the_commit_and_names_the_file_and_the_fix(road):
    road.git("switch", "review/r1")
    slips = {
        road.path(0): road.verdict(0, why=""),
        road.path(1): road.verdict(1, reviewer="stranger@example.org"),
        road.path(2): road.verdict(2, "aproved"),
    }
    said = road.commit(slips, code=1).err
    for path, fix in zip(slips, ("Write why", "Correct the address", "Did you mean"), strict=True):
        assert any(path in line and fix in line for line in said.splitlines())


def test_the_staged_bytes_are_judged_and_not_the_work_tree(road):
    road.git("switch", "review/r1")
    road.write(road.path(), road.verdict(why=""))
    road.git("add", ".")
    road.write(road.path(), road.verdict())
    road.git("commit", "-m", "Approve", code=1)
    road.git("commit", "-am", "Approve")


def test_a_draft_is_not_deleted_and_a_colleague_s_view_is_not_overwritten(road):
    overruling = road.verdict(0, "rejected", EXPERT, "The cut is in rock.")
    road.decide(0)
    road.git("switch", "review/r1")
    road.git("rm", "-q", road.path(1))
    said = road.commit({road.path(0): overruling}, code=1).err
    assert "[lost-view]" in said
    assert "[deleted-verdict]" in said


@pytest.mark.parametrize(
    "move",
    [
        "merge --ff-only review/r1",
        "merge --no-ff --no-edit review/r1",
        "merge --no-ff --no-edit --no-verify review/r1",
        "cherry-pick review/r1",
        "reset --hard review/r1",
        "reset --hard wiki^",
        "commit --amend --no-verify -m Other",
        "update-ref refs/heads/wiki review/r1",
        "branch -m wiki other",
    ],
)
def test_an_illegal_move_of_the_checked_out_wiki_is_refused(road, move):
    before = road.tip()
    assert "sluice: " in road.git(*move.split(), code=None).err
    assert road.tip() == before


def test_the_wiki_is_neither_forced_nor_deleted_from_another_branch_even_when_packed(road):
    before = road.tip()
    road.git("switch", "-q", "review/r1")
    road.git("pack-refs", "--all")
    for move in ("branch -f wiki", "branch -D wiki", f"update-ref -d refs/heads/wiki {before}"):
        assert "sluice: " in road.git(*move.split(), code=None).err
        assert road.tip() == before


def test_a_refused_fast_forward_says_how_to_clear_what_it_staged(road):
    assert "git reset --merge" in road.git("merge", "review/r1", code=128).err
    road.git("reset", "--merge")
    assert road.git("status", "--porcelain").out == ""


def test_a_refused_amend_or_rebase_says_how_to_go_on_without_losing_work(road):
    road.write("a.md", PAGE)
    road.git("add", "a.md")
    said = road.git("commit", "--amend", "--no-edit", code=128).err
    assert "still there for a new commit" in said
    assert "reset --merge" not in said
    road.git("commit", "-m", "Add a page")
    assert "git rebase --abort" in road.git("rebase", "review/r1", code=128).err
    road.git("rebase", "--abort")
    assert road.show("a.md") == PAGE


def test_ordinary_work_is_never_refused(road):
    road.git("switch", "-qc", "topic")
    road.commit({"notes/topic.md": PAGE})
    road.git("switch", "-q", "wiki")
    road.commit({"notes/clay.md": PAGE})
    road.write("notes/clay.md", f"{PAGE}More.\n")
    for command in ("stash", "gc -q", "rebase wiki topic", "worktree add -q ../second wiki"):
        road.git(*command.split())
    second = road.at(road.root.parent / "second")
    second.git("merge", "--no-ff", "--no-edit", "topic")
    assert "[missing-type]" in second.commit({"bare.md": "---\na: b\n---\n"}, code=1).err
    assert road.show("notes/topic.md") == PAGE


def test_a_figure_edited_on_the_page_stops_the_commit_and_promote(road):
    road.git("switch", "-q", "review/r1")
    edited = {road.path(): road.verdict().replace("by 10%", "by 7%")}
    assert "by 10%" in road.commit(edited, code=1).err
    assert "not committed" in road.sluice("promote", "r1", "--defer", code=1).err
    road.commit(edited, *UNHOOKED)
    assert "[changed-page]" in road.sluice("promote", "r1", "--defer", code=1).err


def test_a_broken_schedule_or_an_edited_run_stops_the_commit(road):
    assert "[bad-schedule]" in road.commit({"costs/schedule.csv": "a;b\n"}, code=1).err
    road.git("switch", "-qf", "output")
    assert "[not-append-only]" in road.commit({"runs/r1/report.md": "Other"}, code=1).err


def test_the_gate_runs_once_for_a_commit_that_pre_commit_passed(road):
    hook = road.repo.path("hooks/reference-transaction")
    hook.write_text(hook.read_text().replace(sys.executable, "/gone/python"))
    road.commit({"a.md": PAGE})
    assert "is gone" in road.git("commit", "--amend", "--no-verify", "-m", "Other", code=128).err
    assert "is gone" in road.commit({"sluice.toml": f"{POLICY}# Seen.\n"}, code=128).err


def test_python_starts_only_when_the_wiki_moves(road):
    for hook in road.repo.path("hooks").glob("*"):
        hook.write_text(hook.read_text().replace(sys.executable, "/gone/python"))
    road.git("branch", "topic")
    road.git("reset", "--hard")
    moved = road.git("update-ref", "refs/heads/wiki", road.built({"a.md": PAGE}), code=128)
    assert "sluice hooks install" in moved.err


def test_a_hook_that_was_there_still_runs_with_its_input(road):
    hook = road.repo.path("hooks/reference-transaction")
    hook.write_text('#!/bin/sh\n[ "$1" != committed ] || cat >> seen\n')
    road.sluice("hooks", "install")
    road.sluice("hooks", "install")
    road.git("branch", "topic")
    assert (road.root / "seen").read_text().split()[1:] == [road.tip(), "refs/heads/topic"]


def test_a_shared_hooks_folder_leaves_other_repositories_alone(road, repo, git):
    for each in (road.repo, repo):
        each.run("config", "core.hooksPath", str(road.root.parent / "hooks"))
    road.sluice("hooks", "install")
    git(repo.root, "commit", "--allow-empty", "-m", "Not a bundle")
    road.commit({"runs/a.txt": "A"}, code=1)


def test_no_illegal_push_gets_past_the_server(road):
    server = road.serve()
    before = server.refs()
    road.git("switch", "-q", "review/r1")
    road.git("branch", "-C", "review/r1", "wiki")  # this skips every local hook
    rewritten = road.built({"README.md": "Other"}, "output")
    pushes = {
        "not-an-approval": ["wiki"],
        "not-forward": ["+origin/wiki^:refs/heads/wiki"],
        "deleted-branch": [":output"],
        "not-append-only": [f"{rewritten}:refs/heads/output"],
        "disguise": ["review/r1:refs/tags/wiki"],
    }
    for rule, refspecs in pushes.items():
        assert f"[{rule}]" in road.git(*UNHOOKED, "push", "origin", *refspecs, code=1).err
    twins = [f"review/r1:refs/{name}" for name in ("heads/Wiki", "tags/origin/wiki")]
    said = road.git("push", "origin", *twins, code=1).err
    assert "refs/heads/Wiki, refs/tags/origin/wiki: this ref could pose" in said
    assert server.refs() == before
    road.git("push", "origin", "review/r1:refs/remotes/other/wiki")
    server.sluice("audit")


def test_the_server_takes_a_promotion_only_with_its_run(road):
    server = road.unhooked().serve()
    (proposal,) = road.run("r2", 1, likely=20)["proposals"]
    road.sluice("decide", proposal["id"], "approved", "--rationale", "Sound.")
    road.sluice("promote", "r2")
    assert "[unknown-proposal]" in road.git("push", "origin", "wiki", code=1).err
    road.git("push", "--atomic", "origin", "wiki", "output")
    assert server.tip() == road.tip()


def test_the_hook_for_pre_commit_and_prek_finds_a_deletion_unaided(road):
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    program, *args = hook["entry"].split()
    road.git("switch", "-q", "review/r1")
    road.git("rm", "-q", road.path())
    command = [Path(sys.executable).with_name(program), *args]
    done = subprocess.run(command, cwd=road.root, capture_output=True, text=True)
    assert (done.returncode, "[deleted-verdict]" in done.stderr) == (1, True)
    assert (hook["always_run"], hook["pass_filenames"]) == (True, False)


def test_the_hooks_load_nothing_of_the_engine():
    script = (
        "import sys, sluice_gate.hooks, sluice_gate.gate, sluice_gate.drafting\n"
        "import sluice_gate.appending\n"
        "print({'sluice', 'pydantic', 'numpy', 'click'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
