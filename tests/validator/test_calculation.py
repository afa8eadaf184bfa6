import json
from decimal import Decimal
from math import sqrt

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from okf_tools.errors import BadInput
from sluice.costs.money import Currency
from sluice.knowledge.project import Project
from sluice.proposals.measure import Change, Measure, Range
from sluice.runs.outside import current_wiki, validate
from sluice.validator import simulation
from sluice.validator.stages import Case, simulate
from sluice_gate import schedule
from sluice_gate.policy import Tolerances
from tests.projects import LINES, line, make, terms
from tests.validator.changes import change

SCHEDULE = {each.line: each for each in LINES}


def figures(*changes, correlation=0.5, share=100, lines=SCHEDULE, **project):
    measure = Measure(approach="a", text="", changes=changes)
    project = Project(id="p", title="p", **project)
    case = Case(measure, lines, project, Tolerances(correlation=correlation), Decimal(share))
    simulate(case)
    return case


@pytest.mark.parametrize(
    ("changes", "nominal"),
    [
        ([change("reduce", 10, "1")], "20000.00"),
        ([change("reduce", 30, "1"), change("reduce", 30, "1")], "102000.00"),
        ([change("remove", 100, "4")], "50000.00"),
        ([change("substitute", 3, "4")], "35000.00"),
        ([change("substitute", 3, "4", factor=2, part=50)], "10000.00"),
        ([change("reprice", 150, "5")], "50000.00"),
        ([change("reduce", 10, "1"), change("add", 5000)], "15000.00"),
        ([change("add", 1030, year=1, effect="saving")], "1000.00"),
        ([change("recur", 1000, year=1, effect="saving")], "17413.15"),
        ([change("recur", 1000, year=3, years=2, effect="saving")], "1803.63"),
        ([change("recur", 1000, year=1, effect="saving", escalation=[3])], "25000.00"),
    ],
)
def test_each_lever_gives_its_net_saving(changes, nominal):
    saving = figures(*changes).saving
    assert {str(value) for _, value in saving} == {nominal}


def test_a_triangular_range_agrees_with_its_closed_form():
    saving = figures(change("reduce", (5, 10, 20), "1")).saving
    percent = {
        "mean": 35 / 3,
        "p10": 5 + sqrt(0.1 * 15 * 5),
        "p50": 20 - sqrt(0.5 * 15 * 10),
        "p90": 20 - sqrt(0.1 * 15 * 10),
    }
    for name, expected in percent.items():
        assert float(getattr(saving, name)) == pytest.approx(2000 * expected, abs=0.02)


def test_the_chance_of_a_loss_agrees_with_its_closed_form():
    case = figures(change("reduce", (5, 10, 20), "1"), change("add", 16000))
    assert case.economics.chance_of_loss == pytest.approx((8 - 5) ** 2 / (15 * 5), abs=1e-4)


def test_quantiles_from_evidence_replace_the_triangle():
    value = Range(low=100, likely=150, high=200, basis="history", quantiles=(100, 120, 200))
    saving = figures(Change(lever="reprice", line="5", range=value)).saving
    assert [float(saving.p10), float(saving.p50), float(saving.p90)] == pytest.approx(
        [16000, 80000, 96000], abs=5
    )


@pytest.mark.parametrize("correlation", [0, 0.5, 1])
def test_the_spread_of_a_sum_follows_the_correlation(correlation):
    gain, cost = change("add", (0, 3000, 6000), effect="saving"), change("add", (0, 1000, 2000))
    case = figures(gain, cost, correlation=correlation)
    net = case.flow.net(simulation.draw(case.flow, correlation))
    a, b = 3000 / sqrt(6), 1000 / sqrt(6)
    variance = a * a + b * b + 2 * correlation * a * b
    assert np.std(net) == pytest.approx(sqrt(variance), rel=0.025)
    first, second = case.economics.drivers
    assert (first.change, second.change) == (0, 1)
    assert first.share == pytest.approx((a * a + correlation * a * b) / variance, abs=0.015)
    assert first.share + second.share == pytest.approx(1, abs=0.002)
    assert (second.worst, second.best) == (Decimal("1447.21"), Decimal("2552.79"))


