from decimal import Decimal

import pytest

from okf_tools.errors import BadInput
from sluice_gate.verdict import Verdict
from tests.gate.clones import filled

DRAFT = f"""\
---
type: Verdict
decision: pending
reviewer:
adjusted_saving:
category:
proposal: 0123456789ab
run: r1
run_commit: {"a" * 40}
digest: d1
replaces:
currency: USD
---

## Rationale

"""


def read(text):
    return Verdict.parse("verdicts/0123456789ab.md", text.encode())


def adjusted(typed):
    return read(filled(DRAFT, "approved_with_adjustment", adjusted_saving=typed)).adjusted_saving


def test_a_file_as_people_type_it_reads_like_a_clean_one():
    typed = filled(
        DRAFT, "Approved with Adjustment", "The Engineer <Engineer@Example.org>", adjusted_saving=5
    )
    typed = typed.replace("adjusted_saving", "Adjusted saving").replace("## Rat", "### rat")
    verdict = read("\ufeff" + typed.replace("\n", "\r\n"))
    assert (verdict.decision, verdict.reviewer, verdict.adjusted_saving, verdict.rationale) == (
        "approved_with_adjustment",
        "engineer@example.org",
        5,
        "The ground allows it.",
    )


@pytest.mark.parametrize(
    "typed",
    [
        "60000.5",
        "60,000.50",
        "$60,000.50",
        "60 000,50",
        "60.000,50",
        "60'000.5 usd",
        "US$ 60,000.50",
    ],
)
def test_an_amount_may_be_grouped_in_any_country_s_way(typed):
    assert adjusted(typed) == Decimal("60000.50")


def test_a_comma_before_three_digits_groups_them():
    assert adjusted("60,000") == 60_000


@pytest.mark.parametrize("typed", ["60.000", "60k", "€60000", "6,00,0", "nan", "1e9", "5%"])
def test_an_unclear_amount_is_never_guessed(typed):
    with pytest.raises(BadInput, match="not one clear amount"):
        adjusted(typed)


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        (filled(DRAFT, "aproved"), "Did you mean approved"),
        (filled(DRAFT, why=""), "Write why under the last heading"),
        (filled(DRAFT, why="<!-- why? -->"), "needs a rationale"),
        (filled(DRAFT).replace("## Rationale", ""), "Put `## Rationale` on a line"),
        (f"\n{DRAFT}", "`---` as its first line"),
        (filled(DRAFT, reviewer=""), "Give your e-mail address"),
        (filled(DRAFT, adjusted_saving=5), "Empty it, or decide approved_with_adjustment"),
        (filled(DRAFT, "approved_with_adjustment"), "needs `adjusted_saving`"),
        (filled(DRAFT, "rejected", category="too dear"), "wrong_line, wrong_clause"),
        (filled(DRAFT, category="overstated"), "only a rejection"),
        (filled(DRAFT, run="../x"), "`run` is not as Sluice wrote it"),
        (filled(DRAFT, why="<<<<<<< HEAD\nYes\n=======\nNo\n>>>>>>> x"), "conflict"),
        (DRAFT.replace("reviewer:", "Decision: approved"), "given twice"),
        (DRAFT.replace("decision: pending", "decision:approved"), "space after the colon"),
        (DRAFT.replace("run:", "format: 2\nrun:"), "Upgrade Sluice"),
    ],
)
def test_a_slip_is_named_with_its_file_and_its_fix(text, fix):
    with pytest.raises(BadInput, match=rf"verdicts/0123456789ab\.md.*{fix}"):
        read(text)


def test_a_rationale_alone_is_no_verdict():
    assert read(f"{DRAFT}Looks fine.\n").pending


def test_sealing_an_approval_adds_one_line_and_changes_no_other_byte():
    text = filled(DRAFT, "Approved  # after the site visit")
    sealed = read(text).sealed([{"by": "human:a", "at": "2026-01-01T00:00:00Z"}]).decode()
    stamp = 'verified: [{by: "human:a", at: "2026-01-01T00:00:00Z"}]\n'
    assert stamp in sealed
    assert sealed.replace(stamp, "") == text
