import pytest

from sluice.review import syncing
from sluice.runs import store
from tests.gate.clones import EXPERT, PAGE, POLICY
from tests.review.test_promoting import standing


@pytest.fixture
def pair(road):
    """Two clones without hooks, of a server without any."""
    return road.unhooked(), road.serve(guarded=False).clone("other")


def in_step(*clones):
    for clone in (*clones, *clones[:-1]):
        clone.sluice("sync")
    assert len({(clone.tip(), clone.tip("output")) for clone in clones}) == 1
    clones[0].sluice("audit", "--recompute")


def test_a_first_sync_fills_an_empty_server_and_a_shallow_clone_then_does_everything(road, git):
    git(road.root.parent, "init", "-q", "--bare", "server.git")
    server = road.at(road.root.parent / "server.git")
    server.sluice("hooks", "install", "--server")
    road.git("remote", "add", "origin", server.root)
    assert set(road.sluice("sync", "--json").json["pushed"]) == {"wiki", "output", "review/r1"}
    other = server.clone("other", "--depth=1")
    other.sluice("audit", code=1)
    assert "sluice hooks install" in other.sluice("sync").out
    other.decide(0)
    other.sluice("promote", "r1", "--defer")
    other.sluice("sync")
    assert server.show(road.path())


def test_a_fresh_clone_reviews_and_promotes_with_no_set_up(pair):
    _, other = pair
    assert len(other.sluice("pending", "--json").json["pending"]) == 3
    other.decide_all()
    other.sluice("promote", "r1")
    assert standing(other) == ["approved", "approved", "rejected"]


def test_two_clones_runs_promotions_and_policies_are_joined_under_every_hook(road):
    other = road.serve().clone("other")
    (proposal,) = other.run("theirs", 1, likely=20)["proposals"]
    other.sluice("decide", proposal["id"], "approved", "--rationale", "Sound.")
    other.sluice("promote", "theirs")
    other.sluice("sync")
    road.run("ours", 2, likely=30)
    road.force("wiki", road.built({"sluice.toml": f"{POLICY}# Reviewed.\n"}))
    road.force("wiki", road.built({"notes/clay.md": PAGE, road.path(): road.verdict()}))
    road.write("project.md", "An edit")
    in_step(road, other)
    assert set(store.run_ids(other.repo)) == {"r1", "ours", "theirs"}
    assert other.show(road.path())
    assert road.show(f"verdicts/{proposal['id']}.md")
    assert road.git("status", "--porcelain").out == "M project.md"


def test_two_runs_with_one_id_are_both_kept_and_both_can_be_promoted(pair):
    ids = [each.run("r2", n, likely=20)["proposals"][0]["id"] for n, each in enumerate(pair, 1)]
    in_step(*pair)
    road = pair[0]
    assert len(road.repo.text("ls-tree", "output:runs").splitlines()) == 3
    for each in ids:
        road.sluice("decide", each, "approved", "--rationale", "Sound.")
    assert set(road.sluice("promote", "r2", "--json").json["promoted"]) == set(ids)


ADJUSTED = ("approved_with_adjustment", "--adjusted-saving", "900")


@pytest.mark.parametrize(
    ("first", "second", "meanwhile"),
    [
        (["approved"], ADJUSTED, None),
        (["approved"], ADJUSTED, "approved"),
        (["approved"], ["rejected"], "approved"),
        (["rejected"], ["approved"], "rejected"),
    ],
)
def test_a_disagreement_between_clones_is_pending_with_both_views(pair, first, second, meanwhile):
    road, other = pair
    road.decide(0, *first, why="Clay stands steep.")
    other.decide(0, *second, "--reviewer", EXPERT, why="Less when wet.")
    other.decide(1)
    for clone in pair:
        if meanwhile:
            clone.sluice("promote", "r1", "--defer")
        clone.sluice("sync")
    assert standing(other)[0] == meanwhile
    waiting = other.sluice("pending", "--json").json["pending"]
    (row,) = [row for row in waiting if row["id"] == road.ids[0]]
    draft = other.show(road.path(), row["branch"])
    assert all(view in draft for view in ("> Clay stands steep.", "> Less when wet."))
    other.decide(0, *ADJUSTED)
    other.sluice("promote", row["review"], "--defer")
    assert standing(other)[:2] == [ADJUSTED[0], "approved"]


@pytest.mark.parametrize("promoted", [False, True])
def test_the_second_of_two_experts_who_agree_stays_on_record(pair, promoted):
    road, other = pair
    road.decide(0, why="Clay stands steep.")
    other.decide(0, "approved", "--reviewer", EXPERT, why="So it did next door.")
    for clone in pair:
        if promoted:
            clone.sluice("promote", "r1", "--defer")
        clone.sluice("sync")
    (path,) = other.repo.tree("origin/output", "concurrences")
    assert "So it did next door." in other.show(path, "origin/output")


