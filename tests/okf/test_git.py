import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from okf_tools import moves
from okf_tools.errors import BadInput, BranchMoved, EnvironmentFailed, Refused
from okf_tools.git import Move, Repo


@pytest.fixture
def started(repo):
    repo.append("wiki", "Start", {"a.md": b"one\n", "b.md": b"two\n"})
    return repo


def hook(repo, script):
    path = repo.path("hooks/reference-transaction")
    path.parent.mkdir(exist_ok=True)
    path.write_text(f'#!/bin/sh\n[ "$1" = prepared ] && grep -q heads/wiki || exit 0\n{script}\n')
    path.chmod(0o755)
    return path


def status(repo):
    return repo.text("status", "--porcelain").splitlines()


@pytest.mark.parametrize("hashes", ["sha1", "sha256"])
def test_any_name_and_any_bytes_come_back_exactly(tmp_path, git, hashes):
    git(tmp_path, "init", "-q", "-b", "wiki", f"--object-format={hashes}")
    repo, files = Repo(tmp_path), {'a "b"\\/ø\n.md': b"\0\xff\n\n", ":c": b""}
    first = repo.append("output", "Add", files)
    second = repo.append("output", "Remove", {":c": None})
    assert {path: repo.read(entry.id) for path, entry in repo.tree(first).items()} == files
    changes = repo.changes([(None, first), (first, first), (first, second)])
    assert [[change.path for change in each] for each in changes] == [sorted(files), [], [":c"]]
    assert [commit.parents for commit in repo.first_parents(second)] == [(), (first,)]


def test_a_path_that_git_could_not_check_out_is_refused(started):
    with pytest.raises(BadInput):
        started.append("wiki", "Add", {"a/.GIT/config": b""})


def test_writers_at_once_lose_nothing(started):
    def write(n):
        Repo(started.root).append("output", "Add", {f"{n}.txt": b"x"})

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(16)))
    assert len(started.tree("output")) == 16


def test_a_branch_moves_only_from_where_the_writer_saw_it(started):
    old = started.tip("wiki")
    new = started.append("wiki", "Edit", {"a.md": b"three\n"})
    started.move("output", new, None)
    for branch in ("wiki", "output"):
        with pytest.raises(BranchMoved):
            started.move(branch, started.commit(f"{new}^{{tree}}", [new], "Late"), old)


def test_a_branch_in_another_work_tree_is_fast_forwarded_around_its_edits(
    started, git, monkeypatch
):
    second = started.root.parent / "second"
    git(started.root, "worktree", "add", "-q", "-b", "topic", second)
    (second / "b.md").write_text("mine\n")
    monkeypatch.chdir(started.root)
    with monkeypatch.context() as in_a_hook:
        in_a_hook.setenv("GIT_DIR", str(started.common_dir))
        in_a_hook.setenv("GIT_INDEX_FILE", str(started.common_dir / "index"))
        Repo().append("topic", "Edit", {"a.md": b"three\n"})
    assert (status(Repo(second)), status(started)) == ([" M b.md"], [])
    assert (second / "a.md").read_text() == "three\n"


def test_a_hook_s_environment_does_not_redirect_another_repository(started, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_DIR", str(started.common_dir))
    other = Repo.create(tmp_path / "other", "wiki")
    assert other.tip("wiki") is None
    assert other.common_dir == other.root / ".git"


def test_work_in_the_way_of_one_move_stops_them_all(started):
    old = started.tip("wiki")
    new = started.commit(started.write_tree(old, {"a.md": b"three\n"}), [old], "Edit")
    (started.root / "a.md").write_text("mine\n")
    with pytest.raises(Refused, match="uncommitted work"):
        started.move_all([Move("output", new, None), Move("wiki", new, old)])
    assert (started.tip("output"), (started.root / "a.md").read_text()) == (None, "mine\n")


def test_a_branch_under_rebase_is_left_alone(started, git):
    started.append("wiki", "Edit", {"a.md": b"three\n"})
    git(started.root, "rebase", "--exec", "false", "HEAD^", code=1)
    with pytest.raises(Refused, match="being rebased"):
        started.append("wiki", "Edit", {"b.md": b"four\n"})


def test_a_move_that_a_hook_refuses_leaves_the_work_tree_as_it_was(started):
    hook(started, "echo No. >&2; exit 1")
    (started.root / "b.md").write_text("mine\n")
    with pytest.raises(Refused, match="No"):
        started.append("wiki", "Edit", {"a.md": None, "new/c.md": b"three\n"})
    assert status(started) == [" M b.md"]


@pytest.mark.parametrize("name", ["index.lock", "refs/heads/wiki.lock"])
def test_someone_else_s_lock_is_named_and_never_removed(started, monkeypatch, name):
    monkeypatch.setattr(moves, "_PAUSES", (0.001,))
    started.path(name).touch()
    with pytest.raises(EnvironmentFailed, match=f"{name} exists.*delete it"):
        started.append("wiki", "Edit", {"a.md": b"three\n"})
    started.path(name).unlink()
    assert status(started) == []


def writer(repo):
    edit = "Repo().append('wiki', 'Edit', {'a.md': b'three', 'c.md': b'four'})"
    script = f"from okf_tools.git import Repo; {edit}"
    return subprocess.Popen([sys.executable, "-c", script], cwd=repo.root, start_new_session=True)


def wait_for(path):
    deadline = time.monotonic() + 20
    while not (path.exists() and path.read_text()):
        assert time.monotonic() < deadline
        time.sleep(0.005)


def test_a_move_outlives_its_writer_and_the_next_writer_waits_for_it(started):
    hook(started, "echo $PPID > ../reached; sleep 0.2")
    first = writer(started)
    wait_for(started.root.parent / "reached")
    os.killpg(first.pid, signal.SIGKILL)
    first.wait()
    started.append("output", "Add", {"x": b""})
    assert (started.read("wiki:c.md"), status(started)) == (b"four", [])


def test_a_move_killed_with_its_git_is_cleared_up_by_the_next_writer(started):
    slow = hook(started, "echo $PPID > ../reached; sleep 20")
    (started.root / "b.md").write_text("mine\n")
    first = writer(started)
    wait_for(reached := started.root.parent / "reached")
    for group in (first.pid, int(reached.read_text())):
        os.killpg(group, signal.SIGKILL)
    first.wait()
    slow.unlink()
    assert started.path("refs/heads/wiki.lock").exists()
    started.append("wiki", "Another edit", {"a.md": b"five\n"})
    assert status(started) == [" M b.md"]


def test_a_folder_outside_any_repository_says_how_to_reach_a_bundle(tmp_path):
    with pytest.raises(BadInput, match=r"sluice -C DIR.*sluice init DIR"):
        Repo(tmp_path)
