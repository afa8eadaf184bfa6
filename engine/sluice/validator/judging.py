"""The three judgements on a measure, kept apart, and the one outcome that follows from them."""

from sluice.knowledge.wiki import Wiki
from sluice.proposals.identity import digest, measure_id
from sluice.proposals.measure import Measure, kind_of
from sluice.proposals.proposal import Judgement, Judgements, Outcome, Proposal
from sluice.validator.stages import Case, validate
from sluice.validator.support import Support


def judge(measure: Measure, wiki: Wiki, proposer: str, checker: Judgement) -> Proposal:
    support = Support(measure, wiki)
    method = wiki.methods.get(measure.method or "")
    cap = method.cap if method else None
    share, shared_under = support.owner_share()
    case = Case(measure, wiki.schedule, wiki.project, wiki.policy.tolerances, share, cap)
    validator = validate(case)
    judgements = Judgements(
        validator=validator, support=support.judge(case.saving), checker=checker
    )
    outcome, reason = _outcome(judgements)
    identity = measure_id(wiki.project.id, measure)
    return Proposal(
        **{field: getattr(measure, field) for field in Measure.model_fields},
        id=identity,
        digest=digest(identity, measure, support.lines, case.saving),
        proposer=proposer,
        kind=kind_of(measure),
        outcome=outcome,
        reason=reason,
        needs="price" if outcome == "unsupported" and support.needs_price else None,
        lines=support.lines,
        dimensions=wiki.dimensions.of(support.lines),
        saving=case.saving,
        economics=case.economics,
        judgements=judgements,
        shared_under=shared_under,
        waivers=support.waivers,
    )


def _outcome(judgements: Judgements) -> tuple[Outcome, str | None]:
    rulings = (judgements.validator, judgements.support, judgements.checker)
    if no := next((ruling for ruling in rulings if ruling.result == "rejected"), None):
        return "rejected", no.reason
    for ruling in (judgements.support, judgements.validator):
        if ruling.result != "passed":
            return "unsupported", ruling.reason
    return "validated", None