def test_a_published_verdict_that_its_reviewer_amends_keeps_the_new_words(pair):
    road, _ = pair
    road.decide(0, why="First words.")
    road.sluice("sync")
    road.git("switch", "-q", "review/r1")
    road.write(road.path(), road.show(road.path(), "review/r1").replace("First", "Better"))
    road.git("commit", "-qa", "--amend", "--no-edit")
    road.sluice("sync")
    assert road.show(road.path(), "origin/review/r1").endswith("Better words.\n")


def test_a_rebased_review_does_not_get_back_what_was_withdrawn_or_promoted(pair):
    road, _ = pair
    road.decide_all()
    road.commit({"a.md": PAGE})
    road.sluice("sync")
    road.git("rebase", "wiki", "review/r1")
    road.sluice("reopen", road.ids[0])
    road.sluice("promote", "--defer")
    road.sluice("sync")
    backlog = road.sluice("pending", "--json").json
    assert [(row["id"], row["review"]) for row in backlog["pending"]] == [(road.ids[0], "r1+2")]
    assert backlog["decided"] == []


def test_a_verdict_that_comes_after_its_draft_was_deferred_counts_once(pair):
    road, other = pair
    other.decide(1)
    road.decide(0)
    road.sluice("promote", "--defer")
    in_step(road, other)
    assert [row["id"] for row in other.sluice("pending", "--json").json["pending"]] == road.ids[2:]
    other.decide(1, "rejected")
    other.sluice("promote")
    assert standing(other) == ["approved", "rejected", None]


@pytest.mark.parametrize("decided", [False, True])
def test_a_review_that_the_remote_discards_comes_back_only_with_a_verdict(pair, decided):
    road, other = pair
    if decided:
        other.decide(0)
    other.sluice("sync")
    road.git("push", "origin", ":review/r1")
    other.sluice("sync")
    assert [bool(other.repo.resolve(f"{at}review/r1")) for at in ("", "origin/")] == [decided] * 2


def test_a_conflict_on_a_page_changes_nothing_and_its_advice_works(pair):
    road, other = pair
    road.commit({"a.md": f"{PAGE}Ours.\n"})
    road.sluice("sync")
    other.commit({"a.md": f"{PAGE}Theirs.\n"})
    before = other.refs()
    assert "git merge origin/wiki" in other.sluice("sync", code=1).err
    assert other.refs() == before
    other.git("merge", "origin/wiki", code=1)
    other.commit({"a.md": f"{PAGE}Both.\n"})
    in_step(other, road)


def test_sync_neither_takes_nor_gives_what_the_gate_refuses(pair):
    road, other = pair
    road.commit({road.path(): road.verdict(reviewer="stranger@example.org")})
    assert "[unlisted-reviewer]" in road.sluice("sync", code=1).err
    road.git("push", "origin", "wiki")
    assert "[unlisted-reviewer]" in other.sluice("sync", code=1).err
    assert other.show(road.path()) is None


def test_a_push_that_loses_a_race_is_joined_and_made_again(pair, monkeypatch):
    road, other = pair
    road.commit({"a.md": PAGE})
    other.commit({"b.md": PAGE})
    push = syncing._push

    def late(*args):
        monkeypatch.setattr(syncing, "_push", push)
        other.git("push", "origin", "wiki")
        push(*args)

    monkeypatch.setattr(syncing, "_push", late)
    road.sluice("sync")
    assert road.show("a.md", "origin/wiki") == road.show("b.md", "origin/wiki") == PAGE


def test_unpushed_edits_may_be_rebased_onto_the_remote(road):
    other = road.serve(guarded=False).clone("other")
    other.commit({"a.md": PAGE})
    other.git("push")
    road.force("wiki", road.built({"b.md": PAGE}))
    road.git("pull", "--rebase", "origin", "wiki")
    assert road.repo.resolve("wiki^") == other.tip()


def test_the_hooks_let_a_clone_give_up_only_what_cannot_be_pushed(road):
    road.serve(guarded=False)
    road.force("wiki", road.built({"a.md": PAGE}))
    road.git("reset", "--soft", "origin/wiki", code=128)
    road.force("wiki", road.built({"runs/a.txt": "A"}))
    assert "git reset --keep origin/wiki" in road.sluice("sync", code=1).err
    road.git("reset", "--keep", "origin/wiki")


def problems(clone):
    return {
        each["check"]: each for each in clone.sluice("doctor", "--json", code=1).json["problems"]
    }


def test_doctor_finds_each_fault_and_says_how_to_fix_it(road):
    road.sluice("doctor")
    assert problems(road.clone("thin", "--depth=1")).keys() == {"hooks", "shallow", "branches"}
    road.force("wiki", road.tip("review/r1"))
    road.git("config", "core.hooksPath", "/dev/null")
    (road.root / ".git/refs/heads/output.lock").touch()
    found = problems(road)
    assert "core.hooksPath" in found["hooks"]["fix"]
    assert "output.lock" in found["locks"]["fix"]
    assert "bypassed" in found["history"]["problem"]
