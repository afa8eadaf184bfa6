"""Judges one outside proposal against the wiki as it stands. Nothing is recorded."""

from pydantic import ValidationError

from okf_tools.git import Repo
from sluice.knowledge.wiki import Wiki
from sluice.models import explain
from sluice.proposals.approach import OutsideProposal
from sluice.proposals.identity import fingerprint
from sluice.proposals.proposal import Judgement, Judgements, Proposal
from sluice.recall.memory import Memory
from sluice.runs.bench import Bench
from sluice.runs.planning import brief
from sluice_gate.layout import WIKI, branch_tip

PROPOSER = "outside"


def current_wiki(repo: Repo) -> Wiki:
    return Wiki(repo, branch_tip(repo, WIKI))


def validate(data: object, wiki: Wiki) -> Proposal:
    """No verdict has a part in this, so it is safe to offer to any agent."""
    try:
        approach = OutsideProposal.model_validate(data)
    except ValidationError as error:
        return _misshapen(explain(error), fingerprint(repr(data)))
    return Bench(wiki, Memory(), PROPOSER).weigh(approach, brief(approach, wiki).lead)


def _misshapen(reason: str, digest: str) -> Proposal:
    return Proposal(
        id=digest[:12],
        digest=digest,
        approach=PROPOSER,
        proposer=PROPOSER,
        text="",
        kind="design",
        outcome="rejected",
        reason=reason,
        judgements=Judgements(validator=Judgement(result="rejected", stage="shape", reason=reason)),
    )
