"""Moving branches without disturbing uncommitted work, and recovering from a move cut short."""

import json
import os
import re
import time
import weakref
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from filelock import FileLock

from okf_tools.errors import BranchMoved, EnvironmentFailed, GitFailed, Refused
from okf_tools.git import Difference, Move, Repo

LOCK = "okf-writer.flock"

_JOURNAL = "okf-move.json"
_LOCKING_SECONDS = 5
"""Git takes its locks this soon after a move starts. A later lock is someone else's."""
_PAUSES = (0.05, 0.2, 0.75)
"""An editor's `git status` holds the index for a moment, so a lock gets this long to go."""
_HOOK_SAID_NO = re.compile(r"aborted by (the \S+ )?hook")
_FAST_FORWARD = (
    *("-c", "maintenance.auto=false", "merge", "--ff-only", "--quiet"),
    *("--no-squash", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures"),
)


class WritersLock:
    """Makes writers take turns. Re-entrant, and freed by the system when its holder dies.

    Whoever takes it next first clears up after a holder that died in the middle of a move.
    """

    def __init__(self, repo: Repo) -> None:
        self.descriptor: int | None = None
        self._repo = weakref.proxy(repo)
        self._file = FileLock(repo.common_dir / LOCK, poll_interval=0.01, on_acquired=self._note)

    def _note(self, descriptor: int) -> None:
        self.descriptor = descriptor

    def __enter__(self) -> None:
        with ExitStack() as held:
            held.enter_context(self._file)
            if self._file.lock_counter == 1:
                _recover(self._repo)
            held.pop_all()

    def __exit__(self, *_: object) -> None:
        self._file.release()


def make(repo: Repo, moves: Sequence[Move]) -> None:
    """The caller holds the repository's lock."""
    work_trees = [repo.checked_out_at(move.branch) for move in moves]
    for move, work_tree in zip(moves, work_trees, strict=True):
        _refuse_during_rebase(repo, move.branch)
        if work_tree:
            _rehearse(repo.at(work_tree), move)
    journal = repo.common_dir / _JOURNAL
    for move, work_tree in zip(moves, work_trees, strict=True):
        journal.write_text(json.dumps([*move, work_tree and str(work_tree)]))
        try:
            _make(repo, move, work_tree)
        except Exception:
            journal.unlink()
            raise
        journal.unlink()


def _make(repo: Repo, move: Move, work_tree: Path | None) -> None:
    for pause in (*_PAUSES, None):
        try:
            if work_tree:
                # After a bare update-ref, the user's next `commit -a` would undo the change.
                repo.at(work_tree).finish(*_FAST_FORWARD, move.new)
            else:
                repo.finish("update-ref", f"refs/heads/{move.branch}", move.new, move.old or "")
            return
        except GitFailed as error:
            # A lost race and a stale lock print the same error; only the ref tells them apart.
            _require_unmoved(repo, move)
            locked = ".lock': File exists" in error.stderr
            if work_tree and (_HOOK_SAID_NO.search(error.stderr) or "update_ref" in error.stderr):
                # Git writes the incoming files before it tries the ref.
                _take_back(repo.at(work_tree), move)
            if not (locked and pause):
                raise _explained(error, move) from None
            time.sleep(pause)


def _explained(error: GitFailed, move: Move) -> Exception:
    if ".lock': File exists" in error.stderr:
        lock = error.stderr.partition(".lock': File exists")[0].rpartition("create '")[2]
        return EnvironmentFailed(
            f"{move.branch} cannot move while {lock}.lock exists. If no git command is running, "
            "that lock is stale: delete it and try again."
        )
    if _HOOK_SAID_NO.search(error.stderr):
        return Refused(error.stderr.partition("\nfatal: ")[0])
    if "would be overwritten" in error.stderr or "unmerged files" in error.stderr:
        return _in_the_way(move, error.stderr)
    return error


def _in_the_way(move: Move, detail: str) -> Refused:
    return Refused(
        f"{move.branch} is checked out with uncommitted work in the way, so it was not changed. "
        f"Commit or stash that work, then try again.\n{detail}"
    )


def _require_unmoved(repo: Repo, move: Move) -> None:
    if repo.tip(move.branch) != move.old:
        raise BranchMoved(f"{move.branch} moved meanwhile. Try again.") from None


def _refuse_during_rebase(repo: Repo, branch: str) -> None:
    # HEAD is detached during a rebase, which ends by overwriting the branch.
    for pattern in ("rebase-*/head-name", "worktrees/*/rebase-*/head-name"):
        if any(
            f.read_text().strip() == f"refs/heads/{branch}" for f in repo.common_dir.glob(pattern)
        ):
            raise Refused(f"{branch} is being rebased. Finish or abort the rebase, then try again.")


def _rehearse(work: Repo, move: Move) -> None:
    _require_unmoved(work, move)
    if work.resolve("MERGE_HEAD") or work.resolve("CHERRY_PICK_HEAD"):
        raise _in_the_way(move, f"A merge or a cherry-pick is under way in {work.root}.")
    if move.old:
        incoming = {difference.path for difference in work.differences(move.old, move.new)}
        query = ("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
        status = os.fsdecode(work.run("--no-optional-locks", *query)).split("\0")
        if shared := sorted(incoming.intersection(record[3:] for record in status)):
            raise _in_the_way(move, "\n".join(f"  {work.root / path}" for path in shared[:20]))


def _recover(repo: Repo) -> None:
    """A journal that outlives the lock means that git itself was killed in the middle of a move."""
    journal = repo.common_dir / _JOURNAL
    if not journal.exists():
        return
    if text := journal.read_text():
        branch, new, old, work_tree = json.loads(text)
        work = repo.at(Path(work_tree)) if work_tree and os.path.isdir(work_tree) else repo
        started = journal.stat().st_mtime
        names = [f"refs/heads/{branch}", "reftable/tables.list", "HEAD"]
        names += ["index", "ORIG_HEAD"] if work_tree else []
        for lock in (work.path(f"{name}.lock") for name in names):
            if lock.exists() and 0 <= lock.stat().st_mtime - started < _LOCKING_SECONDS:
                lock.unlink()
        if work_tree and repo.tip(branch) == old and repo.checked_out_at(branch) == work.root:
            _take_back(work, Move(branch, new, old))
    journal.unlink()


def _take_back(work: Repo, move: Move) -> None:
    """Undo a fast-forward that wrote files but did not move its branch. Later edits stay."""
    if not move.old:
        return
    ours = [change for change in work.differences(move.old, move.new) if _is_ours(work, change)]
    for change in ours:
        if change.old is None:
            (work.root / change.path).unlink(missing_ok=True)
    entries = (
        f"{' '.join(change.old or ('0', '0' * len(move.old)))}\t{change.path}\0" for change in ours
    )
    work.run("update-index", "-z", "--index-info", stdin=os.fsencode("".join(entries)))
    kept = "".join(f"{change.path}\0" for change in ours if change.old)
    work.run("checkout-index", "--force", "--index", "-z", "--stdin", stdin=os.fsencode(kept))


def _is_ours(work: Repo, change: Difference) -> bool:
    """Whether the file is as git may have left it: old, new, gone or not yet filled."""
    file = work.root / change.path
    if not file.is_file():
        return not file.exists()
    versions = [work.read(entry.id) for entry in (change.old, change.new) if entry]
    return file.read_bytes() in (b"", *versions)