def test_the_samples_are_pinned_so_that_an_audit_can_repeat_them():
    """If this moves, so do recorded figures: raise CALCULATION."""
    saving = figures(change("reduce", (5, 10, 20), "1"), change("add", (1000, 2000, 5000))).saving
    assert [str(value) for _, value in saving] == [
        "18000.00",
        "20666.67",
        "12241.33",
        "20038.06",
        "30147.47",
    ]


def test_the_contractor_shares_the_net_gain_but_no_loss_and_no_later_year():
    yearly = change("add", 1030, year=1, effect="saving")
    gain = figures(change("reduce", 10, "1"), change("add", 4000), yearly, share=50)
    assert gain.saving.nominal == gain.saving.mean == Decimal("9000.00")
    parts = gain.economics
    assert (parts.gross, parts.costs, parts.later, parts.shared) == (20000, 4000, 1000, 8000)
    loss = figures(change("add", 400), yearly, share=50)
    assert loss.saving.nominal == loss.saving.mean == Decimal("600.00")


def test_a_dearer_substitute_is_an_investment_that_its_yearly_saving_pays_back():
    yearly = change("recur", 2000, year=1, effect="saving", account="operating")
    found = figures(change("substitute", 12, "4"), yearly, study_period=10).economics
    assert (found.gross, found.costs, found.sir, found.adjusted_return) == (0, 10000, 1.71, 8.65)
    assert (found.payback_year, found.discounted_payback_year) == (5, 6)


def test_a_saving_that_needs_no_investment_has_no_ratio_and_a_loss_never_pays_back():
    free = figures(change("reduce", 10, "1")).economics
    assert (free.sir, free.adjusted_return, free.payback_year) == (None, None, 0)
    assert figures(change("add", 10)).economics.payback_year is None


def test_each_amount_is_rounded_half_up_before_it_is_added():
    lines = {n: line(n, "", "", "EA", "1", "0.25") for n in "ab"}
    case = figures(change("reduce", 50, "a"), change("reduce", 50, "b"), lines=lines)
    assert case.saving.nominal == Decimal("0.26")


@pytest.mark.parametrize(
    ("code", "amount", "rounded"),
    [
        ("usd", "2.675", "2.68"),
        ("USD", "-0.001", "0.00"),
        ("JPY", "2.5", "3"),
        ("KWD", "1", "1.000"),
    ],
)
def test_money_is_rounded_to_its_own_minor_unit(code, amount, rounded):
    assert str(Currency.of(code).round(Decimal(amount))) == rounded


def test_a_total_adds_rounded_amounts_and_passes_over_unpriced_lines():
    usd = Currency.of("USD")
    assert str(usd.total([Decimal("0.125"), None, Decimal("0.125")])) == "0.26"
    assert str(usd.total([])) == "0.00"


def test_an_unknown_currency_is_refused():
    with pytest.raises(BadInput, match="'KR' is not a currency"):
        Currency.of("kr")


def test_amounts_under_one_unit_count_as_gains_and_as_costs():
    found = figures(change("add", "0.75", effect="saving"), change("add", "0.25")).economics
    assert (found.gross, found.costs) == (Decimal("0.75"), Decimal("0.25"))


def test_each_year_has_its_own_escalation_and_the_last_rate_continues():
    yearly = change("recur", 1000, year=1, years=4, effect="saving", escalation=[10, 20, 50])
    assert figures(yearly, discount_rate=0).saving.nominal == 1100 + 1320 + 1980 + 2970


@pytest.mark.parametrize(
    ("cost", "yearly", "sir", "payback"),
    [
        ("0.50", "0.08", 1.6, 7),
        ("100", "10", 1.0, 10),
        ("100", "9.95", 0.99, None),
        ("100", "0", None, None),
        ("0", "10", None, 0),
    ],
)
def test_the_ratio_and_the_payback_at_their_edges(cost, yearly, sir, payback):
    saving = change("recur", yearly, year=1, effect="saving", account="operating")
    found = figures(change("add", cost), saving, study_period=10, discount_rate=0).economics
    assert (found.sir, found.payback_year) == (sir, payback)


