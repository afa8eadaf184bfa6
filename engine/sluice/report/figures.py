"""A proposal's figures: its lines, the way to its net saving, and what is uncertain in it."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from sluice.proposals.measure import Change
from sluice.proposals.proposal import Economics, Proposal
from sluice.report import adjustment
from sluice.report.document import (
    Bar,
    Block,
    Cell,
    Facts,
    Figure,
    History,
    Paragraph,
    Table,
    Tornado,
    exact,
)
from sluice.report.footing import chance_of
from sluice.report.sharing import kept
from sluice.report.subject import Subject, amount, saving, scale
from sluice.validator.economics import nominal

_MOST_DRIVERS = 8
_MOST_HISTORIES = 3


def headline(subject: Subject, proposal: Proposal) -> Iterator[Block]:
    figures, economics = proposal.saving, proposal.economics
    if not (figures and economics):
        return
    pairs: list[tuple[str, Cell]] = [
        (f"{subject.amount_name(proposal.kind)}, {subject.currency}", Figure(figures.nominal)),
        ("Downside (P10)", Figure(figures.p10)),
        ("Upside (P90)", Figure(figures.p90)),
        *([("Investment", Figure(economics.costs))] if proposal.kind == "design" else []),
        ("Chance of a loss", chance_of(proposal)),
    ]
    yield Facts(pairs, strip=True)


def lines(subject: Subject, proposal: Proposal) -> Iterator[Table]:
    after = proposal.economics.after if proposal.economics else {}
    columns = {"After": after}
    if scale(proposal) != 1:
        columns = {"As proposed": after, "As adjusted": adjustment.targets(subject, proposal)}
    rows = [
        (
            *(line.line, line.code, line.description, exact(line.quantity), line.unit),
            exact(line.unit_price, subject.run.record.terms.money.digits),
            subject.cents(line.amount),
            *(subject.cents(column.get(line.line)) for column in columns.values()),
        )
        for line in proposal.lines
    ]
    sums = amount(proposal.lines), *(sum(each.values(), Decimal(0)) for each in columns.values())
    headers = ("Line", "Code", "Description", "Quantity", "Unit", "Unit price", "Before", *columns)
    total = ("", "", "Together", "", "", "", *map(subject.cents, sums)) if len(rows) > 1 else ()
    if rows:
        yield Table(headers, rows, total).without_empty_columns()


def steps(proposals: Sequence[Proposal]) -> dict[str, Decimal]:
    """From what the lines fall by to the net saving. The steps add up to it exactly."""
    parts = [(p.economics, saving(p).nominal) for p in proposals if p.economics]
    amounts = {
        "Gross": (e.gross for e, _ in parts),
        "Investment": (-e.costs for e, _ in parts),
        "Later years, at present value": (e.later for e, _ in parts),
        "The part that is not the owner's": (-e.shared for e, _ in parts),
        "Adjusted by verdict": (net - nominal(e) for e, net in parts),
    }
    return {name: sum(values, Decimal(0)) for name, values in amounts.items()}


def net(subject: Subject, proposal: Proposal) -> Iterator[Block]:
    if not (economics := proposal.economics):
        return
    result = subject.cents(saving(proposal).nominal)
    rows = [(name, subject.cents(value)) for name, value in steps([proposal]).items() if value]
    adjusted = scale(proposal) != 1
    if adjusted and len(rows) > 2:
        rows.insert(-1, ("Net, as proposed", subject.cents(nominal(economics))))
    if len(rows) > 1:
        yield Table(
            ("From gross to net", subject.currency),
            rows,
            (subject.amount_name(proposal.kind), result),
        )
    else:
        yield Paragraph(
            f"{subject.amount_name(proposal.kind)}: {result} {subject.currency}.", style="aside"
        )
    if economics.shared:
        yield Paragraph(f"The owner keeps {kept(proposal)}.", style="aside")
    if text := " ".join(_returns(economics)):
        yield Paragraph(text, "Before the adjustment:" * adjusted, "aside")
    if adjusted:
        yield adjustment.explanation(subject, proposal)


def _returns(economics: Economics) -> Iterator[str]:
    if economics.sir:
        yield (
            f"The savings-to-investment ratio is {economics.sir:.2f}, and the adjusted return "
            f"{economics.adjusted_return:.1f}% a year."
        )
    if year := economics.payback_year:
        discounted = economics.discounted_payback_year
        later = f"in year {discounted}" if discounted else "not within the study period"
        yield f"It pays back in year {year}; discounted, {later}."


def histories(subject: Subject, proposal: Proposal) -> Iterator[History]:
    lines = {line.line: line for line in proposal.lines}
    priced = [c for c in proposal.changes if c.evidence and c.evidence.sample and c.line in lines]
    for change in priced[:_MOST_HISTORIES]:
        line, value, evidence = lines[change.line or ""], change.range, change.evidence
        if value and evidence:
            same = change.lever == "reprice"
            what = f"Line {line.line}" if same else change.target_description or change.target
            unit = f" per {line.unit}" if line.unit and change.factor == 1 else ""
            yield History(
                f"{what} against its history, in {subject.currency}{unit}",
                proposal.kind,
                evidence.sample,
                line.unit_price if same else None,
                line.quantity and line.quantity * change.factor,
                (value.low, value.likely, value.high),
            )


def uncertainties(proposal: Proposal) -> Iterator[Block]:
    if not (economics := proposal.economics):
        return
    factor, drivers = scale(proposal), economics.drivers
    bars = [
        Bar(
            subject_of(proposal.changes[driver.change]),
            *(driver.worst * factor, saving(proposal).nominal, driver.best * factor),
            proposal.kind,
        )
        for driver in drivers[:_MOST_DRIVERS]
    ]
    if not bars:
        yield Paragraph("None is allowed for: every value is given as certain.", "Uncertainty.")
    elif len(bars) == 1:
        yield Paragraph(f"{bars[0].label} is the only value that varies.", "Uncertainty.")
    else:
        first = f"{bars[0].label} matters most: it makes {drivers[0].share:.0%} of the spread."
        yield Paragraph(first, "Uncertainty.")
        yield Tornado("How the saving moves as each range goes from its P10 to its P90", bars)


def subject_of(change: Change) -> str:
    """What a change's range is a range of."""
    if change.lever in ("reduce", "remove"):
        return f"The cut in line {change.line}"
    if change.lever == "reprice":
        return f"The unit price of line {change.line}"
    if change.lever == "substitute":
        return f"The unit price of the substitute for line {change.line}"
    yearly = "yearly " if change.lever == "recur" else ""
    flow = "spent" if change.effect == "cost" else "saved"
    return f"The {yearly}amount {flow}{f' on {change.target}' if change.target else ''}"
