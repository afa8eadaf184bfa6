"""What every decided verdict must satisfy, on a review branch, in the wiki or on `output`."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

from okf_tools.errors import BadInput
from sluice_gate.layout import POLICY
from sluice_gate.policy import Policy
from sluice_gate.record import Held, Record, Run, Saving
from sluice_gate.verdict import FIGURES, Verdict
from sluice_gate.violations import Violation

_ROW = re.compile(r"^ *\|[ *_]*(Nominal|P10|P50|P90)\b[^|\n]*\|([^|\n]*)\|", re.MULTILINE)
_GROSS = re.compile(r"^The nominal figure is\s+(\S+)\s+gross", re.MULTILINE)
_LOSS = re.compile(r"^The chance of a loss is\s+(\S+%)", re.MULTILINE)


class Case(NamedTuple):
    verdict: Verdict
    policy: Policy
    run: Run
    proposal: Held


def _reviewer(case: Case) -> str | None:
    if case.policy.may_review(case.verdict.reviewer):
        return None
    return (
        f"{case.verdict.reviewer} is not a reviewer in {POLICY}, which lists "
        f"{', '.join(case.policy.reviewers) or 'nobody'}. Correct the address, or have a "
        "maintainer add it first."
    )


def _figures(case: Case) -> str | None:
    """The digest, and the saving as both a program and a reader of the page would see it."""
    verdict, _, run, proposal = case
    saving = verdict.meta.get("saving")
    stated = saving if isinstance(saving, dict) else {}
    bound = (verdict.digest, verdict.meta.get("currency")) == (proposal.digest, run.currency)
    if bound and _saving(stated) == proposal.saving and _shows(verdict.shown, proposal):
        return None
    return (
        f"its figures are not those of run {verdict.run}. Restore `digest`, `currency`, `saving` "
        "and the section on the saving. To approve another figure, use approved_with_adjustment."
    )


def _shows(page: str, proposal: Held) -> bool:
    rows = [(name.lower(), cell) for name, cell in _ROW.findall(page)]
    table = dict(rows)
    if {_saving(table), *(_saving(table | {name: cell}) for name, cell in rows)} != {
        proposal.saving
    }:
        return False
    figures = proposal.economics
    return figures is None or (
        {*_GROSS.findall(page)} <= {f"{figures.gross:,}"}
        and {*_LOSS.findall(page)} <= {f"{figures.chance_of_loss:.1%}"}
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
    "bad-adjustment": _adjustment,
}


def unsound(verdict: Verdict, policy: Policy, record: Record) -> Iterator[Violation]:
    try:
        proposal = record.proposal(verdict)
        case = Case(verdict, policy, record.run(verdict), proposal)
    except BadInput as error:
        yield Violation.of("unknown-proposal", verdict.path, error)
        return
    for rule, check in _CHECKS.items():
        if problem := check(case):
            yield Violation(rule, verdict.path, problem)
