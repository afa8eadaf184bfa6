"""What the verdicts on record rule, each with the proposal that it judged."""

import heapq
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal

from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice.proposals.proposal import Proposal
from sluice.review.register import Filed, Register
from sluice.runs import store
from sluice_gate import layout, policy
from sluice_gate.verdict import Decision, Verdict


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
