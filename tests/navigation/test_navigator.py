import pytest

from okf_tools.git import Repo
from sluice.examples import demo
from sluice.knowledge.wiki import Wiki
from sluice.navigation.excerpts import PAGE
from sluice.navigation.navigator import Navigator

QUOTE = "Cut slopes in soil shall be no steeper than 2.5 horizontal to 1 vertical."
PAGES = {
    "verdicts/abc.md": "---\ntype: Verdict\n---\nZEBRA slopes were approved.",
    "notes/index.md": "# Notes\n* [ZEBRA approved](../verdicts/abc.md)\n* [Site](site.md)",
    "notes/site.md": (
        "---\ntype: Note\n---\n# Soil\nClay slopes.\nSee [ZEBRA][v].\n\n[v]: /verdicts/abc.md\n"
        f"# Water\n{'Wet ground. ' * 600}"
    ),
}


@pytest.fixture(scope="module")
def wiki(tmp_path_factory):
    root = demo.make(tmp_path_factory.mktemp("navigation") / "road", "road").root
    (root / "outside.md").write_text("ZEBRA")
    repo = Repo(root)
    files = {path: text.encode() for path, text in PAGES.items()}
    tip = repo.tip("wiki")
    return Wiki(repo, repo.commit(repo.write_tree(tip, files), [tip], "Add notes"))


@pytest.fixture
def navigator(wiki):
    return Navigator(wiki)


def test_the_way_leads_from_the_top_to_a_declared_clause(navigator):
    assert "requirements/" in navigator.list_folder()
    assert "220.03.md" in navigator.read_index("requirements")
    assert "requirements/220.03.md" in navigator.search("steep cut slopes")
    assert QUOTE in navigator.read_concept("220.03")
    assert navigator.declare_requirement("/requirements/220.03.md", QUOTE) == "Declared 220.03."
    assert (navigator.declared.ref, navigator.declared.quote) == ("220.03", QUOTE)


def test_a_clause_is_declared_only_when_opened_and_quoted(navigator):
    navigator.search("slopes")
    navigator.read_concept("220.03", page=9)
    navigator.read_concept("410.02")
    assert "Open clauses: requirements/410.02.md" in navigator.declare_requirement("220.03", QUOTE)
    navigator.read_concept("220.03")
    assert QUOTE in navigator.declare_requirement("220.03", QUOTE.replace("2.5", "1.5"))
    assert navigator.declare_requirement("220.03", "shall be").startswith("Refused")
    assert navigator.declared is None


def test_no_tool_shows_a_verdict_or_a_link_to_one(navigator):
    shown = [
        *(navigator.list_folder(name) for name in ("", "verdicts", "notes/../verdicts")),
        *(navigator.read_index(name) for name in ("", "notes")),
        *(navigator.read_concept(name) for name in ("notes/site.md", "notes/index.md")),
        navigator.search("slopes approved"),
    ]
    assert "Clay slopes" in "".join(shown)
    assert not [text for text in shown if "ZEBRA" in text or "verdicts/" in text]


@pytest.mark.parametrize(
    "name",
    ["verdicts/abc.md", "outside.md", "../road/outside.md", "sluice.toml", ".git/config", ""],
)
def test_only_the_committed_pages_can_be_read(navigator, name):
    refusal = navigator.read_concept(name)
    assert refusal.startswith("Refused")
    assert "Try: " in refusal


def test_a_long_page_comes_in_pages_or_by_section(navigator):
    assert len(navigator.read_concept("notes/site")) < PAGE + 100
    assert navigator.read_concept("notes/site", page=3).endswith("[Page 3 of 3.]")
    assert "Wet" not in navigator.read_concept("notes/site", section="soil")
    assert "Soil; Water" in navigator.read_concept("notes/site", section="Air")


def test_lines_are_found_by_words_code_or_number_and_remembered(navigator):
    assert navigator.cost_lines("manholes").startswith("12: 520-100 Manhole, precast | 14 EACH")
    assert [row[0] for row in navigator.cost_lines("410-").split("\n")] == ["8", "9"]
    assert list(navigator.looked_up) == ["12", "8", "9"]
    assert navigator.cost_lines("3").startswith("3: ")
    assert navigator.cost_lines("tunnel").startswith("No line")
