"""The nominal figures of a measure, to the cent, and its life-cycle measures."""

from collections.abc import Iterable
from decimal import Decimal
from itertools import accumulate

from sluice.proposals.proposal import Driver, Economics
from sluice.validator.cashflow import ZERO, Cashflow, discounted


def economics(flow: Cashflow, chance_of_loss: float, drivers: Iterable[Driver]) -> Economics:
    project, money = flow.project, flow.project.money
    saved = flow.saved(flow.likely, Decimal)
    falls = {line: money.round(flow.amounts[line] * part) for line, part in saved.items()}
    payments = list(flow.payments(flow.likely))
    at_once = [*falls.values(), *(money.round(p.now * value) for _, p, value in payments)]
    gross = money.total(amount for amount in at_once if amount > 0)
    costs = money.total(-amount for amount in at_once if amount < 0)
    later = money.total(payment.later * value for _, payment, value in payments)
    shared = money.round(flow.shared(gross - costs, Decimal))

    years = [gross - costs - shared, *[ZERO] * project.study_period]
    operating = ZERO
    for change, payment, value in payments:
        for year, gain in payment.yearly.items():
            years[year] += gain * value if year else 0
        operating += payment.slope * value if change.account == "operating" else 0
    invested = operating - (years[0] + later)
    sir = float(operating / invested) if money.round(invested) > 0 and operating > 0 else None

    return Economics(
        after={line: flow.amounts[line] - fall for line, fall in falls.items()},
        gross=gross,
        costs=costs,
        later=later,
        shared=shared,
        owner_share=flow.owner_share,
        chance_of_loss=round(chance_of_loss, 4),
        sir=sir and round(sir, 2),
        adjusted_return=sir and _adjusted_return(sir, project.discount_rate, project.study_period),
        payback_year=_payback(years),
        discounted_payback_year=_payback(discounted(a, y, project) for y, a in enumerate(years)),
        drivers=tuple(drivers),
    )


def nominal(figures: Economics) -> Decimal:
    return figures.gross - figures.costs + figures.later - figures.shared


def _adjusted_return(sir: float, discount_rate: Decimal, years: int) -> float:
    growth: float = (1 + float(discount_rate) / 100) * sir ** (1 / years)
    return round(100 * (growth - 1), 2)


def _payback(years: Iterable[Decimal]) -> int | None:
    """The first year from which the running total stays at or above zero."""
    totals = list(accumulate(years))
    if totals[-1] < 0:
        return None
    return max((year + 1 for year, total in enumerate(totals) if total < 0), default=0)
