"""Each kind of feedback changes the next run. Verdicts, the eighth, are in tests/recall."""

import tarfile

import pytest

from okf_tools import frontmatter
from sluice.proposals.approach import Mandate
from sluice.runs.outside import current_wiki, validate
from sluice.runs.run import Options, preview, run
from tests.conftest import USER
from tests.projects import clause, cut, make, page, terms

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


def test_a_link_supports_a_direction_that_has_no_lines(road, give):
    give(road, kind="direction", title="Mow less", change={"lever": "recur", "saving": 100})
    done = give(road, kind="link", requirement="621.03", approach="0001-mow-less")
    assert dict(done.by_approach())["0001-mow-less"].outcome == "validated"


def test_a_personas_figure_stays_assumed(tmp_path, give):
    policy = b'maintainers = ["a@example.org"]\npersonas = ["bot@example.org"]\n'
    road = make(tmp_path / "road", {"sluice.toml": policy})
    found = slopes(give(road, kind="correction", lines=1, percent=4, author="bot@example.org"))
    assert found.assumed
    assert "the persona bot@example.org" in found.changes[0].range.source
    assert not slopes(give(road, kind="correction", lines=1, percent=3)).assumed


def test_indianas_terms_after_award_forbid_a_thinner_pavement_and_halve_the_rest(
    real_data, tmp_path, give
):
    with tarfile.open(real_data / "indiana" / "requirements.tar.xz") as archive:
        text = archive.extractfile("requirements/109/109.04.md").read().decode()
    rules = {
        "forbids": {"codes": "401"},
        "minimum_saving": {"amount": 10000},
        "owner_share": {"percent": 50},
    }
    for key, rule in rules.items():
        text = frontmatter.set_value(text, key, {**rule, "stage": "awarded"})
    road = make(
        tmp_path / "road", terms(stage="awarded"), {"requirements/109.04.md": text.encode()}
    )

    def judge(code, percent):
        return validate({"text": "Use less", "change": cut(code, percent)}, current_wiki(road))

    assert "changes in pavement design" in judge("401-100", 20).reason
    assert "$10,000.00 or more" in judge("203-100", 9).reason
    give(road, kind="waiver", requirement="109.04", codes="401")
    waived = judge("401-100", 20)
    assert (waived.outcome, waived.saving.nominal) == ("validated", 18000)
    assert "50%" in waived.shared_under.quote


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
        ({"kind": "direction", "lines": 2, "percent": 7}, "verification; not lines"),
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


def test_feedback_passes_the_gate_even_where_no_hook_is_installed(road, give, git):
    policy = road.root / "sluice.toml"
    policy.write_text(policy.read_text() + '\n[check]\nbroken-link = "error"\n')
    git(road.root, "commit", "-am", "Allow no broken link")
    git(road.root, "config", "core.hooksPath", "none")
    tip = road.tip("wiki")
    assert "broken-link" in give(road, kind="context", body="See [the log](log-2.md).", code=1)
    assert road.tip("wiki") == tip
