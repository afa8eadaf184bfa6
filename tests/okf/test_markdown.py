import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from okf_tools import frontmatter, links, markdown
from okf_tools.bundle import Folder
from okf_tools.concepts import Concept
from okf_tools.errors import BadInput
from okf_tools.sections import section

REFERENCE = MarkdownIt("commonmark").enable("table")
REFERENCE.normalizeLink = lambda url: url
REFERENCE.validateLink = lambda url: True

INLINE = st.lists(
    st.sampled_from(
        [
            *("[a](a.md)", "![i](i.png)", "[b](<b c.md>)", '[t](t.md "](x)")', "[p](p(1).md)"),
            *("[r][ref]", "[ref]", "[no][none]", "[![n](n.png)](o.md)", "<https://example.org>"),
            *("`[c](code.md)`", r"\[e](escaped.md)", "[s] (spaced.md)", "[x](x&amp;y.md#z)"),
            *("*", "**", "é", "text", "[", "]", "<b>", "<!-- [h](hidden.md) -->"),
        ]
    ),
    min_size=1,
    max_size=4,
).map(" ".join)
BLOCK = st.builds(
    str.format,
    st.sampled_from(
        [
            *("{}", "# {}", "> {}", "- {}", "1. x\n   {}", "    {}", "```\n{}\n```", "{}\n==="),
            *("| h |\n|---|\n| {} |", "<div>\n{}\n</div>", "[ref]: ref.md\n\n{}"),
        ]
    ),
    INLINE,
)


def reference_targets(body):
    def walk(tokens):
        for token in tokens:
            if token.type in ("link_open", "image"):
                yield token.attrs.get("href", token.attrs.get("src"))
            yield from walk(token.children or ())

    return list(walk(REFERENCE.parse(body)))


def targets(body):
    return [link.target for link in markdown.outline(body).links]


@settings(max_examples=150)
@given(st.lists(BLOCK, max_size=4).map("\n\n".join))
def test_the_scanner_finds_the_links_that_markdown_it_finds(body):
    assert targets(body) == reference_targets(body)


def test_real_files_scan_as_in_markdown_it_and_survive_an_edit(real_bundles):
    """Every file of Google's, and a sample of databricks. The benchmark compares them all."""
    bundle = Folder(real_bundles)
    paths = [path for path in bundle.paths if not path.startswith("new/")]
    paths += [path for path in bundle.paths if path.startswith("new/") and path.count("/") > 1][
        ::40
    ]
    assert len(paths) > 200
    for path in paths:
        text = bundle.read(path).decode()
        document = frontmatter.parse(text)
        body = document.body.replace("[^", "(^")  # markdown-it knows no footnotes.
        assert targets(body) == reference_targets(body), path
        if document.meta:
            assert frontmatter.set_value(text, "x-seen", 1).replace("x-seen: 1\n", "") == text


def test_lines_count_from_the_top_of_the_file():
    found = markdown.outline("é\r\n\r\n# One `two`\r\n\r\ntext\r\n[a](a.md)", 5)
    assert [(h.text, h.level, h.line) for h in found.headings] == [("One two", 1, 7)]
    assert [link.line for link in found.links] == [10]


def test_anchors_are_githubs():
    found = markdown.anchors(["Q&A: what's new?", "Notes", "Notes", "Größe", "Own {#given}"])
    assert found >= {"qa-whats-new", "notes", "notes-1", "größe", "given"}


@settings(max_examples=60)
@given(
    st.text("ab_*[]()<>`\\&#;! ", min_size=1).filter(str.strip), st.text("a %#?():&é[", min_size=1)
)
def test_any_title_and_path_make_one_link_that_leads_back(title, path):
    tokens = REFERENCE.parseInline(f"[{markdown.escape(title)}]({links.encode(path)})")[0].children
    assert "".join(token.content for token in tokens) == " ".join(title.split())
    assert links.resolve("index.md", tokens[0].attrs["href"]) == path


@pytest.mark.parametrize(
    ("target", "path"),
    [
        ("/tables/orders.md", "tables/orders.md"),
        ("b%20c.md#top", "a/b c.md"),
        ("./d/../e.md?raw", "a/e.md"),
        ("#top", "a/here.md"),
        ("../", ""),
        ("../../out.md", None),
        ("/../out.md", None),
        ("%2e%2e/%2e%2e/out.md", None),
    ],
)
def test_a_target_resolves_from_its_file_or_from_the_root(target, path):
    assert links.resolve("a/here.md", target) == path


def test_a_section_runs_to_the_next_heading_of_its_level():
    body = "# A\n## Notes\none\n```\n# code\n```\n### Deep\ntwo\n# B\n## Notes\nthree"
    concept = Concept("a.md", {}, body)
    assert section(concept, "notes") == "## Notes\none\n```\n# code\n```\n### Deep\ntwo"
    assert section(concept, "B > Notes") == section(concept, "#notes-1") == "## Notes\nthree"
    with pytest.raises(BadInput, match="Its headings are: A; Notes; Deep; B"):
        section(concept, "code")
