from dataclasses import replace
from decimal import Decimal

import pytest

from okf_tools.errors import EnvironmentFailed
from sluice.knowledge.project import Project
from sluice.proposals.measure import Change, Measure, Stated
from sluice.runs.outside import current_wiki, validate
from sluice.validator import solver, stages
from sluice.validator.stages import Case
from sluice_gate import schedule
from sluice_gate.policy import Tolerances
from tests.projects import LINES, cut, line, make, page
from tests.validator.changes import change

CUT = cut("203-100", [5, 10, 20])


@pytest.fixture
def judge(wiki):
    def judge(*changes, text="Dig less", **more):
        return validate({"text": text, "change": list(changes), **more}, wiki)

    return judge


def test_a_sound_proposal_is_validated_at_the_schedules_own_figures(judge):
    proposal = judge({**CUT, "quantity": "10400", "unit_price": "19.10"}, claimed_saving="20000")
    assert (proposal.outcome, proposal.reason) == ("validated", None)
    assert proposal.saving.nominal == Decimal("20000.00")
    assert proposal.economics.after == {"1": Decimal("180000.00")}
    assert [ruling.result for _, ruling in proposal.judgements] == ["passed", "passed", "not run"]


def spend(**amount):
    return {"lever": "add", **amount}


SUBSTITUTE = {"lever": "substitute", "line": "4", "price": 3}


@pytest.mark.parametrize(
    ("changes", "more", "stage", "words"),
    [
        ([], {}, "shape", "change"),
        ([cut("203-100", [20, 10, 5])], {}, "shape", "low, likely, high"),
        ([cut("203-100", [5, 10])], {}, "shape", "one value, or three"),
        ([cut("203-100", -5)], {}, "shape", "greater than or equal to 0"),
        ([cut("203-100", "NaN")], {}, "shape", "finite"),
        ([cut("203-100", [5, 10, 100.5])], {}, "shape", "cannot fall by 100.5%"),
        ([{**CUT, "percnt": 5}], {}, "shape", "percnt: this key is not known"),
        ([{**CUT, "price": 5}], {}, "shape", "not price"),
        ([{"lever": "remove"}], {}, "shape", "by `line` or by `code`"),
        ([spend(cost=1, saving=1)], {}, "shape", "either `cost` or `saving`"),
        ([CUT, spend(cost=1, year=26)], {}, "shape", "Year 26 is past the study period of 25"),
        ([CUT, {"lever": "recur", "cost": 1, "year": 26}], {}, "shape", "Year 26"),
        ([CUT, {"lever": "recur", "cost": 1, "year": 20, "years": 7}], {}, "shape", "Year 26"),
        ([CUT, {"lever": "reprice", "line": "5"}], {}, "shape", "two proposals"),
        ([cut("203.09", 5)], {}, "lines", "No line of the schedule has the code '203.09'"),
        ([cut("excavation", 5)], {}, "lines", "not a word or a clause number"),
        ([cut("715-100", 5)], {}, "lines", "Lines 5, 6 all have the code 715-100"),
        ([{"lever": "remove", "line": "99"}], {}, "lines", "no line '99'"),
        ([{**CUT, "line": "2"}], {}, "lines", "not that of line 2"),
        ([{**CUT, "quantity": "10501"}], {}, "stated figures", "the schedule has 10,000"),
        ([{**CUT, "unit_price": "18.99"}], {}, "stated figures", "unit price of line 1"),
        ([cut("203-100", [5, 10, 41])], {"method": "steeper-slopes"}, "caps", "at most 40%"),
        ([cut("203-200", 60), cut("203-200", 50)], {}, "caps", "110% of line 2"),
        ([{**CUT, "quantity": "1e999999"}], {}, "shape", "less than"),
        ([spend(saving=740001)], {}, "caps", "more than the whole schedule, 740,000"),
        ([{**SUBSTITUTE, "price": 1e14, "factor": 1e14}], {}, "caps", "more than any project"),
        ([{"lever": "recur", "saving": 1e12, "escalation": 100}], {}, "caps", "more than any"),
        ([SUBSTITUTE, SUBSTITUTE], {}, "caps", "Keep one"),
        ([CUT], {"claimed_saving": "20000.01"}, "claim", "Claim at most 20,000.00"),
        ([cut("203-100", [0, 20, 20])], {"claimed_saving": "39000"}, "claim", "P90 is 37,9"),
        ([CUT, spend(cost=20000)], {}, "risk", "saves nothing"),
        ([CUT, spend(cost=[1000, 19000, 60000])], {}, "risk", "above the policy's 30%"),
    ],
)
def test_each_stage_says_no_and_what_to_change(judge, changes, more, stage, words):
    proposal = judge(*changes, **more)
    assert (proposal.outcome, proposal.judgements.validator.stage) == ("rejected", stage)
    assert words in proposal.reason


