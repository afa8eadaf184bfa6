"""The gate of `output`."""

from sluice_gate.appending import Policies, judge_output
from sluice_gate.layout import concurrence_path, rejection_path
from tests.gate.clones import EXPERT, POLICY


def broken(road, new, published=None):
    policies = Policies(road.repo, road.tip(), published)
    return [found.rule for found in judge_output(road.repo, road.tip("output"), new, policies)]


def recorded(road, text, path=rejection_path):
    blob = road.repo.run("hash-object", "--stdin", stdin=text.encode()).decode()
    return road.built({path(road.ids[0], blob): text}, "output")


def test_output_is_only_appended_to(road):
    removed = road.built({"runs/r1/report.md": None}, "output")
    restored = {"runs/r1/report.md": road.show("runs/r1/report.md", "output")}
    assert "not-append-only" in broken(road, road.built(restored, removed))
    assert broken(road, road.built({"README.md": "Other"}, "output")) == ["not-append-only"]
    assert broken(road, road.built({"runs/r1/more.json": "{}"}, "output")) == ["changed-run"]
    assert broken(road, road.repo.resolve("output^")) == ["not-forward"]
    assert set(broken(road, road.built({}, "output^", [road.tip("output")]))) == {"not-append-only"}
    assert broken(road, None) == ["deleted-branch"]


def test_a_join_adds_nothing_to_a_run(road):
    more = {"runs/r1/more.json": "{}"}
    joined = road.built(more, "output", also=[road.built(more, "output^")])
    assert set(broken(road, joined)) == {"changed-run"}


def test_a_rejection_passes_the_checks_of_reviewer_and_proposal(road):
    assert broken(road, recorded(road, road.verdict(0, "rejected"))) == []
    stranger = road.verdict(0, "rejected", "stranger@example.org")
    assert broken(road, recorded(road, stranger)) == ["unlisted-reviewer"]
    assert broken(road, recorded(road, road.verdict(0, "rejected", digest=1))) == ["wrong-figures"]
    assert broken(road, recorded(road, road.verdict(0, "approved"))) == ["bad-record"]


def test_an_agreeing_view_passes_the_same_checks(road):
    def agreeing(text):
        return broken(road, recorded(road, text, concurrence_path))

    assert agreeing(road.verdict(0)) == []
    assert agreeing(road.verdict(0, reviewer="stranger@example.org")) == ["unlisted-reviewer"]
    assert agreeing(road.show(road.path(), "review/r1")) == ["bad-record"]


def test_a_reviewer_s_rejections_outlive_their_listing_but_they_can_add_none(road):
    rejection, before = recorded(road, road.verdict(0, "rejected", EXPERT)), road.tip()
    road.force("wiki", road.built({"sluice.toml": POLICY.replace(f', "{EXPERT}"', "")}))
    assert broken(road, rejection) == broken(road, rejection, published=before) == []
    assert broken(road, rejection, published=road.tip()) == ["unlisted-reviewer"]
