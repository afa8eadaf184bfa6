from datetime import date
from decimal import Decimal

import pytest

from okf_tools.errors import BadInput
from sluice.costs import history
from sluice.prices.backtest import back_test
from sluice.prices.scores import Score
from sluice_gate import schedule
from sluice_gate.schedule import Line


@pytest.mark.parametrize(("error", "site"), [(0.5, 0.1), (0.35, 0.3)])
def test_claims_come_true_in_markets_unlike_each_other(lettings, error, site):
    test = back_test(lettings(error, site, projects=240))
    score = Score.of(test.findings)
    assert (test.stage, test.split) == ("design", date(2024, 9, 1))
    assert score.findings > 100
    assert 0.9 < score.ratio < 1.1
    assert 0.73 < score.covered < 0.87
    assert score.lower > 0.82


def test_estimates_that_know_the_site_fool_the_rule_and_not_the_model(lettings):
    test = back_test(lettings(0.03, 0.4))
    assert Score.of(test.rule).claimed > 1_000_000
    assert Score.of(test.rule).ratio < 0.1
    assert Score.of(test.findings).claimed < 20_000


def test_outcomes_after_the_split_change_no_claim(lettings):
    prices = lettings(0.4, 0.1, projects=36)
    halved = [
        row._replace(unit_price=row.unit_price / 2)
        if row.date > "2024-09" and row.role != "estimate"
        else row
        for row in prices
    ]
    before, after = (Score.of(back_test(rows).findings) for rows in (prices, halved))
    assert after.claimed == before.claimed
    assert after.realised > before.realised


def test_one_letting_without_estimates_checks_winning_bids_against_rivals(lettings):
    bids = [row._replace(date="") for row in lettings(0.4, 0.1, 12) if row.role != "estimate"]
    test = back_test(bids)
    assert (test.stage, test.split, test.projects) == ("awarded", None, 12)


def test_a_history_that_cannot_be_tested_says_why(lettings):
    prices = lettings(0.4, 0.1, projects=12)
    with pytest.raises(BadInput, match="both an estimate and a winning bid"):
        back_test([row for row in prices if row.role == "awarded"])
    with pytest.raises(BadInput, match=r"ends on 2024-12-01.*--split"):
        back_test(prices, date(2025, 1, 1))


def test_the_back_test_scores_the_very_findings_that_a_run_reports(lettings, sluice, tmp_path):
    prices = [row for row in lettings(0.5, 0.1, projects=36) if row.date < "2024-12"]
    last = [row._replace(date="2024-12-01") for row in lettings(0.5, 0.1) if row.project == "p99"]
    lines = [
        Line(str(at), "", *row[:5], round(row.quantity * row.unit_price, 2))
        for at, row in enumerate(last[::3], 1)
    ]
    (tmp_path / "prices.csv").write_bytes(history.dump(prices + last))
    (tmp_path / "schedule.csv").write_bytes(schedule.dump(lines))
    sluice(tmp_path, "init", "p99")
    sluice(tmp_path / "p99", "import", "schedule", "../schedule.csv")
    sluice(tmp_path / "p99", "import", "prices", "../prices.csv")

    reported = {
        proposal["lines"][0]["code"]: proposal["saving"]
        for proposal in sluice(tmp_path / "p99", "run", "--json").json["proposals"]
        if (proposal["kind"], proposal["outcome"]) == ("price", "validated")
    }
    findings = back_test(prices + last, date(2024, 12, 1)).findings
    assert reported.keys() == {finding.asked.code for finding in findings} != set()
    for finding in findings:
        figures = [float(reported[finding.asked.code][key]) for key in ("mean", "p10", "p90")]
        noise = (finding.p90 - finding.p10) / 30
        assert figures == pytest.approx([finding.claimed, finding.p10, finding.p90], abs=noise)

    arguments = "eval", "prices", "--split", "2024-12"
    scored = sluice(tmp_path / "p99", *arguments, "--json").json
    assert Decimal(scored["realised"]) == Score.of(findings).realised
    assert sluice(tmp_path, *arguments, "prices.csv", "--json").json == scored
    assert f"{Decimal(scored['realised']):,.0f}" in sluice(tmp_path / "p99", *arguments).out
