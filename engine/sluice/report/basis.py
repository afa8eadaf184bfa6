"""The basis of the estimate: what the figures were made from, and by what."""

from collections.abc import Iterator
from decimal import Decimal, InvalidOperation

from sluice.proposals.wording import number
from sluice.report.document import Block, Facts, Paragraph, Points, Section
from sluice.report.subject import Subject, count
from sluice.validator.simulation import SAMPLES

_STAGES = {
    "design": "Design: the prices are estimates",
    "tender": "Tender: the contract is not yet awarded",
    "awarded": "Awarded: the prices are the contract's",
}


def basis(subject: Subject) -> Iterator[Block]:
    facts = (*_sources(subject), *_terms(subject), *_making(subject))
    yield Facts([(name, value) for name, value in facts if value])
    if lacks := subject.run.record.lacks:
        yield Section("What the run had to do without", [Points([*map(Paragraph, lacks)])])
    yield Section("How to read the figures", [Points(list(_glossary(subject)))])


def _sources(subject: Subject) -> Iterator[tuple[str, str]]:
    record, lines = subject.run.record, subject.schedule.values()
    page, prices = subject.page("costs/schedule.md"), subject.page("costs/prices.md")
    unpriced = sum(line.amount is None for line in lines)
    size = f"{count(len(lines), 'line')}, {subject.cents(record.schedule_total)} {record.currency}"
    yield "Schedule", size + (f"; {unpriced:,} with no price" if unpriced else "")
    yield "Source file", page.text("source")
    yield "Its SHA-256", page.text("sha256")
    yield (
        "Reconciliation",
        _reconciliation(subject, page.text("total"), page.text("reconciliation")),
    )
    rows = prices.text("rows")
    history = (prices.text("source"), count(int(rows), "row") if rows.isdecimal() else "")
    yield "Price history", ", ".join(filter(None, history))
    for library in record.terms.libraries:
        yield f"Library {library.name}", f"At commit {library.wiki}"


def _reconciliation(subject: Subject, stated: str, sentence: str) -> str:
    try:
        imported = Decimal(stated)
    except InvalidOperation:
        return sentence or "None is on record: the schedule was not imported from a file."
    if imported.is_finite() and imported != subject.run.record.schedule_total:
        return f"The schedule was edited after its import, which came to {subject.cents(imported)}."
    return sentence


def _terms(subject: Subject) -> Iterator[tuple[str, str]]:
    terms = subject.run.record.terms
    yield "Stage", _STAGES[terms.stage]
    rate = f"{number(terms.discount_rate)}% a year, real"
    yield "Discount rate", f"{rate}, over a study period of {count(terms.study_period, 'year')}"
    yield "Owner's share", f"{number(terms.owner_share)}% of a saving, unless a clause gives less"


def _making(subject: Subject) -> Iterator[tuple[str, str]]:
    record = subject.run.record
    mandate = record.mandate
    if mandate and mandate.approach:
        yield "Mandate", f"{mandate.objective or 'Given'} (approaches: {len(mandate.approach)})"
    else:
        scope = "Every method that fits a line, and every price against its history"
        yield "Mandate", f"{mandate.objective}. {scope}" if mandate and mandate.objective else scope
    yield "Dimensions", ", ".join(record.dimensions)
    builtin = "Built in: a ranking in code, with no language model"
    yield "Proposer", builtin if record.proposer == "builtin" else record.proposer
    yield "Models", ", ".join(f"{name} ({role})" for role, name in sorted(record.models.items()))
    yield "Tokens", f"{record.tokens:,}" if record.tokens else ""
    unkeyed = len(record.recall.unkeyed)
    recalled = f"{record.recall.verdicts or 'None'}"
    yield "Verdicts recalled", recalled + (f"; {unkeyed} more match no proposal" if unkeyed else "")
    yield "Wiki commit", record.wiki
    yield "Run", f"{record.run}, with version {record.calculation} of the calculation"


def _glossary(subject: Subject) -> Iterator[Paragraph]:
    tolerances = subject.policy.tolerances
    meanings = {
        "Net saving": "What the owner keeps after the cost of making the change, at present "
        "value, with every range at its likely value. Code works it out from the schedule; no "
        "model supplies a quantity or a price.",
        "P10 and P90": f"The saving is below P10 in one of ten trials, and above P90 in one of "
        f"ten. There are {SAMPLES:,} trials, in which the ranges move together with a correlation "
        f"of {tolerances.correlation:g}. A proposal with more than a "
        f"{tolerances.chance_of_loss:g}% chance of a loss is rejected.",
        "Assumed": "At least one of the proposal's ranges has no price history, cited source or "
        "expert behind it. Its whole saving then counts as assumed.",
        "D1, F1": "A design change's or a price finding's rank in this run. The id at the foot of "
        "its sheet stays the same from run to run.",
        "Rounding": f"Summaries show whole {subject.currency}, so their rows may not add up "
        "exactly. The sheets and the package are exact.",
    }
    return (Paragraph(text, f"{term}.") for term, text in meanings.items())
