import subprocess
import sys

import pytest

from okf_tools.bundle import Folder
from sluice.wiki.searching import searcher

CLAUSES = {
    "616.05": ("Placing", "Stone shall be placed by machine."),
    "616.13": (
        "Basis of Payment",
        "Pay Item\nRiprap, ____ … TON\nSlopewall … SYS\n" + "Cost. " * 40,
    ),
    "904.01": ("Quality", "Riprap shall be sound. Heavy riprap, riprap of any class, heavy."),
    "904.04": ("Slopewall", "Heavy riprap from approved quarries only."),
}


@pytest.fixture
def bundle(tmp_path):
    for ref, (title, body) in CLAUSES.items():
        page = f'---\ntype: Requirement\ntitle: {title}\nref: "{ref}"\n---\n\n{body}\n'
        (tmp_path / f"{ref}.md").write_text(page, encoding="utf-8")
    (tmp_path / "sluice.toml").write_text("maintainers = []\n")
    return tmp_path


def refs(root, query, **filters):
    return [hit.ref for hit in searcher(Folder(root)).find(query, **filters)]


def test_an_items_description_finds_the_section_that_pays_for_it(bundle, sluice):
    hits = sluice(bundle, "search", "RIPRAP, HEAVY", "--json").json["hits"]
    assert [hit["ref"] for hit in hits] == ["616.13", "904.01", "904.04"]
    assert refs(bundle, "RIPRAP, HEAVY", limit=1) == ["616.13"]
    assert refs(bundle, "RIPRAP, HEAVY", type="Method") == []


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("904.01 riprap", "904.01"),
        ("slopewall", "904.04"),
        ("Riprap shall be sound.", "904.01"),
        ("heavy riprap from approved quarries", "904.04"),
    ],
)
def test_a_ref_a_title_or_a_passage_still_finds_its_page(bundle, query, first):
    assert refs(bundle, query)[0] == first


def test_an_edited_payment_term_is_seen_at_once(bundle):
    assert refs(bundle, "RIPRAP, HEAVY")[0] == "616.13"
    (bundle / "616.13.md").rename(bundle / "old.txt")
    moved = (bundle / "old.txt").read_text(encoding="utf-8").replace("616.13", "620.09")
    (bundle / "620.09.md").write_text(moved, encoding="utf-8")
    assert refs(bundle, "RIPRAP, HEAVY")[0] == "620.09"


def test_a_plain_bundle_is_ranked_by_words_and_loads_no_grounding(bundle):
    (bundle / "sluice.toml").unlink()
    script = (
        "import sys; from okf_tools.bundle import Folder; from sluice.wiki.searching import *;"
        "hits = searcher(Folder('.')).find('RIPRAP, HEAVY');"
        "print(hits[0].ref, 'sluice.grounding' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=bundle, capture_output=True, text=True
    )
    assert done.stdout.split() == ["904.01", "False"]
