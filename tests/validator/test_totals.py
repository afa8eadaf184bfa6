"""What a package comes to once experts have approved, adjusted and overlapped its proposals."""

from decimal import Decimal

import pytest

from okf_tools.errors import EnvironmentFailed
from sluice.proposals.proposal import Judged, Saving
from sluice.runs.outside import current_wiki, validate
from sluice.validator import solver
from sluice.validator.package import use
from sluice.validator.totals import package
from tests.projects import cut, make, terms

ROCK = "203-200"
"""A line of 100,000."""
REPRICED = {"lever": "reprice", "line": "5", "price": 150}


def approved(proposal, scale=1):
    scale = Decimal(scale)
    judged = Judged(
        decision="approved", reviewer="expert@example.org", rationale="Sound", run="r1", scale=scale
    )
    saving = Saving(**{name: value * scale for name, value in proposal.saving})
    return proposal.replace(judged=judged, saving=saving)


def supported(proposal):
    """No clause of the road governs the culverts, which are the lines with a price history."""
    return proposal.replace(outcome="validated")


def gain(propose, amount, **more):
    return propose({"lever": "add", "saving": amount}, requirement="100.01", **more)


@pytest.fixture
def pack(wiki):
    return lambda *proposals, **limits: package(proposals, wiki.project.replace(limits=limits), 0.5)


@pytest.mark.parametrize(
    ("scale", "nominal", "overlap"),
    [("1", 44_000, 6_000), ("0.5", 32_000, 3_000), ("1.5", 59_000, 6_000)],
)
def test_approved_cuts_of_one_line_compound_in_every_figure(propose, pack, scale, nominal, overlap):
    cuts = approved(propose(cut(ROCK, 30)), scale), approved(propose(cut(ROCK, 20)))
    total = pack(*cuts).design
    assert {total.nominal, total.approved, total.mean, *total.percentiles} == {nominal}
    assert (total.overlap, len(total.percentiles)) == (overlap, 101)


def test_only_the_owners_part_of_an_overlap_is_taken_off(tmp_path):
    wiki = current_wiki(make(tmp_path / "road", terms(owner_share=50)))
    cuts = [validate({"text": "Save", "change": cut(ROCK, n)}, wiki) for n in (30, 20)]
    total = package(list(map(approved, cuts)), wiki.project, 0.5).design
    assert (total.nominal, total.mean, total.overlap) == (22_000, 22_000, 3_000)


def test_where_the_owner_s_shares_differ_the_larger_overlap_is_taken_off(propose, pack):
    whole, other = (approved(propose(cut(ROCK, n))) for n in (30, 20))
    half = other.replace(economics=other.economics.replace(owner_share=Decimal(50)))
    assert pack(whole, half).design.overlap == 6_000


def test_an_approved_cut_keeps_its_line_against_a_larger_one_but_leaves_the_rest(propose, pack):
    small, large = approved(propose(cut(ROCK, 10))), propose(cut(ROCK, 50))
    elsewhere = propose(cut("203-100", 1))
    found = pack(large, small, elsewhere)
    assert found.design.proposals == (small.id, elsewhere.id)
    assert (found.design.nominal, found.design.approved) == (12_000, 10_000)
    assert list(found.left_out) == [large.id]
    assert small.id in found.left_out[large.id]


def test_a_removed_line_is_shared_with_no_cut_even_when_both_are_approved(propose, pack):
    removal = approved(propose({"lever": "remove", "code": ROCK}))
    assert pack(approved(propose(cut(ROCK, 10))), removal).design.proposals == (removal.id,)


def test_only_what_is_validated_is_summed_or_accounted_for(propose, pack):
    overclaimed = propose(cut("203-100", 10), claimed_saving=10**6)
    ungoverned = propose({"lever": "remove", "line": "5"})
    assert [(each.outcome, each.saving.nominal) for each in (overclaimed, ungoverned)] == [
        ("rejected", 20_000),
        ("unsupported", 200_000),
    ]
    found = pack(overclaimed, ungoverned, propose(cut(ROCK, 10)))
    assert (found.design.nominal, found.price.nominal, found.left_out) == (10_000, 0, {})


def test_what_rests_on_an_assumed_range_is_shown_apart(propose, pack):
    assumed = propose({"lever": "reduce", "line": "1"}, method="steeper-slopes")
    total = pack(assumed, propose(cut(ROCK, 5))).design
    assert (total.nominal, total.assumed) == (25_000, 20_000)


def test_a_package_has_its_investment_and_its_chance_of_a_loss(propose, pack):
    risky = propose(cut("203-100", [5, 10, 20]), {"lever": "add", "cost": 15_000})
    total = pack(risky).design
    assert (total.investment, total.chance_of_loss) == (15_000, 0.0833)
    assert risky.economics.chance_of_loss == 0.0833


def test_a_stated_investment_outranks_the_calculated_one(propose):
    changes = cut(ROCK, 10), {"lever": "add", "cost": 700}
    stated = propose(*changes, uses={"investment": 900})
    assert (use(propose(*changes), "investment"), use(stated, "investment")) == (700, 900)
    assert use(stated, "days") == 0


def test_the_limit_that_is_named_is_one_that_the_rest_leave_too_little_of(propose, pack):
    first, second = (gain(propose, n, uses={"hours": 5, "days": 6}) for n in (100, 60))
    found = pack(first, second, hours=Decimal(10), days=Decimal(11))
    assert found.left_out == {second.id: "It would break the limit of 11 on days."}


def test_a_proposal_with_a_mean_loss_is_left_out(propose, pack):
    sound = gain(propose, 100)
    losing = sound.replace(saving=sound.saving.replace(mean=Decimal(-1)))
    assert pack(losing).left_out == {losing.id: "It adds nothing to the mean saving."}


def test_an_exclusion_of_itself_or_of_a_stranger_binds_nothing(propose, pack):
    alone = gain(propose, 100)
    assert pack(alone.replace(excludes=(alone.id, "gone"))).design.nominal == 100


@pytest.mark.parametrize(
    ("changes", "common"),
    [
        ([{"lever": "substitute", "line": "5", "price": 190, "part": 40}], 20_000),
        ([{"lever": "reduce", "line": "5", "percent": n} for n in (10, 20)], 14_000),
        ([cut(ROCK, 10)], 0),
    ],
)
def test_a_price_finding_shares_only_the_work_that_a_design_takes_away(
    propose, pack, changes, common
):
    designs = [approved(supported(propose(change))) for change in changes]
    found = pack(propose(REPRICED), *designs)
    assert (found.price.nominal, found.between_kinds) == (50_000, common)


def test_a_package_that_runs_out_of_time_is_no_answer(propose, pack, monkeypatch):
    gains = [gain(propose, 100 + 7 * n, uses={"days": 5 + n}) for n in range(6)]
    monkeypatch.setattr(solver, "TIME_LIMIT", 1e-9)
    with pytest.raises(EnvironmentFailed, match="stopped on the package: TimeLimit"):
        pack(*gains, days=Decimal(20))
