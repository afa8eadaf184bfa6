"""What is waiting for an expert, across runs, and whose it is."""

import time
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice.review.desk import Desk, Draft
from sluice.review.overtaking import LaterRuns
from sluice.review.views import said
from sluice_gate.policy import Policy
from sluice_gate.record import Held
from sluice_gate.verdict import Verdict, address

Routing = Literal["routed", "ambiguous", "unroutable", "anyone"]

_DAY = 86_400


@dataclass(frozen=True)
class Waiting:
    id: str
    run: str
    review: str
    """What `promote` takes."""
    branch: str
    path: str
    blob: str
    title: str = ""
    decision: str = "pending"
    nominal: Decimal | None = None
    age_days: int = 0
    routing: Routing = "unroutable"
    """`anyone` where the policy has no routes."""
    reviewers: tuple[str, ...] = ()
    note: str = ""
    """Why the draft cannot be promoted as it is."""

    @property
    def whose(self) -> str:
        names = ", ".join(self.reviewers)
        return {"routed": names, "ambiguous": f"ambiguous: {names}"}.get(self.routing, self.routing)


@dataclass(frozen=True)
class Backlog:
    pending: list[Waiting]
    """Oldest first. A draft that cannot be read is here too, with a note."""
    decided: list[Waiting]
    """Waiting only for `promote`."""
    overtaken: list[Waiting]
    """Pending too, but a later run has taken up their measures."""


def pending(repo: Repo, run: str = "", reviewer: str | None = None) -> Backlog:
    """With `reviewer`, only drafts that are plainly someone else's are left out.

    With `run`, its drafts are listed even where a later run has overtaken them.
    """
    desk = Desk(repo)
    if reviewer and not desk.policy.may_review(address(reviewer)):
        raise BadInput(f"{reviewer} is not a reviewer. Listed: {', '.join(desk.policy.reviewers)}.")
    if run and not desk.reviews(run, merged=True):
        raise BadInput(f"There is no review of {run!r}. `sluice pending` lists them all.")
    drafts = desk.open_drafts(run)
    later = LaterRuns(desk, drafts)
    passed = {draft.blob for draft in drafts if not run and later.overtake(draft)}
    rows = [
        row
        for row in (_waiting(desk, draft) for draft in drafts)
        if not reviewer or row.routing != "routed" or address(reviewer) in row.reviewers
    ]
    rows.sort(key=lambda row: (-row.age_days, row.branch, -(row.nominal or 0)))
    return Backlog(
        [row for row in rows if row.decision == "pending" and row.blob not in passed],
        [row for row in rows if row.decision != "pending"],
        [row for row in rows if row.blob in passed],
    )


def _waiting(desk: Desk, draft: Draft) -> Waiting:
    review = draft.review
    place = draft.id, review.run, review.name, review.branch, draft.path, draft.blob
    try:
        verdict = draft.readable()
        held = desk.record.proposal(verdict)
        note = _note(desk, verdict, held)
    except BadInput as error:
        return Waiting(*place, note=str(error))
    routing, reviewers = route(desk.policy, [line.code for line in held.lines])
    # A deferred draft has waited since its run, but a reopened one only since it was reopened.
    since = verdict.run_commit
    if verdict.replaces:
        since = desk.repo.text("rev-list", draft.review.tip, f"^{desk.tip}", "--").split()[-1]
    return Waiting(
        *place,
        title=verdict.title,
        decision=verdict.decision,
        nominal=held.saving.nominal if held.saving else None,
        age_days=max(0, int(time.time()) - desk.repo.read_commit(since).time) // _DAY,
        routing=routing,
        reviewers=reviewers,
        note=note,
    )


def route(policy: Policy, codes: list[str]) -> tuple[Routing, tuple[str, ...]]:
    """Who is routed every one of the codes. Failing that, who is routed any."""
    if not policy.routing:
        return "anyone", policy.reviewers
    routes = [policy.routed(code) for code in codes or [""]]
    if shared := frozenset.intersection(*routes):
        return "routed", tuple(sorted(shared))
    some = tuple(sorted(frozenset.union(*routes)))
    return "ambiguous" if some else "unroutable", some


def _note(desk: Desk, verdict: Verdict, held: Held) -> str:
    later = desk.overtaken_by(verdict)
    if later and not later.agrees_with(verdict):
        return f"Since {said(later)}. To overrule that, `sluice reopen` it first."
    if lines := desk.wiki.changed_lines(desk.tip, held):
        return f"Line {', '.join(lines)} has changed, so these figures cannot be approved."
    return ""
