"""Derives a recorded proposal again from its run's pinned inputs.

A proposer may choose lines, a method, substitutes and a clause. Those choices are taken from the
record; every range and figure is worked out afresh, so a hand-written one cannot survive.
"""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from okf_tools.errors import BadInput
from okf_tools.git import Repo
from sluice.grounding.lead import Lead
from sluice.knowledge.wiki import Wiki
from sluice.prices.model import Item
from sluice.proposals.approach import Approach
from sluice.proposals.drafting import lines_of
from sluice.proposals.proposal import Proposal
from sluice.recall.sources import recall
from sluice.runs import store
from sluice.runs.artefacts import Record
from sluice.runs.bench import Bench
from sluice.runs.planning import price_brief, stated_approaches
from sluice.validator import CALCULATION
from sluice_gate.layout import WIKI, known_tips, proposal_path, run_path

_COMPARED = ("id", "lines", "changes", "saving", "economics", "digest", "outcome", "kind")


@dataclass(frozen=True)
class Recomputed:
    status: Literal["same", "different", "older calculation"]
    detail: str = ""


def recompute(repo: Repo, output: str, run: str, proposal_id: str) -> Recomputed:
    try:
        record = store.read(repo, output, run_path(run), Record)
        stored = store.read(repo, output, proposal_path(run, proposal_id), Proposal)
        if record.calculation != CALCULATION:
            older = 0 < record.calculation < CALCULATION
            versions = f"run {run} used calculation {record.calculation}; this is {CALCULATION}"
            return Recomputed("older calculation" if older else "different", versions)
        fresh = _derive(stored, record, _bench(repo, record.wiki, record.output))
    except BadInput as error:
        return Recomputed("different", str(error))
    if differing := [name for name in _COMPARED if getattr(stored, name) != getattr(fresh, name)]:
        nominal = f"a nominal saving of {fresh.saving.nominal}" if fresh.saving else "no saving"
        return Recomputed("different", f"its inputs give {nominal}, and another {differing[0]}")
    return Recomputed("same")


@lru_cache(maxsize=2)
def _bench(repo: Repo, wiki_commit: str, output: str) -> Bench:
    for commit in (wiki_commit, output):
        if repo.resolve(commit) != commit:
            raise BadInput(f"it pins {commit}, which is not a commit of this repository")
    if not any(repo.is_ancestor(wiki_commit, tip) for tip in known_tips(repo, WIKI)):
        raise BadInput(f"it pins {wiki_commit}, which was never part of {WIKI}")
    wiki = Wiki(repo, wiki_commit)
    return Bench(wiki, recall(repo, wiki, output, None)[0], "")


def _derive(stored: Proposal, record: Record, bench: Bench) -> Proposal:
    wiki = bench.wiki
    lead = Lead(
        stored.text, lines_of(stored.changes, wiki), method=wiki.methods.get(stored.method or "")
    )
    stated = {approach.id: approach for approach in stated_approaches(wiki, record.mandate)}
    approach = stated.get(stored.approach)
    if approach is None and stored.kind == "price" and lead.lines:
        approach = price_brief(lead.lines[0]).approach
    for change in stored.changes:
        if change.line and change.lever in ("reduce", "remove", "substitute"):
            item = (
                {change.line: Item(change.target, "", "", 0, Decimal(0))} if change.target else {}
            )
            lead = replace(lead, lever=change.lever, substitutes={**lead.substitutes, **item})
    approach = approach or Approach.read({"id": stored.approach, "text": stored.text}, stored.id)
    return bench.weigh(approach, lead, stored.requirement, stored.judgements.checker)
