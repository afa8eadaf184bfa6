"""The package: the best set of validated proposals that can be carried out together."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from sluice.proposals.proposal import Proposal
from sluice.proposals.wording import number


def select(proposals: Sequence[Proposal], limits: Mapping[str, Decimal]) -> list[Proposal]:
    """The set with the largest mean saving. Approved proposals come before any others."""
    if not proposals:
        return []
    import pulp  # slow to load, and a command that only reads a package never needs it

    from sluice.validator.solver import solve

    programme = pulp.LpProblem("package", pulp.LpMaximize)
    take = {p.id: programme.add_variable(f"p{p.id}", cat=pulp.LpBinary) for p in proposals}
    for rivals in _rivals(proposals):
        programme += pulp.lpSum(take[rival] for rival in rivals) <= 1
    for proposal in proposals:
        for needed in proposal.requires:
            programme += take[proposal.id] <= take.get(needed, 0)
    for limit, most in limits.items():
        if used := [take[p.id] * float(use(p, limit)) for p in proposals if use(p, limit)]:
            programme += pulp.lpSum(used) <= float(most)

    def best(group: Sequence[Proposal]) -> list[Proposal]:
        programme.setObjective(pulp.lpSum(take[p.id] * _mean(p) for p in group))
        solve(programme)
        return [p for p in group if round(take[p.id].value() or 0)]

    approved = [proposal for proposal in proposals if proposal.judged]
    for proposal in best(approved) if approved else ():
        programme += take[proposal.id] == 1
    return best(proposals)


def use(proposal: Proposal, limit: str) -> Decimal:
    """How much of a named limit it takes. The calculation knows the investment."""
    if limit in proposal.uses or limit != "investment" or proposal.economics is None:
        return proposal.uses.get(limit, Decimal(0))
    return proposal.economics.costs


def left_out(
    proposals: Sequence[Proposal],
    chosen: Sequence[Proposal],
    limits: Mapping[str, Decimal],
) -> dict[str, str]:
    """Why each of the others is not in the package."""
    inside = {proposal.id: proposal for proposal in chosen}
    beaten_by: dict[str, Proposal] = {}
    for rivals in _rivals(proposals):
        if winner := next((inside[rival] for rival in rivals if rival in inside), None):
            beaten_by |= dict.fromkeys(rivals, winner)
    spare = {limit: most - sum(use(p, limit) for p in chosen) for limit, most in limits.items()}

    def reason(proposal: Proposal) -> str:
        if winner := beaten_by.get(proposal.id):
            return f"It overlaps or conflicts with {winner.approach} ({winner.id}), which is in."
        if missing := [name for name in proposal.requires if name not in inside]:
            return f"It requires {missing[0]}, which is not in the package."
        if over := [limit for limit in limits if use(proposal, limit) > spare[limit]]:
            return f"It would break the limit of {number(limits[over[0]])} on {over[0]}."
        return "It adds nothing to the mean saving."

    return {proposal.id: reason(proposal) for proposal in proposals if proposal.id not in inside}


def _mean(proposal: Proposal) -> float:
    return float(proposal.saving.mean) if proposal.saving else 0


def _rivals(proposals: Sequence[Proposal]) -> Iterator[list[str]]:
    """Sets of which at most one can be taken.

    A line goes to one proposal of each kind. Only cuts that experts have all approved may share it.
    """
    alone: dict[tuple[str, str], list[str]] = defaultdict(list)
    sharing: dict[tuple[str, str], list[str]] = defaultdict(list)
    for proposal in proposals:
        replaced = {change.line for change in proposal.changes if change.lever != "reduce"}
        for line in proposal.lines:
            shares = proposal.judged and line.line not in replaced
            (sharing if shares else alone)[proposal.kind, line.line].append(proposal.id)
    for place, ids in alone.items():
        groups = [[*ids, other] for other in sharing.get(place, [])] or [ids]
        yield from (group for group in groups if len(group) > 1)
    known = {proposal.id for proposal in proposals}
    for proposal in proposals:
        for other in proposal.excludes:
            if other in known and other != proposal.id:
                yield [proposal.id, other]
