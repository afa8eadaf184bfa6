import re
from decimal import Decimal

import pytest

from okf_tools.errors import BadInput
from sluice.knowledge.wiki import Wiki
from sluice.review.pending import pending
from sluice.web.form import Form
from sluice.web.offers import OFFERS
from tests.report.reading import Page
from tests.report.rounds import PAVING, PERSONA, USER


def draft(road, approach):
    key = road.proposal(approach).id
    return f"/proposals/{key}", next(d.blob for d in pending(road.repo).pending if d.id == key)


def test_saving_writes_the_same_file_as_the_command_and_shows_it(
    road, first_round, serve, tmp_path
):
    here, seen = draft(road, "rock")
    said = {"decision": "approved_with_adjustment", "adjusted_saving": "12,000"}
    page = serve(road)
    page.post(f"{here}/verdict", seen=seen, rationale="Less.\r\nIt is granite.", **said)
    fresh = serve(road)
    for path in ("", here):
        shown = page.get(path).body.replace(page.home.split("/")[1].encode(), b"")
        assert shown == fresh.get(path).body.replace(fresh.home.split("/")[1].encode(), b"")
    twin = first_round.copy(tmp_path / "twin")
    twin.decide("rock", rationale="Less.\nIt is granite.", **said)
    trees = {each.repo.text("rev-parse", "review/r1^{tree}") for each in (road, twin)}
    assert len(trees) == 1


def test_a_verdict_that_fails_a_check_changes_nothing(road, serve):
    page, (here, seen), before = serve(road), draft(road, "rock"), road.repo.tip("review/r1")
    sound = {"decision": "approved", "rationale": "Yes.", "seen": seen}
    faults = {
        "rationale": (400, {"rationale": " "}),
        "Reviewing as": (400, {"reviewer": "stranger@example.org"}),
        "“The net amount” must be above zero and at most the P90": (
            409,
            {"decision": "approved_with_adjustment", "adjusted_saving": 10**6},
        ),
        "“The net amount” 'lots' is not": (
            400,
            {"decision": "approved_with_adjustment", "adjusted_saving": "lots"},
        ),
        "changed since you opened it": (409, {"seen": ""}),
    }
    for message, (status, fault) in faults.items():
        error = page.post(f"{here}/verdict", status, **{**sound, **fault})["error"]
        assert message in error
        assert not re.search(r"\.md|[`_\[]", error)
    assert road.repo.tip("review/r1") == before


def test_the_queue_is_by_reviewer_and_follows_changes_made_elsewhere(road, serve):
    page = serve(road)
    mine, theirs = Page(page.get().body.decode()).text.split(f"For {PAVING} 1")
    assert f"For {USER} 5" in mine
    assert "Thin the asphalt" in theirs
    assert "Thin the asphalt" not in mine
    road.decide("asphalt", "rejected", "Trucks.", reviewer=PAVING)
    assert f"Rejected by {PAVING}, not yet promoted" in Page(page.get().body.decode()).text


def test_a_correction_gives_the_next_run_the_figures_that_were_tried(road, serve):
    page, (here, _) = serve(road), draft(road, "slopes")
    assert (
        page.post(f"{here}/trial")["figures"]["p10"] == f"{road.proposal('slopes').saving.p10:,.0f}"
    )
    edit = {"range-0": [4, 6, 9]}
    tried = page.post(f"{here}/trial", **edit)
    # 6% of 200,000, less the method's cost of a tenth of that.
    assert (tried["adjustment"], tried["ranges"]["range-1"][1]) == ("10800.00", "1200.00")
    page.post(f"{here}/correction", text="From the sections.", **edit)
    page.post("/next")
    saving = road.proposal("slopes", "r2").saving
    assert {name: f"{value:,.0f}" for name, value in saving}.items() <= tried["figures"].items()


def test_a_run_never_leaves_out_a_verdict_unasked_and_a_persona_stays_one(road, serve):
    page, (here, seen) = serve(road), draft(road, "rock")
    page.post(f"{here}/verdict", decision="approved", rationale="Yes.", seen=seen, reviewer=PERSONA)
    queue = Page(page.get().body.decode()).text
    assert f"{PERSONA} (persona)" in queue
    assert "would leave out 1 unpromoted verdict" in queue
    assert "1 unpromoted verdict" in page.post("/next", 409, unpromoted="")["error"]
    assert "Promoted 1 approval" in page.post("/next", unpromoted="promote")["message"]
    assert road.proposal("rock", "r2").judged.by == f"the persona {PERSONA}"