def test_the_contractor_s_share_pays_nothing_back():
    changes = change("add", 100, effect="saving"), change("add", 60, year=1)
    assert figures(*changes, share=50).economics.payback_year is None


def test_a_later_replacement_is_part_of_the_investment():
    saving = change("recur", 30, year=1, effect="saving", account="operating")
    changes = change("add", 100), change("add", 50, year=5), saving
    found = figures(*changes, study_period=10, discount_rate=0).economics
    assert (found.sir, found.payback_year) == (2, 4)


def test_a_loss_of_a_cent_is_a_loss_and_breaking_even_is_not():
    gain = change("add", 1, effect="saving")
    chances = [figures(gain, change("add", n)).economics.chance_of_loss for n in ("1.01", "1")]
    assert chances == [1, 0]


def test_a_driver_s_share_follows_its_spread_and_not_its_size():
    small, large = (change("add", (n, n + 50, n + 100)) for n in (0, 9000))
    found = figures(small, large, correlation=1).economics.drivers
    assert [driver.share for driver in found] == [0.5, 0.5]


def test_a_driver_is_any_change_that_moves_the_saving_however_little():
    narrow = change("add", ("1", "1.5", "2"), effect="saving")
    (driver,) = figures(change("add", 1), narrow).economics.drivers
    assert (driver.change, driver.share) == (1, 1)
    assert (driver.worst, driver.best) == (Decimal("0.22"), Decimal("0.78"))
    assert (
        figures(change("remove", 100, "1"), change("reduce", (1, 2, 3), "1")).economics.drivers
        == ()
    )


percentages = st.lists(st.integers(0, 100), min_size=3, max_size=3).map(sorted).map(tuple)


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from("123"), percentages), min_size=1, max_size=4))
def test_no_set_of_cuts_saves_more_than_its_lines_cost(cuts):
    case = figures(*(change("reduce", percent, at) for at, percent in cuts))
    most, saving = sum(SCHEDULE[at].amount for at in {at for at, _ in cuts}), case.saving
    assert 0 <= saving.p10 <= saving.p50 <= saving.p90 <= most
    assert saving.nominal == most - sum(case.economics.after.values())


def test_the_nist_heat_pump_is_reproduced(real_data, tmp_path):
    example = json.loads((real_data / "worked" / "nist-heat-pump.json").read_text())
    base, new, published = example["base"], example["alternative"], example["published"]
    system = line(1, "203-100", "Heating system", "EA", 1, base["investment"])
    project = terms(study_period=example["study_years"], discount_rate=3)
    repo = make(tmp_path / "house", project, {"costs/schedule.csv": schedule.dump([system])})
    energy = round((base["kwh"] - new["kwh"]) * example["price_per_kwh"], 2)
    residual = new["residual_year_15"] - base["residual_year_15"]
    changes = [
        {"lever": "substitute", "line": 1, "item": "heat pump", "price": new["investment"]},
        {"lever": "recur", "saving": energy, "escalation": example["escalation_pct_years_1_15"]},
        {"lever": "recur", "cost": new["annual_om"] - base["annual_om"]},
        {"lever": "add", "saving": base["one_off_om"]["10"], "year": 10, "account": "operating"},
        {"lever": "add", "cost": new["one_off_om"]["8"], "year": 8, "account": "operating"},
        {"lever": "add", "saving": base["replacement"]["10"], "year": 10},
        {"lever": "add", "saving": residual, "year": 15},
    ]
    proposal = validate({"text": "A heat pump", "change": changes}, current_wiki(repo))
    found = proposal.economics
    assert round(proposal.saving.nominal) == published["net_savings"]
    assert (found.sir, found.adjusted_return) == (published["sir"], published["airr_pct"])
    assert found.payback_year == published["simple_payback_year"]
    assert found.discounted_payback_year == published["discounted_payback_year"]
