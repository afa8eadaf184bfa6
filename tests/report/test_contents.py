from decimal import Decimal

import pytest

from sluice.feedback import give
from sluice.report.document import Figure
from sluice.runs import store
from tests import projects
from tests.projects import SLOPES, cut
from tests.report.reading import part
from tests.report.rounds import APPROACHES, USER, Road


def number(cell):
    return Decimal(cell.replace(",", "").replace("−", "-") or 0)


def test_the_decision_keeps_the_two_kinds_and_the_assumed_part_apart(first_round):
    page, package = part(first_round, "Decision"), store.load(first_round.repo, "r1").package
    totals, seed = (package.design, package.price), first_round.proposal("seed").saving.nominal
    assert page.row("Net") == [f"{total.nominal:,.0f}" for total in totals]
    assert page.row("Downside (P10)") == [f"{total.p10:,.0f}" for total in totals]
    assert page.row("Investment, already deducted") == ["4,000", "0"]
    assert page.row("Rests on assumed ranges") == ["18,000", "0"]
    assert "Of the total, 18,000 rests on assumed ranges" in page.text
    # The seed's price is from the history. The mandate's author gave the rock's and the asphalt's.
    assert page.row("Rests on evidence") == [f"{n:,.0f}" for n in (seed, package.price.nominal)]
    assert page.row("Rests on experts' own figures") == ["22,000", "0"]
    assert page.row("Chance of a loss") == ["Under 1%", "Under 1%"]
    assert f"be released. The downside is a release of {package.price.p10:,.0f}." in page.text
    assert "present value" not in page.text
    assert f"{package.design.nominal + package.price.nominal:,.0f}" not in page.text


def test_after_award_a_price_finding_is_a_question_and_never_a_saving(tmp_path):
    terms, only = projects.terms(stage="awarded"), {"culvert": APPROACHES["culvert"]}
    road = Road.make(tmp_path / "road", terms, approaches=only)
    decision, sheet = part(road, "Decision").text, part(road, "F1 ").text
    assert "Ask the contractor about F1" in decision
    assert "In question, USD" in sheet
    assert "release" not in decision + sheet
    assert "Net saving" not in sheet


def test_the_basis_names_the_source_and_notices_a_later_edit(road, sluice, tmp_path):
    table = tmp_path / "bid.csv"
    header, *rows = projects.FILES["costs/schedule.csv"].decode().splitlines()
    jobs = [f"{row},{job}" for job in ("R_1 a", "R_2") for row in rows]
    table.write_text("\n".join([f"{header},Job", *jobs]))
    sluice(road.repo.root, "import", "schedule", table, "--where", "Job=R_1 a")
    one = {"rock": APPROACHES["rock"]}
    run = road.run(one)
    basis = part(road, "Basis").text
    assert "Source file: bid.csv" in basis
    assert "Part used: Rows where Job is R_1 a. Other rows left out: 6." in basis
    assert "6 lines, 740,000.00 USD" in basis
    assert run.record.wiki in basis
    assert "edited" not in basis

    edited = road.repo.read("wiki:costs/schedule.csv").replace(b"50000.00", b"60000.00")
    road.repo.append("wiki", "Edit a line", {"costs/schedule.csv": edited})
    assert "The schedule has changed since this run" in part(road, "Decision").text
    road.run(one)
    assert "edited after its import, which came to 740,000.00" in part(road, "Basis").text


def test_the_register_is_ranked_and_adds_up_to_the_package(first_round):
    rows = part(first_round, "Design savings, in").rows
    end = next(at for at, row in enumerate(rows) if row[1] == "The package")
    savings = [number(row[3]) for row in rows[1:end]]
    assert savings == sorted(savings, reverse=True)
    assert sum(savings) == number(rows[end][3])
    assert rows[-1][:2] == ["D5", "Blast a little less rock"]


def test_the_largest_lines_come_with_their_proposals(first_round):
    money = part(first_round, "Where the money is")
    assert money.row("1", "203-100") == ["Common excavation", "200,000", "27.0%", "D2"]
    assert "Four fifths of the cost lies in 4 of the 6 lines" in money.text


def test_a_sheet_has_what_an_expert_needs(first_round):
    sheet = part(first_round, "D2 Steepen")
    assert sheet.row("1")[-2:] == ["200,000.00", "180,000.00"]
    assert sheet.row("Net saving") == ["18,000.00"]
    assert sheet.row("The cut in line 1")[0].startswith("−")
    for words in ("by 10% (5 to 20)", "names no source", SLOPES, "Steep slopes erode."):
        assert words in sheet.text
    for words in ("The numbers: Passed", "The clause: Found", "The checker: Not run"):
        assert words in sheet.text
    assert "Whether the change complies with it has not been checked" in sheet.text


