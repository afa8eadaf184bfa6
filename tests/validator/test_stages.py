from decimal import Decimal

import pytest

from okf_tools.errors import EnvironmentFailed
from sluice.runs.outside import current_wiki, validate
from sluice.validator import solver
from sluice_gate import schedule
from tests.projects import cut, line, make, page

CUT = cut("203-100", [5, 10, 20])


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    wiki = current_wiki(make(tmp_path_factory.mktemp("stages") / "road"))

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
    change = {"lever": "reduce", "line": 4}
    found = validate({"text": "Less", "method": "less", "change": change}, wiki).economics
    assert (found.gross, found.costs, found.later) == (5000, 1000, Decimal("-870.66"))
    removal = {"text": "None", "method": "never", "change": {**change, "lever": "remove"}}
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
