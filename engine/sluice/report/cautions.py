"""What to know before relying on the decision page's figures."""

from collections.abc import Iterator

from sluice.report.advice import without_advice
from sluice.report.document import Figure, Paragraph
from sluice.report.footing import footing
from sluice.report.sharing import shares
from sluice.report.subject import KINDS, Subject, saving


def cautions(subject: Subject) -> Iterator[Paragraph]:
    if not subject.run.packaged:
        yield from (Paragraph(without_advice(lack)) for lack in subject.run.record.lacks)
    for find in _POINTS:
        yield from find(subject)


def _assumed(subject: Subject) -> Iterator[Paragraph]:
    for kind, name in KINDS.items():
        if assumed := [p for p in subject.packaged(kind) if p.assumed]:
            backed = [p for p in assumed if subject.standing(p).state == "approved"]
            text = f"No evidence or expert stands behind the ranges of {subject.listed(assumed)}."
            if backed:
                text += f" Experts have approved {subject.money(subject.worth(backed))} of that."
            if len(backed) < len(assumed):
                text += " What no expert has approved is a lead, not a figure for the budget."
            yield Paragraph(text, f"Assumed {name.lower()}.")


def _summarised(subject: Subject) -> Iterator[Paragraph]:
    if found := [p for p in subject.inside if footing(p) == "summary"]:
        widest = max(found, key=lambda p: saving(p).p90 - saving(p).p10)
        yield Paragraph(
            f"For {subject.listed(found)} there is a published low, average and high, but no "
            "single bids, so the width of the range is a default. "
            f"{subject.refs[widest.id]} could come to anything from {Figure(saving(widest).p10)} "
            f"to {Figure(saving(widest).p90)}. Get bid prices or a quote first.",
            "A price summary only.",
        )


def _shared(subject: Subject) -> Iterator[Paragraph]:
    if found := "; and ".join(shares(subject, subject.packaged("design"))):
        text = f"The owner keeps {found}. The figures show only the owner's part."
        yield Paragraph(text, "The saving is shared.")


def _two_totals(subject: Subject) -> Iterator[Paragraph]:
    package = subject.run.package
    if package.design.proposals and package.price.proposals:
        shared = (
            f"{subject.money(package.between_kinds)} of the price findings is on work that the "
            "design changes would take away."
        )
        text = shared if package.between_kinds else "One changes the work, the other its price."
        yield Paragraph(text, "Do not add the two totals.")


def _waived(subject: Subject) -> Iterator[Paragraph]:
    if waived := [p for p in subject.inside if p.waivers]:
        text = f"It bears on {subject.listed(waived)}. Each sheet names the waiver and its author."
        yield Paragraph(text, "A requirement has been relaxed.")


def _approvals(subject: Subject) -> Iterator[Paragraph]:
    if revalued := [p for p in subject.inside if subject.standing(p).revalued_from]:
        text = f"That moved {subject.listed(revalued)}. Each sheet has the expert's own figure."
        yield Paragraph(text, "The project's terms have changed since the review.")
    if lapsed := sum(row.status == "stale" for row in subject.run.coverage.rows):
        text = f"Approvals on lines that have changed since are not counted: {lapsed}."
        yield Paragraph(text, "Some approvals have lapsed.")
    if by_persona := [p for p in subject.inside if subject.standing(p).state == "persona"]:
        text = f"That is so for {subject.listed(by_persona)}. A persona is a program."
        yield Paragraph(text, "Some approvals are a persona's, not a person's.")


def _estimates(subject: Subject) -> Iterator[Paragraph]:
    if subject.run.packaged:
        yield Paragraph(
            "Nine times in ten the result is above the downside, provided that the ranges hold and "
            "every change is carried out. "
            "A quoted clause shows what governs a change; it does not prove compliance.",
            "These are estimates.",
        )


_POINTS = (_assumed, _summarised, _shared, _two_totals, _waived, _approvals, _estimates)
