"""Closes a review: approvals go to the wiki, rejections to `output`, and the rest may wait."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from okf_tools.errors import BadInput, Refused
from okf_tools.git import Move, Repo
from sluice.review.desk import Desk, Draft, Review
from sluice.review.merging import merged_tree
from sluice.review.views import said
from sluice_gate import layout
from sluice_gate.appending import Policies, judge_output
from sluice_gate.gate import judge_move
from sluice_gate.layout import OUTPUT, REVIEWS, WIKI
from sluice_gate.soundness import unsound
from sluice_gate.verdict import Verdict
from sluice_gate.violations import Violation, refuse

_UNCHANGED = "Nothing was promoted."
_TRAILER = re.compile(r"^(Promoted|Rejected|Revoked|Concurred|Deferred): (\w+)", re.MULTILINE)


@dataclass
class Promotion:
    run: str
    branch: str
    promoted: list[str] = field(default_factory=list)
    rejected: list[str] = field(default_factory=list)
    revoked: list[str] = field(default_factory=list)
    """Those of `rejected` that had been approved."""
    concurred: list[str] = field(default_factory=list)
    """Approvals that only repeat one that stands."""
    deferred: list[str] = field(default_factory=list)
    deferred_to: str | None = None
    commit: str | None = None
    """The merge on `wiki`, if this call made one."""


def promote(repo: Repo, run: str, *, defer: bool = False, prepare: bool = False) -> Promotion:
    """Every commit is made and judged before any branch moves, and a repeat finishes the job."""
    with repo.lock:
        layout.branch_tip(repo, WIKI)
        desk = Desk(repo, output=layout.branch_tip(repo, OUTPUT))
        review = _review(desk, run.removeprefix(REVIEWS))
        drafts = desk.drafts(review)
        refuse(filter(None, (draft.problem for draft in drafts)), _UNCHANGED)
        waiting = [draft for draft in drafts if draft.readable().pending]
        decided = [draft for draft in drafts if not draft.readable().pending]
        if waiting and not defer:
            raise Refused(_still_pending(repo, review, waiting))
        if not decided and (waiting or not desk.has_news(review)):
            return _outcome(desk, review, review.tip, waiting)
        refuse((found for draft in decided for found in _objections(desk, draft)), _UNCHANGED)

        prepared = _prepare(desk, review, drafts)
        outcome = _outcome(desk, review, prepared)
        output = _record_rejections(desk, review, decided)
        merge = _merge(desk, review, prepared)
        refuse(judge_move(repo, desk.tip, merge, outputs=[output, *desk.record.tips]), _UNCHANGED)
        now = Policies(repo, desk.tip, published=desk.tip)
        refuse(judge_output(repo, desk.output, output, now), _UNCHANGED)

        # In this order a crash loses nothing: a draft leaves its review only once it is elsewhere.
        outcome.deferred_to, moves = _defer(desk, review, waiting)
        moves += [Move(OUTPUT, output, desk.output), review.move_to(prepared)]
        if not prepare:
            moves.append(Move(WIKI, merge, repo.tip(WIKI)))
            outcome.commit = merge
        repo.move_all(moves)
        return outcome


def _review(desk: Desk, name: str) -> Review:
    """`r1` also means `r1+2`, once r1 itself is closed and r1+2 alone has verdicts to promote."""
    reviews = desk.reviews(name, merged=True) if re.fullmatch(r"[\w.+-]+", name) else []
    named = next((review for review in reviews if review.name == name), None)
    if named and (len(reviews) == 1 or desk.has_news(named)):
        return named
    further = {review: drafts for review in reviews if (drafts := desk.drafts(review))}
    ready = [r for r, ds in further.items() if any(d.verdict and not d.verdict.pending for d in ds)]
    if len(ready) > 1:
        raise BadInput(
            f"Run {name} has several reviews. Give {' or '.join(r.name for r in ready)}."
        )
    if chosen := next(iter([*ready, *further]), named):
        return chosen
    names = ", ".join(review.name for review in desk.reviews() if desk.drafts(review))
    raise BadInput(f"There is no review of {name!r}. Open reviews: {names or 'none'}.")


def _still_pending(repo: Repo, review: Review, waiting: list[Draft]) -> str:
    ids = ", ".join(draft.id for draft in waiting)
    text = (
        f"{_UNCHANGED} Still pending on {review.branch}: {ids}.\n"
        "Decide them, or move them to a new review with --defer."
    )
    work_tree = repo.checked_out_at(review.branch)
    if work_tree and repo.at(work_tree).run("diff", "--name-only", "HEAD", "--", layout.VERDICTS):
        text += f"\nSome verdicts in {work_tree} are edited but not committed. Commit them first."
    return text


def _objections(desk: Desk, draft: Draft) -> Iterator[Violation]:
    """What only `promote` checks. The gate has its say once the commits are made."""
    from sluice.runs.recompute import recompute

    verdict = draft.readable()
    later = desk.overtaken_by(verdict)
    if problems := list(unsound(verdict, desk.policy, desk.record)):
        yield from problems
    elif later and not later.agrees_with(verdict) and draft.blob not in desk.register.blobs:
        problem = (
            f"this was {said(verdict)}, but has meanwhile been {said(later)}. "
            f"`sluice reopen {draft.id} --run {draft.review.name}` puts both views on one draft, "
            "to be decided again."
        )
        yield Violation("disagreement", draft.path, problem)
    elif verdict.approves:
        again = recompute(desk.repo, verdict.run_commit, verdict.run, verdict.proposal)
        if again.status != "same":
            problem = f"its figures cannot be derived again: {again.detail}. Make a new run."
            yield Violation("not-reproducible", draft.path, problem)


def _fate(desk: Desk, verdict: Verdict) -> str:
    later = desk.overtaken_by(verdict)
    if verdict.pending:
        return "Deferred"
    if verdict.approves:
        return "Concurred" if later else "Promoted"
    if desk.repo.id_of(f"{desk.tip}:{layout.verdict_path(verdict.proposal)}"):
        return "Concurred" if later else "Revoked"
    return "Rejected"


def _prepare(desk: Desk, review: Review, drafts: list[Draft]) -> str:
    """The review with nothing left on it but what the wiki will take."""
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
    tree = repo.write_tree(review.tip, edits)
    tip = repo.read_commit(review.tip)
    if tree == tip.tree and (not drafts or _TRAILER.search(tip.message)):
        return review.tip
    message = f"Prepare the review of run {review.run}\n\n" + "\n".join(trailers)
    return repo.commit(tree, [review.tip], message)


def _outcome(desk: Desk, review: Review, prepared: str, waiting: Sequence[Draft] = ()) -> Promotion:
    """Read from the prepared commit, so that a repeat reports what the first call did."""
    outcome = Promotion(review.run, review.branch)
    if waiting:
        outcome.deferred, outcome.deferred_to = [draft.id for draft in waiting], review.branch
        return outcome
    for fate, proposal in _TRAILER.findall(desk.repo.read_commit(prepared).message):
        getattr(outcome, fate.lower()).append(proposal)
    outcome.rejected += outcome.revoked
    return outcome


def _record_rejections(desk: Desk, review: Review, decided: list[Draft]) -> str:
    files = {
        layout.rejection_path(draft.id, draft.blob): draft.readable().text.encode()
        for draft in decided
        if _fate(desk, draft.readable()) == "Rejected" and draft.blob not in desk.register.blobs
    }
    if not files:
        return desk.output
    # As a second parent, the signed commits outlive a squash and the deletion of the branch.
    parents = [desk.output, review.tip] if desk.policy.signed else [desk.output]
    tree = desk.repo.write_tree(desk.output, files)
    return desk.repo.commit(tree, parents, f"Record the rejections of run {review.run}")


def _merge(desk: Desk, review: Review, prepared: str) -> str:
    repo = desk.repo
    advice = f"Merge `wiki` into {review.branch}, resolve the conflict there, and promote again."
    tree = merged_tree(repo, desk.tip, prepared, lambda _, __, reviewed: reviewed, advice)
    lines = [
        line for line in repo.read_commit(prepared).message.split("\n") if _TRAILER.match(line)
    ]
    trailers = [f"Run: {review.run}", f"Promoted-By: {repo.identity()}", f"Promoted-At: {_now()}"]
    message = "\n".join([f"Promote the review of run {review.run}", "", *trailers, *lines])
    return repo.commit(tree, [desk.tip, prepared], message)


def _defer(desk: Desk, review: Review, waiting: list[Draft]) -> tuple[str | None, list[Move]]:
    """The branch that takes the pending drafts. A call that was cut short may have made it."""
    if not waiting:
        return None, []
    blobs = {draft.blob for draft in waiting}
    for other in desk.reviews(review.run):
        if other.name != review.name and blobs <= {draft.blob for draft in desk.drafts(other)}:
            return other.branch, []
    files = {draft.path: draft.readable().text.encode() for draft in waiting}
    move = desk.further_review(review.run, files, f"Defer what is pending on {review.branch}")
    return move.branch, [move]


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