@pytest.mark.parametrize(
    ("changes", "more"),
    [
        ([{**CUT, "quantity": "10500", "unit_price": "19"}], {}),
        ([cut("203-100", [5, 10, 40])], {"method": "steeper-slopes"}),
        ([cut("203-200", "100 %")], {}),
        ([cut("203-200", 50), cut("203-200", 50)], {}),
        ([CUT, spend(cost=1, year=25), {"lever": "recur", "cost": 1, "year": 20, "years": 6}], {}),
        ([{**CUT, "lever": " Reduce", "line": 1}], {}),
        ([cut("203-100", 10), spend(cost="19999.99")], {}),
    ],
)
def test_what_stands_exactly_at_a_limit_passes(judge, changes, more):
    assert judge(*changes, **more).outcome == "validated"


def test_a_methods_costs_and_cap_hold_however_its_line_is_named(tmp_path):
    how = {"applies_to": "sodding", "lever": "reduce", "percent": 10, "offset": 20, "yearly": -1}
    methods = {
        "methods/less.md": page("Method", **how),
        "methods/never.md": page("Method", codes="621", lever="remove", cap=0),
    }
    wiki = current_wiki(make(tmp_path / "road", methods))
    less = {"lever": "reduce", "line": 4}
    found = validate({"text": "Less", "method": "less", "change": less}, wiki).economics
    assert (found.gross, found.costs, found.later) == (5000, 1000, Decimal("-870.66"))
    removal = {"text": "None", "method": "never", "change": {**less, "lever": "remove"}}
    assert "allows at most 0%" in validate(removal, wiki).reason


@pytest.mark.parametrize(
    "text", ['{"text": "a", "text": "b"}', '{"a": 1e99999999999999999999}', "{"]
)
def test_a_file_that_is_not_plain_json_is_bad_input(tmp_path, sluice, text):
    (tmp_path / "p.json").write_text(text)
    assert (
        "not valid JSON"
        in sluice(make(tmp_path / "road").root, "validate", "../p.json", code=2).err
    )


def test_the_first_failing_stage_decides(judge):
    proposal = judge({**CUT, "quantity": "1"}, claimed_saving="1e9")
    assert proposal.judgements.validator.stage == "stated figures"


def test_a_solver_that_gives_up_is_an_environment_error_and_no_rejection(judge, monkeypatch):
    monkeypatch.setattr(solver.pulp.HiGHS, "available", lambda self: False)
    monkeypatch.setattr(solver.pulp.HiGHS, "callSolver", lambda self, programme: None)
    with pytest.raises(EnvironmentFailed, match="solver"):
        judge(CUT)


def test_one_proposal_fits_one_of_four_projects_that_share_its_code(tmp_path, sluice):
    file = tmp_path / "proposal.json"
    file.write_text(
        '{"text": "Dig less", "requirement": 203.09, "change": [{"lever": "reduce", '
        '"code": "203-100", "percent": [5, 10, 20], "quantity": "10000", "unit_price": "20"}]}'
    )
    outcomes = []
    for name, quantity, price in [
        ("a", 10000, 20),
        ("b", 4000, 20),
        ("c", 10000, 31),
        ("d", 90, 8),
    ]:
        table = schedule.dump([line(1, "203-100", "Common excavation", "CY", quantity, price)])
        repo = make(tmp_path / name, {"costs/schedule.csv": table})
        result = sluice(repo.root, "validate", file, "--json", code=None)
        outcomes.append((result.code, result.json["outcome"]))
    assert outcomes == [(0, "validated"), *[(1, "rejected")] * 3]


