from dataclasses import replace
from decimal import Decimal

import pytest

from okf_tools.bundle import Snapshot
from sluice.feedback import give
from sluice.knowledge.wiki import Wiki
from sluice.proposals.approach import Mandate
from sluice.report.markdown import render
from sluice.review.deciding import decide, reopen
from sluice.review.promoting import promote
from sluice.runs.run import Options, preview, run
from sluice_gate import schedule
from tests.projects import LINES, clause, cut, history, make, prices, terms


@pytest.fixture
def road(tmp_path):
    return make(tmp_path / "road")


def mandate(**approaches):
    stated = [{"id": name, "text": "Save", **each} for name, each in approaches.items()]
    return Options(Mandate(approach=stated))


NOTHING = mandate(z={"change": [cut("nothing", 1)]})


def review(repo, options=None, **verdicts):
    """Run, give each named approach its verdict, and promote. Returns the proposals."""
    done = run(repo, options or Options()).run
    found = {name.replace("-", "_"): proposal for name, proposal in done.by_approach()}
    for name, verdict in verdicts.items():
        decision, amount = verdict if isinstance(verdict, tuple) else (verdict, None)
        decide(repo, found[name].id, decision, f"My view of {name}.", adjusted_saving=amount)
    promote(repo, done.id, defer=True)
    return found


def next_run(repo, options=None):
    return dict(preview(repo, options or Options()).by_approach())


def change_line(repo, at, **fields):
    lines = [replace(line, **fields) if line.line == at else line for line in LINES]
    repo.append("wiki", "Edit the schedule", {"costs/schedule.csv": schedule.dump(lines)})


def test_judged_measures_get_no_new_draft_and_name_their_verdict(road):
    first = review(
        road, steeper_slopes=("approved_with_adjustment", "12345.67"), price_5="rejected"
    )
    second = run(road, Options())
    slopes, price = (second.run.proposals[first[name].id] for name in ("steeper_slopes", "price_5"))
    assert second.branch is None
    assert (price.outcome, price.recalled) == ("rejected", (price.id,))
    assert "My view of price_5." in price.reason
    assert (slopes.outcome, slopes.recalled) == ("validated", (slopes.id,))
    design = second.run.package.design
    assert slopes.saving.nominal == design.nominal == design.approved == Decimal("12345.67")
    scaled = first["steeper_slopes"].saving.p90 * Decimal("12345.67") / 20000
    assert design.p90 == pytest.approx(scaled, abs=Decimal("0.02"))
    assert second.run.package.price.nominal == 0


def test_a_verdict_on_one_method_does_not_judge_another_on_the_same_line(road):
    give(
        road, "method", "a@example.org", "Raise the grade", codes="203-1", lever="reduce", percent=4
    )
    review(road, steeper_slopes="rejected")
    assert next_run(road)["raise-the-grade"].outcome == "validated"


def test_a_changed_line_needs_a_new_verdict(road):
    judged = review(road, steeper_slopes="rejected")["steeper_slopes"]
    change_line(road, "1", quantity=Decimal(20000), amount=Decimal(400000))
    again = next_run(road)["steeper-slopes"]
    assert (again.id, again.outcome, again.judged) == (judged.id, "validated", None)
    assert again.recalled == (judged.id,)


def test_an_approval_stays_in_the_package_at_its_figure_whatever_is_proposed_next(road):
    approved = review(road, price_5="approved")["price_5"]
    road.append("wiki", "New prices", history(prices("715-100", "Culvert, 24 in.", "LF", 199)))
    for options in (Options(), mandate(other={"change": [cut("401-100", 5)]})):
        total = preview(road, options).package.price
        assert (total.proposals, total.nominal) == ((approved.id,), approved.saving.nominal)


def test_an_approved_cut_keeps_its_line_against_a_larger_unapproved_one(road):
    small = review(road, mandate(a={"change": [cut("203-200", 5)]}), a="approved")["a"]
    package = preview(road, mandate(b={"change": [cut("203-200", 50)]})).package
    assert package.design.proposals == (small.id,)


