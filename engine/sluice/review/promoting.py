"""Closes a review: approvals go to the wiki, rejections to `output`, and the rest may wait."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal

from okf_tools.errors import BadInput, Refused
from okf_tools.git import Move, Repo
from sluice.review import closing, concurring
from sluice.review.desk import Desk, Draft, Review, untouched
from sluice.review.views import said
from sluice_gate import layout
from sluice_gate.appending import Policies, judge_output
from sluice_gate.gate import judge_move
from sluice_gate.layout import OUTPUT, REVIEWS, WIKI
from sluice_gate.soundness import unsound
from sluice_gate.verdict import Verdict
from sluice_gate.violations import Violation, refuse

_UNCHANGED = "Nothing was promoted."


@dataclass(frozen=True)
class Summary:
    title: str
    nominal: Decimal
    adjusted_saving: Decimal | None


@dataclass
class Promotion:
    run: str
    branch: str
    promoted: list[str] = field(default_factory=list)
    rejected: list[str] = field(default_factory=list)
    revoked: list[str] = field(default_factory=list)
    """Those of `rejected` that had been approved."""
    concurred: list[str] = field(default_factory=list)
    """Verdicts that agree with one that stands. `output` keeps their words."""
    deferred: list[str] = field(default_factory=list)
    deferred_to: str | None = None
    commit: str | None = None
    """The merge on `wiki`, if this call made one."""
    proposals: dict[str, Summary] = field(default_factory=dict)
    """By each id above."""


def promote(repo: Repo, run: str = "", *, defer: bool = False, prepare: bool = False) -> Promotion:
    """Every commit is made and judged before any branch moves, and a repeat finishes the job.

    Without `run`, it takes the one review that is open, or the one that has verdicts.
    """
    with repo.lock:
        wiki = layout.branch_tip(repo, WIKI)
        desk = Desk(repo, output=layout.branch_tip(repo, OUTPUT))
        review = _review(desk, run.removeprefix(REVIEWS), defer) if run else _only_review(desk)
        drafts = desk.drafts(review)
        refuse(filter(None, (draft.problem for draft in drafts)), _UNCHANGED)
        waiting = [draft for draft in drafts if draft.readable().pending]
        decided = [draft for draft in drafts if not draft.readable().pending]
        if waiting:
            _refuse_uncommitted(repo, review)
            _refuse_stranded(repo, review, waiting)
        if waiting and not defer:
            listed = "".join(f"  {draft.id} {draft.readable().title}\n" for draft in waiting)
            raise Refused(
                f"{_UNCHANGED} Still pending on {review.branch}:\n{listed}"
                "Decide them, or move them to a new review with --defer."
            )
        if waiting and not decided:
            ids = [draft.id for draft in waiting]
            kept = Promotion(review.run, review.branch, deferred=ids, deferred_to=review.branch)
            return replace(kept, proposals=_summaries(desk, review.tip, ids))
        if not desk.has_news(review):
            return _outcome(desk, review, review.tip)
        refuse((no for draft in decided for no in _objections(desk, draft)), _UNCHANGED)

        deferral = closing.deferred(desk, review, waiting)
        prepared = closing.prepared(desk, review, drafts, deferral)
        output = closing.with_rejections(desk, review, decided)
        output = concurring.recorded(desk, output, closing.concurrences(desk, decided))
        merge = closing.merged(desk, review, prepared)
        found = judge_move(repo, wiki, merge, outputs=[output, *desk.record.tips])
        found += judge_output(repo, desk.output, output, Policies(repo, desk.tip, desk.tip))
        refuse((violation._replace(commit="") for violation in found), _UNCHANGED)

        # In this order a crash loses nothing: a draft leaves its review only once it is elsewhere.
        moves = [deferral, Move(OUTPUT, output, desk.output), review.move_to(prepared)]
        repo.move_all(filter(None, [*moves, None if prepare else Move(WIKI, merge, wiki)]))
        return replace(_outcome(desk, review, prepared), commit=None if prepare else merge)


def _only_review(desk: Desk) -> Review:
    drafts = {review: desk.drafts(review) for review in desk.reviews() if desk.has_news(review)}
    judged = [review for review in drafts if any(draft.decided for draft in drafts[review])]
    match judged or [review for review in drafts if not untouched(drafts[review])] or list(drafts):
        case []:
            raise BadInput("No review is open. Make one with `sluice run` or `sluice reopen ID`.")
        case [only]:
            return only
        case several:
            names = " or ".join(review.name for review in several)
            raise BadInput(f"Several reviews are open. Say which to promote: {names}.")


def _review(desk: Desk, name: str, defer: bool) -> Review:
    """`r1` also means `r1+2`, once r1 itself is closed and r1+2 alone has verdicts to promote."""
    reviews = desk.reviews(name, merged=True) if re.fullmatch(r"[\w.+-]+", name) else []
    named = next((review for review in reviews if review.name == name), None)
    if named and (len(reviews) == 1 or desk.has_news(named)):
        return named
    further = {review: drafts for review in reviews if (drafts := desk.drafts(review))}
    ready = [review for review, drafts in further.items() if any(d.decided for d in drafts)]
    if len(ready) > 1:
        raise BadInput(
            f"Run {name} has several reviews. Give {' or '.join(r.name for r in ready)}."
        )
    # With nothing to promote, --defer repeats the call that closed r1. Otherwise say what waits.
    if chosen := next(iter(ready or ([named] if named and defer else further)), named):
        return chosen
    names = ", ".join(review.name for review in desk.reviews() if desk.drafts(review))
    raise BadInput(f"There is no review of {name!r}. Open reviews: {names or 'none'}.")


def _refuse_uncommitted(repo: Repo, review: Review) -> None:
    """A draft that looks pending may have been filled in and not committed."""
    work_tree = repo.checked_out_at(review.branch)
    query = ("diff", "--name-only", "HEAD", "--", layout.VERDICTS)
    if work_tree and (edited := repo.at(work_tree).text(*query).splitlines()):
        raise Refused(
            f"{_UNCHANGED} Some drafts on {review.branch} are still pending, and these are edited "
            f"but not committed in {work_tree}: {', '.join(edited)}. Commit them first."
        )


def _refuse_stranded(repo: Repo, review: Review, waiting: list[Draft]) -> None:
    """Or it may have been committed on a branch of the expert's own, or on none."""
    head = repo.id_of("HEAD")
    if not head or head == review.tip or not repo.is_ancestor(review.tip, head):
        return
    changed = {path for path, _, new in repo.differences(review.tip, head) if new}
    if stranded := [draft.path for draft in waiting if draft.path in changed]:
        raise Refused(
            f"{_UNCHANGED} The commit that is checked out has edits that {review.branch} lacks: "
            f"{', '.join(stranded)}. Run `git switch {review.branch}` and `git merge {head[:10]}`."
        )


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


def _outcome(desk: Desk, review: Review, prepared: str) -> Promotion:
    """Read from the prepared commit, so that a repeat reports what the first call did."""
    outcome = Promotion(review.run, review.branch)
    for key, value in closing.TRAILER.findall(desk.repo.read_commit(prepared).message):
        if key == "Deferred-To":
            outcome.deferred_to = value
        else:
            getattr(outcome, key.lower()).append(value)
    outcome.rejected += outcome.revoked
    ids = [*outcome.promoted, *outcome.rejected, *outcome.concurred, *outcome.deferred]
    return replace(outcome, proposals=_summaries(desk, f"{prepared}^", ids))


def _summaries(desk: Desk, commit: str, ids: list[str]) -> dict[str, Summary]:
    found = {}
    for key in ids:
        path = layout.verdict_path(key)
        with suppress(BadInput):  # the branches have moved, so this must not fail
            verdict = Verdict.parse(path, desk.repo.read(f"{commit}:{path}") or b"")
            if saving := desk.record.proposal(verdict).saving:
                found[key] = Summary(verdict.title, saving.nominal, verdict.adjusted_saving)
    return found
