import pytest

from okf_tools.search import Search, search


@pytest.fixture
def bundle(write, page):
    filler = "Unrelated words about roads. " * 20
    return write(
        {
            "index.md": "Culverts, culverts.",
            "spec/a.md": page(
                "Lay them on sand.", "title: Culverts\nref: '715.10'\ntags: [Water]", "Requirement"
            ),
            "spec/b.md": page(f"{filler}A culvert of Béton needs moisture content tests. {filler}"),
            "specs/c.md": page(
                "See 715.10, 715.10 and [this](zebra.md). Content has moisture.",
                "title: After 715.10",
            ),
            "broken.md": "---\ntitle: a: b\n---\nExcavating rock.",
            "private/v.md": page("Culverts were rejected."),
            **{f"other/{n}.md": page(filler) for n in range(6)},
        }
    )


def paths(*args, **options):
    return [hit.path for hit in search(*args, **options)]


def test_a_title_outranks_a_body_and_indexes_are_no_hits(bundle):
    assert paths(bundle, "what is a culvert") == ["spec/a.md", "private/v.md", "spec/b.md"]


def test_words_match_in_any_form_even_in_a_file_with_bad_frontmatter(bundle):
    assert paths(bundle, "EXCAVATION") == ["broken.md"]
    assert paths(bundle, "beton") == ["spec/b.md"]
    assert paths(bundle, "zebra") == []


def test_a_clause_is_first_for_its_own_number(bundle):
    assert paths(bundle, "715.10") == ["spec/a.md", "specs/c.md"]


def test_a_quoted_phrase_must_occur(bundle):
    assert paths(bundle, 'sand "moisture content"') == ["spec/b.md"]


def test_filters_apply_before_the_limit(bundle):
    assert paths(bundle, "culvert moisture", 1, type="requirement") == ["spec/a.md"]
    assert paths(bundle, "culvert moisture", 1, tag="water") == ["spec/a.md"]
    assert paths(bundle, "culvert moisture", tag="wat") == []
    assert sorted(paths(bundle, "culvert moisture", folder="./spec")) == ["spec/a.md", "spec/b.md"]


def test_an_excluded_folder_does_not_even_sway_the_scores(bundle, write):
    search(bundle, "culvert")
    hidden = search(bundle, "culvert", exclude=["private"])
    assert hidden == search(write({"private/v.md": None}), "culvert")


def test_the_snippet_is_the_passage_with_the_words(bundle):
    (hit,) = search(bundle, "tested beton")
    assert hit.snippet.startswith("… A culvert of Béton needs moisture content tests.")
    assert len(hit.snippet) < 220


@pytest.mark.parametrize(
    "query",
    ['"', "NOT OR (", "labels:x*", "\x00", "\udcff", "x " * 9999, '12" ²', "___"],
    ids=range(8),
)
def test_nothing_typed_is_an_operator(bundle, query):
    assert Search(bundle).find(query, 10**30) == []


def test_text_without_spaces_between_words_is_found(write, page):
    assert paths(
        write({"a.md": page("道路の舗装を薄くする"), "b.md": page("装置と店舗")}), "舗装"
    ) == ["a.md"]
