"""What is wrong with a clone or a server, and how to put each thing right."""

import shlex
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice.review.auditing import audit
from sluice_gate import hooks
from sluice_gate.layout import OUTPUT, POLICY, WIKI, known_tips, newest_tip
from sluice_gate.policy import signs_commits
from sluice_gate.step import Wiki

_OLDEST_GIT = (2, 38)
"""The first with `merge-tree --write-tree`."""
_LOCKS = ("*.lock", "refs/**/*.lock", "worktrees/*/*.lock", "reftable/*.lock")

Found = Iterator[tuple[str, str]]


class Problem(NamedTuple):
    check: str
    problem: str
    fix: str


def _git(repo: Repo) -> Found:
    version = repo.text("version").split()[2]
    if tuple(map(int, version.split(".")[:2])) < _OLDEST_GIT:
        yield f"Git {version} is too old.", "Install git {}.{} or later.".format(*_OLDEST_GIT)


def _hooks(repo: Repo) -> Found:
    fix = f"Run `sluice hooks install{' --server' * repo.bare}`."
    if folder := repo.config("core.hooksPath"):
        fix = f"core.hooksPath sends git to {folder}. Unset it if that is a mistake. {fix}"
    for name in hooks.SERVER if repo.bare else hooks.LOCAL:
        if fault := hooks.fault(repo, name):
            yield f"The {name} hook {fault}.", fix


def _shallow(repo: Repo) -> Found:
    if repo.shallow:
        yield "This clone is shallow, so the gate cannot see its history.", "Run `sluice sync`."


def _branches(repo: Repo) -> Found:
    for branch in (WIKI, OUTPUT):
        if not known_tips(repo, branch):
            place = "in a clone" if repo.bare else "here, or make a bundle with `sluice init DIR`"
            yield f"There is no `{branch}` branch.", f"Run `sluice sync` {place}."


def _locks(repo: Repo) -> Found:
    locks = sorted(lock for pattern in _LOCKS for lock in repo.common_dir.glob(pattern))
    if locks:
        time.sleep(0.5)  # a running git lets go sooner
    for lock in locks:
        if lock.exists():
            yield (
                f"{lock} looks like a stale lock, left by a git that was killed.",
                f"If no git command is running, delete it: rm {shlex.quote(str(lock))}",
            )


def _policy(repo: Repo) -> Found:
    if not known_tips(repo, WIKI):
        return
    try:
        policy = Wiki(repo).policy(newest_tip(repo, WIKI))
    except BadInput as error:
        yield str(error), f"Move `wiki` back to a commit with a valid {POLICY}; see docs/team.md."
        return
    user = repo.identity()
    if repo.bare or not (policy.signed and policy.may_review(user)):
        return
    if not policy.keys_of(user):
        yield f"{POLICY} has no key for {user}.", "Have a maintainer add your key under [keys]."
    if repo.config("gpg.format") != "ssh" or not signs_commits(repo):
        yield (
            "The policy asks for SSH signatures, and git here does not make them.",
            "Set gpg.format to ssh, commit.gpgsign to true and user.signingkey to your key.",
        )


def _history(repo: Repo) -> Found:
    whole = not repo.shallow and all(known_tips(repo, branch) for branch in (WIKI, OUTPUT))
    if whole and (violations := audit(repo).violations):
        yield (
            f"The hooks were bypassed: the gate refuses {violations[0]}",
            "Run `sluice audit` for the whole list; docs/team.md says how to recover.",
        )


_CHECKS: dict[str, Callable[[Repo], Found]] = {
    "git": _git,
    "hooks": _hooks,
    "shallow": _shallow,
    "branches": _branches,
    "locks": _locks,
    "policy": _policy,
    "history": _history,
}


def diagnose(repo: Repo) -> list[Problem]:
    return [Problem(name, *found) for name, check in _CHECKS.items() for found in check(repo)]
