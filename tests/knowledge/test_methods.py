from decimal import Decimal

import pytest

from okf_tools.bundle import Folder
from okf_tools.concepts import Concept
from okf_tools.errors import BadInput
from sluice.knowledge.methods import Method
from sluice.resources import SHARED

REDUCE = "applies_to: riprap\nlever: reduce\n"


def read(frontmatter, body=""):
    page = f"---\ntype: Method\ntitle: Less stone\n{frontmatter}\n---\n{body}"
    return Method.of(Concept.parse("methods/stone.md", page.encode()))


def test_a_range_is_assumed_until_the_method_names_a_source():
    assert read(REDUCE + "percent: [5, 10, 20]").percent.basis == "assumed"
    sourced = read(REDUCE + "percent: [5, 10, 20]\nsource: Our last nine culverts").percent
    assert (sourced.basis, sourced.source) == ("method", "Our last nine culverts")


def test_percentages_may_be_typed_singly_or_with_their_sign():
    method = read(REDUCE + "percent: [5%, 7.5 %, 20]\ncap: 25%\nyearly: -2")
    assert (method.percent.likely, method.cap) == (Decimal("7.5"), 25)
    assert (method.yearly.low, method.yearly.high) == (-2, -2)


def test_a_code_prefix_keeps_its_zeros():
    assert read("codes: [01.10, 010]\nlever: remove").codes == ("01.10", "010")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_drawbacks_and_verification_come_from_the_body(newline):
    body = (
        "Why.\n\n## Drawbacks\n\nIt may\nwash out.\n\n# verification:\nWeigh it.\n## Notes\nNo.\n"
    )
    method = read(REDUCE + "percent: 5", body.replace("\n", newline))
    assert (method.drawbacks, method.verification) == ("It may wash out.", "Weigh it.")


def test_other_okf_keys_are_allowed():
    assert read(REDUCE + "percent: 5\ntags: [stone]\nresource: https://example.org\nstatus: draft")


@pytest.mark.parametrize(
    ("frontmatter", "message"),
    [
        (REDUCE + "precent: 5", "Did you mean `percent`"),
        (REDUCE, "needs `percent"),
        (REDUCE + "percent: [5, 10]", r"\[low, likely, high\]"),
        (REDUCE + "percent: plenty", r"\[low, likely, high\]"),
        (REDUCE + "percent: [20, 10, 5]", "in the order low, likely, high"),
        (REDUCE + "percent: [5, 10, 120]", "between 0 and 100"),
        (REDUCE + "percent: [5, 10, 20]\ncap: 15", "above `cap`"),
        (REDUCE + "percent: 5\noffset: -5", "cannot be negative"),
        ("lever: remove", "which lines it fits"),
        ("applies_to: sod\nlever: substitute", "needs `instead`"),
        ("applies_to: sod\nlever: remove\npercent: 50", "only a `reduce`"),
        ("applies_to: sod\nlever: shrink", "'reduce', 'remove' or 'substitute'"),
    ],
)
def test_a_fault_is_named_with_its_file(frontmatter, message):
    with pytest.raises(BadInput, match=f"methods/stone.md.*{message}"):
        read(frontmatter)


def test_the_starter_methods_are_complete_and_claim_no_source():
    methods = [Method.of(concept) for concept in Folder(SHARED).concepts("methods/")]
    assert len(methods) >= 30
    for method in methods:
        assert all((method.description, method.drawbacks, method.verification)), method.path
        assert not method.percent or (method.cap and method.percent.basis == "assumed")
