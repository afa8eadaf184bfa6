"""What every verdict must satisfy, on a review branch, in the wiki or on `output`."""

from collections.abc import Callable, Iterator
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

from okf_tools.errors import BadInput
from sluice_gate.layout import POLICY, page_path
from sluice_gate.policy import Policy
from sluice_gate.record import Held, Record, Run, Saving
from sluice_gate.verdict import FIGURES, Verdict
from sluice_gate.violations import Violation
from sluice_gate.wording import alteration

_ADJUST = "To approve another saving, use approved_with_adjustment."


class Case(NamedTuple):
    verdict: Verdict
    policy: Policy
    run: Run
    proposal: Held
    page: str


def _reviewer(case: Case) -> str | None:
    if case.verdict.pending or case.policy.may_review(case.verdict.reviewer):
        return None
    return (
        f"{case.verdict.reviewer} is not a reviewer in {POLICY}, which lists "
        f"{', '.join(case.policy.reviewers) or 'nobody'}. Correct the address, or have a "
        "maintainer add it first."
    )


def _figures(case: Case) -> str | None:
    verdict, proposal = case.verdict, case.proposal
    saving = verdict.meta.get("saving")
    kept = {
        "title": verdict.title.split() == proposal.text.split(),
        "digest": verdict.digest == proposal.digest,
        "currency": verdict.meta.get("currency") == case.run.currency,
        "saving": isinstance(saving, dict) and _saving(saving) == proposal.saving,
    }
    if all(kept.values()):
        return None
    changed = " and ".join(f"`{key}`" for key, same in kept.items() if not same)
    return f"restore {changed} to what run {verdict.run} wrote. {_ADJUST}"


def _page(case: Case) -> str | None:
    """Changing `12%` to `5%` on the page would look like an adjustment, and adjust nothing."""
    verdict = case.verdict
    if not (where := alteration(case.page, verdict.shown)):
        return None
    original = f"{verdict.run_commit[:12]}:{page_path(verdict.run, verdict.proposal)}"
    return (
        f"the page differs from the run's {where}. Restore it, and put your own words under "
        f"the last heading, Rationale. `git show {original}` prints the original. {_ADJUST}"
    )


def _saving(figures: dict[str, object]) -> Saving | None:
    try:
        amounts = [Decimal(str(figures.get(name)).replace(",", "")) for name in FIGURES]
    except InvalidOperation:
        return None
    return Saving(*amounts) if all(amount.is_finite() for amount in amounts) else None


def _adjustment(case: Case) -> str | None:
    adjusted, saving = case.verdict.adjusted_saving, case.proposal.saving
    assert saving
    if adjusted is None or 0 < adjusted <= saving.p90:
        return None
    return (
        f"`adjusted_saving` must be above zero and at most the P90, {saving.p90:,f}. "
        "Correct it, or reject the proposal."
    )


_CHECKS: dict[str, Callable[[Case], str | None]] = {
    "unlisted-reviewer": _reviewer,
    "wrong-figures": _figures,
    "changed-page": _page,
    "bad-adjustment": _adjustment,
}


def unsound(verdict: Verdict, policy: Policy, record: Record) -> Iterator[Violation]:
    try:
        proposal = record.proposal(verdict)
        case = Case(verdict, policy, record.run(verdict), proposal, record.page(verdict))
    except BadInput as error:
        yield Violation.of("unknown-proposal", verdict.path, error)
        return
    for rule, check in _CHECKS.items():
        if problem := check(case):
            yield Violation(rule, verdict.path, problem)
