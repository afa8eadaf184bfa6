"""The verdicts on record: those promoted to the wiki, and the rejections on `output`."""

import heapq
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from okf_tools.errors import BadInput
from okf_tools.git import Commit, Repo
from sluice.proposals.proposal import Proposal
from sluice.runs import store
from sluice_gate import layout, policy
from sluice_gate.record import Record
from sluice_gate.verdict import Decision, Verdict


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


@dataclass(frozen=True)
class Ruling:
    id: str
    decision: Decision
    """Never `pending`."""
    reviewer: str
    rationale: str
    category: str | None
    adjusted_saving: Decimal | None
    run: str
    human: bool
    proposal: Proposal
    """The one that was judged."""
    verdict: Verdict = field(repr=False)


@dataclass(frozen=True)
class Rulings:
    standing: dict[str, Ruling]
    """By proposal id: the latest verdict on each measure."""
    history: list[Ruling]
    """Oldest first, with those that were overruled."""
    unkeyed: list[str]
    """Files that could not be tied to a proposal."""


def rulings(repo: Repo, wiki_commit: str, output_commit: str) -> Rulings:
    register = Register(repo, wiki_commit, output_commit)
    personas = _personas(repo, register)
    read: dict[Filed, Ruling] = {}
    for filed in heapq.merge(register.rejected, register.promoted, key=lambda filed: filed.time):
        with suppress(BadInput):
            read[filed] = _ruling(repo, filed, personas)
    standing = {key: read[filed] for key, filed in register.standing.items() if filed in read}
    # Two clones may each have recorded one rejection.
    history = {filed.blob: ruling for filed, ruling in read.items()}
    counted = (*register.rejected, *register.standing.values())
    unkeyed = sorted({filed.path for filed in counted if filed not in read})
    return Rulings(standing, list(history.values()), unkeyed)


def judged_proposal(repo: Repo, verdict: Verdict) -> Proposal:
    """The proposal that a verdict or a draft is about."""
    path = layout.proposal_path(verdict.run, verdict.proposal)
    proposal = store.read(repo, verdict.run_commit, path, Proposal)
    if proposal.digest != verdict.digest:
        raise BadInput(f"{verdict.path}: its `digest` is not that of {path}. Restore that line.")
    return proposal


def _ruling(repo: Repo, filed: Filed, personas: set[str]) -> Ruling:
    verdict = filed.read(repo)
    in_wiki = filed.path.startswith(layout.VERDICTS)
    if (
        verdict.pending
        or verdict.proposal != filed.id
        or in_wiki == (verdict.decision == "rejected")
    ):
        raise BadInput(f"{filed.path} did not come through the gate.")
    return Ruling(
        id=verdict.proposal,
        decision=verdict.decision,
        reviewer=verdict.reviewer,
        rationale=verdict.rationale,
        category=verdict.category,
        adjusted_saving=verdict.adjusted_saving,
        run=verdict.run,
        human=verdict.reviewer not in personas,
        proposal=judged_proposal(repo, verdict),
        verdict=verdict,
    )


def _personas(repo: Repo, register: Register) -> set[str]:
    """Every persona that was ever listed: taking one off the list does not make it a person."""
    listed: set[str] = set()
    for blob in register.policies:
        with suppress(BadInput):
            listed.update(map(str.lower, policy.parse(repo.read(blob)).personas))
    return listed