def test_two_approved_cuts_of_30_percent_on_one_line_make_51(road):
    both = mandate(a={"change": [cut("203-200", 30)]}, b={"change": [cut("203-200", [29, 30, 31])]})
    review(road, both, a="approved", b="approved")
    total = preview(road, both).package.design
    assert (total.nominal, total.overlap) == (51000, 9000)
    assert total.mean == pytest.approx(51000, rel=Decimal("0.0005"))


def test_an_approach_approved_again_with_other_figures_counts_once(road):
    review(road, mandate(a={"change": [cut("203-200", 30)]}), a="approved")
    review(road, mandate(a={"change": [cut("203-200", 20)]}), a="approved")
    for options in (NOTHING, mandate(a={"change": [cut("203-200", 30)]})):
        done = preview(road, options)
        assert done.package.design.nominal == 20000
        assert "superseded" in [row.status for row in done.coverage.rows]


def test_one_method_approved_twice_on_a_line_counts_once(road):
    review(road, steeper_slopes="approved")
    own = {"method": "steeper-slopes", "change": [cut("203-100", 8)]}
    review(road, mandate(a=own), a="approved")
    assert preview(road, Options()).package.design.nominal == 16000


def test_two_ideas_that_share_only_an_id_or_a_line_are_judged_and_counted_apart(road):
    for text in ("Thin the surface", "Narrow the shoulders"):
        idea = {"text": text, "change": [{"lever": "reduce", "line": 3}]}
        assert review(road, mandate(a=idea), a="approved")["a"].judged is None
    assert preview(road, NOTHING).package.design.nominal == 17550


def test_an_approval_survives_a_slip_in_restating_it(road):
    review(road, mandate(a={"change": [cut("203-200", 30)]}), a="approved")
    slip = mandate(a={"change": [cut("203-200", 30)], "requirement": "203.9"})
    assert preview(road, slip).package.design.nominal == 30000


def test_an_approval_that_no_longer_binds_says_so(road):
    review(road, steeper_slopes="approved")
    road.append("wiki", "Another currency", terms(currency="NOK"))
    assert preview(road, NOTHING).coverage.rows[-1].status == "stale"
    assert "Some approvals have lapsed" in render(road, preview(road, NOTHING))


def test_new_terms_move_an_adjusted_figure_but_not_the_experts_own(road):
    review(road, steeper_slopes=("approved_with_adjustment", "10000"))
    road.append("wiki", "Award", terms(stage="awarded", owner_share=50))
    found = next_run(road)["steeper-slopes"]
    assert (found.judged.saving, found.saving.nominal) == (10000, 5000)
    assert "at 10,000, and revalued since" in render(road, preview(road, Options()))
    road.append(
        "wiki", "A minimum", clause("1", "Terms", "Small ones are refused.", minimum_saving=6000)
    )
    assert next_run(road)["steeper-slopes"].outcome == "rejected"


def test_an_upward_adjustment_does_not_widen_the_overlap(road):
    dear = [cut("203-100", 50), {"lever": "add", "cost": [70000, 90000, 95000]}]
    both = mandate(a={"change": dear}, b={"change": [cut("203-100", 20)]})
    review(road, both, a=("approved_with_adjustment", "20000"), b="approved")
    assert preview(road, both).package.design.overlap == 20000


def test_approved_alternatives_still_exclude_each_other_under_another_mandate(road):
    rivals = mandate(
        a={"change": [cut("203-200", 30)], "excludes": "b"}, b={"change": [cut("401-100", 5)]}
    )
    review(road, rivals, a="approved", b="approved")
    for other in ({"b": {"change": [cut("nothing", 1)]}}, {"x": {"change": [cut("203-200", 30)]}}):
        assert preview(road, mandate(**other)).package.design.nominal == 30000


ROCK = {"method": "steeper-slopes", "change": [{"lever": "reduce", "line": "2"}]}
ASPHALT = {"method": "steeper-slopes", "change": [{"lever": "reduce", "line": "3"}]}


