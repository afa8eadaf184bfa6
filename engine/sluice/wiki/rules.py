"""Rules for Sluice's own files. Each asks the parser that a run would use, and loads it late."""

import re
from collections.abc import Callable, Iterable

from okf_tools.check.findings import ERROR, InBundle, Rule
from okf_tools.check.survey import Survey
from okf_tools.check.table import BundleRule
from okf_tools.concepts import Concept
from okf_tools.errors import BadInput
from sluice_gate.layout import PRICES, PROJECT, SCHEDULE, VERDICTS

_PLACE = re.compile(r"\b(?:row|line) (\d+)")


def bad_project(survey: Survey) -> InBundle:
    """`project.md` gives a known currency, a stage and rates within their limits."""
    from sluice.knowledge.project import Project

    if PROJECT not in survey.files or survey.files[PROJECT].is_readable:
        yield from refusals(survey, [PROJECT], lambda *_: Project.of(survey.bundle).money)


def bad_schedule(survey: Survey) -> InBundle:
    """`costs/schedule.csv` has its header, plain numbers and one `line` for each row."""
    from sluice_gate import schedule

    if SCHEDULE in survey.bundle.paths:
        yield from refusals(survey, [SCHEDULE], lambda _, data: schedule.parse(data))


def bad_prices(survey: Survey) -> InBundle:
    """`costs/prices.csv` has its header, plain numbers, dates and known roles."""
    from sluice.costs import history

    if PRICES in survey.bundle.paths:
        yield from refusals(survey, [PRICES], lambda _, data: history.columns(data))


def bad_requirement(survey: Survey) -> InBundle:
    """The rules of a Requirement are complete, and quote the clause word for word."""
    from sluice.knowledge.rules import Rule as ClauseRule
    from sluice.knowledge.rules import rules_of

    keys = {kind.key for kind in ClauseRule.__subclasses__()}
    ruled = [p for p in _in_force(survey, "requirement") if keys & {*survey.files[p].keys.split()}]
    yield from refusals(survey, ruled, lambda *file: list(rules_of(Concept.parse(*file))))


def bad_method(survey: Survey) -> InBundle:
    """A Method says which lines it fits, its lever, and a range within its cap."""
    from sluice.knowledge.methods import Method

    paths = _in_force(survey, "method")
    yield from refusals(survey, paths, lambda *file: Method.of(Concept.parse(*file)))


def bad_feedback(survey: Survey) -> InBundle:
    """A page of Feedback has a kind, an author and what its kind needs."""
    if paths := _in_force(survey, "feedback"):
        from sluice.knowledge.feedback import Feedback

        yield from refusals(survey, paths, lambda *file: Feedback.of(Concept.parse(*file)))


def bad_verdict(survey: Survey) -> InBundle:
    """Each file in `verdicts/` is a verdict, and a decided one has a reviewer and a rationale."""
    from sluice_gate.verdict import Verdict

    paths = [path for path in survey.concepts if path.startswith(VERDICTS)]
    yield from refusals(survey, paths, Verdict.parse)


RULES: tuple[BundleRule, ...] = (
    Rule("bad-project", bad_project, ERROR),
    Rule("bad-schedule", bad_schedule, ERROR),
    Rule("bad-prices", bad_prices, ERROR),
    Rule("bad-requirement", bad_requirement, ERROR),
    Rule("bad-method", bad_method, ERROR),
    Rule("bad-feedback", bad_feedback, ERROR),
    Rule("bad-verdict", bad_verdict, ERROR),
)


def refusals(
    survey: Survey, paths: Iterable[str], parse: Callable[[str, bytes], object]
) -> InBundle:
    """What `parse` refuses, at the row or the key that its message names."""
    for path in paths:
        data = survey.bundle.read(path) or b""
        try:
            parse(path, data)
        except BadInput as error:
            message = re.sub(rf"^{re.escape(path)}[:,] ", "", str(error))
            yield path, _line(data.decode(errors="replace"), message), message


def _line(text: str, message: str) -> int:
    if place := _PLACE.search(message):
        return int(place[1])
    for word in re.findall(r"^\w+(?=:| #)|(?<=[`.])\w[\w-]*(?=`)", message):
        if key := re.search(rf"^{word} *[:=]", text, re.MULTILINE):
            return text.count("\n", 0, key.start()) + 1
    return 1


def _in_force(survey: Survey, kind: str) -> list[str]:
    return [
        path
        for path, summary in survey.concepts.items()
        if summary.type.lower() == kind and summary.status.lower() != "deprecated"
    ]
