import pytest

from sluice.ingest.merging import _hashes, _merged
from sluice.ingest.sources.files import documents_at

SPEC = "1.1 Scope\nAll earthworks.\n1.2 Fill\nCompact to 95%.\n1.3 Pipes\nLay to grade.\n"
RULE = "---\ngoverns: [A]\n"


@pytest.fixture
def bring(sluice, bundle):
    def run(text, *flags, code=0):
        (bundle.parent / "spec.txt").write_text(text)
        return sluice(bundle, "import", "docs", "../spec.txt", "--json", *flags, code=code).json

    return run


def test_a_document_becomes_clauses_and_importing_it_again_changes_nothing(bring, bundle, git):
    result = bring(SPEC + "\nPassword: example-99\n")
    assert result["concepts"] == 3
    assert result["held"] == [
        {"where": "requirements/spec/1.3.md", "kind": "secret", "what": "a password or key"}
    ]
    assert (bundle / "requirements/spec/1.2.md").read_text() == (
        '---\ntype: Requirement\ntitle: Fill\nref: "1.2"\n'
        'sources: [{resource: "file:spec.txt"}]\n---\n\nCompact to 95%.\n'
    )
    assert "(1.2.md)" in (bundle / "requirements/spec/index.md").read_text()
    history = git(bundle, "log", "--patch").out
    assert "example-99" not in history
    assert bring(SPEC + "\nPassword: example-99\n")["changed"] == 0
    assert git(bundle, "log", "--patch").out == history


def test_a_new_edition_keeps_a_persons_edits_or_names_the_conflict(bring, bundle, git):
    bring(SPEC)
    scope, fill = (bundle / f"requirements/spec/{ref}.md" for ref in ("1.1", "1.2"))
    fill.write_text(fill.read_text().replace("---\n", RULE, 1))
    scope.write_text(scope.read_text().replace("All", "Most"))
    git(bundle, "commit", "--no-verify", "-am", "Edit two clauses")

    second = SPEC.replace("95%", "98%").partition("1.3")[0]
    result = bring(second)
    assert result["removed"] == ["requirements/spec/1.3.md"]
    assert fill.read_text().startswith(RULE)
    assert "98%" in fill.read_text()
    assert "Most" in scope.read_text()

    third = second.replace("All", "No").replace("98%", "99%")
    assert "1.1.md (edited here and in the source)" in bring(third, code=1)["error"]
    assert "98%" in fill.read_text()
    assert "requirements/spec/1.1.md" in bring(third, "--prefer", "bundle")["kept"]
    assert bring(third)["changed"] == 0


@pytest.mark.parametrize(
    ("ours", "theirs", "last", "page", "conflict"),
    [
        (None, b"old", b"old", None, None),
        (None, b"new", b"old", None, "deleted here, changed in the source"),
        (b"mine", None, b"old", b"mine", "edited here, gone from the source"),
        (b"mine", b"new", None, b"mine", "written here, and not by an import"),
        (b"mine", b"new", b"old", b"mine", "edited here and in the source"),
    ],
)
def test_a_persons_work_gives_way_only_when_asked(ours, theirs, last, page, conflict):
    assert _merged(ours, theirs, _hashes(last), None) == (page, conflict)
    assert _merged(ours, theirs, _hashes(last), "source")[0] == (theirs if conflict else page)


def test_a_folder_of_concepts_keeps_its_layout_and_its_links(sluice, bundle, tmp_path):
    folder = tmp_path / "standards"
    (folder / "roads").mkdir(parents=True)
    (folder / "index.md").write_text('---\nokf_version: "0.2"\n---\n# Standards\n')
    (folder / "roads/fill.md").write_text(f"---\ntype: Requirement\n---\n{SPEC}")
    (folder / "notes.md").write_text(f"# Notes\n\nSee [fill](/roads/fill.md).\n\n{SPEC}")
    (folder / "logo.png").write_bytes(b"")
    result = sluice(bundle, "import", "docs", folder, "--json").json
    assert (result["concepts"], result["skipped"]) == (2, ["standards/logo.png"])
    assert (bundle / "standards/roads/fill.md").read_text().endswith(SPEC)
    assert "[fill](/standards/roads/fill.md)" in (bundle / "standards/notes.md").read_text()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.md": "---\ntype: Verdict\n---\n"}, "cannot be imported"),
        ({"a.md": "Fill.", "a.txt": "Pipes."}, "would both become"),
        ({"a.doc": ""}, "Save it as"),
    ],
)
def test_what_cannot_be_imported_is_named(sluice, empty_bundle, tmp_path, files, message):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    paths = [tmp_path / name for name in files]
    assert message in sluice(empty_bundle, "import", "docs", *paths, code=2).err


def test_paths_from_the_root_of_a_folder_of_concepts_follow_it(tmp_path):
    page = (
        "---\ntype: N\nsources:\n- resource: {1}d/a.md\n- resource: a.md\n---\n"
        "[a]({0}/d/a.md#x) [d]({0}/d/) [r] `[a](/d/a.md)` [p](/project.md)\n\n[r]: {0}/d/a.md\n"
    )
    (tmp_path / "kb/d").mkdir(parents=True)
    (tmp_path / "kb/d/a.md").write_text(page.format("", ""))
    (found,) = documents_at(tmp_path / "kb")
    assert found.data.decode() == page.format("/kb", "/kb/")


def test_a_name_that_differs_only_in_case_from_an_earlier_one_is_refused(bring, bundle, sluice):
    bring(SPEC)
    (bundle.parent / "spec.txt").rename(bundle.parent / "Spec.txt")
    assert "only in case" in sluice(bundle, "import", "docs", "../Spec.txt", code=2).err
