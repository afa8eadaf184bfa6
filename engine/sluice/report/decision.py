"""The decision page: what is on offer, what is asked, and what to know before relying on it."""

from collections.abc import Iterator
from decimal import Decimal

from sluice.proposals.measure import Kind
from sluice.report.changes import left_alone
from sluice.report.document import (
    Bar,
    Block,
    Card,
    Cards,
    Figure,
    Link,
    Paragraph,
    Points,
    Ranges,
    Section,
    Tag,
    share,
)
from sluice.report.standing import State
from sluice.report.subject import KINDS, Subject, count, saving, scale
from sluice.validator.totals import Total

_CHARTED = 4
"""Of each kind, so that the decision stays on one page."""


def decision(subject: Subject) -> Iterator[Block]:
    yield from (Paragraph(text, style="lead") for text in (_design(subject), _price(subject)))
    yield from (Paragraph(text, style="caution") for text in out_of_date(subject))
    yield Cards(subject.currency, [_card(subject, kind) for kind in KINDS])
    if not isinstance(found := subject.last_round, str):
        moved = (
            f"{KINDS[k].lower()} {Figure(found.package[k]['change'], signed=True)}" for k in KINDS
        )
        yield Paragraph(f"{', '.join(moved)}; {left_alone(found)}", f"Since run {found.old.id}:")
    if asked := list(_asked(subject)):
        yield Section("What to decide", [Points(asked, numbered=True)])
    if bars := [bar for kind in KINDS for bar in ranges(subject, kind)[:_CHARTED]]:
        caption = f"The largest of each kind, from downside to upside, in {subject.currency}"
        yield Ranges(caption, bars)
    if cautions := list(_cautions(subject)):
        yield Section("Before relying on these figures", [Points(cautions)])


def status(subject: Subject) -> Tag:
    inside = [subject.standing(p).state for kind in KINDS for p in subject.packaged(kind)]
    if {"adjusted", "rejected"} & set(inside):
        return Tag("Overtaken by later verdicts", "bad")
    if not inside:
        return Tag("Nothing to approve")
    if (approved := inside.count("approved")) == len(inside):
        return Tag("Approved by experts", "good")
    return Tag(f"Draft: {approved} of {len(inside)} approved by experts", "caution")


def ranges(subject: Subject, kind: Kind) -> list[Bar]:
    return [
        Bar(Link(subject.name(p), p.id), s.p10, s.nominal, s.p90, kind, p.assumed)
        for p in subject.packaged(kind)
        if (s := saving(p))
    ]


def _design(subject: Subject) -> str:
    total, whole = subject.total("design"), subject.run.record.schedule_total
    if not total.proposals:
        return f"No design change is put forward on this schedule of {subject.money(whole)}."
    later = _later(subject)
    size = f", or {share(total.nominal, whole)} of the schedule's {Figure(whole)}"
    if later > total.nominal / 10:
        years = subject.run.record.terms.study_period
        size = f" over {years} years at present value ({Figure(later)} of it in later years)"
    spent = f"after an investment of {Figure(total.investment)}" if total.investment else ""
    return (
        f"{count(len(total.proposals), 'design change')} would save the owner "
        f"{subject.money(total.nominal)}{size}, {spent or 'with no investment'}. "
        f"The downside is a {'loss' if total.p10 < 0 else 'saving'} of {Figure(abs(total.p10))}."
        f"{_assumed(total)}"
    )


def _assumed(total: Total) -> str:
    if not total.assumed:
        return ""
    if total.assumed == total.nominal:
        return " The whole saving rests on assumed ranges."
    return f" Of the net saving, {Figure(total.assumed)} rests on assumed ranges."


def _price(subject: Subject) -> str:
    total = subject.total("price")
    if not total.proposals:
        mandate = subject.run.record.mandate
        unscreened = mandate and mandate.approach
        why = ": the run kept to its mandate, and did not screen every price" if unscreened else ""
        return f"There is no price finding{why}."
    prices = count(len(total.proposals), "price")
    found = f"Apart from that, {prices} {'is' if len(total.proposals) == 1 else 'are'} high"
    if subject.awarded:
        return (
            f"{found} against the history, by {subject.money(total.nominal)}. The contract is "
            "awarded, so that is a question to ask, not a saving."
        )
    worst = f"the bids come in {Figure(abs(total.p10))} {'above' if total.p10 < 0 else 'below'}"
    return (
        f"{found} against the history: {subject.money(total.nominal)} of budget could be released. "
        f"On the downside, {worst} the estimate."
    )


def _later(subject: Subject) -> Decimal:
    parts = (p.economics.later * scale(p) for p in subject.packaged("design") if p.economics)
    return sum(parts, Decimal(0))


