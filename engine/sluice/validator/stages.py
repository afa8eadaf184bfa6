"""The validator: do the numbers hold? Each stage gives a reason to say no, or None."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from sluice.knowledge.project import Project
from sluice.proposals.measure import AMOUNT_LEVERS, LARGEST, Change, Measure
from sluice.proposals.proposal import Economics, Judgement, Saving
from sluice.proposals.wording import amount, name, number
from sluice.validator import simulation
from sluice.validator.cashflow import HUNDRED, Cashflow, Cut, last_year
from sluice.validator.economics import economics, nominal
from sluice_gate.policy import Tolerances
from sluice_gate.schedule import Line


@dataclass
class Case:
    """A measure and what it is held against. The simulation fills in the figures."""

    measure: Measure
    schedule: Mapping[str, Line]
    project: Project
    tolerances: Tolerances
    owner_share: Decimal = HUNDRED
    cap: Decimal | None = None
    """The most that the measure's method may take of a line, in percent."""
    saving: Saving | None = None
    economics: Economics | None = None

    @cached_property
    def flow(self) -> Cashflow:
        return Cashflow(self.measure.changes, self.schedule, self.project, self.owner_share)

    @property
    def on_lines(self) -> list[Change]:
        return [change for change in self.measure.changes if change.lever not in AMOUNT_LEVERS]


def shape(case: Case) -> str | None:
    changes, period = case.measure.changes, case.project.study_period
    if {"reprice"} < {change.lever for change in changes}:
        return "A price finding and a design change are never added. Make them two proposals."
    for change in changes:
        if change.lever == "reduce" and change.range and change.range.high > HUNDRED:
            return f"A line cannot fall by {number(change.range.high)}%. Stay within 0 to 100."
        end = max(change.year, last_year(change, case.project))
        if change.lever in AMOUNT_LEVERS and end > period:
            return (
                f"Year {end} is past the study period of {period} years. "
                "Bring it forward, or lengthen `study_period` in project.md."
            )
    return None


def cost_lines(case: Case) -> str | None:
    for change in case.on_lines:
        code = change.stated and change.stated.code
        if change.line is None:
            if same := [line.line for line in case.schedule.values() if line.code == code]:
                return f"Lines {', '.join(same)} all have the code {code}. Name one by `line`."
            return (
                f"No line of the schedule has the code {code!r}. Give a cost code from "
                "costs/schedule.csv, not a word or a clause number."
            )
        line = case.schedule.get(change.line)
        if line is None:
            return f"The schedule has no line {change.line!r}. Take it from costs/schedule.csv."
        if code and code != line.code:
            return f"The code {code} is not that of {name(line)}. Correct `line` or `code`."
        if not line.amount or line.amount < 0:
            return f"There is no cost on {name(line)} to save. Choose a line with an amount."
    return None


def stated_figures(case: Case) -> str | None:
    for change in case.on_lines:
        line = case.schedule[change.line or ""]
        for field in ("quantity", "unit_price"):
            said, actual = getattr(change.stated, field, None), getattr(line, field)
            if said is not None and (actual is None or not case.tolerances.agree(said, actual)):
                return (
                    f"The {field.replace('_', ' ')} of {name(line)} is stated as {number(said)}, "
                    f"but the schedule has {'none' if actual is None else number(actual)}. "
                    f"Correct it to within {case.tolerances.stated:g}%, or leave it out."
                )
    return None


def caps(case: Case) -> str | None:
    """At the top of its ranges, the measure asks no more than its lines can give."""
    flow = case.flow
    if reason := _out_of_scale(case):
        return reason
    cuts = [
        (cut.line, max(float(cut.base + cut.slope * end) for end in (value.low, value.high)) * 100)
        for cut, value in zip(flow.effects, flow.ranges, strict=True)
        if isinstance(cut, Cut)
    ]
    replaced = [c.line for c in case.on_lines if c.lever in ("substitute", "reprice")]
    if twice := next((line for line in replaced if line and replaced.count(line) > 1), None):
        return f"Two changes give {name(case.schedule[twice])} a new price. Keep one."
    cap = HUNDRED if case.cap is None else case.cap
    for line, (asked, most) in _most_given(cuts, float(cap)).items():
        if asked > most + 1e-6:
            limit = (
                f"the method {case.measure.method} allows" if cap < HUNDRED else "a line can give"
            )
            return (
                f"The changes take up to {asked:.4g}% of {name(case.schedule[line])}, "
                f"but {limit} at most {most:.4g}%. Lower the range."
            )
    return None


