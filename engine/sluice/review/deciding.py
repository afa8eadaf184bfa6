"""Giving a verdict, and opening one again."""

from dataclasses import dataclass
from decimal import Decimal

from okf_tools.errors import BadInput, Refused
from okf_tools.git import Repo
from sluice.review import concurring, views
from sluice.review.desk import Desk, Draft
from sluice.review.naming import named
from sluice_gate.drafting import judge_drafts
from sluice_gate.layout import verdict_path
from sluice_gate.policy import signs_commits
from sluice_gate.signatures import signed_by
from sluice_gate.verdict import DECISIONS, Verdict, address, word
from sluice_gate.violations import refuse


class DraftChanged(Refused):
    """The draft is no longer the one that the caller saw."""


@dataclass(frozen=True)
class Written:
    id: str
    title: str
    review: str
    """What `promote` takes."""
    branch: str
    commit: str
    blob: str
    decision: str
    earlier: str | None
    """Someone's view that the file keeps, in words."""


def decide(
    repo: Repo,
    proposal: str,
    decision: str,
    rationale: str,
    *,
    reviewer: str | None = None,
    adjusted_saving: Decimal | str | None = None,
    category: str | None = None,
    run: str = "",
    seen: str | None = None,
) -> Written:
    """Commit a verdict on its review branch, checked out or not, as a hand edit would.

    `reviewer` is the git user unless given. `seen` is the blob id of the draft as it was shown.
    """
    if word(decision) in ("", "pending", "revoked"):
        raise BadInput(f"{decision!r} is not a decision. Give one of {', '.join(DECISIONS)}.")
    if not rationale.strip():
        raise BadInput("A decision needs a rationale. Say why.")
    who = address(reviewer or repo.identity())
    with repo.lock:
        desk = Desk(repo)
        drafts = desk.open_drafts(run)
        missing = (
            f"No open review has a draft {proposal}. `sluice pending` lists the drafts, and "
            "`sluice reopen ID` makes one for a measure that was judged."
        )
        key = named(desk, proposal, run, [each.id for each in drafts], missing)
        draft = _choose(desk, drafts, key)
        if seen is not None and seen != draft.blob:
            raise DraftChanged(f"{draft.path} has changed since you opened it. Read it again.")
        before = draft.readable()
        data = views.filled_in(
            before, word(decision), who, rationale, adjusted_saving, category and word(category)
        )
        if data == before.text.encode() and desk.lacks_proof(draft):
            data += b"\n"  # a signature vouches only for what its commit changes
        verdict = Verdict.parse(draft.path, data)
        message = (
            f"{verdict.decision.replace('_', ' ').capitalize()}: {draft.id}\n\nReviewer: {who}"
        )
        overruled = None if before.pending or before.reviewer == who else before
        return _commit(desk, draft, verdict, message, overruled)


def reopen(repo: Repo, proposal: str, run: str = "") -> Written:
    """A pending draft for a measure that was judged, which shows the views so far and names the
    verdict that stands. A draft that is already open is brought up to date in place.
    """
    with repo.lock:
        desk = Desk(repo)
        drafts, register = desk.open_drafts(run), desk.register
        missing = f"No verdict or draft has the id {proposal}. `sluice pending` lists the drafts."
        key = named(
            desk, proposal, run, [*register.standing, *(draft.id for draft in drafts)], missing
        )
        standing = [register.standing[key].read(repo)] if key in register.standing else []
        agreeing, replaces = concurring.on_record(desk, key), register.to_replace(key)
        if any(draft.id == key for draft in drafts):
            draft = _choose(desk, drafts, key, decided=True)
            before = draft.readable()
            if before.pending and not standing:
                raise BadInput(f"{key} is still pending on {draft.review.branch}. Decide it there.")
            data = views.reopened(before, replaces, *standing, *agreeing)
            earlier = standing[0] if standing else before
            return _commit(desk, draft, Verdict.parse(draft.path, data), f"Reopen {key}", earlier)
        path, data = verdict_path(key), views.reopened(standing[0], replaces, *agreeing)
        move = desk.further_review(standing[0].run, {path: data}, f"Reopen {key}")
        repo.move_all([move])
        blob = repo.id_of(f"{move.new}:{path}") or ""
        name = move.branch.rpartition("/")[2]
        title, view = standing[0].title, views.said(standing[0])
        return Written(key, title, name, move.branch, move.new, blob, "pending", view)


def _choose(desk: Desk, drafts: list[Draft], key: str, decided: bool = False) -> Draft:
    """Two runs may each have a draft for one measure."""
    found = [draft for draft in drafts if draft.id == key]
    head = desk.repo.text("symbolic-ref", "--quiet", "--short", "HEAD", ok=(0, 1))
    found = [draft for draft in found if draft.review.branch == head] or found
    found = [d for d in found if d.verdict and d.verdict.pending != decided] or found
    if len({draft.readable().digest for draft in found}) > 1:
        names = " and ".join(draft.review.name for draft in found)
        raise BadInput(f"{key} has drafts with different figures in {names}. Choose with --run.")
    newest = {commit: age for age, commit in enumerate(desk.record.history)}
    return min(found, key=lambda draft: newest.get(draft.readable().run_commit, len(newest)))


def _commit(
    desk: Desk, draft: Draft, verdict: Verdict, message: str, earlier: Verdict | None
) -> Written:
    repo, review = desk.repo, draft.review
    tree = repo.write_tree(review.tip, {draft.path: verdict.text.encode()})
    commit = review.tip
    if changes := repo.differences(review.tip, tree):
        refuse(judge_drafts(repo, changes), "Nothing was changed.")
        proves = desk.policy.signed and not verdict.pending
        commit = repo.commit(tree, [review.tip], message, sign=proves or signs_commits(repo))
        if proves and not signed_by(repo, commit, verdict.reviewer, desk.policy):
            raise Refused(
                f"The policy asks for signatures, and git's signing key is not one that it lists "
                f"for {verdict.reviewer}. Set user.signingkey, or have a maintainer add the key."
            )
    repo.move_all([review.move_to(commit)])
    blob = repo.id_of(f"{commit}:{draft.path}") or ""
    view = views.said(earlier) if earlier else None
    return Written(
        draft.id, verdict.title, review.name, review.branch, commit, blob, verdict.decision, view
    )