def objection(*changes, lines=LINES, cap=None, **tolerances):
    """The validator's reason to say no, on a schedule of these lines."""
    measure = Measure(approach="a", text="", changes=changes, method="m.md")
    table = {each.line: each for each in lines}
    case = Case(measure, table, Project(id="p", title="p"), Tolerances(**tolerances), cap=cap)
    return stages.validate(case).reason


@pytest.mark.parametrize("amount", [None, Decimal(0), Decimal("-0.01")])
def test_nothing_is_saved_on_a_line_that_is_unpriced_free_or_a_credit(amount):
    lines = [replace(LINES[0], amount=amount)]
    assert "There is no cost on line 1" in objection(change("reduce", 10, "1"), lines=lines)


def test_a_lump_sum_counts_as_one_unit_and_bears_out_no_stated_quantity():
    lump = [replace(LINES[0], quantity=None, unit_price=None, amount=Decimal("0.50"))]
    assert objection(change("substitute", "0.49", "1"), lines=lump) is None
    assert "saves nothing" in objection(change("substitute", "0.50", "1"), lines=lump)
    stated = change("reduce", 10, "1", stated=Stated(quantity=1))
    assert "stated as 1, but the schedule has none" in objection(stated, lines=lump)


def test_a_cap_holds_for_the_cheapest_price_and_for_the_smallest_cuts():
    sod = change("substitute", (5, 8, 9), "4")
    assert objection(sod, cap=50) is None
    assert "up to 50% of line 4" in objection(sod, cap=Decimal("49.9"))
    assert "method m.md allows at most 0%" in objection(change("reduce", "0.5", "1"), cap=0)
    twice = [change("reduce", 60, "1")] * 2
    assert "a line can give at most 100%" in objection(*twice)


def test_a_dearer_substitute_makes_no_room_under_the_cap():
    changes = change("substitute", 11, "4"), change("reduce", 45, "4")
    assert "up to 45% of line 4" in objection(*changes, cap=40)


def test_a_one_off_saving_may_equal_the_schedule_and_no_cost_makes_room_for_more():
    assert objection(change("add", 740_000, effect="saving")) is None
    more = change("add", 740_001, effect="saving"), change("add", 10)
    assert "more than the whole schedule" in objection(*more)


def test_a_change_of_the_largest_sum_is_out_of_scale():
    assert "more than any project" in objection(change("substitute", 2 * 10**11, "4"))
    assert "saves nothing" in objection(change("substitute", 2 * 10**11 - 1, "4"))


def test_the_chance_of_a_loss_may_equal_the_limit():
    changes = change("reduce", (5, 10, 20), "1"), change("add", 15_000)
    assert objection(*changes, chance_of_loss=8.33) is None
    assert "8.33%, above the policy's 8.32%" in objection(*changes, chance_of_loss=8.32)


def test_a_solver_that_breaks_is_an_environment_error(judge, monkeypatch):
    def broken(self, programme):
        raise solver.pulp.PulpSolverError("no library")

    monkeypatch.setattr(solver.pulp.HiGHS, "actualSolve", broken)
    with pytest.raises(EnvironmentFailed, match="The solver failed: no library"):
        judge(CUT)


def test_the_solver_prints_nothing_that_could_spoil_json(judge, capfd):
    assert judge(CUT).outcome == "validated"
    assert capfd.readouterr() == ("", "")


def test_one_missing_price_holds_back_the_arithmetic_but_not_the_check_of_lines():
    unpriced = Change(lever="substitute", line="4")
    assert objection(change("reduce", 10, "1"), unpriced) == "There are no figures to judge."
    assert "no line '99'" in objection(change("reduce", 10, "99"), unpriced)


def test_one_change_out_of_scale_is_enough():
    changes = change("reduce", 10, "1"), change("substitute", 10**12, "4")
    assert "more than any project" in objection(*changes)
