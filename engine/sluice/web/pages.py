"""The pages. None of them writes anything."""

import re
from heapq import nlargest
from pathlib import Path

from starlette.responses import HTMLResponse, Response

from okf_tools.bundle import Snapshot
from okf_tools.errors import BadInput
from sluice.knowledge.feedback import Feedback
from sluice.report import figures, html
from sluice.report.changes import changes
from sluice.report.decision import notices
from sluice.report.formats import FORMATS, written
from sluice.report.sheets import sheet
from sluice.report.standing import verdict_of, who
from sluice.report.subject import clause_name, count, reason, title
from sluice.runs.compare import between
from sluice.web import trial
from sluice.web.offers import OFFERS
from sluice.web.queue import Queue
from sluice.web.visit import Visit
from sluice_gate.verdict import CATEGORIES

_templates = html.environment(Path(__file__).with_name("templates"))
_templates.globals.update(
    count=count, reason=reason, subject_of=figures.subject_of, title=title, who=who
)
_templates.filters["plain"] = "{:f}".format
_MOST_LINES = 500


def compile_templates() -> None:
    for name in _templates.list_templates(["html"]):
        _templates.get_template(name)


def _page(visit: Visit, template: str, **values: object) -> HTMLResponse:
    today = visit.now.today
    page = _templates.get_template(f"{template}.html").render(
        page=template,
        root=visit.root,
        home=visit.home(),
        subject=visit.subject,
        runs=today.runs,
        reviewers=[address.lower() for address in today.desk.policy.reviewers],
        personas=[address.lower() for address in today.desk.policy.personas],
        identity=visit.now.reader.identity,
        **values,
    )
    return HTMLResponse(page)


def problem(root: str, message: str, code: int) -> HTMLResponse:
    page = _templates.get_template("problem.html").render(root=root, message=message)
    return HTMLResponse(page, code)


def queue(visit: Visit) -> Response:
    others = (draft.run for draft in visit.now.drafts if draft.run != visit.run)
    return _page(
        visit,
        "queue",
        queue=Queue(visit.now, visit.run),
        notices=list(notices(visit.subject)),
        unpromoted=visit.now.unpromoted,
        also_open=list(dict.fromkeys(others)),
    )


def proposal(visit: Visit) -> Response:
    subject, shown = visit.subject, visit.proposal
    draft, verdict = visit.now.draft(visit.run, shown.id), None
    if draft and draft.decision != "pending":
        verdict = verdict_of(subject.repo, draft)
    before, after = Queue(visit.now, visit.run).beside(shown.id)
    return _page(
        visit,
        "proposal",
        proposal=shown,
        sheet=sheet(subject, shown),
        draft=draft,
        verdict=verdict,
        on_record=shown.judged or subject.standing(shown).state != "waiting",
        elsewhere=next((d.run for d in reversed(visit.now.drafts) if d.id == shown.id), None),
        editable=trial.editable(shown),
        lines={line.line: line for line in shown.lines},
        categories=CATEGORIES,
        offers=OFFERS,
        before=before,
        after=after,
    )


def clause(visit: Visit) -> Response:
    """As the run read it, with the quoted words marked."""
    path, quote = visit.form.text("path"), visit.form.text("quote")
    found = visit.now.reader.wiki(visit.subject.run.record.wiki).requirements.get(path)
    if found is None:
        raise BadInput(f"Run {visit.run} had no requirement {path}.")
    # Lines of prose are joined. Those of a list, a table or a heading stay as they are.
    text = re.sub(r"(?<=[^\n|])\n(?![\n|#]|\s*(?:[-*]|\d+\.|\(\w+\)) )", " ", found.body.strip())
    marked = re.search(r"\s+".join(map(re.escape, quote.split())), text)
    start, end = marked.span() if marked else (0, 0)
    parts = text[:start], text[start:end], text[end:]
    return _page(visit, "clause", name=clause_name(found.cite("")), path=path, parts=parts)


def feedback(visit: Visit) -> Response:
    kind, lines = visit.form.text("kind"), visit.subject.schedule.values()
    # Only the folder that feedback is saved in, since reading every clause would slow each save.
    pages = Snapshot.at(visit.subject.repo, visit.now.today.desk.tip).concepts("feedback/")
    given = [
        Feedback.of(p) for p in pages if p.type.lower() == "feedback" and p.status != "deprecated"
    ]
    approaches = {row.approach: row.text for row in visit.subject.run.coverage.rows}
    approaches |= {page.direction.id: page.text for page in given if page.kind == "direction"}
    return _page(
        visit,
        "feedback",
        offers=OFFERS,
        kind=kind if kind in OFFERS else next(iter(OFFERS)),
        form=visit.form,
        approaches=approaches,
        largest=nlargest(_MOST_LINES, lines, key=lambda line: line.amount or 0),
        given=sorted(given, key=lambda page: page.path, reverse=True),
    )


def comparison(visit: Visit) -> Response:
    """With the run before, unless another is chosen."""
    runs, subject = visit.now.today.runs, visit.subject
    others = [run for run in runs if run != visit.run]
    usual = others[max(runs.index(visit.run) - 1, 0)] if others else None
    old = visit.form.text("with") or usual
    found = between(subject.repo, visit.now.subject(old).run, subject.run) if old else None
    return _page(
        visit, "comparison", others=others, old=old, changes=found and [*changes(subject, found)]
    )


def report(visit: Visit) -> Response:
    form = FORMATS.get(visit.name)
    if form is None:
        raise BadInput(f"A report is one of {', '.join(FORMATS)}, not {visit.name}.")
    how = "inline" if visit.name == "html" else "attachment"
    name = f"report-{visit.subject.run.id}.{visit.name}"
    headers = {"Content-Disposition": f'{how}; filename="{name}"'}
    return Response(written(visit.subject, visit.name), 200, headers, form.media_type)
