from dataclasses import replace

from sluice.report.markdown import render
from sluice.review.deciding import reopen
from sluice.runs import store
from sluice.runs.artefacts import Row, Stop
from tests.report.reading import part, rendered, report
from tests.report.rounds import PERSONA, POLICY, USER


def test_the_stored_report_is_the_same_whatever_happens_later(second_round):
    repo = second_round.repo
    for run in ("r1", "r2"):
        stored = repo.read(f"output:runs/{run}/report.md").decode()
        assert render(repo, store.load(repo, run)) == stored
    assert "0 of 5 approved" in repo.read("output:runs/r1/report.md").decode()


def test_a_run_that_a_cap_stopped_says_so_on_its_first_page(first_round):
    run = store.load(first_round.repo, "r1")
    rows = (*run.coverage.rows, Row(approach="late", text="Never seen", status="not reached"))
    stopped = replace(run, coverage=run.coverage.replace(rows=rows, stop=Stop(kind="tokens")))
    decision, rest = render(first_round.repo, stopped).split("## 2.")
    assert "stopped early (tokens). Approaches not reached: 1." in decision
    assert "| Never seen |" in rest


def test_a_damaged_run_does_not_keep_the_next_from_being_recorded(road, git):
    git(road.repo.root, "config", "core.hooksPath", "none")
    road.repo.append("output", "Damage a run", {"runs/r1/package.json": b"{"})
    road.run({})
    assert b"Run r1 cannot be read" in road.repo.read("output:runs/r2/report.md")


def test_a_persona_is_never_counted_or_shown_as_a_person(second_round):
    for run in ("r1", "r2"):
        text = rendered(report(second_round, run=run).decode()).text
        assert text.count(PERSONA) == text.count(f"the persona {PERSONA}") > 0
    decision = part(second_round, "Decision")
    assert decision.row("Approved by experts") == ["22,000", "0"]
    assert "Adopt D2 and D3, worth 22,000 USD" in decision.text
    assert "Have experts judge D1" in decision.text


def test_an_approval_counts_only_once_it_is_promoted(road):
    road.decide("rock", "approved", "The borings agree.")
    assert f"Approved by {USER}, not yet promoted" in part(road, "Sign-off").text
    assert part(road, "Decision").row("Approved by experts")[0] == "0"
    road.promote()
    assert part(road, "Decision").row("Approved by experts")[0] == "13,000"


def test_names_are_only_claims_until_the_policy_asks_for_signatures(road):
    assert "a claim, and is not proven" in part(road, "Sign-off").text
    policy = f'{POLICY}signed = true\nkeys = {{ "{USER}" = "ssh-ed25519 AAAAC3" }}\n'
    road.repo.append("wiki", "Ask for signatures", {"sluice.toml": policy.encode()})
    assert "those given under it are proven" in part(road, "Sign-off").text


def test_an_old_report_warns_of_the_verdicts_and_the_run_that_overtook_it(second_round):
    text = rendered(report(second_round, run="r1").decode()).text
    assert "Overtaken by later verdicts" in text
    assert "verdicts have rejected D4, and adjusted D2" in text
    assert "There is a later run, r2." in text
    assert "Adopt D3, worth 13,000 USD" in text


def test_a_revoked_approval_is_no_longer_offered_for_adoption(second_round, tmp_path):
    road = second_round.copy(tmp_path / "road")
    reopen(road.repo, road.proposal("rock").id)
    review = road.decide("rock", "rejected", "New borings disagree.").review
    road.promote(review)
    decision = part(road, "Decision")
    assert "verdicts have rejected D2" in decision.text
    assert decision.row("Approved by experts")[0] == "9,000"