def test_an_adjustment_moves_the_method_on_similar_lines_a_third_of_the_way(road):
    taught = review(road, steeper_slopes=("approved_with_adjustment", "8000"))["steeper_slopes"]
    found = next_run(road, mandate(rock=ROCK, asphalt=ASPHALT))
    assert (found["rock"].learned.factor, found["rock"].learned.verdicts) == (
        Decimal("0.8"),
        (taught.id,),
    )
    assert (found["rock"].saving.nominal, found["rock"].recalled) == (8000, (taught.id,))
    assert (found["asphalt"].learned, found["asphalt"].saving.nominal) == (None, 18000)


def test_a_ledger_result_outranks_the_verdict_but_a_mistyped_one_is_bounded(road, sluice):
    taught = review(road, steeper_slopes="approved")["steeper_slopes"]
    sluice(
        road.root, "ledger", "record", taught.id, "--verified", "20000000", "--evidence", "A slip"
    )
    assert next_run(road, mandate(rock=ROCK))["rock"].learned.factor == Decimal("1.667")


def test_a_revoked_verdict_teaches_nothing_and_leaves_the_package(road):
    taught = review(road, steeper_slopes=("approved_with_adjustment", "8000"))["steeper_slopes"]
    again = reopen(road, taught.id)
    decide(road, taught.id, "rejected", "The soil is too weak.", run=again.review)
    promote(road, again.review)
    assert next_run(road, mandate(rock=ROCK))["rock"].saving.nominal == 10000
    assert preview(road, Options()).package.design.nominal == 0


def test_a_rejection_lowers_the_rank_of_a_similar_candidate(road):
    stated = mandate(a={"change": [cut("203-100", 10)]}, b={"change": [cut("401-100", 10)]})
    best = replace(stated, max_proposals=1)
    assert list(next_run(road, best)) == ["a"]
    review(road, steeper_slopes="rejected")
    assert list(next_run(road, best)) == ["b"]


def test_a_verdict_reaches_a_run_only_once_promoted_and_only_through_recall(road):
    done = run(road, Options()).run
    for proposal in done.proposals:
        decide(road, proposal, "approved", "Sound.")
    assert not any(proposal.recalled for proposal in next_run(road).values())
    promote(road, done.id)
    assert any(path.startswith("verdicts/") for path in Snapshot.at(road, "wiki").paths)
    bundle = Wiki(road, road.tip("wiki")).bundle
    assert not any(b"Sound." in data for data in bundle.read_many(bundle.paths))


def test_an_inbox_advises_but_sets_no_figure_and_holds_back_no_draft(road, tmp_path):
    first = dict(run(road, Options()).run.by_approach())["steeper-slopes"]
    path, inbox = f"verdicts/{first.id}.md", tmp_path / "inbox"
    inbox.mkdir()
    (inbox / "undecided.md").write_bytes(road.read(f"review/r1:{path}"))
    decide(road, first.id, "approved_with_adjustment", "Less than that.", adjusted_saving="5000")
    verdict = road.read(f"review/r1:{path}")
    (inbox / "good.md").write_bytes(verdict)
    (inbox / "good (copy).md").write_bytes(verdict.replace(b"\n", b"\r\n"))
    (inbox / "half.md").write_bytes(verdict[:150])
    (inbox / "foreign.md").write_bytes(verdict.replace(first.id.encode(), b"0123456789ab"))
    (inbox / "photo.png").write_bytes(b"\x89PNG\xff")
    wiki = road.tip("wiki")

    second = run(
        road,
        replace(
            mandate(rock=ROCK, own={**ROCK, "change": [{"lever": "reduce", "line": "1"}]}),
            inbox=inbox,
        ),
    )
    found, counts = dict(second.run.by_approach()), second.run.record.recall
    assert (counts.verdicts, len(counts.inbox)) == (1, 2)
    assert list(counts.inbox_skipped) == ["foreign.md", "half.md", "photo.png", "undecided.md"]
    assert [(e.source, e.rationale) for e in found["own"].earlier] == [("inbox", "Less than that.")]
    assert (found["own"].saving, found["rock"].learned) == (first.saving, None)
    assert road.read(f"{second.branch}:{path}")
    assert road.tip("wiki") == wiki
