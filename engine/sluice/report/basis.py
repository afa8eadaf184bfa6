"""The basis of the estimate: what the figures were made from, and by what."""

from collections.abc import Iterator
from decimal import Decimal, InvalidOperation

from sluice.proposals.wording import number
from sluice.report.advice import without_advice
from sluice.report.document import Block, Facts, Paragraph, Points, Section
from sluice.report.selection import selection
from sluice.report.sharing import shares
from sluice.report.subject import SCRIPTED, Subject, count
from sluice.validator.simulation import SAMPLES

_STAGES = {
    "design": "Design: the prices are estimates",
    "tender": "Tender: the contract is not yet awarded",
    "awarded": "Awarded: the prices are the contract's",
}
_PROPOSERS = {
    "builtin": "Built in: a ranking in code, with no language model",
    "agents": "Language models chose the lines and the clauses. Code worked out every figure",
    SCRIPTED: "A rehearsal: scripted replies stood in for the models",
}


def basis(subject: Subject) -> Iterator[Block]:
    facts = (*_sources(subject), *_terms(subject), *_making(subject))
    yield Facts([(name, value) for name, value in facts if value])
    if lacks := [Paragraph(without_advice(lack)) for lack in subject.run.record.lacks]:
        yield Section("What the run had to do without", [Points(lacks)])
    yield Section("How to read the figures", [Points(list(_glossary(subject)))])


def _sources(subject: Subject) -> Iterator[tuple[str, str]]:
    record, lines = subject.run.record, subject.schedule.values()
    page, prices = subject.page("costs/schedule.md"), subject.page("costs/prices.md")
    unpriced = sum(line.amount is None for line in lines)
    size = f"{count(len(lines), 'line')}, {subject.cents(record.schedule_total)} {record.currency}"
    yield "Schedule", size + (f"; {unpriced:,} with no price" if unpriced else "")
    yield "Source file", page.text("source")
    yield "Part used", selection(page.body)
    yield "The file's SHA-256", page.text("sha256")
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
    usual, designs = f"{number(terms.owner_share)}%", subject.ranked["design"]
    by_clause = "; ".join(shares(subject, (p for p in designs if p.shared_under)))
    otherwise = f". Otherwise {usual}" * any(not p.shared_under for p in designs)
    yield "Owner's share", by_clause + otherwise if by_clause else f"{usual} of a design saving"


def _making(subject: Subject) -> Iterator[tuple[str, str]]:
    record = subject.run.record
    mandate = record.mandate
    if mandate and mandate.approach:
        yield "Mandate", f"{mandate.objective or 'Given'} (approaches: {len(mandate.approach)})"
    else:
        scope = "Every method that fits a line, and every price against its history"
        yield "Mandate", f"{mandate.objective}. {scope}" if mandate and mandate.objective else scope
    yield "Dimensions", ", ".join(record.dimensions)
    yield "Proposer", _PROPOSERS.get(record.proposer, record.proposer)
    if record.proposer != SCRIPTED:
        models = (f"{name} ({role})" for role, name in sorted(record.models.items()))
        yield "Models", ", ".join(models)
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
        "What a figure rests on": "A proposal counts whole under its weakest range. Evidence is "
        "the schedule, single earlier prices or a method's cited source. An expert's own figure "
        "has a person behind it, and no more. A price summary gives a low, an average and a high: "
        "the width of the range is then a default, and the number of prices may be inferred. An "
        "assumed range has none of these behind it, or only a persona, which is a program.",
        "Chance of a loss": "It is only as good as the ranges. Where most of a figure is assumed "
        "or rests on a summary, a small chance is given as not known, and a large one roughly.",
        "D1, F1": "A design change's or a price finding's rank in this run. The id at the foot of "
        "its sheet stays the same from run to run.",
        "Rounding": f"Summaries show whole {subject.currency}, so their rows may not add up "
        "exactly. The sheets and the package are exact.",
    }
    return (Paragraph(text, f"{term}.") for term, text in meanings.items())
