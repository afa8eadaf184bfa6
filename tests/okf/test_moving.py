import shutil

import pytest

from okf_tools import moving
from okf_tools.bundle import Folder
from okf_tools.check import check, survey
from okf_tools.errors import BadInput
from okf_tools.graph import Graph
from okf_tools.saving import save


def move(bundle, source, destination, frozen=()):
    plan = moving.plan(survey(bundle), source, destination, frozen)
    save(bundle.root, plan.rewritten, plan.move)
    return Folder(bundle.root), plan


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('é [a](a.md#x "a.md") [r](/a.md)', 'é [a](d/b%20c.md#x "a.md") [r](/d/b%20c.md)'),
        ("[a.md](./a.md) `[a](a.md)`", "[a.md](./d/b%20c.md) `[a](a.md)`"),
        ("[![a](a.md)](<a.md>)", "[![a](d/b%20c.md)](d/b%20c.md)"),
        (
            "[a][r] [r]\r\n\r\n[r]:\r\n  a.md 'T'\r\n",
            "[a][r] [r]\r\n\r\n[r]:\r\n  d/b%20c.md 'T'\r\n",
        ),
        (
            "| h |\n|-|\n| [a](a.md) |\n\n> [a](\n> a.md)",
            "| h |\n|-|\n| [a](d/b%20c.md) |\n\n> [a](\n> d/b%20c.md)",
        ),
        (
            "\ufeff---\ntype: N\nsources:\n- resource: a.md # why\n---\n",
            "\ufeff---\ntype: N\nsources:\n- resource: d/b%20c.md # why\n---\n",
        ),
    ],
)
def test_links_to_the_file_change_and_no_other_byte(write, page, before, after):
    bundle, _ = move(write({"a.md": page(), "from.md": before}), "a.md", "d/b c.md")
    assert bundle.read("from.md").decode() == after


def test_links_from_the_file_keep_their_destinations(write, page):
    body = "[b]({0}b.md) [r](/b.md) [s](#x) [gone]({0}gone/) [out]({0}../o.md) [u](https://example.org)"
    bundle, _ = move(write({"a.md": page(body.format("")), "b.md": page()}), "a.md", "d/a.md")
    assert bundle.read("d/a.md").decode() == page(body.format("../"))


def test_an_entry_moves_to_the_new_index_in_its_own_words(write, page):
    files = {
        "index.md": "* [d](d/index.md)\n* [e](e/index.md)\n",
        "d/index.md": "# Note\n\n* [`A`](a.md) - *mine*\n",
        "e/index.md": "# Note\n\n* [b](b.md)\n",
    }
    bundle, _ = move(write({**files, "d/a.md": page(), "e/b.md": page()}), "d/a.md", "e")
    assert bundle.read("d/index.md") == b"# Note\n\n"
    assert bundle.read("e/index.md") == b"# Note\n\n* [`A`](a.md) - *mine*\n* [b](b.md)\n"


def test_a_frozen_file_is_named_and_left(write, page):
    bundle = write({"a.md": page(), "signed/v.md": page("[a](/a.md)")})
    _, plan = move(bundle, "a.md", "b.md", ["signed/"])
    assert (plan.rewritten, plan.left) == ({}, ["signed/v.md"])


@pytest.mark.parametrize(
    ("source", "destination", "cause"),
    [
        ("a.md", "d/b.md", "exists"),
        ("a.md", "index.md", "neither index"),
        ("a.md", "plain", "ends in .md"),
        ("a.md", ".hidden/a.md", "dot"),
        ("a.md", "d/b.md/a.md", "is a file"),
        ("d", "d/e", "into itself"),
        ("nothing.md", "b.md", "not in the bundle"),
    ],
)
def test_a_move_that_would_lose_something_is_refused(write, page, source, destination, cause):
    with pytest.raises(BadInput, match=cause):
        move(write({"a.md": page(), "d/b.md": page()}), source, destination)


@pytest.mark.parametrize(
    ("name", "source", "destination"),
    [
        ("acme_retail", "policies", "finance/rules"),
        ("acme_retail", "metrics/revenue.md", "tables"),
        ("stackoverflow", "references/joins", "joins"),
    ],
)
def test_a_real_bundle_keeps_its_graph_and_its_findings(
    real_bundles, tmp_path, name, source, destination
):
    before = survey(Folder(shutil.copytree(real_bundles / name, tmp_path / name)))
    edges, rules = Graph.of(before).edges, sorted(finding.rule for finding in check(before))
    bundle, plan = move(before.bundle, source, destination)
    assert set(Graph.of(survey(bundle)).edges) == {tuple(map(plan.move.of, edge)) for edge in edges}
    assert sorted(finding.rule for finding in check(survey(bundle))) == rules


def test_a_whole_path_under_a_key_of_the_producers_follows_too(write, page):
    fields = "title: d/a.md\nrequirement: {0}\nsee: [/{0}, d/a.md.old, d]\nnote: In d/a.md"
    files = {"d/a.md": page(), "f/note.md": page(fields=fields.format("d/a.md"))}
    bundle, _ = move(write(files), "d", "e")
    assert bundle.read("f/note.md").decode() == page(fields=fields.format("e/a.md"))