def _out_of_scale(case: Case) -> str | None:
    flow = case.flow
    highs = [value.high for value in flow.ranges]
    if gain := sum(max(payment.now, 0) * high for _, payment, high in flow.payments(highs)):
        whole = case.project.money.total(line.amount for line in case.schedule.values())
        if gain > whole:
            return f"A one-off saving cannot be more than the whole schedule, {amount(whole)}."
    weights = (
        flow.amounts[e.line] * e.slope if isinstance(e, Cut) else e.slope for e in flow.effects
    )
    if any(abs(weight * high) >= LARGEST for weight, high in zip(weights, highs, strict=True)):
        return "A change comes to more than any project costs. Check its figures and escalation."
    return None


def _most_given(cuts: list[tuple[str, float]], cap: float) -> dict[str, tuple[float, float]]:
    """For each line, the percentage asked of it and the most of that which it can give."""
    import pulp

    from sluice.validator.solver import solve

    programme = pulp.LpProblem("ceiling", pulp.LpMaximize)
    takes: dict[str, list[pulp.LpVariable]] = {}
    for at, (line, percent) in enumerate(cuts):
        if percent > 0:
            takes.setdefault(line, []).append(programme.add_variable(f"cut{at}", 0, percent))
    if not takes:
        return {}
    programme += pulp.lpSum(take for on_line in takes.values() for take in on_line)
    for on_line in takes.values():
        programme += pulp.lpSum(on_line) <= cap
    solve(programme)
    return {
        line: (sum(take.upBound for take in on_line), sum(take.value() for take in on_line))
        for line, on_line in takes.items()
    }


def simulate(case: Case) -> None:
    values = simulation.draw(case.flow, case.tolerances.correlation)
    net = case.flow.net(values)
    drivers = simulation.drivers(case.flow, values, net)
    case.economics = economics(case.flow, simulation.chance_of_loss(net), drivers)
    spread = simulation.summary(net, case.project.money)
    case.saving = Saving(nominal=nominal(case.economics), **spread)


def claim(case: Case) -> str | None:
    assert case.saving
    claimed, most = case.measure.claimed_saving, min(case.saving.nominal, case.saving.p90)
    if claimed is None or claimed <= most:
        return None
    return (
        f"The claim of {amount(claimed)} is more than the figures bear: the nominal saving is "
        f"{amount(case.saving.nominal)} and P90 is {amount(case.saving.p90)}. "
        f"Claim at most {amount(most)}."
    )


def risk(case: Case) -> str | None:
    assert case.saving
    assert case.economics
    chance, limit = round(100 * case.economics.chance_of_loss, 2), case.tolerances.chance_of_loss
    if case.saving.nominal <= 0:
        return (
            f"It saves nothing: at the likely values the net is {amount(case.saving.nominal)}. "
            "It needs a larger cut or a lower cost."
        )
    if chance > limit:
        return (
            f"The chance of a loss is {chance:.3g}%, above the policy's {limit:g}%. "
            "Narrow the ranges with evidence, or lower the costs."
        )
    return None


STAGES: dict[str, Callable[[Case], str | None]] = {
    "shape": shape,
    "lines": cost_lines,
    "stated figures": stated_figures,
    "caps": caps,
    "simulation": simulate,
    "claim": claim,
    "risk": risk,
}


def validate(case: Case) -> Judgement:
    """The first stage to say no decides. Arithmetic waits until every change has a range."""
    changes = case.measure.changes
    for stage, objection in STAGES.items():
        if objection is caps and not (changes and all(change.range for change in changes)):
            return Judgement(reason="There are no figures to judge.")
        if reason := objection(case):
            return Judgement(result="rejected", stage=stage, reason=reason)
    return Judgement(result="passed")
