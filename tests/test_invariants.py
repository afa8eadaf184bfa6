"""Promises of the design that span several parts, each tested where it could be broken."""

import json
import shutil
from decimal import Decimal

import pytest

from okf_tools.git import Repo
from sluice.knowledge.wiki import Wiki
from sluice.navigation.navigator import Navigator
from sluice.review.deciding import decide
from sluice.review.promoting import promote
from sluice.runs import store
from sluice.runs.run import Options, preview, run
from sluice_gate import schedule
from tests.projects import FILES, clause, line, make, page

METHOD = "methods/steeper-slopes.md"


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    """Without hooks, so that a test can commit what the gate would refuse."""
    repo = make(tmp_path_factory.mktemp("invariants") / "road")
    shutil.rmtree(repo.path("hooks"))
    return repo.root


@pytest.fixture
def road(template, tmp_path):
    return Repo(shutil.copytree(template, tmp_path / "road"))


@pytest.fixture
def debate(road, sluice, tmp_path):
    """The one proposal that scripted agents make of an approach."""

    def debate(approach, replies="", *flags):
        mandate, script = tmp_path / "mandate.toml", tmp_path / "replies.toml"
        mandate.write_text(f'[[approach]]\nid = "a"\ntext = "{approach}"\n')
        script.write_text(replies)
        files = ("--mandate", mandate, "--scripted-replies", script)
        sluice(road.root, "run", *files, *flags)
        (proposal,) = store.load(road, "r1").proposals.values()
        return proposal

    return debate


def slopes(repo):
    return dict(preview(repo, Options()).by_approach())["steeper-slopes"]


def test_a_run_is_one_commit_of_json_with_sorted_keys_and_a_format(road):
    before, wiki = road.tip("output"), road.tip("wiki")
    run(road, Options(run_id="r1"))
    assert (road.resolve("output^"), road.tip("wiki")) == (before, wiki)
    paths = [path for path in road.tree("output", "runs/r1") if path.endswith(".json")]
    assert len(paths) == 5

    def in_order(pairs):
        assert [key for key, _ in pairs] == sorted(key for key, _ in pairs)
        return dict(pairs)

    for path in paths:
        assert json.loads(road.read(f"output:{path}"), object_pairs_hook=in_order)["format"] == 1


def test_an_id_outlives_a_new_range_and_a_digest_does_not(road):
    before = slopes(road)
    road.append("wiki", "Widen the range", {METHOD: FILES[METHOD].replace(b"20", b"30")})
    after = slopes(road)
    assert after.saving.p90 > before.saving.p90
    assert (after.id == before.id, after.digest == before.digest) == (True, False)


def test_an_adjustment_scales_the_whole_distribution(road):
    before = dict(run(road, Options()).run.by_approach())["steeper-slopes"]
    decide(road, before.id, "approved_with_adjustment", "Half of it.", adjusted_saving="10000")
    promote(road, "r1", defer=True)
    halved = {name: value / 2 for name, value in before.saving}
    assert dict(slopes(road).saving) == pytest.approx(halved, abs=Decimal("0.01"))


def test_a_run_counts_what_is_unkeyed_and_no_tool_shows_a_verdict_that_has_strayed(road):
    files = {
        "verdicts/torn.md": page("Verdict", "Zebra."),
        "notes/stray.md": page("Verdict", "Zebra.", title="Zebra"),
    }
    road.append("wiki", "Pass by the gate", files)
    assert preview(road, Options()).record.recall.unkeyed == ("verdicts/torn.md",)
    tools = Navigator(Wiki(road, road.tip("wiki")))
    shown = [*map(tools.read_concept, files), tools.search("zebra"), tools.list_folder("notes")]
    assert not [text for text in shown if "Zebra" in text]


def test_a_number_in_a_model_s_reply_moves_no_figure(road, debate):
    reply = {"choice": "1", "percent": 90, "quantity": 1, "saving": 10**6, "reason": "Saves 90%"}
    script = f"[[reply]]\nto = 'lines'\ntext = '{json.dumps(reply)}'\n"
    found = debate("Steepen the cut slopes for less common excavation", script)
    assert (found.outcome, found.saving) == ("validated", slopes(road).saving)
    assert b"Saves 90%" in road.read("output:runs/r1/debate.json")


def test_attempts_end_at_their_cap_with_a_line_left_to_try(road, debate):
    pipes = [line(n, f"510-{n}", f"Pipe, concrete, {n} in.", "LF", 500, 200) for n in (24, 30)]
    rule = clause("510.01", "Pipe", "Large pipe shall stay.", forbids={"codes": "510-30"})
    road.append("wiki", "Lay pipes", {**rule, "costs/schedule.csv": schedule.dump(pipes)})
    found = debate("Shorten the concrete pipe", "", "--max-attempts", 1)
    assert (found.attempts, found.outcome, len(found.lines)) == (1, "rejected", 2)
