import pytest

from okf_tools.check import new_errors

GOOD, BAD = b"---\ntype: Note\n---\n", b"---\ntitle: An old fault\n---\nOf some length.\n"


@pytest.fixture
def step(repo):
    """The rules and paths of the errors that `edits` add to a bundle of `files`."""

    def step(files, edits, severities={}, **options):  # noqa: B006
        old = repo.commit(repo.write_tree(None, files), [], "Start")
        found = new_errors(repo, old, repo.write_tree(old, edits), severities, **options)
        return [(finding.rule, finding.path) for finding in found]

    return step


def test_only_what_the_step_adds_counts(step):
    edits = {"old.md": BAD + b"More.", "new.md": BAD, "link.md": GOOD + b"[x](gone.md)"}
    assert step({"old.md": BAD}, edits) == [("missing-type", "new.md")]


def test_a_first_commit_answers_for_everything(repo):
    tree = repo.write_tree(None, {"a.md": BAD, "b.md": GOOD})
    assert [finding.path for finding in new_errors(repo, None, tree, {})] == ["a.md"]


def test_moving_a_faulty_file_adds_no_error(step):
    assert step({"a.md": BAD}, {"a.md": None, "d/b.md": BAD + b"More."}) == []


def test_the_tree_is_not_listed(step, repo, monkeypatch):
    monkeypatch.delattr(type(repo), "tree")
    assert step({"a.md": GOOD}, {"a.md": BAD}) == [("missing-type", "a.md")]


def test_a_raised_rule_sees_a_link_broken_by_a_deletion(step):
    files = {"a.md": GOOD + b"[b](b.md) [x](never.md)", "b.md": GOOD}
    assert step(files, {"b.md": None}, {"broken-link": "error"}) == [("broken-link", "a.md")]


def test_a_change_of_version_is_judged_on_every_file(step):
    files = {"index.md": b"---\nokf_version: '0.3'\n---\n", "readme.md": b"Hello"}
    assert step(files, {"more.md": b"Hello"}) == []
    assert step(files, {"index.md": None}) == [("missing-type", "readme.md")]


def test_neither_the_clock_nor_a_cache_has_a_say(step, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    aged = b"---\ntype: Note\nstale_after: 2000-01-01\n---\n"
    assert step({"a.md": GOOD}, {"a.md": aged}, {"stale": "error", "symlink": "error"}) == []
    assert not (tmp_path / "cache").exists()
