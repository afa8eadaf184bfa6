"""What a proposer works with. It chooses lines and a clause; the bench does all the counting."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

from sluice.costs.money import Currency
from sluice.grounding.lead import Lead
from sluice.knowledge.wiki import Wiki
from sluice.proposals import citations
from sluice.proposals.approach import Approach
from sluice.proposals.drafting import draft
from sluice.proposals.identity import measure_id
from sluice.proposals.measure import Citation, Measure
from sluice.proposals.proposal import Earlier, Judged, Judgement, Proposal, Saving
from sluice.recall.learning import lesson
from sluice.recall.memory import Memory
from sluice.review.standing import Ruling
from sluice.runs.artefacts import Stop
from sluice.validator.judging import judge
from sluice.validator.support import Support
from sluice_gate.schedule import Line
from sluice_gate.verdict import APPROVALS

NOT_RUN = Judgement()


@dataclass(frozen=True)
class Brief:
    """One approach, with the top of the ranking for it."""

    approach: Approach
    lead: Lead
    """Where the approach states its changes, these are their lines, and there is no choice."""


@dataclass(frozen=True)
class Work:
    """What a proposer hands back, finished or not."""

    proposals: Mapping[str, Proposal]
    """By approach id."""
    stop: Stop = field(default_factory=Stop)
    tokens: int = 0
    models: Mapping[str, str] = field(default_factory=dict)
    caps: Mapping[str, int] = field(default_factory=dict)
    transcripts: Mapping[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class Bench:
    wiki: Wiki
    memory: Memory
    proposer: str
    scope: Set[Line] | None = None
    """The lines of the run's dimensions, where it names any."""
    _tops: dict[str, Proposal] = field(default_factory=dict, init=False)

    def top(self, brief: Brief) -> Proposal:
        """The proposal that the top of the ranking gives. Each approach is weighed once."""
        if brief.approach.id not in self._tops:
            self._tops[brief.approach.id] = self.weigh(brief.approach, brief.lead)
        return self._tops[brief.approach.id]

    def in_scope(self, line: Line) -> bool:
        return self.scope is None or line in self.scope

    def clauses(self, approach: Approach, lines: Sequence[Line]) -> list[Citation]:
        return citations.clauses(approach, lines, self.wiki)

    def recall(self, lead: Lead) -> list[Earlier]:
        return self.memory.similar(lead.lines, lead.method.path if lead.method else None)

    def weigh(
        self,
        approach: Approach,
        lead: Lead,
        citation: Citation | None = None,
        checker: Judgement = NOT_RUN,
    ) -> Proposal:
        """Put figures on a choice and judge it. With no citation, the best clause is taken."""
        lessons = partial(lesson, self.memory.precedents)
        return self.settle(draft(approach, lead, citation, self.wiki, lessons), checker)

    def settle(self, measure: Measure, checker: Judgement = NOT_RUN) -> Proposal:
        """Judge a measure. A standing verdict on it outranks the checker and the ranges."""
        ruling = self.memory.binding(measure_id(self.wiki.project.id, measure), self.wiki)
        proposal = (
            self._as_ruled(measure, ruling)
            if ruling
            else judge(measure, self.wiki, self.proposer, checker)
        )
        earlier = self.memory.similar(proposal.lines, proposal.method, proposal.id)
        taught = proposal.learned.verdicts if proposal.learned else ()
        recalled = tuple(dict.fromkeys([*(verdict.id for verdict in earlier), *taught]))
        return proposal.replace(earlier=tuple(earlier), recalled=recalled)

    def _as_ruled(self, measure: Measure, ruling: Ruling) -> Proposal:
        """On the ranges that the expert saw, under today's terms and rules."""
        seen = ruling.proposal
        constraints = {
            "excludes": seen.excludes + measure.excludes,
            "requires": seen.requires + measure.requires,
        }
        # However it is put now, it stands on the clause that it was judged on, while that holds.
        for put in (
            seen.replace(approach=measure.approach, text=measure.text, notes=measure.notes),
            measure,
        ):
            put = put.replace(changes=seen.changes, learned=seen.learned, **constraints)
            proposal = judge(put, self.wiki, self.proposer, NOT_RUN).replace(id=seen.id)
            if proposal.outcome == "validated":
                break
        proposal = ruled(proposal, ruling, self.wiki.project.money)
        if proposal.outcome == "validated" and ruling.adjusted_saving:
            support = Support(proposal, self.wiki).judge(
                proposal.saving
            )  # a rule may set a minimum
            if support.result == "rejected":
                judgements = proposal.judgements.replace(support=support)
                return proposal.replace(
                    outcome="rejected", reason=support.reason, judgements=judgements
                )
        return proposal


def ruled(proposal: Proposal, ruling: Ruling, money: Currency) -> Proposal:
    """The proposal as an expert's verdict leaves it. An adjustment scales every figure."""
    judged = Judged(
        decision=ruling.decision if ruling.decision in APPROVALS else "rejected",
        reviewer=ruling.reviewer,
        human=ruling.human,
        rationale=ruling.rationale,
        run=ruling.run,
        saving=ruling.adjusted_saving
        or (ruling.proposal.saving and ruling.proposal.saving.nominal),
    )
    if judged.decision == "rejected":
        reason = f"Rejected by {judged.by}: {ruling.rationale}"
        return proposal.replace(judged=judged, outcome="rejected", reason=reason, needs=None)
    if ruling.adjusted_saving and ruling.proposal.saving and proposal.saving:
        scale = ruling.adjusted_saving / ruling.proposal.saving.nominal
        saving = Saving(**{key: money.round(value * scale) for key, value in proposal.saving})
        return proposal.replace(judged=judged.replace(scale=scale), saving=saving)
    return proposal.replace(judged=judged)


class Proposer(Protocol):
    name: str

    def propose(self, briefs: Sequence[Brief], bench: Bench) -> Work:
        """One proposal for each brief, each made by `bench.weigh`."""


class Builtin:
    """Takes the top of the ranking. It needs no model."""

    name = "builtin"

    def propose(self, briefs: Sequence[Brief], bench: Bench) -> Work:
        return Work({b.approach.id: bench.top(b) for b in briefs})
