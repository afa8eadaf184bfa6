from contextlib import suppress

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from okf_tools import frontmatter
from okf_tools.concepts import Concept
from okf_tools.errors import BadInput
from okf_tools.frontmatter import DuplicateKey, FrontmatterError

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(10**9), 10**9) | st.text(max_size=12),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3)
    ),
    max_leaves=5,
)
PIECES = [
    *"a:-[]{},'\"#&*!|>?%@ é\t\n\n\n",
    ": ",
    "- ",
    "  ",
    "\r\n",
    "k: ",
    "&x ",
    "*x",
    "...",
    "\x85",
]


def meta(source):
    return frontmatter.parse(f"---\n{source}\n---\n").meta


@pytest.mark.parametrize("typed", ["01.10", "203.10", "010", "no", "12:30", "2026-02-30", "1e3"])
def test_a_value_that_yaml_1_1_would_change_stays_as_typed(typed):
    assert meta(f"ref: {typed}") == {"ref": typed}


def test_a_tag_of_the_core_schema_gives_the_type():
    tagged = "a: !!null ''\nb: !!int '7'\nc: !!str true\nd: !!bool 'true'"
    assert meta(tagged) == {"a": None, "b": 7, "c": "true", "d": True}


def test_a_bom_crlf_and_a_key_named_content_are_ordinary():
    document = frontmatter.parse("\ufeff---\r\ncontent: 1\r\nhandler: [a]\r\n---\r\nBody\r\n")
    assert document.meta == {"content": 1, "handler": ["a"]}
    assert (document.body, document.body_line) == ("Body\r\n", 5)


@pytest.mark.parametrize(
    ("source", "line", "advice"),
    [
        ("a: 1\ndescription: a: b", 3, "quotes"),
        ("- a list", 2, "not a mapping"),
        ("a: *nowhere", 2, "no anchor"),
        ("a: {{b}}", 2, "key must be text"),
        ("a: " + "[" * 100_000, 2, "nest"),
        ("a: 1\nb: x\x00", 3, "control character"),
        ("a:\n\t- b", 3, "tab"),
    ],
    ids=range(7),
)
def test_bad_frontmatter_gets_its_line_and_a_fix(source, line, advice):
    with pytest.raises(FrontmatterError, match=advice) as caught:
        meta(source)
    assert caught.value.line == line


def test_a_nested_duplicate_key_is_refused():
    with pytest.raises(DuplicateKey, match="line 4"):
        meta("a:\n  b: 1\n  b: 2")


def test_aliases_work_until_they_multiply():
    assert meta("a: &x [1]\nb: *x") == {"a": [1], "b": [1]}
    levels = [f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]" for n in range(1, 12)]
    with pytest.raises(FrontmatterError, match="aliases expand"):
        meta("\n".join(["k0: &k0 x", *levels]))


def test_aliases_of_one_long_text_are_refused_too():
    with pytest.raises(FrontmatterError, match="aliases expand"):
        meta(f"a: &a {'x' * 100_000}\ntitle: [{'*a, ' * 5000}]")


def test_aliases_cannot_nest_values_past_the_limit():
    levels = [f"k{n}: &k{n} [[[*k{n - 1}]]]" for n in range(1, 60)]
    with pytest.raises(FrontmatterError, match="nest"):
        meta("\n".join(["k0: &k0 x", *levels]))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("é: 1\nkey:   old  # why\nz: 2\n", "é: 1\nkey: new  # why\nz: 2\n"),
        ("key:\n  - a\n  - b\n# about z\nz: 2\n", "key: new\n# about z\nz: 2\n"),
        ("key: |\n  text\n\nz: 2\n", "key: new\n\nz: 2\n"),
        ("key:\nz: 2\n", "key: new\nz: 2\n"),
        ("z: '2'\r\n", "z: '2'\r\nkey: new\n"),
    ],
)
def test_setting_a_value_changes_nothing_else(before, after):
    edited = frontmatter.set_value(f"---\n{before}---\n--- body", "key", "new")
    assert edited == f"---\n{after}---\n--- body"


def test_nested_values_have_places():
    text = "---\nsources:\n  - id: é\n    resource: a.md\n---\n"
    line, start, end = frontmatter.places(text)["sources", 0, "resource"]
    assert (line, text[start:end]) == (4, "a.md")


@settings(max_examples=60)
@given(st.dictionaries(st.text(max_size=6), VALUES, max_size=3))
def test_what_is_composed_reads_back_the_same_here_and_in_pyyaml(fields):
    text = frontmatter.compose(fields, "Body")
    assert frontmatter.parse(text).meta == fields
    assert (yaml.safe_load(text.removesuffix("---\n\nBody")) or {}) == fields


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_frontmatter_is_read_and_edited_or_else_refused(source):
    text = f"---\nk: {source}\n---\nBody"
    with suppress(FrontmatterError):
        before = frontmatter.parse(text)
        frontmatter.places(text)
        after = frontmatter.parse(frontmatter.set_value(text, "k", "new"))
        assert (after.meta, after.body) == ({**before.meta, "k": "new"}, before.body)


def test_a_concept_that_cannot_be_read_is_named():
    with pytest.raises(BadInput, match=r"a\.md is not UTF-8"):
        Concept.parse("a.md", "Béton".encode("cp1252"))
    with pytest.raises(BadInput, match=r"a\.md, line 1: the frontmatter is never closed"):
        Concept.parse("a.md", b"---\ntype: x\n")
