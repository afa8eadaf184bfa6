import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from okf_tools import bundle as bundles
from okf_tools.bundle import Folder, Snapshot
from okf_tools.check import check, summaries, survey
from okf_tools.search import search

WORDS = ["asphalt", "base", "culvert", "drain", "earth"]
NAMES = ["index.md", "a.md", "b.md", "log.md", "d/index.md", "d/a.md", "d/c.md"]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    """A cache of the test's own, which trusts a file's times at once."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(bundles, "_SETTLED_NS", 0)
    return tmp_path / "cache"


def results(root):
    return check(survey(Folder(root))), search(Folder(root), "asphalt drain")


def test_warm_equals_cold_after_random_edits(write, cache, monkeypatch):
    pick = random.Random(6)
    for turn in range(30):
        head = pick.choice(["", "---\ntype: Note\n---\n", "---\nokf_version: '0.3'\n---\n"])
        words = " ".join(pick.choices(WORDS, k=4))
        text = (
            f"{head}# {pick.choice(WORDS)}\n{words} [x](/{pick.choice(NAMES)}#{pick.choice(WORDS)})"
        )
        name = pick.choice(NAMES)
        root = write({name: text}).root
        if turn % 4 == 3:
            (root / name).replace(root / pick.choice(NAMES[:4]))
        warm = results(root)
        with monkeypatch.context() as patch:
            patch.setenv("XDG_CACHE_HOME", str(cache / str(turn)))
            assert warm == results(root)


def test_only_an_edited_file_is_parsed_again(write, page, monkeypatch):
    survey(write({"a.md": page("one"), "b.md": page("two")}))
    parsed, summarise = [], summaries.summarise
    monkeypatch.setattr(summaries, "summarise", lambda p: parsed.append(p.text) or summarise(p))
    survey(write({"b.md": page("three")}))
    assert parsed == [page("three")]


def test_an_edit_that_keeps_the_size_and_the_date_is_seen(write, page, monkeypatch):
    monkeypatch.setattr(bundles, "_SETTLED_NS", 2 * 10**9)
    file = write({"a.md": page("[x](a.md)")}).root / "a.md"
    before = file.stat()
    results(file.parent)
    file.write_text(page("[x](b.md)"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "broken-link" in [finding.rule for finding in results(file.parent)[0]]


@pytest.mark.parametrize(
    "damage",
    [
        lambda d: d[: len(d) // 2],
        lambda d: d.replace(b"gone", b"here")[:-1] + b"?" if d[:6] != b"SQLite" else b"junk" * 99,
    ],
)
def test_a_damaged_cache_changes_nothing(write, page, cache, damage):
    root = write({"a.md": page("asphalt [x](gone.md)")}).root
    expected = results(root)
    files = [file for file in cache.rglob("*") if file.is_file()]
    assert len(files) == 3
    for file in files:
        file.write_bytes(damage(file.read_bytes()))
    assert results(root) == expected


def test_a_cache_that_cannot_be_written_changes_nothing(write, page, cache):
    cache.write_text("A file, where the folder should be.")
    findings, hits = results(write({"a.md": page("asphalt")}).root)
    assert (len(findings), len(hits)) == (1, 1)


def test_a_new_cache_clears_out_those_long_unused(write, page, cache, tmp_path):
    results(write({"a.md": page()}).root)
    old = [file for file in cache.rglob("*") if file.is_file()]
    os.utime(old[0], (0, 0))
    results(write({"a.md": page()}, tmp_path / "other").root)
    assert [file.exists() for file in old] == [False, True, True]


def test_readers_of_different_revisions_share_one_cache(repo, page):
    trees = [repo.tree(repo.write_tree(None, {f"{w}.md": page("road").encode()})) for w in WORDS]

    def paths(tree):
        bundle = Snapshot(repo, tree)
        return [hit.path for hit in search(bundle, "road")], list(survey(bundle).files)

    with ThreadPoolExecutor(5) as pool:
        assert list(pool.map(paths, trees * 3)) == [([*tree], [*tree]) for tree in trees * 3]


def test_a_folder_gives_the_ids_that_git_gives(write, repo):
    files = {"a.md": "é".encode(), "empty.png": b""}
    expected = Snapshot(repo, repo.tree(repo.write_tree(None, files))).ids
    assert write(files).identify(files) == write({}).identify(files) == expected


@pytest.mark.skipif(sys.platform != "linux" or os.process_cpu_count() < 2, reason="nothing forks")
def test_batches_come_back_in_order_from_other_processes():
    program = """if True:
        import os
        from okf_tools.parallel import BATCH, in_batches
        items = range(BATCH * 7 + 1)
        workers, batches = zip(*in_batches(lambda some: (os.getpid(), some), items))
        print(os.getpid() not in workers, sum(batches, ()) == tuple(items))
    """
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "True True\n"
