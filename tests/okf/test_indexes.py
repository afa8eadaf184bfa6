import pytest

from okf_tools import indexes
from okf_tools.bundle import Edited
from okf_tools.check import check, drift, survey
from okf_tools.concepts import Concept
from okf_tools.errors import BadInput


def concept(title, description="", type="Note"):
    return f"---\ntype: {type}\ntitle: '{title}'\ndescription: '{description}'\n---\n".encode()


def test_an_index_groups_by_type_in_the_order_that_people_count():
    files = {
        "d/10.md": concept("Ten"),
        "d/9 a.md": concept("[Nine]", "a *b*"),
        "d/m.md": concept("M", type="Method"),
    }
    assert indexes.render(
        "d", map(Concept.parse, files, files.values(), strict=True), ["d/sub"]
    ) == (
        "# Folders\n\n* [sub](sub/index.md)\n\n# Method\n\n* [M](m.md)\n\n"
        "# Note\n\n* [\\[Nine\\]](9%20a.md) - a \\*b\\*\n* [Ten](10.md)\n"
    )


def test_new_folders_get_indexes_and_the_bundle_checks_clean(write):
    bundle = write({"index.md": '---\nokf_version: "0.2"\n---\n\n# Road\n\nOur prose.'})
    edits = {
        "a/b/c (1).md": concept("C", "_x_ <y>"),
        "top.md": concept("T"),
        "drafts/d.md": concept("D"),
    }
    written = indexes.refreshed(bundle, edits, unindexed=["drafts/"])
    assert set(written) == {"index.md", "a/index.md", "a/b/index.md"}
    assert written["index.md"].startswith(bundle.read("index.md") + b"\n\n# ")
    assert b"drafts" not in written["index.md"]
    after = Edited(bundle, edits | written)
    assert check(survey(after, unindexed=["drafts/"])) == []
    assert indexes.refreshed(after, edits, unindexed=["drafts/"]) == {}


def test_only_the_entries_concerned_change(write):
    index = "Prose.\r\n\r\n- [Mine](a.md): my words\r\n"
    index += "- [C](c.md) - old\r\n  and wrapped\r\n- [D](d.md)\r\n\r\nEnd"
    bundle = write(
        {"index.md": index, "a.md": concept("A"), "c.md": concept("C", "old"), "d.md": concept("D")}
    )
    edits = {
        "a.md": concept("A") + b"Body",
        "b.md": concept("B"),
        "c.md": concept("C", "new"),
        "d.md": None,
    }
    assert indexes.refreshed(bundle, edits)["index.md"] == (
        b"Prose.\r\n\r\n- [Mine](a.md): my words\r\n- [B](b.md)\r\n- [C](c.md) - new\r\n\r\nEnd"
    )


def test_a_folder_that_is_emptied_leaves_no_dead_link_and_no_stray_index(write):
    edits = {"d/a.md": concept("A"), "e/b.md": concept("B")}
    bundle = write(edits | indexes.refreshed(write({}), edits))
    after = Edited(bundle, {"d/a.md": None} | indexes.refreshed(bundle, {"d/a.md": None}))
    assert check(survey(after)) == []
    assert b"d/" not in after.read("index.md")


def test_an_index_that_cannot_be_read_is_named_and_kept(write):
    with pytest.raises(BadInput, match=r"index\.md is not UTF-8"):
        indexes.refreshed(write({"index.md": b"\xff"}), {"a.md": concept("A")})


def test_repairs_add_reword_and_drop_in_the_indexs_own_style(write):
    kept = "# All\n\n## Concepts\n\n+ [A](/d/a.md)\n"
    rest = "+ [Code](gone.py) - not a concept\n\nSee [gone](gone.md).\n"
    files = {
        "d/a.md": concept("A", "unsaid"),
        "d/b.md": concept("B"),
        "d/c.md": concept("C", "new"),
    }
    index = f"{kept}+ [Was C](/d/c.md) — old\n+ [Gone](/d/gone.md) - x\n{rest}"
    assert drift.repairs(survey(write({"index.md": index, **files}))) == {
        "index.md": f"{kept}+ [B](/d/b.md)\n+ [C](/d/c.md) — new\n{rest}".encode()
    }


def test_indexes_in_peoples_own_words_are_left_alone(write):
    files = {f"{name}.md": concept(name, "A long description") for name in "abc"}
    index = "".join(f"* [{name}]({name}.md) - Short\n" for name in "abc")
    assert drift.repairs(survey(write({"index.md": index, **files}))) == {}


def test_an_entry_with_others_nested_under_it_is_reworded_alone(write):
    index = "* [A](a.md) - old\n  * [B](b.md) - b\n"
    bundle = write({"index.md": index, "a.md": concept("A", "new"), "b.md": concept("B", "b")})
    assert drift.repairs(survey(bundle)) == {"index.md": index.replace("old", "new").encode()}
