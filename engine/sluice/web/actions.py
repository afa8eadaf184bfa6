"""What the page can do. Each is the function behind a command, so the same checks apply."""

from collections.abc import Iterable

from okf_tools.errors import BadInput, Refused
from sluice.feedback import give
from sluice.report.document import Figure
from sluice.report.footing import chance_of
from sluice.report.subject import count
from sluice.review import deciding, promoting
from sluice.runs.run import Options, run
from sluice.web import trial
from sluice.web.offers import OFFERS
from sluice.web.queue import Queue
from sluice.web.visit import Visit

Answer = dict[str, object]


def _done(message: str, go: str) -> Answer:
    return {"message": message, "go": go}


def _expert(visit: Visit) -> str:
    reviewer = visit.form.text("reviewer").lower()
    if not visit.now.today.desk.policy.may_review(reviewer):
        raise BadInput("Choose your address under “Reviewing as”, at the top of the page.")
    return reviewer


def decide(visit: Visit) -> Answer:
    form, proposal, reviewer = visit.form, visit.proposal, _expert(visit)
    draft = visit.now.draft(visit.run, proposal.id)
    if draft is None:
        raise Refused(
            "This draft has been promoted since you opened it, or a later run has overtaken it. "
            "Reload the page."
        )
    following = Queue(visit.now, visit.run).next_for(reviewer, proposal.id)
    try:
        written = deciding.decide(
            visit.subject.repo,
            proposal.id,
            form.text("decision"),
            form.text("rationale"),
            reviewer=reviewer,
            adjusted_saving=form.text("adjusted_saving") or None,
            category=form.text("category") or None,
            run=draft.review,
            seen=form.text("seen"),
        )
    except deciding.DraftChanged:
        raise Refused(
            "This draft has changed since you opened it, so nothing was saved. Reload the page to "
            "see how. Your rationale will still be here."
        ) from None
    visit.now.reader.decided(visit.now, draft, written)
    said = f"{visit.subject.name(proposal)}: {written.decision.replace('_', ' ')}."
    return _done(said, visit.home() + (f"/proposals/{following}" if following else ""))


def reopen(visit: Visit) -> Answer:
    written = deciding.reopen(visit.subject.repo, visit.proposal.id)
    home = visit.home(written.review.partition("+")[0])
    message = "Reopened. The earlier verdict stands until a new one is promoted."
    return _done(message, f"{home}/proposals/{written.id}")


def _edits(visit: Visit) -> trial.Edits:
    typed = {at: visit.form.range(f"range-{at}") for at in trial.editable(visit.proposal)}
    return {at: values for at, values in typed.items() if values}


def recompute(visit: Visit) -> Answer:
    subject, proposal, edits = visit.subject, visit.proposal, _edits(visit)
    wiki = visit.now.reader.wiki(subject.run.record.wiki)
    tried = trial.tried(wiki, subject.run, proposal, edits)
    saving, economics, shown = tried.saving, tried.economics, {}
    if saving and economics:
        shown = {name: str(Figure(value)) for name, value in saving}
        shown["loss"] = str(chance_of(tried))
    sound = bool(edits) and tried.outcome == "validated"
    fits = saving and proposal.saving and saving.nominal <= proposal.saving.p90
    return {
        "figures": shown,
        "objection": tried.reason or "",
        "ranges": {
            f"range-{at}": [f"{end:f}" for end in (value.low, value.likely, value.high)]
            for at, change in enumerate(tried.changes)
            if (value := change.range)
        },
        "adjustment": f"{saving.nominal:f}" if saving and sound and fits else None,
        "correctable": bool(edits and trial.corrections(proposal, edits)),
    }


def correct(visit: Visit) -> Answer:
    author, found = _expert(visit), trial.corrections(visit.proposal, _edits(visit))
    if not found:
        raise BadInput(
            "A correction sets the cut or the unit price of a line. Change one of those."
        )
    for fields in found:
        give(visit.subject.repo, "correction", author, _words(visit), **fields)
    message = "The correction is saved. The next run uses it, and asks for a verdict on the result."
    return _done(message, f"{visit.home()}/proposals/{visit.name}")


def _words(visit: Visit) -> str:
    if text := visit.form.text("text"):
        return text
    raise BadInput("Say why, in your own words. Later rounds show them.")


def feedback(visit: Visit) -> Answer:
    offer = OFFERS.get(visit.name)
    if offer is None:
        raise BadInput(f"Feedback is one of {', '.join(OFFERS)}, not {visit.name}.")
    fields = {field.name: field.read(visit.form) for field in offer.fields}
    path = give(visit.subject.repo, visit.name, _expert(visit), _words(visit), **fields)
    visit.now.reader.took_feedback(visit.now)
    return _done(
        f"Saved as {path}. The next run uses it.", f"{visit.home()}/feedback?kind={visit.name}"
    )


def promote(visit: Visit) -> Answer:
    reviews = Queue(visit.now, visit.run).reviews
    if not reviews:
        raise Refused("There is no verdict to promote. Reload the page.")
    return _done(_promote(visit, reviews), visit.home())


def _promote(visit: Visit, reviews: Iterable[str]) -> str:
    done = [promoting.promote(visit.subject.repo, review, defer=True) for review in reviews]
    approved = sum(len(each.promoted) for each in done)
    rejected = sum(len(each.rejected) for each in done)
    return f"Promoted {count(approved, 'approval')}, and recorded {count(rejected, 'rejection')}."


def run_again(visit: Visit) -> Answer:
    """A run reads only promoted verdicts, so the user must have said what becomes of the others."""
    first = _settle_unpromoted(visit) if visit.now.unpromoted else ""
    last = visit.subject.run.record
    options = Options(last.mandate, max_proposals=last.max_proposals, dimensions=last.dimensions)
    new = run(visit.subject.repo, options).run.id
    message = f"{first} Run {new} is recorded.".strip()
    return _done(message, f"{visit.home(new)}/comparison?with={visit.run}")


def _settle_unpromoted(visit: Visit) -> str:
    drafts = visit.now.unpromoted
    verdicts = count(len(drafts), "unpromoted verdict")
    match visit.form.text("unpromoted"):
        case "promote":
            return _promote(visit, sorted({draft.review for draft in drafts}))
        case "leave":
            return f"Left out {verdicts}."
    raise Refused(f"The run would leave out {verdicts}. Reload the page to choose.")
