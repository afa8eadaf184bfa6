"""What each hook asks the gate."""

import os
import re
from collections.abc import Callable
from fnmatch import fnmatchcase

from okf_tools.git import Repo
from sluice_gate import layout
from sluice_gate.hooks import staged
from sluice_gate.layout import OUTPUT, WIKI
from sluice_gate.violations import Violation, refuse

Updates = Callable[[], list[list[str]]]
"""Reads the hook's input: the old id, the new id and the name of each ref."""

_WIKI, _OUTPUT = f"refs/heads/{WIKI}", f"refs/heads/{OUTPUT}"
# Git would take one of these for `wiki`, `origin/wiki` or a review before it looked at the branch,
# and on a disk that ignores case, `Wiki` is the same file as `wiki`.
_DISGUISE = re.compile(
    rf"refs/((tags/|heads/)?(origin/)?({WIKI}|{OUTPUT})$|(tags/)?{layout.REVIEWS}|replace/)", re.I
)


def _pre_commit(repo: Repo, _: Updates) -> None:
    """Judge the index, never the work tree, as the commit that git is about to make."""
    head = repo.text("symbolic-ref", "--quiet", "HEAD", ok=(0, 1))
    judge = next((judge for name, judge in _STAGED.items() if fnmatchcase(head, name)), None)
    if judge:
        tip = repo.id_of("HEAD")
        parents = [tip, *_merging(repo)] if tip else []
        found = judge(repo, repo.text("write-tree"), parents)
        refuse((violation._replace(commit="") for violation in found), "nothing was committed.")


def _merging(repo: Repo) -> list[str]:
    # Git runs pre-merge-commit before it writes MERGE_HEAD, and names the heads only here.
    named = [name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_")]
    return [head for head in map(repo.id_of, named or ["MERGE_HEAD"]) if head]


def _reference_transaction(repo: Repo, updates: Updates) -> None:
    from sluice_gate.gate import judge_move

    # `branch -f` and `update-ref` report no old id, so the tip is read here.
    tip = repo.tip(WIKI)
    for old, new, ref in updates():
        if ref != _WIKI or (_absent(new) and _is_packed(repo, old)):
            continue
        target = None if _absent(new) else new
        found = judge_move(repo, tip, target)
        if found and tip and target and (fork := _rejoins_a_remote(repo, tip, target)):
            found = judge_move(repo, fork, target)
        if found:
            # A rebase repeats one fault at every commit.
            first = [violation for violation in found if violation.commit == found[0].commit]
            refuse(first, f"`wiki` was not moved. {_way_out(repo, tip, target)}")


def _way_out(repo: Repo, tip: str | None, target: str | None) -> str:
    """Git stops half way when a hook refuses, and each command leaves something else behind."""
    if any(repo.path(name).exists() for name in ("rebase-merge", "rebase-apply")):
        return "Run `git rebase --abort`. To take in a colleague's work, use `sluice sync`."
    if tip and target and repo.read_commit(tip).parents == repo.read_commit(target).parents:
        return "Its commits are never amended. What you staged is still there for a new commit."
    return "After a refused merge, revert or reset, `git reset --merge` clears what git staged."


def _is_packed(repo: Repo, tip: str) -> bool:
    """`pack-refs` deletes the loose copy of a ref once it has packed it."""
    packed = repo.common_dir / "packed-refs"
    return packed.exists() and f"{tip} {_WIKI}".encode() in packed.read_bytes().splitlines()


def _rejoins_a_remote(repo: Repo, tip: str, target: str) -> str | None:
    """Where to judge from, if the move trades a line that cannot be pushed for a remote's."""
    from sluice_gate.gate import common_line, judge_move

    for remote in layout.known_tips(repo, WIKI):
        if common_line(repo, remote, target) == remote and judge_move(repo, remote, tip):
            return common_line(repo, tip, target)
    return None


def _pre_receive(repo: Repo, updates: Updates) -> None:
    from sluice_gate.appending import Policies, judge_output
    from sluice_gate.gate import judge_move

    before = {_WIKI: repo.tip(WIKI), _OUTPUT: repo.tip(OUTPUT)}
    after, found = dict(before), []
    for old, new, ref in updates():
        if ref in before:
            after[ref] = None if _absent(new) else new
            if (None if _absent(old) else old) != before[ref]:
                found.append(Violation("moved", ref, "it moved meanwhile. Run `sluice sync`."))
        elif not _absent(new) and _DISGUISE.match(ref):
            problem = "this ref could pose as the record. Give it another name."
            found.append(Violation("disguise", ref, problem))
    outputs = [tip for tip in [after[_OUTPUT]] if tip]
    found += judge_move(repo, before[_WIKI], after[_WIKI], outputs=outputs)
    policies = Policies(repo, after[_WIKI], before[_WIKI])
    found += judge_output(repo, before[_OUTPUT], after[_OUTPUT], policies)
    refuse(found, "the push was refused.")


def _absent(oid: str) -> bool:
    return not oid.strip("0")


_STAGED: dict[str, Callable[[Repo, str, list[str]], list[Violation]]] = {
    _WIKI: staged.on_wiki,
    _OUTPUT: staged.on_output,
    f"refs/heads/{layout.REVIEWS}*": staged.on_a_review,
}
EVENTS: dict[str, Callable[[Repo, Updates], None]] = {
    "pre-commit": _pre_commit,
    "pre-merge-commit": _pre_commit,
    "reference-transaction": _reference_transaction,
    "pre-receive": _pre_receive,
}
