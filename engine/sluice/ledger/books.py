"""One project's book: each measure from claim to result, and the sums at each step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path

from sluice.knowledge.project import Project
from sluice.ledger.claims import is_current, open_claims
from sluice.ledger.results import OUTSIZE, Account, accounts, is_outsized
from sluice.portfolio.folder import opened, project_of, schedule_of
from sluice.proposals.measure import Kind
from sluice.proposals.proposal import Proposal
from sluice.report.subject import KINDS
from sluice.review.standing import Ruling, rulings
from sluice.runs.bench import ruled
from sluice.validator.package import select
from sluice.validator.totals import nominal_of
from sluice_gate.layout import OUTPUT, WIKI, branch_tip
from sluice_gate.ledger import STAGES, Entry
from sluice_gate.schedule import Line

STEPS = ("proposed", "approved", *STAGES)
BY_PERSONA = "approved by a persona"
REVOKED = "its approval was revoked"
OUTSIZED = f"a result is over {OUTSIZE} times what was approved"


@dataclass(frozen=True)
class Progress:
    """How far one measure has come."""

    id: str
    text: str
    kind: Kind
    dimensions: tuple[str, ...]
    amounts: Mapping[str, Decimal | None]
    """By step. None where it has not got that far."""
    result: Decimal | None
    flags: tuple[str, ...]
    entries: Sequence[Entry]


@dataclass(frozen=True)
class Book:
    folder: str
    project: Project
    wiki: str
    output: str
    sums: Mapping[Kind, Mapping[str, Decimal]]
    """By kind, then by step, with the `assumed` part of what is proposed."""
    measures: Sequence[Progress]


def book(bundle: Path) -> Book:
    repo = opened(bundle)
    tip, output = branch_tip(repo, WIKI), branch_tip(repo, OUTPUT)
    project, schedule = project_of(repo, tip), schedule_of(repo, tip)
    money = project.money
    standing, results = rulings(repo, tip, output).standing, accounts(repo, output)
    approvals = [ruling for ruling in standing.values() if ruling.verdict.approves]
    approved = [ruled(ruling.proposal, ruling, money) for ruling in approvals]
    waiting = open_claims(repo, output, schedule, standing)
    # As first claimed, but marked as judged, so that they come before their rivals.
    claimed = [ruled(r.proposal, replace(r, adjusted_saving=None), money) for r in approvals]
    counted = {
        "proposed": select([*claimed, *waiting], project.limits),
        "approved": select(approved, project.limits),
    }
    listed = [r for r in standing.values() if r.verdict.approves or r.id in results]
    measures = [
        *(_judged(r, results.get(r.id, Account()), counted["approved"], schedule) for r in listed),
        *(_waiting(proposal) for proposal in counted["proposed"] if not proposal.judged),
    ]
    sums = {kind: _sums(kind, counted, measures, project) for kind in KINDS}
    return Book(bundle.name, project, tip, output, sums, measures)


def _sums(
    kind: Kind,
    counted: Mapping[str, list[Proposal]],
    measures: Sequence[Progress],
    project: Project,
) -> dict[str, Decimal]:
    claims = {step: [p for p in each if p.kind == kind] for step, each in counted.items()}
    sums = {step: nominal_of(proposals, project) for step, proposals in claims.items()}
    for stage in STAGES:
        sums[stage] = project.money.total(m.amounts[stage] for m in measures if m.kind == kind)
    sourced = nominal_of([p for p in claims["proposed"] if not p.assumed], project)
    return {**sums, "assumed": sums["proposed"] - sourced}


def _waiting(proposal: Proposal) -> Progress:
    claim = proposal.saving.nominal if proposal.saving else None
    amounts = {**dict.fromkeys(STEPS), "proposed": claim}
    return _measure(proposal, amounts, Account(), [])


def _judged(
    ruling: Ruling, account: Account, counted: Sequence[Proposal], schedule: Mapping[str, Line]
) -> Progress:
    proposal, approves = ruling.proposal, ruling.verdict.approves
    claim = proposal.saving.nominal if proposal.saving and approves else None
    amounts: dict[str, Decimal | None] = {
        "proposed": claim,
        "approved": (ruling.adjusted_saving or claim) if approves else None,
        **{stage: account.amount(stage) for stage in STAGES},
    }
    is_left_out = approves and all(each.id != ruling.id for each in counted)
    flags = {
        REVOKED: not approves,
        BY_PERSONA: approves and not ruling.human,
        OUTSIZED: any(is_outsized(amounts[stage], amounts["approved"]) for stage in STAGES),
        "left out of the approved sum: it conflicts with another, or breaks a limit": is_left_out,
        "its lines have changed since": not is_current(proposal, schedule),
        **{
            f"rival {stage} entries: the lowest counts": len(account.standing(stage)) > 1
            for stage in STAGES
        },
    }
    return _measure(proposal, amounts, account, [flag for flag, holds in flags.items() if holds])


def _measure(
    proposal: Proposal, amounts: Mapping[str, Decimal | None], account: Account, flags: list[str]
) -> Progress:
    if len(proposal.dimensions) > 1:
        flags = [f"under {' and '.join(proposal.dimensions)}: counted once", *flags]
    named = proposal.id, proposal.text, proposal.kind, proposal.dimensions
    return Progress(*named, amounts, account.result, tuple(flags), account.entries)