def _card(subject: Subject, kind: Kind) -> Card:
    total = subject.total(kind)
    price = "questions to ask" if subject.awarded else "budget to release"
    return Card(
        kind,
        KINDS[kind],
        "something else is built" if kind == "design" else price,
        Figure(total.nominal),
        [
            ("Downside (P10)", Figure(total.p10)),
            ("Upside (P90)", Figure(total.p90)),
            ("Chance of a loss", chance(total.chance_of_loss)),
            ("Investment, already deducted", Figure(total.investment)),
            ("Rests on a source", Figure(total.nominal - total.assumed)),
            ("Rests on assumed ranges", Figure(total.assumed)),
            ("Approved by experts", Figure(subject.worth(subject.packaged(kind, "approved")))),
        ],
    )


def chance(value: float) -> Figure:
    """A small risk is never rounded to none."""
    return share(value, digits=0 if value >= 0.01 or not value else 2)


def _asked(subject: Subject) -> Iterator[Paragraph]:
    open_: tuple[State, ...] = ("waiting", "decided", "persona")
    unjudged = "No expert's approval is on record."
    steps = [
        ("Adopt", subject.packaged("design", "approved"), "Experts have approved the figures."),
        ("Have experts judge", subject.packaged("design", *open_), unjudged),
    ]
    if subject.awarded:
        asked = subject.packaged("price", "approved", *open_)
        steps.append(("Ask the contractor about", asked, "Count nothing until a price is changed."))
    else:
        confirmed = "Experts agree that the estimate is high. The bids will settle it."
        steps += [
            ("Release budget on", subject.packaged("price", "approved"), confirmed),
            ("Have the estimator check", subject.packaged("price", *open_), unjudged),
        ]
    for action, proposals, why in steps:
        if proposals:
            worth = subject.money(subject.worth(proposals))
            yield Paragraph(f"{subject.listed(proposals)}, worth {worth}. {why}", action)


def out_of_date(subject: Subject) -> Iterator[str]:
    since, moved = subject.since, []
    for state in ("rejected", "adjusted"):
        if proposals := [p for kind in KINDS for p in subject.packaged(kind, state)]:
            moved.append(f"{state} {subject.listed(proposals)}")
    if moved:
        yield (
            f"Since this run, verdicts have {', and '.join(moved)}. The totals below do not show "
            "that. A run made after those verdicts are promoted does."
        )
    if since and since.schedule_changed:
        yield "The schedule has changed since this run."
    if since and since.latest_run != subject.run.id:
        yield f"There is a later run, {since.latest_run}."
    if (stop := subject.run.coverage.stop).kind != "finished":
        left = sum(row.status == "not reached" for row in subject.run.coverage.rows)
        yield f"The run stopped early ({stop.kind}). Approaches not reached: {left}."


def _cautions(subject: Subject) -> Iterator[Paragraph]:
    package = subject.run.package
    inside = [p for kind in KINDS for p in subject.packaged(kind)]
    for kind, name in KINDS.items():
        if assumed := [p for p in subject.packaged(kind) if p.assumed]:
            backed = [p for p in assumed if subject.standing(p).state == "approved"]
            text = f"No source stands behind the ranges of {subject.listed(assumed)}."
            if backed:
                text += f" Experts have approved {subject.money(subject.worth(backed))} of that."
            if len(backed) < len(assumed):
                text += " What no expert has approved is a lead, not a figure for the budget."
            yield Paragraph(text, f"Assumed {name.lower()}.")
    if package.design.proposals and package.price.proposals:
        shared = (
            f"{subject.money(package.between_kinds)} of the price findings is on work that the "
            "design changes would take away."
        )
        text = shared if package.between_kinds else "One changes the work, the other its price."
        yield Paragraph(text, "Do not add the two totals.")
    if waived := [p for p in inside if p.waivers]:
        text = f"It bears on {subject.listed(waived)}. Each sheet names the waiver and its author."
        yield Paragraph(text, "A requirement has been relaxed.")
    if revalued := [p for p in inside if subject.standing(p).revalued_from]:
        text = f"That moved {subject.listed(revalued)}. Each sheet has the expert's own figure."
        yield Paragraph(text, "The project's terms have changed since the review.")
    if lapsed := sum(row.status == "stale" for row in subject.run.coverage.rows):
        text = f"Approvals on lines that have changed since are not counted: {lapsed}."
        yield Paragraph(text, "Some approvals have lapsed.")
    if by_persona := [p for p in inside if subject.standing(p).state == "persona"]:
        text = f"That is so for {subject.listed(by_persona)}. A persona is a program."
        yield Paragraph(text, "Some approvals are a persona's, not a person's.")
    if inside:
        text = (
            "Nine times in ten the result is above the downside, provided that the ranges hold and "
            "every change is carried out. "
            "A quoted clause shows what governs a change; it does not prove compliance."
        )
        yield Paragraph(text, "These are estimates.")
    else:
        yield from map(Paragraph, subject.run.record.lacks)
