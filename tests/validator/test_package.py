from decimal import Decimal

import pytest

from sluice.proposals.approach import Mandate
from sluice.runs.run import Options, preview
from tests.projects import clause, cut, make, terms


def packaged(folder, *approaches, **project):
    """The run, and the approaches of its design package."""
    repo = make(
        folder / "road", terms(**project), clause("100.01", "General", "Any work may change.")
    )
    named = [{"id": f"a{n}", "text": "Save", **each} for n, each in enumerate(approaches, 1)]
    run = preview(repo, Options(Mandate(approach=named)))
    return run, [run.proposals[each].approach for each in run.package.design.proposals]


def gain(amount, **more):
    return {"requirement": "100.01", "change": [{"lever": "add", "saving": amount}], **more}


def test_two_cuts_of_one_line_are_never_added(tmp_path):
    run, chosen = packaged(
        tmp_path, {"change": [cut("203-200", 30)]}, {"change": [cut("203-200", [29, 30, 32])]}
    )
    assert (chosen, run.package.design.nominal) == (["a2"], 30000)
    assert "overlaps or conflicts with a2" in run.package.left_out[run.coverage.rows[0].proposal]


def test_a_package_of_one_has_that_proposals_own_figures(tmp_path):
    run, _ = packaged(tmp_path, {"change": [cut("203-100", [5, 10, 20])]})
    (proposal,), total = run.proposals.values(), run.package.design
    assert {name: getattr(total, name) for name, _ in proposal.saving} == dict(proposal.saving)
    assert total.percentiles[10] == pytest.approx(total.p10, rel=Decimal("0.002"))
    assert (total.assumed, total.approved, total.overlap) == (0, 0, 0)


def test_the_best_set_wins_and_not_the_best_single_proposal(tmp_path):
    both = {"change": [cut("203-100", 10), cut("401-100", 10)]}
    apart = {"change": [cut("203-100", 11)]}, {"change": [cut("401-100", 11)]}
    assert packaged(tmp_path, both, *apart)[1] == ["a2", "a3"]


def test_exclusions_and_prerequisites_hold(tmp_path):
    run, chosen = packaged(
        tmp_path,
        gain(100, excludes="a2"),
        gain(90),
        gain(20, requires="a2"),
        gain(500, requires="a5"),
        {"change": [cut("no such code", 5)]},
    )
    assert chosen == ["a2", "a3"]
    assert "requires" in run.package.left_out[run.coverage.rows[3].proposal]


def test_an_exclusion_holds_when_another_approach_came_to_the_measure_first(tmp_path):
    assert packaged(tmp_path, gain(100), gain(100, excludes="a3"), gain(90))[1] == ["a1"]


def test_named_limits_and_the_investment_bound_the_package(tmp_path):
    invest = {"change": [cut("203-100", 10), {"lever": "add", "cost": 5001}]}
    days = gain(100, uses={"days": 6}), gain(60, uses={"days": 5}), gain(61, uses={"days": 5})
    run, chosen = packaged(tmp_path, invest, *days, limits={"days": 10, "investment": 5000})
    assert (chosen, run.package.used) == (["a3", "a4"], {"days": 10, "investment": 0})
    assert "limit of 5,000 on investment" in run.package.left_out[run.coverage.rows[0].proposal]


def test_the_two_kinds_stay_apart_and_their_common_part_is_stated(tmp_path):
    repo = make(tmp_path / "road", clause("715.01", "Pipe", "Culverts shall be long enough."))
    changes = (
        {"lever": "reduce", "line": "5", "percent": 10},
        {"lever": "reprice", "line": "5", "price": 150},
    )
    approaches = [{"id": c["lever"], "text": "Save", "change": [c]} for c in changes]
    package = preview(repo, Options(Mandate(approach=approaches))).package
    assert (package.design.nominal, package.price.nominal, package.between_kinds) == (
        20000,
        50000,
        5000,
    )


@pytest.mark.parametrize("problem", range(7))
def test_the_or_library_optima_are_reproduced(real_data, tmp_path, problem):
    numbers = iter((real_data / "worked" / "mknap1.txt").read_text().split()[1:])

    def take(count):
        return [next(numbers) for _ in range(int(count))]

    for _ in range(problem + 1):
        items, limits, optimum = take(3)
        profits, rows, bounds = take(items), [take(items) for _ in range(int(limits))], take(limits)
    approaches = [
        gain(profit, uses={f"limit{n}": row[at] for n, row in enumerate(rows)})
        for at, profit in enumerate(profits)
    ]
    run, _ = packaged(tmp_path, *approaches, limits={f"limit{n}": b for n, b in enumerate(bounds)})
    assert run.package.design.nominal == Decimal(optimum)


def test_the_terminal_says_why_a_sound_proposal_is_left_out(tmp_path, sluice):
    approach = """
        [[approach]]
        id = "a{0}"
        text = "Save"
        change = {{ lever = "reduce", line = 2, percent = {0} }}
    """
    (tmp_path / "mandate.toml").write_text(approach.format(5) + approach.format(9))
    said = sluice(make(tmp_path / "road").root, "run", "--mandate", tmp_path / "mandate.toml").out
    assert "It overlaps or conflicts with a9" in said
