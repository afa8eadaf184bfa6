"""Each kind of feedback changes the next run. Verdicts, the eighth, are in tests/recall."""

import pytest

from sluice.proposals.approach import Mandate
from sluice.runs.run import Options, preview, run
from tests.conftest import USER
from tests.projects import clause, make, page

WORDS = "We saw this on site:\n\n  *two* lines, <b>as typed</b>."
FIXED = clause("105.01", "Fixed", "Slopes are fixed.", forbids={"codes": "203"})


@pytest.fixture
def road(tmp_path):
    return make(tmp_path / "road")


@pytest.fixture
def give(sluice, tmp_path):
    """Hand in a page, and return the next run."""

    def give(repo, type_="Feedback", body=WORDS, code=0, **meta):
        (tmp_path / "page.md").write_bytes(page(type_, body, **meta))
        result = sluice(repo.root, "feedback", tmp_path / "page.md", code=code)
        return result.err if code else preview(repo, Options())

    return give


def slopes(done):
    return dict(done.by_approach())["steeper-slopes"]


def test_a_correction_replaces_a_range_and_the_latest_rules(road, give):
    give(road, kind="correction", lines=1, percent=[1, 2, 3])
    found = slopes(give(road, kind="Correction", codes="203-1", percent=[2, 4, 6]))
    assert (found.saving.nominal, found.changes[0].range.basis) == (8000, "expert")
    assert (found.notes[-1].author, found.notes[-1].text) == (USER, WORDS)


def test_a_direction_is_tried_in_every_later_run_until_it_is_withdrawn(road, give):
    seed = {"lever": "substitute", "line": 4, "item": "Clover"}
    name = "0001-sow-clover"
    assert dict(give(road, kind="direction", title="Sow clover", change=seed).by_approach())[
        name
    ].needs
    priced = give(road, kind="correction", lines=4, price=3, approach=name)
    assert dict(priced.by_approach())[name].saving.nominal == 35000
    last = give(road, kind="withdrawal", approach=name).coverage.rows[-1]
    assert (last.approach, last.status, last.proposal) == (name, "withdrawn", None)
    assert WORDS in last.reason


def test_a_corrected_price_goes_to_one_measure_only(road, give):
    plastic = {"lever": "substitute", "line": 5, "item": "Plastic"}
    run(road, Options())
    assert give(road, kind="correction", lines=5, price=150).package.price.nominal == 50000
    give(road, kind="direction", title="Plastic", change=plastic)
    run(road, Options())
    assert "fits 0002-plastic and price-5" in give(
        road, kind="correction", lines=5, price=40, code=2
    )


def test_a_withdrawal_does_not_reach_another_mandates_approach_of_that_name(road, give):
    first, other = (Options(Mandate(approach={"id": "a", "text": text})) for text in ("One", "Two"))
    run(road, first)
    give(road, kind="withdrawal", approach="a")
    statuses = [preview(road, options).coverage.rows[0].status for options in (first, other)]
    assert statuses == ["withdrawn", "proposed"]


def test_a_waiver_lets_a_forbidden_change_through_under_its_name(tmp_path, give):
    road = make(tmp_path / "road", FIXED)
    assert slopes(preview(road, Options())).outcome == "rejected"
    found = slopes(give(road, kind="waiver", title="Flat ground", requirement="105.01"))
    assert (found.outcome, [waiver.name for waiver in found.waivers]) == (
        "validated",
        ["Flat ground"],
    )


def test_a_link_decides_which_clause_is_cited(road, give):
    found = slopes(give(road, kind="link", requirement="621.03", codes="203"))
    assert (found.outcome, found.requirement.ref) == ("validated", "621.03")


def test_a_new_method_is_matched_to_the_lines(road, give, git):
    method = {"title": "Thin it", "applies_to": "asphalt surface", "lever": "reduce", "percent": 5}
    assert dict(give(road, "Method", **method).by_approach())["thin-it"].saving.nominal == 9000
    assert f"Given-by: {USER}" in git(road.root, "log", "-1", "wiki").out
    assert "is taken" in give(road, "Method", code=2, **method)


def test_context_goes_with_the_proposals_that_it_concerns(road, give):
    found = dict(give(road, kind="context", lines=5, author="site@example.org").by_approach())
    assert [(note.author, note.text) for note in found["price-5"].notes] == [
        ("site@example.org", WORDS)
    ]
    assert found["steeper-slopes"].notes == ()


@pytest.mark.parametrize(
    ("meta", "words"),
    [
        ({"kind": "correction", "lines": 1}, "needs `percent` or `price`"),
        ({"kind": "correction", "lines": 99, "percent": 1}, "no line 99"),
        ({"kind": "context", "codes": "9"}, "no line whose code starts with 9"),
        ({"kind": "waiver", "requirement": "1.1"}, "no requirement 1.1"),
        ({"kind": "withdrawal", "approach": "a9"}, "no approach a9"),
        ({"kind": "waiver", "requirement": "203.09", "line": 2}, "Did you mean `lines`"),
        ({"kind": "direction", "lines": 2, "percent": 7}, "takes change, requirement; not lines"),
        ({"kind": "direction", "change": {"lever": "remove", "line": 99}}, "no line 99"),
        ({"kind": "correction", "lines": 1, "percent": 150}, "more than 100%"),
        ({"kind": "correction", "lines": 1, "price": 3}, "a price needs `approach`"),
        ({"kind": "praise"}, "kind: Input should be"),
        ({"kind": "context", "body": " "}, "text"),
        ({"type_": "Verdict"}, "must have `type: Feedback`"),
    ],
)
def test_feedback_that_could_change_nothing_is_refused(road, give, meta, words):
    run(road, Options())
    tip = road.tip("wiki")
    assert words in give(road, code=2, **meta)
    assert road.tip("wiki") == tip
