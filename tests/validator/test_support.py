import re
from decimal import Decimal

import pytest

from okf_tools.errors import BadInput
from sluice.proposals.proposal import Judgement
from sluice.runs.outside import current_wiki, validate
from sluice.validator import judging
from sluice.validator.support import Support
from tests.projects import SLOPES, clause, cut, history, make, page, prices, terms

DIG, THIN = cut("203-100", 20), cut("401-100", 20)
NO_CHANGE = "No change to the pavement will be approved."
AFTER_AWARD = clause(
    "109.04",
    "Proposals",
    f"The saving is shared. {NO_CHANGE} The owner's part must reach 10,000.",
    forbids={
        "lever": ["reduce", "substitute"],
        "codes": "401",
        "stage": "awarded",
        "quote": NO_CHANGE,
    },
    minimum_saving={"amount": 10000, "stage": "awarded"},
    owner_share={"percent": 50, "stage": "Awarded"},
)


@pytest.fixture
def judge(tmp_path):
    def judge(*files):
        wiki = current_wiki(make(tmp_path / "road", *files))
        return lambda *changes, **more: validate(
            {"text": "Steeper cut slopes", "change": list(changes), **more}, wiki
        )

    return judge


def test_a_design_change_needs_a_true_quote_from_a_clause_that_governs_every_line(judge):
    judge = judge()
    found = judge(DIG)
    assert (found.outcome, found.requirement.ref, found.requirement.quote) == (
        "validated",
        "203.09",
        SLOPES,
    )
    both = judge(DIG, THIN, requirement="203.09")
    assert (both.outcome, [c.ref for c in both.further_requirements]) == ("validated", ["401.05"])
    for proposal, words in [
        (judge(DIG, requirement="401.05"), "401.05 does not govern line 1"),
        (judge(DIG, requirement="999.99"), "no requirement 999.99"),
        (judge(DIG, requirement="203.09", quote="Any slope will do."), "not in 203.09"),
        (judge({"lever": "remove", "line": "5"}), "No requirement in the bundle governs line 5"),
        (judge(DIG, {"lever": "remove", "line": "5"}), "does not govern line 5"),
        (judge({"lever": "add", "saving": 5}), "governs this measure"),
    ]:
        assert (proposal.outcome, proposal.judgements.validator.result) == ("unsupported", "passed")
        assert words in proposal.reason


def test_a_substitute_is_priced_from_the_history_or_not_at_all(judge):
    judge = judge()
    priced = judge({"lever": "substitute", "line": "4", "item": "621-200"})
    assert (priced.outcome, priced.changes[0].range.basis) == ("validated", "history")
    assert 38_000 < priced.saving.nominal < 42_000
    for item in ("Clover", "715-100"):  # unknown, and known in another unit
        found = judge({"lever": "substitute", "line": "4", "item": item})
        assert (found.outcome, found.needs, found.saving) == ("unsupported", "price", None)
        assert f"no price for {item}" in found.reason
        assert (found.lines[0].line, found.requirement.ref) == ("4", "621.03")


@pytest.mark.parametrize(("count", "outcome"), [(4, "unsupported"), (5, "validated")])
def test_a_price_finding_needs_five_earlier_prices(judge, count, outcome):
    judge = judge(
        history(prices("715-100", "Culvert, 24 in.", "LF", 100, count)), terms(owner_share=50)
    )
    found = judge({"lever": "reprice", "line": "5", "price": 150})
    assert (found.kind, found.outcome, found.saving.nominal) == ("price", outcome, 50000)


def test_after_award_a_rule_forbids_shares_and_sets_a_minimum(judge):
    judge = judge(AFTER_AWARD, terms(stage="awarded"))
    thinner = judge(THIN)
    assert (thinner.outcome, thinner.judgements.validator.result) == ("rejected", "passed")
    assert thinner.judgements.support.clause.ref == "109.04"
    assert NO_CHANGE in thinner.reason
    assert judge({"lever": "substitute", "line": "3", "item": "Gravel"}).outcome == "rejected"
    assert judge({"lever": "remove", "line": "3"}).outcome == "validated"
    shared = judge(cut("203-100", 10))
    assert (shared.outcome, shared.saving.nominal) == ("validated", Decimal("10000.00"))
    assert "at least 10,000, not 9,000.00" in judge(cut("203-100", 9)).reason


def test_before_award_those_rules_are_silent(judge):
    found = judge(AFTER_AWARD)(cut("401-100", 1))
    assert (found.outcome, found.saving.nominal) == ("validated", Decimal("1800.00"))


