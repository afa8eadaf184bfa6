"""A merge that needs no work tree, and never mixes two versions of one verdict."""

import os
from collections.abc import Callable

from okf_tools.errors import Refused
from okf_tools.git import Repo
from sluice_gate.step import among_verdicts

Settle = Callable[[str, bytes | None, bytes | None], bytes | None]
"""Given a verdict's path and each side's bytes, the bytes to keep."""


class Conflict(Refused):
    """Both sides changed the same lines of a page."""


def merged_tree(repo: Repo, first: str, second: str, settle: Settle, advice: str) -> str:
    """Pages are merged as git would. A verdict that both sides changed goes to `settle`."""
    query = ("--write-tree", "--name-only", "--no-messages", "-z", first, second)
    listing = repo.run("-c", "merge.directoryRenames=false", "merge-tree", *query, ok=(0, 1))
    tree, *conflicts = filter(None, os.fsdecode(listing).split("\0"))
    if pages := [path for path in conflicts if not among_verdicts(path)]:
        raise Conflict(f"Both sides changed {', '.join(pages)}, so nothing was changed. {advice}")
    fork = repo.text("merge-base", first, second)
    ours, theirs = (
        {path: new for path, _, new in repo.differences(fork, side) if among_verdicts(path)}
        for side in (first, second)
    )
    clashes = {path for path in ours.keys() & theirs.keys() if ours[path] != theirs[path]}
    edits = {
        path: settle(path, repo.read(f"{first}:{path}"), repo.read(f"{second}:{path}"))
        for path in sorted(clashes.union(conflicts))
    }
    return repo.write_tree(repo.commit(tree, [], "Merged"), edits) if edits else tree