def test_the_package_ties_to_the_cent_with_an_adjustment_and_an_overlap(tmp_path):
    both = {
        "a": ("Steepen the slopes", [cut("203-100", [5, 10, 20])]),
        "b": ("Raise the grade", [cut("203-100", [10, 20, 30])]),
    }
    road = Road.make(tmp_path / "road", approaches=both)
    assert "It overlaps or conflicts with D1, which is in" in part(road, "Package").text
    road.decide("a", "approved_with_adjustment", "Less.", adjusted_saving="10000")
    road.decide("b", "approved", "Yes.")
    road.promote()
    road.run(both)
    package = part(road, "Package")
    # 5% and 20% of 200,000 compound to 24%.
    assert package.row("Net") == ["48,000.00"]
    assert package.row("Overlap on shared lines") == ["−2,000.00"]
    steps = package.rows[1 : package.rows.index(["Net", "48,000.00"])]
    assert sum(number(row[1]) for row in steps) == 48_000
    assert part(road, "Decision").row("Approved by experts") == ["48,000", "0"]


def test_every_approach_that_is_not_put_forward_says_why(second_round):
    assert "Trucks use this road." in part(second_round, "Rejected by a verdict").text
    assert "cannot fall by 120%" in part(second_round, "The numbers do not hold").text
    assert "no price for Gravel" in part(second_round, "Waiting for a price").text


def test_every_proposal_has_a_way_to_verify_it_and_a_target(second_round):
    rows = {row[1]: row[2:] for row in part(second_round, "Verification").rows}
    assert all(all(row) for row in rows.values())
    how, *figures = rows["Blast less rock"]
    assert "Check the 2,000 spent on redesign" in how
    assert figures == ["100,000", "85,000", "13,000"]
    slopes = rows[APPROACHES["slopes"][0]]
    assert slopes == ["Survey the cross-sections.", "200,000", "189,000", "9,000"]


def test_an_adjusted_sheet_says_what_the_verdict_means_for_the_lines(second_round):
    sheet = part(second_round, "D3 Steepen")
    assert sheet.row("Line")[-2:] == ["As proposed", "As adjusted"]
    assert sheet.row("1")[-2:] == ["180,000.00", "189,000.00"]
    assert sheet.row("Net, as proposed") == ["18,000.00"]
    assert "to fall by 11,000 (5.5%), not 20,000 (10.0%)" in sheet.text


def test_the_second_round_says_what_moved_and_why(first_round, second_round):
    assert "This is the first round" in part(first_round, "Since the last").text
    changes = part(second_round, "Since the last")
    before, after, *why = changes.row(f"D3 {APPROACHES['slopes'][0]}")
    assert (before, after) == ("18,000", "9,000")
    assert "Half is in clay." in why[-1]
    assert changes.row("Design savings")[-1] == "−18,000"
    assert "of its 6 live proposals" in changes.text
    assert "Since run r1: design savings −18,000" in part(second_round, "Decision").text


def test_a_sheet_shows_what_was_learned_waived_and_said(second_round, tmp_path):
    road = second_round.copy(tmp_path / "road")
    give(road.repo, "waiver", USER, "Agreed on site.", requirement="203.09", title="Steep rock")
    give(road.repo, "context", USER, "The rock is weathered.", lines=["2"])
    change = {"lever": "reduce", "line": 2}
    run = road.run({"again": ("Steepen the cut slopes in rock", [change])}, method="steeper-slopes")
    taught = road.proposal("slopes").id
    sheet = part(road, "Steepen the cut slopes in rock", run.id).text
    assert f"16.7% lower after 1 verdict on similar lines: {taught}" in sheet
    assert f"relaxed by {USER}, in the waiver “Steep rock”. Agreed on site." in sheet
    assert "The rock is weathered." in sheet
    assert "The borings agree." in sheet


def test_a_run_with_nothing_to_offer_still_has_a_report(tmp_path):
    road = Road.make(tmp_path / "road", approaches={"none": ("Paint the moon", [])})
    assert "No design change is put forward" in part(road, "Decision").text
    assert "did not screen every price" in part(road, "Decision").text
    assert "Paint the moon" in part(road, "Unsupported").text


@pytest.mark.parametrize(
    ("figure", "shown"),
    [
        (Figure(Decimal("2.5")), "3"),
        (Figure(Decimal("-1234.50")), "−1,235"),
        (Figure(Decimal("-0.4"), signed=True), "0"),
        (Figure(Decimal(7), signed=True), "+7"),
        (Figure(Decimal("0.12345"), 1, percent=True), "12.3%"),
    ],
)
def test_figures_round_half_up_and_never_show_minus_zero(figure, shown):
    assert str(figure) == shown
