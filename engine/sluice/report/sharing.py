"""How much of a design saving the owner keeps, and what says so."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from sluice.proposals.proposal import Proposal
from sluice.proposals.wording import number
from sluice.report.subject import Subject, clause_name


def kept(proposal: Proposal) -> str:
    assert proposal.economics
    clause = proposal.shared_under
    under = clause_name(clause) if clause else "the project's terms"
    return f"{number(proposal.economics.owner_share)}% of the gain on the contract, under {under}"


def shares(subject: Subject, proposals: Iterable[Proposal]) -> Iterator[str]:
    """One phrase for each share that is less than the whole."""
    groups = defaultdict(list)
    for proposal in proposals:
        if proposal.economics and proposal.economics.owner_share < 100:
            groups[kept(proposal)].append(proposal)
    yield from (f"{terms} ({subject.listed(held)})" for terms, held in groups.items())