def test_a_rule_with_no_codes_forbids_what_its_clause_governs(judge):
    judge = judge(
        clause("401.06", "Fixed", "The surface shall not be changed.", forbids={"lever": "reduce"})
    )
    assert (judge(THIN).outcome, judge(DIG).outcome) == ("rejected", "validated")


def test_a_waiver_lifts_a_rule_for_its_own_lines_and_is_shown_where_it_is_leaned_on(judge):
    rule = clause("105.01", "Fixed", "Nothing may be reduced.", forbids={"codes": ["203", "401"]})
    waiver = page(
        "Feedback", "Light traffic.", kind="waiver", title="W1", author="a@example.org",
        requirement="105.01", codes="401",
    )  # fmt: skip
    judge = judge(rule, {"feedback/w1.md": waiver})
    thinner = judge(THIN)
    assert (thinner.outcome, [(w.name, w.requirement) for w in thinner.waivers]) == (
        "validated",
        [("W1", "105.01")],
    )
    assert judge(DIG).outcome == judge(DIG, THIN).outcome == "rejected"
    assert judge({"lever": "remove", "line": "4"}).waivers == ()


def test_a_rule_that_misquotes_its_clause_is_bad_input(judge):
    with pytest.raises(BadInput, match=r"1\.md, forbids: the quote is not in the clause"):
        judge(clause("1", "Fixed", "Keep it.", forbids={"quote": "Never."}))(DIG)


def test_a_rule_may_be_a_bare_value(judge):
    judge = judge(clause("1", "Terms", "Savings are shared.", owner_share=25, minimum_saving=10000))
    assert judge(DIG).saving.nominal == 10000
    assert judge(cut("203-100", 19)).outcome == "rejected"


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (clause("1", "Fixed", "Keep it.", forbid={"codes": "203"}), "Did you mean `forbids`"),
        (terms(owners_share=50), "Did you mean `owner_share`"),
        (terms(currency="kr"), "project.md: currency: 'KR' is not a currency"),
        (terms(limits={"closure_days": 5}), "Did you mean `closure_days`"),
    ],
)
def test_a_slip_that_would_overstate_a_saving_is_refused(judge, files, words):
    with pytest.raises(BadInput, match=words):
        judge(files)(DIG, uses={"closure_day": 50})


def test_a_waiver_of_the_cited_clause_is_shown_though_it_lifts_no_rule(judge):
    waiver = page(
        "Feedback", "Firm ground.", kind="waiver", author="a@example.org", requirement="203.09"
    )
    assert [w.requirement for w in judge({"feedback/w.md": waiver})(DIG).waivers] == ["203.09"]


def test_a_substitute_that_also_lacks_a_clause_needs_more_than_a_price(propose):
    found = propose({"lever": "substitute", "line": "5", "item": "Clay pipe"})
    assert (found.outcome, found.needs) == ("unsupported", None)


def test_a_price_finding_with_no_history_counts_no_prices(propose):
    found = propose({"lever": "reprice", "line": "1", "price": 15})
    assert "has 0 comparable prices" in found.reason


def test_a_quote_is_checked_again_whoever_proposed_it(propose, wiki):
    sound = propose(DIG, requirement="203.09")
    misquoted = sound.replace(requirement=sound.requirement.replace(quote="Any slope will do."))
    found = Support(misquoted, wiki).judge(sound.saving)
    assert (found.result, found.reason[:27]) == ("unsupported", "The quote is not in 203.09.")


def test_a_checker_s_no_rejects_what_the_other_judges_passed(propose, wiki):
    no = Judgement(result="rejected", reason="Wrong lines.")
    found = judging.judge(propose(DIG), wiki, "agents", no)
    assert (found.outcome, found.reason) == ("rejected", "Wrong lines.")
    assert [ruling.result for _, ruling in found.judgements] == ["passed", "passed", "rejected"]


def test_a_rule_on_some_codes_binds_no_others_and_is_shown_by_its_quote_or_its_sentence(judge):
    body = "Plans are on file. Asphalt shall not be reduced. Turf is final."
    rules = {
        "forbids": [{"codes": "401"}, {"codes": "621", "quote": "Plans are on file."}],
        "minimum_saving": {"amount": 10**6, "codes": "715"},
    }
    judge = judge(clause("105.01", "Fixed", body, **rules))
    assert judge(DIG).outcome == "validated"
    assert re.match(r"105\.01 forbids .*“Asphalt shall not be reduced\.”", judge(THIN).reason)
    assert judge(cut("621-100", 5)).reason.endswith("“Plans are on file.”")
