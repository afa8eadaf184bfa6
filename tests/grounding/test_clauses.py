import pytest
from hypothesis import given
from hypothesis import strategies as st

from sluice.grounding.sentences import sentences


@pytest.mark.parametrize(
    ("code", "ref", "governs", "expected"),
    [
        ("203-02000", "203.09", (), True),
        ("2106.507", "2106.3", (), True),
        ("P-401-8.1", "P-401.3", (), True),
        ("2050016", "205.03", (), True),
        ("23-100", "E-7", ("23-1",), True),
        ("2030-1", "203.09", (), False),
        ("23-200", "E-7", ("23-1",), False),
        ("1.4", "1.2", (), False),
        ("", "", (), False),
    ],
)
def test_the_bundle_says_which_clause_governs_a_code(make, code, ref, governs, expected):
    line, clause = make.line("Bollard", code), make.clause(ref, "General", "It shall.", governs)
    assert make.finder([line], [clause]).governs(clause, line) is expected


def test_text_decides_only_where_the_bundle_names_no_clause(make):
    about = make.clause("A", "Windows", "Windows shall have three panes.")
    named = make.clause("B", "Envelope", "Nothing shall leak.", governs=["08"])
    coded, uncoded = make.line("Window, Fixed", "08-1"), make.line("Window, Opening")
    finder = make.finder([coded, uncoded], [about, named])
    assert [finder.governs(clause, coded) for clause in (about, named)] == [False, True]
    assert [finder.governs(clause, uncoded) for clause in (about, named)] == [True, False]


def test_a_clause_may_be_titled_for_what_the_line_is_a_kind_of(make):
    line = make.line("LED Luminaire")
    clause = make.clause("A", "Lighting", "Desks shall have 300 lux.")
    assert make.finder([line], [clause]).governs(clause, line)


def test_a_word_in_passing_governs_nothing(make):
    line = make.line("Heat Pump")
    clause = make.clause("A", "Basement", "The sump shall have a pump.")
    assert make.finder([line], [clause]).clauses([line], "Use a smaller one") == []


def test_the_clause_that_constrains_the_change_comes_first(make):
    line = make.line("Aggregate Base", "301-1")
    clauses = [
        make.clause("301.01", "Description", "The aggregate base shall be of the thickness shown."),
        make.clause("301.02", "Weather", "Aggregate base shall not be placed in frost."),
        make.clause("301.03", "Spreading", "Use a paver. The base shall be at least 6 in. thick."),
        make.clause("301.04", "Basis of Pay ment", "Thinner aggregate base shall not be paid for."),
        make.clause("302.01", "Thickness", "The aggregate base shall be thick."),
    ]
    cited = make.finder([line], clauses).clauses([line], "Make the base thinner")
    assert [one.ref for one in cited] == ["301.03", "301.02"]
    assert cited[0].quote == "The base shall be at least 6 in. thick."


def test_an_experts_clause_is_quoted_even_where_it_does_not_govern(make):
    line = make.line("Fence", "603-1")
    clause = make.clause("104.02", "Changes", "Work goes on. Sound fence may stay.")
    cited = make.finder([line], [clause]).quote(clause, [line], "Keep the fence")
    assert cited.quote == "Sound fence may stay."


def test_sentences_leave_out_headings_and_page_marks():
    body = (
        "Use No. 53 stone up to 6 in. deep. 385 203.09\n161\nRoll it\ntwice.\n\n"
        "(a) Limits\nStop at dusk.\n\n- Sweep up.\n"
    )
    assert [one.text for one in sentences(body)] == [
        "Use No. 53 stone up to 6 in. deep.",
        "Roll it twice.",
        "Stop at dusk.",
        "Sweep up.",
    ]


PIECES = ["It shall.", "Stone", "6 in.", "12", "\n", "\n\n", "\r\n", "# H", "(a) T", "- ", ":", " "]


@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_every_sentence_is_in_its_clause_word_for_word(make, body):
    clause = make.clause("1", "General", body)
    assert all(clause.says(one.text) for one in sentences(body))


@pytest.mark.parametrize(
    ("text", "best", "other"),
    [
        (
            "Steepen the cut slopes",
            "Cut slopes shall be no steeper than 2 to 1.",
            "Excavation shall stay within the limits.",
        ),
        (
            "Dig less",
            "Excavation shall be to the lines and grades shown on the plans.",
            "Excavation shall not be left open at night unless it is lit.",
        ),
        (
            "Dig less",
            "Excavation shall be kept drained.",
            "The construction of the items listed here shall be in accordance with 203.14.",
        ),
    ],
)
def test_the_change_is_quoted_or_else_the_extent_and_never_a_cross_reference(
    make, text, best, other
):
    line = make.line("Common Excavation", "203-1")
    clause = make.clause("203.09", "General", f"{other} {best}")
    assert make.finder([line], [clause]).clauses([line], text)[0].quote == best
