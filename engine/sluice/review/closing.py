"""The commits that close a review. No branch moves here."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Literal

from okf_tools.git import Move
from sluice.review.concurring import Concurrence
from sluice.review.desk import Desk, Draft, Review
from sluice.review.merging import merged_tree
from sluice_gate import layout
from sluice_gate.verdict import Verdict

Fate = Literal["Promoted", "Rejected", "Revoked", "Concurred", "Deferred"]

TRAILER = re.compile(
    r"^(Promoted|Rejected|Revoked|Concurred|Deferred|Deferred-To): (\S+).*", re.MULTILINE
)


def _fate(desk: Desk, verdict: Verdict) -> Fate:
    """Any verdict that has overtaken this one agrees with it, or `promote` would have refused."""
    if verdict.pending:
        return "Deferred"
    if not desk.repo.id_of(f"{desk.tip}:{layout.verdict_path(verdict.proposal)}"):
        return "Promoted" if verdict.approves else "Rejected"
    if desk.overtaken_by(verdict):
        return "Concurred"
    return "Promoted" if verdict.approves else "Revoked"


def deferred(desk: Desk, review: Review, waiting: list[Draft]) -> Move | None:
    """The review that takes the pending drafts. A call that was cut short may have made it."""
    if not waiting:
        return None
    blobs = {draft.blob for draft in waiting}
    for other in desk.reviews(review.run):
        if other.name != review.name and blobs <= {draft.blob for draft in desk.drafts(other)}:
            return other.move_to(other.tip)
    files = {draft.path: draft.readable().text.encode() for draft in waiting}
    return desk.further_review(review.run, files, f"Defer what is pending on {review.branch}")


def prepared(desk: Desk, review: Review, drafts: list[Draft], deferral: Move | None) -> str:
    """The review with nothing left on it but what the wiki will take, and a trailer a draft."""
    repo, edits, trailers = desk.repo, {}, []
    # Whatever is not sealed below goes back to what the wiki had.
    for path, old, _ in desk.changes(review):
        if path.startswith(layout.VERDICTS):
            edits[path] = repo.read(old.id) if old else None
    for draft in drafts:
        verdict = draft.readable()
        fate, actor = _fate(desk, verdict), desk.policy.actor(verdict.reviewer)
        trailers.append(f"{fate}: {draft.id} {'' if verdict.pending else actor}".rstrip())
        if fate == "Promoted" and verdict.is_stamped(actor):
            del edits[draft.path]
        elif fate in ("Promoted", "Revoked"):
            edits[draft.path] = verdict.sealed([{"by": actor, "at": _now()}])
    if deferral:
        trailers.append(f"Deferred-To: {deferral.branch}")
    tree, tip = repo.write_tree(review.tip, edits), repo.read_commit(review.tip)
    if tree == tip.tree and (not drafts or TRAILER.search(tip.message)):
        return review.tip
    message = f"Prepare the review of run {review.run}\n\n" + "\n".join(trailers)
    return repo.commit(tree, [review.tip], message)


def with_rejections(desk: Desk, review: Review, drafts: list[Draft]) -> str:
    """The next tip of `output`."""
    files = {
        layout.rejection_path(draft.id, draft.blob): draft.readable().text.encode()
        for draft in drafts
        if _fate(desk, draft.readable()) == "Rejected" and draft.blob not in desk.register.blobs
    }
    if not files:
        return desk.output
    # As a second parent, the signed commits outlive a squash and the deletion of the branch.
    parents = [desk.output, review.tip] if desk.policy.signed else [desk.output]
    tree = desk.repo.write_tree(desk.output, files)
    return desk.repo.commit(tree, parents, f"Record the rejections of run {review.run}")


def concurrences(desk: Desk, drafts: list[Draft]) -> Iterator[Concurrence]:
    for draft in drafts:
        verdict = draft.readable()
        if _fate(desk, verdict) == "Concurred" and (first := desk.overtaken_by(verdict)):
            yield Concurrence(first, verdict, draft.review.tip)


def merged(desk: Desk, review: Review, ready: str) -> str:
    """The next tip of `wiki`. It is made even with no approvals, to keep the review's history."""
    repo = desk.repo
    advice = f"Merge `wiki` into {review.branch}, resolve the conflict there, and promote again."
    tree = merged_tree(repo, desk.tip, ready, lambda _, __, reviewed: reviewed, advice)
    trailers = [f"Run: {review.run}", f"Promoted-By: {repo.identity()}", f"Promoted-At: {_now()}"]
    trailers += [found[0] for found in TRAILER.finditer(repo.read_commit(ready).message)]
    message = "\n".join([f"Promote the review of run {review.run}", "", *trailers])
    return repo.commit(tree, [desk.tip, ready], message)


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