def test_a_trial_says_what_cannot_be_kept(road, serve):
    page, (here, _) = serve(road), draft(road, "rock")
    costly = page.post(f"{here}/trial", **{"range-1": ["", 50_000, ""]})
    assert "It saves nothing" in costly["objection"]
    assert (costly["adjustment"], costly["correctable"]) == (None, False)
    bold = page.post(f"{here}/trial", **{"range-0": [50, 60, 70]})
    assert (bold["figures"]["nominal"], bold["adjustment"], bold["correctable"]) == (
        "58,000",
        None,
        True,
    )


def test_an_expert_can_supply_the_price_that_a_proposal_waits_for(road, serve):
    page, here = serve(road), f"/proposals/{road.proposal('gravel').id}"
    page.post(f"{here}/correction", text="A quote.", **{"range-0": [3, 4, 6]})
    page.post("/next")
    assert road.proposal("gravel", "r2").saving.nominal == 30_000


def test_every_kind_of_feedback_is_committed_with_its_author_and_words(road, serve):
    page, words = serve(road), "As agreed: *no* <more>."
    forms = {
        "correction": {"lines": "1, 2", "approach": "rock", "percent": [1, 2, 3]},
        "direction": {},
        "withdrawal": {"approach": "rock"},
        "waiver": {"title": "Steep cut", "requirement": "203.09"},
        "link": {"requirement": "401.05", "codes": "715"},
        "context": {"approach": "seed"},
        "method": {
            "title": "Shorter",
            "applies_to": "culvert",
            "lever": "reduce",
            "percent": ["", 5, ""],
        },
    }
    assert forms.keys() == OFFERS.keys()
    for kind, form in forms.items():
        assert OFFERS[kind].asks in Page(page.get(f"/feedback?kind={kind}").body.decode()).text
        path = page.post(f"/feedback/{kind}", text=words, reviewer=PAVING, **form)[
            "message"
        ].split()[2]
        saved = road.repo.read(f"wiki:{path.rstrip('.')}").decode()
        assert f"author: {PAVING}" in saved.replace('"', "")
        assert saved.endswith(f"\n{words}\n")
    assert Page(page.get("/feedback").body.decode()).text.count(words) >= 6
    wiki = Wiki(road.repo, road.repo.tip("wiki"))
    assert wiki.feedback("correction")[0].lines == ("1", "2")
    assert wiki.methods["methods/shorter.md"].percent.high == 5
    error = page.post("/feedback/context", 400, text="x", lines="99")["error"]
    assert error == "The bundle has no line 99."


def test_a_verdict_on_the_record_can_be_reopened(second_round, serve, tmp_path):
    road = second_round.copy(tmp_path / "road")
    page, here = serve(road), f"/proposals/{road.proposal('asphalt').id}"
    assert b"Reopen it" in page.get(here).body
    assert b"Save the verdict" in page.ask("GET", page.post(f"{here}/reopening")["go"]).body


def test_an_overtaken_draft_invites_no_verdict(second_round, serve):
    old, here = serve(second_round, "r1"), f"/proposals/{second_round.proposal('culvert').id}"
    assert "No longer open in this run 2" in Page(old.get().body.decode()).text
    sheet = Page(old.get(here).body.decode()).text
    assert "Its draft is open in run r2" in sheet
    assert "Save the verdict" not in sheet
    said = {"decision": "approved", "rationale": "Yes."}
    assert "overtaken" in old.post(f"{here}/verdict", 409, **said)["error"]


def test_every_page_of_every_run_can_be_shown(second_round, serve):
    for run in ("r1", "r2"):
        page = serve(second_round, run)
        sheets = [
            f"/proposals/{second_round.proposal(a, run).id}" for a in ("culvert", "greedy", "seed")
        ]
        for path in ("", "/comparison", "/feedback", "/report.xlsx", *sheets):
            assert page.get(path).status == 200
    for path in ("/proposals/none", "/clause?path=sluice.toml", "/comparison?with=r9", "/report.x"):
        assert page.get(path).status == 404


@pytest.mark.parametrize(
    "typed", ["3&r=2&r=1", "1&r=&r=3", "&r=nan&r=", "&r=-1&r=", "&r=1e99&r=", "1"]
)
def test_a_range_that_makes_no_sense_is_refused(typed):
    assert Form(b"r=&r=2.5&r=").range("r") == (Decimal("2.5"),) * 3
    with pytest.raises(BadInput):
        Form(f"r={typed}".encode()).range("r")
