import pytest

from okf_tools.diff import compare, compare_commits, wording

TEXT = "".join(f"Sentence number {n} of the text.\n" for n in range(9))


@pytest.fixture
def diff(write, tmp_path):
    return lambda old, new: compare(write(old, tmp_path / "old"), write(new, tmp_path / "new"))


def test_a_change_is_told_by_field_section_link_status_and_trust(diff, page):
    old = page(
        "# A\none\n## B\n[x](x.md)\n# C\nc", "description: Old\ngenerated: {by: a/1}\ntags: [a]"
    )
    fields = "description: New\ngenerated: {by: a/2}\ntags: [a, b]\n"
    fields += "status: draft\nverified: {by: 'human:x'}"
    found = diff({"d/a.md": old}, {"d/a.md": page("# A\none\n## B\n[y](../y.md)\n# D\nd", fields)})
    assert wording.as_text(wording.blocks(found)).splitlines()[2:] == [
        f"      {line}"
        for line in (
            "status: stable → draft",
            "trust: unverified → human-reviewed",
            'field description: "Old" → "New"',
            'field generated.by: "a/1" → "a/2"',
            'field tags: +"b"',
            'field verified: none → {"by": "human:x"}',
            'section "A > B" changed (+1 −1 lines)',
            'section "D" added',
            'section "C" removed',
            "link added: y.md",
            "link removed: d/x.md",
        )
    ]


def test_quoting_order_wrapping_and_line_endings_are_no_change(diff, page):
    old = page("# A\none two\nthree\n", "at: 2026-01-01T00:00:00Z\nref: 1.5\ntags: [a, b]")
    new = page(
        "\n# A\n\none\ntwo three", "tags:\n- b\n- a\nref: '1.5'\nat: '2026-01-01T01:00:00+01:00'"
    )
    found = diff({"a.md": old}, {"a.md": "\ufeff" + new.replace("\n", "\r\n")})
    assert (found.changed, found.reformatted) == ([], ["a.md"])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("```\nif a:\n    b\n```", "```\nif a:\nb\n```"),
        ("# A\n# B", "# B\n# A"),
        ("---\nref: 1.10\n---\n", "---\nref: 1.1\n---\n"),
        (b"B\xe9ton", b"B\xe8ton"),
    ],
)
def test_small_changes_of_meaning_are_changes(diff, old, new):
    assert len(diff({"a.md": old}, {"a.md": new}).changed) == 1


def test_under_0_3_new_content_loses_its_review(diff, page):
    def bundle(day):
        fields = f"generated: {{by: a/1, at: 2026-01-0{day}}}\n"
        fields += "verified: {by: 'human:x', at: 2026-01-02}"
        return {"index.md": "---\nokf_version: '0.3'\n---\n", "a.md": page("", fields)}

    assert diff(bundle(1), bundle(3)).as_json()["changed"][0]["trust"] == {
        "old": "human-reviewed",
        "new": "unverified",
    }


def test_renames_are_told_from_additions_and_removals(diff, page):
    old = {
        "same.md": page("x"),
        "edited.md": page(TEXT),
        "gone.md": page("Gone for good."),
        "k.md": page("[x](same.md)"),
    }
    new = {
        "d/same.md": page("x"),
        "e.md": page(TEXT + "More"),
        "new.md": page("Quite new."),
        "k.md": page("[x](d/same.md)"),
        "i.png": "",
    }
    found = diff(old, new).as_json()
    assert [(r["from"], r["to"], len(r["sections"])) for r in found["renamed"]] == [
        ("same.md", "d/same.md", 0),
        ("edited.md", "e.md", 1),
    ]
    assert [each["path"] for each in found["added"] + found["removed"]] == ["new.md", "gone.md"]
    assert (found["changed"][0]["links_added"], found["files"]) == ([], {"i.png": "added"})


def test_commits_compare_as_folders_do_even_in_a_subfolder(diff, repo, page):
    old, new = {"a.md": page("one"), "b.md": page(TEXT)}, {"a.md": page("two"), "c.md": page(TEXT)}
    trees = [
        repo.write_tree(
            None,
            {"out.md": repr(files).encode()} | {f"kb/{p}": t.encode() for p, t in files.items()},
        )
        for files in (old, new)
    ]
    assert compare_commits(repo, *trees, "kb/") == diff(old, new)


def test_a_title_stays_text_in_markdown(diff, page):
    found = diff({}, {"a.md": page("", 'title: "<img src=x>\\n# [a](b)"')})
    assert wording.as_markdown(wording.blocks(found)).endswith(r"**a.md** \<img src=x> # \[a\](b)")
