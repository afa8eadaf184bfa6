"""The decision page: what is on offer, what is asked, and what to know before relying on it."""

from collections.abc import Iterable, Iterator
from decimal import Decimal

from sluice.proposals.measure import Kind
from sluice.proposals.proposal import Proposal
from sluice.proposals.wording import number
from sluice.report.cautions import cautions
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
from sluice.report.footing import FOOTINGS, WEAK, Footing, chance, footing, parts
from sluice.report.standing import State
from sluice.report.subject import KINDS, SCRIPTED, Subject, count, saving, scale

_CHARTED = 3
"""Of each kind, so that the decision stays on one page."""
_WEAKNESSES: dict[Footing, str] = {
    "summary": "rests only on a published summary of prices",
    "assumed": "rests on assumed ranges",
}


def decision(subject: Subject) -> Iterator[Block]:
    yield from (Paragraph(text, style="lead") for text in (_design(subject), _price(subject)))
    yield from (Paragraph(text, style="caution") for text in notices(subject))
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
    if points := list(cautions(subject)):
        yield Section("Before relying on these figures", [Points(points)])


def status(subject: Subject) -> Tag:
    inside = [subject.standing(p).state for p in subject.inside]
    if {"adjusted", "rejected"} & set(inside):
        return Tag("Overtaken by later verdicts", "bad")
    if not inside:
        return Tag("Nothing to approve")
    if (approved := inside.count("approved")) == len(inside):
        return Tag("Approved by experts", "good")
    return Tag(f"Draft: {approved} of {len(inside)} approved by experts", "caution")


def ranges(subject: Subject, kind: Kind) -> list[Bar]:
    return [
        Bar(Link(subject.name(p), p.id), s.p10, s.nominal, s.p90, kind, footing(p) in WEAK)
        for p in subject.packaged(kind)
        if (s := saving(p))
    ]


def _design(subject: Subject) -> str:
    total, whole = subject.total("design"), subject.run.record.schedule_total
    if not total.proposals:
        return f"No design change is put forward on this schedule of {subject.money(whole)}."
    size = f"or {share(total.nominal, whole)} of the schedule's {Figure(whole)}"
    terms, timing = subject.run.record.terms, ""
    if later := _later(subject.packaged("design")):
        years, rate = count(terms.study_period, "year"), number(terms.discount_rate)
        size = f"as a present value over {years} at {rate}%"
        flow = "includes savings" if later > 0 else "is net of costs"
        adjusted = any(scale(p) != 1 and _later([p]) for p in subject.packaged("design"))
        unadjusted = ", as calculated before the experts' adjustments" * adjusted
        timing = f" That {flow} of {Figure(abs(later))} in later years{unadjusted}."
    spent = f"after an investment of {Figure(total.investment)}" if total.investment else ""
    return (
        f"{count(len(total.proposals), 'design change')} would save the owner "
        f"{subject.money(total.nominal)}, {size}, {spent or 'with no investment'}."
        f"{timing} The downside is a {'loss' if total.p10 < 0 else 'saving'} of "
        f"{Figure(abs(total.p10))}.{_weakness(subject, 'design')}"
    )


def _parts(subject: Subject, kind: Kind) -> dict[Footing, Decimal]:
    return parts(subject.packaged(kind), subject.run.record.terms)


def _weakness(subject: Subject, kind: Kind) -> str:
    found, whole = _parts(subject, kind), subject.total(kind).nominal
    said = [
        f"{'The whole total' if found[name] == whole else Figure(found[name])} {words}"
        for name, words in _WEAKNESSES.items()
        if found[name]
    ]
    opening = "" if whole in found.values() else "Of the total, "
    return f" {opening}{', and '.join(said)}." if said else ""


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
            f"{_weakness(subject, 'price')}"
        )
    downside = (
        f"that these lines cost {Figure(-total.p10)} more than the estimate"
        if total.p10 < 0
        else f"a release of {Figure(total.p10)}"
    )
    return (
        f"{found} against the history: {subject.money(total.nominal)} of budget could be released."
        f" The downside is {downside}.{_weakness(subject, 'price')}"
    )


def _later(proposals: Iterable[Proposal]) -> Decimal:
    return sum((p.economics.later for p in proposals if p.economics), Decimal(0))


def _card(subject: Subject, kind: Kind) -> Card:
    total, found = subject.total(kind), _parts(subject, kind)
    weak = sum(found[name] for name in WEAK) > total.nominal / 2
    price = "questions to ask" if subject.awarded else "budget to release"
    return Card(
        kind,
        KINDS[kind],
        "something else is built" if kind == "design" else price,
        Figure(total.nominal),
        [
            ("Downside (P10)", Figure(total.p10)),
            ("Upside (P90)", Figure(total.p90)),
            ("Chance of a loss", chance(total.chance_of_loss, weak) if total.proposals else None),
            ("Investment, already deducted", Figure(total.investment)),
            *((label, Figure(found[name])) for name, label in FOOTINGS.items()),
            ("Approved by experts", Figure(subject.worth(subject.packaged(kind, "approved")))),
        ],
    )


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


def notices(subject: Subject) -> Iterator[str]:
    since, moved = subject.since, []
    for state in ("rejected", "adjusted"):
        if proposals := [p for kind in KINDS for p in subject.packaged(kind, state)]:
            moved.append(f"{state} {subject.listed(proposals)}")
    if moved:
        yield (
            f"Since this run, verdicts have {', and '.join(moved)}. The totals below do not show "
            "that. The next round will, once those verdicts are on the record."
        )
    if subject.run.record.proposer == SCRIPTED:
        yield "This run is a rehearsal: scripted replies stood in for the models."
    if since and since.schedule_changed:
        yield "The schedule has changed since this run."
    if since and since.latest_run != subject.run.id:
        yield f"There is a later run, {since.latest_run}."
    if (stop := subject.run.coverage.stop).kind != "finished":
        left = sum(row.status == "not reached" for row in subject.run.coverage.rows)
        yield f"The run stopped early ({stop.kind}). Approaches not reached: {left}."
