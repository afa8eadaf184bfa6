"""What a package comes to. The two kinds are never added, and no line is saved on twice."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from math import prod

import numpy as np

from sluice.knowledge.project import Project
from sluice.models import Model
from sluice.proposals.proposal import Proposal, Saving
from sluice.validator import simulation
from sluice.validator.cashflow import HUNDRED, ONE, ZERO, Cashflow, Value
from sluice.validator.package import left_out, select, use
from sluice_gate.layout import FORMAT

_PERCENTILES = np.linspace(0, 1, 101)


class Total(Saving):
    proposals: tuple[str, ...]
    chance_of_loss: float
    assumed: Decimal
    """The part of `nominal` that rests on ranges with no source."""
    approved: Decimal
    """The part of `nominal` that people have approved. A persona's approval is no part of it."""
    overlap: Decimal
    """What was taken off the proposals' sum, because some cut the same line."""
    investment: Decimal
    percentiles: tuple[Decimal, ...]
    """P0 to P100."""


class Package(Model):
    format: int = FORMAT
    design: Total
    price: Total
    between_kinds: Decimal
    """How much of the price findings is on work that the design savings would take away."""
    left_out: dict[str, str]
    """Validated proposals that are not in it, each with the reason."""
    used: dict[str, Decimal]
    """How much it takes of each limit."""


def package(proposals: Sequence[Proposal], project: Project, correlation: float) -> Package:
    validated = [proposal for proposal in proposals if proposal.outcome == "validated"]
    chosen = select(validated, project.limits)
    design = [proposal for proposal in chosen if proposal.kind == "design"]
    price = [proposal for proposal in chosen if proposal.kind == "price"]
    return Package(
        design=total(design, project, correlation),
        price=total(price, project, correlation),
        between_kinds=_between(design, price, project),
        left_out=left_out(validated, chosen, project.limits),
        used={limit: sum((use(p, limit) for p in chosen), Decimal(0)) for limit in project.limits},
    )


def total(proposals: Sequence[Proposal], project: Project, correlation: float) -> Total:
    """Adds the very samples that gave each proposal its own figures."""
    money, shared = project.money, _shared_lines(proposals)
    net = np.zeros(simulation.SAMPLES)
    cuts: dict[str, list[Value]] = defaultdict(list)
    for proposal in proposals:
        flow, scale = _flow(proposal, project), float(_scale(proposal))
        values = simulation.draw(flow, correlation)
        net += scale * flow.net(values)
        if shared.keys() & flow.amounts.keys():
            for line, part in flow.saved(values, float).items():
                cuts[line].append(min(scale, 1) * part)
    net -= sum(float(amount) * _twice(cuts[line]) for line, amount in shared.items())

    nominal = nominal_of(proposals, project)
    assumed = nominal - nominal_of([p for p in proposals if not p.assumed], project)
    return Total(
        proposals=tuple(proposal.id for proposal in proposals),
        nominal=nominal,
        **simulation.summary(net, money),
        chance_of_loss=round(simulation.chance_of_loss(net), 4),
        assumed=assumed,
        approved=nominal_of([p for p in proposals if p.judged and p.judged.human], project),
        overlap=money.total(p.saving.nominal for p in proposals if p.saving) - nominal,
        investment=money.total(use(proposal, "investment") for proposal in proposals),
        percentiles=tuple(map(money.round, np.quantile(net, _PERCENTILES).round(6).tolist())),
    )


def nominal_of(proposals: Sequence[Proposal], project: Project) -> Decimal:
    cuts, money = _likely_cuts(proposals), project.money
    overlaps = (amount * _twice(cuts[line]) for line, amount in _shared_lines(proposals).items())
    return money.total(p.saving.nominal for p in proposals if p.saving) - money.total(overlaps)


def _twice(cuts: Sequence[Value]) -> Value:
    """The fraction of a line that a plain sum of these cuts would count more than once."""
    return sum(cuts) - (1 - prod(1 - cut for cut in cuts))


def _shared_lines(proposals: Sequence[Proposal]) -> Mapping[str, Decimal]:
    """The owner's part of each line that several proposals cut."""
    parts: dict[str, list[Decimal]] = defaultdict(list)
    for proposal in proposals:
        for line in proposal.lines:
            parts[line.line].append((line.amount or 0) * _owner_share(proposal) / HUNDRED)
    return {line: max(amounts) for line, amounts in parts.items() if len(amounts) > 1}


def _likely_cuts(proposals: Sequence[Proposal]) -> Mapping[str, list[Decimal]]:
    """A saving adjusted down is a smaller cut. One adjusted up may only cost less to make."""
    cuts: dict[str, list[Decimal]] = defaultdict(list)
    for proposal in proposals:
        for line in proposal.lines:
            if proposal.economics and line.amount:
                part = 1 - proposal.economics.after[line.line] / line.amount
                cuts[line.line].append(min(_scale(proposal), ONE) * part)
    return cuts


def _between(design: Sequence[Proposal], price: Sequence[Proposal], project: Project) -> Decimal:
    gone = {line: 1 - prod(1 - cut for cut in cuts) for line, cuts in _likely_cuts(design).items()}
    for change in (change for proposal in design for change in proposal.changes):
        if change.line and change.lever == "substitute":
            gone[change.line] = change.part / HUNDRED
    amounts = {line.line: line.amount or ZERO for proposal in price for line in proposal.lines}
    found = _likely_cuts(price)
    return project.money.total(amounts[at] * sum(found[at]) * gone.get(at, 0) for at in amounts)


def _flow(proposal: Proposal, project: Project) -> Cashflow:
    lines = {line.line: line for line in proposal.lines}
    return Cashflow(proposal.changes, lines, project, _owner_share(proposal))


def _owner_share(proposal: Proposal) -> Decimal:
    return proposal.economics.owner_share if proposal.economics else HUNDRED


def _scale(proposal: Proposal) -> Decimal:
    return proposal.judged.scale if proposal.judged else ONE
