"""What the report says of weak figures, and of figures that are not the owner's or a person's."""

from dataclasses import replace
from decimal import Decimal

import pytest

from sluice.report.adjustment import targets
from sluice.report.advice import without_advice
from sluice.report.footing import chance
from sluice.report.markdown import render
from sluice.report.subject import Subject
from sluice.runs import store
from tests import projects
from tests.report.reading import part, rendered, report
from tests.report.rounds import APPROACHES, PERSONA, USER, Road

SHARE = "The contractor shall receive 50% of the saving."
SUMMARY = (
    "code,description,unit,quantity,unit_price,date,project,role,low,high,count\n"
    '715-100,"Culvert, 24 in.",LF,90000,70,2026-01-01,,awarded,20,600,\n'
)


def correction(author, line, **numbers):
    meta = {"kind": "correction", "author": author, "lines": [line], **numbers}
    return {f"feedback/{line}.md": projects.page("Feedback", "From the sections.", **meta)}


@pytest.fixture(scope="module")
def weak(tmp_path_factory):
    """A summary for a history, a clause that shares savings, and a persona beside an expert."""
    upkeep = {"lever": "recur", "label": "running costs", "cost": [10, 20, 30]}
    approaches = {
        "rock": ("Blast less rock", [projects.cut("203-200", [10, 15, 30]), upkeep]),
        **{key: APPROACHES[key] for key in ("asphalt", "culvert", "gravel")},
    }
    files = {
        "costs/prices.csv": SUMMARY.encode(),
        **projects.clause("109.04", "Incentive", SHARE, owner_share=50),
        **correction(USER, "2", percent=[10, 20, 30]),
        **correction(PERSONA, "3", percent=[1, 2, 3]),
    }
    return Road.make(tmp_path_factory.mktemp("weak") / "road", files, approaches=approaches)


def test_page_one_says_what_rests_on_a_summary_and_how_wide_it_is(weak):
    page, found = part(weak, "Decision"), weak.proposal("culvert").saving
    assert page.row("Rests on a price summary only") == ["0", f"{found.nominal:,.0f}"]
    assert page.row("Rests on evidence") == ["0", "0"]
    assert "The whole total rests only on a published summary of prices" in page.text
    assert f"anything from −{-found.p10:,.0f} to {found.p90:,.0f}" in page.text
    assert f"The downside is that these lines cost {-found.p10:,.0f} more" in page.text
    assert "From a published summary only" in part(weak, "F1 ").text


def test_a_personas_figure_is_assumed_and_never_an_experts(weak):
    page, theirs = part(weak, "Decision"), part(weak, "Thin the asphalt").text
    assert page.row("Rests on assumed ranges")[0] == "1,800"
    assert page.row("Rests on experts' own figures")[0] != "0"
    assert "A persona's figure, so assumed" in theirs
    assert theirs.count(PERSONA) == theirs.count(f"the persona {PERSONA}") == 2
    assert "expert" not in theirs
    assert "An expert's own figure" in part(weak, "Blast less rock").text


def test_the_clause_that_shares_a_saving_is_named_wherever_the_share_counts(weak):
    for heading in ("Decision", "Basis", "Blast less rock"):
        assert "50% of the gain on the contract, under 109.04 Incentive" in part(weak, heading).text
    assert "100%" not in part(weak, "Basis").text
    assert SHARE in part(weak, "Blast less rock").text


def test_even_a_small_yearly_amount_makes_the_headline_a_present_value(weak):
    assert "as a present value over 25 years at 3%" in part(weak, "Decision").text
    assert "The yearly amount spent on running costs" in part(weak, "Blast less rock").text


def test_an_adjusted_target_allows_for_the_share_and_the_later_years(weak, second_round):
    subject, rock = Subject(weak.repo, store.load(weak.repo, "r1")), weak.proposal("rock")
    verdict = second_round.proposal("slopes", "r2").judged

    def target(less):
        return targets(
            subject,
            rock.replace(
                judged=verdict, saving=rock.saving.replace(nominal=rock.saving.nominal - less)
            ),
        )

    assert target(1000) == {"2": Decimal(82_000)}
    assert target(-100_000) == {}


def test_the_report_gives_no_orders_to_whoever_works_the_tool(weak):
    text = rendered(report(weak).decode()).text
    assert "no price for Gravel" in text
    assert not [words for words in ("sluice", "`", "State a") if words in text]


@pytest.mark.parametrize(
    ("remark", "shown"),
    [
        (
            "With no history, there is none: sluice import prices.",
            "With no history, there is none.",
        ),
        ("It needs 5. Add more with `sluice import prices`.", "It needs 5."),
        ("It is assumed. State `percent`. It was moved.", "It is assumed. It was moved."),
        (
            "2.1 forbids it: “Keep it. Add water. Mix.”",
            "2.1 forbids it: “Keep it. Add water. Mix.”",
        ),
    ],
)
def test_advice_is_dropped_but_never_from_a_quotation(remark, shown):
    assert without_advice(remark) == shown


@pytest.mark.parametrize(
    ("value", "is_weak", "shown"),
    [
        (0, True, "Not known"),
        (0.24, True, "About 25%"),
        (0.0006, False, "Under 1%"),
        (0.034, False, "3%"),
    ],
)
def test_a_chance_is_no_finer_than_its_ranges(value, is_weak, shown):
    assert str(chance(value, is_weak)) == shown


def test_a_mostly_assumed_total_claims_no_chance_of_a_loss(first_round):
    run = store.load(first_round.repo, "r1")
    design = run.package.design
    slopes = first_round.proposal("slopes")
    design = design.replace(proposals=(slopes.id,), nominal=slopes.saving.nominal)
    alone = replace(run, package=run.package.replace(design=design))
    page = rendered(render(first_round.repo, alone))
    assert page.row("Chance of a loss") == ["Not known", "Under 1%"]


def test_a_script_is_never_shown_as_a_model_that_checked(first_round):
    run = store.load(first_round.repo, "r1")
    rock = first_round.proposal("rock")
    judgements = rock.judgements.replace(checker=rock.judgements.validator)
    proposals = {**run.proposals, rock.id: rock.replace(proposer="scripted", judgements=judgements)}
    scripted = replace(run, record=run.record.replace(proposer="scripted"), proposals=proposals)
    decision, rest = render(first_round.repo, scripted).split("## 2.")
    assert "This run is a rehearsal" in decision
    assert "No model has read this proposal" in rest
