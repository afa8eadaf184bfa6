"""What every decided verdict must satisfy, on a review branch, in the wiki or on `output`."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal, InvalidOperation

from sluice_gate.layout import POLICY
from sluice_gate.policy import Policy
from sluice_gate.record import Held, Record, Saving
from sluice_gate.verdict import FIGURES, Verdict
from sluice_gate.violations import Violation, attempt

_SHOWN = re.compile(r"^\| *(Nominal|P10|P50|P90)\b[^|\n]*\|([^|\n]*)\|", re.MULTILINE)


def _reviewer(verdict: Verdict, _: Held, policy: Policy) -> str | None:
    if policy.may_review(verdict.reviewer):
        return None
    return (
        f"{verdict.reviewer} is not a reviewer in {POLICY}, which lists "
        f"{', '.join(policy.reviewers) or 'nobody'}. Correct the address, or have a maintainer "
        "add it first."
    )


def _figures(verdict: Verdict, held: Held, _: Policy) -> str | None:
    """The digest, and the saving as both a program and a reader of the page would see it."""
    saving = verdict.meta.get("saving")
    stated = saving if isinstance(saving, dict) else {}
    shown = {name.lower(): cell for name, cell in reversed(_SHOWN.findall(verdict.text))}
    if verdict.digest == held.digest and _saving(stated) == _saving(shown) == held.saving:
        return None
    return (
        f"its figures are not those of run {verdict.run}. Restore `digest`, `saving` and the table "
        "of the saving; to approve another figure, use approved_with_adjustment."
    )


def _saving(figures: dict[str, object]) -> Saving | None:
    try:
        amounts = [Decimal(str(figures.get(name)).replace(",", "")) for name in FIGURES]
    except InvalidOperation:
        return None
    return Saving(*amounts) if all(amount.is_finite() for amount in amounts) else None


def _adjustment(verdict: Verdict, held: Held, _: Policy) -> str | None:
    assert held.saving
    if verdict.adjusted_saving is None or 0 < verdict.adjusted_saving <= held.saving.p90:
        return None
    return (
        f"`adjusted_saving` must be above zero and at most the P90, {held.saving.p90:,f}. "
        "Correct it, or reject the proposal."
    )


_CHECKS: dict[str, Callable[[Verdict, Held, Policy], str | None]] = {
    "unlisted-reviewer": _reviewer,
    "wrong-figures": _figures,
    "bad-adjustment": _adjustment,
}


def unsound(verdict: Verdict, policy: Policy, record: Record) -> Iterator[Violation]:
    held = yield from attempt("unknown-proposal", verdict.path, lambda: record.proposal(verdict))
    for rule, check in _CHECKS.items():
        if held and (problem := check(verdict, held, policy)):
            yield Violation(rule, verdict.path, problem)
