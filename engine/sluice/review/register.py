"""The verdict files on record: those promoted to the wiki, and the rejections on `output`."""

from collections.abc import Iterator
from typing import NamedTuple

from okf_tools.git import Commit, Repo
from sluice_gate import layout
from sluice_gate.record import Record
from sluice_gate.verdict import Verdict


class Filed(NamedTuple):
    """One version of a verdict file."""

    time: int
    path: str
    blob: str

    @property
    def id(self) -> str:
        return layout.proposal_of(self.path)

    def read(self, repo: Repo) -> Verdict:
        return Verdict.parse(self.path, repo.read(self.blob) or b"")


class Register:
    """Which verdict files there are, and which of them stands, without reading any."""

    def __init__(self, repo: Repo, wiki: str, output: str) -> None:
        line = repo.first_parents(wiki)
        changed = list(_written(repo, line, layout.VERDICTS, layout.POLICY))
        self.policies = [filed.blob for filed in changed if filed.path == layout.POLICY]
        self.promoted = [filed for filed in changed if filed.path != layout.POLICY]
        history = Record(repo, [output]).history
        own = repo.read_commits(
            [commit for commit in reversed(history) if len(history[commit]) < 2]
        )
        self.rejected = list(dict.fromkeys(_written(repo, own, layout.REJECTIONS)))
        # Once the wiki has a verdict on a measure, every later one replaces it there. So its
        # file is later than any rejection on `output`, whatever the clocks said.
        present = repo.tree(wiki, layout.VERDICTS)
        self.standing = {filed.id: filed for filed in self.rejected} | {
            filed.id: filed for filed in self.promoted if filed.path in present
        }
        self.blobs = {filed.blob for filed in (*self.promoted, *self.rejected)}

    def to_replace(self, proposal: str) -> str:
        """What a new verdict on the measure must name in `replaces`."""
        return self.standing[proposal].blob if proposal in self.standing else ""


def _written(repo: Repo, commits: list[Commit], *folders: str) -> Iterator[Filed]:
    pairs = [(commit.parent, commit.id) for commit in commits]
    for commit, changes in zip(commits, repo.changes(pairs, *folders), strict=True):
        yield from (Filed(commit.time, path, new.id) for path, _, new in changes if new)
