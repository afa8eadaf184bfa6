import re

import pytest

from sluice.ingest.clauses import split
from sluice.ingest.conversion import print_marks

BODY = "Work shall be done well."


def outline(text):
    return [(clause.ref, clause.title) for clause in split(text)[1]]


@pytest.mark.parametrize(
    "form",
    [
        "{ref} {title}\n{body}\n",
        "## {ref} {title}\n\n{body}\n\n",
        "**{ref} {title}**\n\n{body}\n\n",
        "**{ref}\\. {title}.** {body}\n\n",
        "{ref}. {title}. {body}\n",
        "{ref} {title}  {body}   ",
        "Section {ref} – {title}\n{body}\n",
        "  {ref}\t{title}\n{body}\n",
    ],
)
def test_clauses_are_found_however_their_headings_are_set(form):
    wanted = [("4.09", "Scope"), ("4.10", "Earth Works"), ("4.10.1", "Fill"), ("5.01", "Payment")]
    text = "".join(form.format(ref=ref, title=title, body=BODY) for ref, title in wanted)
    assert outline(text) == wanted
    assert {clause.text for clause in split(text)[1]} == {BODY}


def test_cross_references_quantities_lists_and_code_start_no_clause():
    text = (
        "203.01 Scope\nCompact in accordance with\n203.02. The Engineer decides.\n"
        "4.75 mm sieves are used.\n2.5 Percent\n1. First Step\nDig as the plans show it.\n"
        "2. Second Step\nFill as the plans show it.\n904.03 Aggregates\n```\n203.02 Sample\n```\n"
        f"203.02 Fill\n{BODY}\n"
    )
    assert outline(text) == [("203.01", "Scope"), ("203.02", "Fill")]


@pytest.mark.parametrize("page", ["", " ........ 3", " 3"])
def test_a_table_of_contents_stays_in_the_preamble(page):
    titles = ["1.1 Scope", "1.2 Materials", "1.3 Testing", "1.4 Payment"]
    contents = "\n".join(title + page for title in titles)
    preamble, clauses = split(contents + "".join(f"\n{title}\n{BODY}" for title in titles))
    assert (preamble, [clause.text for clause in clauses]) == (contents, [BODY] * 4)


def test_a_numbered_sentence_is_kept_whole_under_its_parents_name():
    text = "3 Drenering\n3.1 Rør skal legges med fall.\n3.2 Kummer skal være tette.\n"
    first, second = split(text)[1]
    assert (first.ref, first.text) == ("3.1", "Rør skal legges med fall.")
    assert second.within == "3 Drenering"


def test_numbering_may_start_again():
    part = "".join(f"1.{at} Topic\n{BODY}\n" for at in range(1, 5))
    assert len(outline(part + part)) == 8


def test_prose_has_no_clauses():
    assert outline("Notes\n\nWe met on site.\n12.5 Tonnes were delivered.\n") == []


def test_margin_numbers_go_and_the_texts_own_numbers_stay():
    lines = [f"Line {chr(65 + at)} of a clause that runs on and on" for at in range(50)]
    lines[11] += " to 30"
    numbered = [f"{line} {at}" if at % 5 == 0 else line for at, line in enumerate(lines, 1)]
    assert [line.strip() for line in print_marks.removed("\n".join(numbered)).split("\n")] == lines


def test_a_table_in_steps_of_five_or_one_is_not_taken_for_print_marks():
    table = "".join(
        f"{at} Design speed of class {at}.5\n{at * 5} {at * 5}\n" for at in range(1, 15)
    )
    assert print_marks.removed(table) == table


def test_running_heads_and_page_numbers_go():
    pages = [
        f"Harbour Works\nText on {word}.\nPage {at} of 3\n" for at, word in enumerate("abc", 1)
    ]
    assert print_marks.removed("\f".join(pages)) == "Text on a.\nText on b.\nText on c."


@pytest.mark.parametrize(("section", "count"), [(109, 4), (203, 31), (401, 22), (715, 14)])
def test_indianas_sections_give_their_clauses(real_data, section, count):
    text = (real_data / f"indiana/spec-text/{section}.txt").read_text(encoding="utf-8")
    clauses = [c for c in split(print_marks.removed(text))[1] if c.ref.startswith(str(section))]
    assert len(clauses) == count
    assert not any(re.search(r"\d$", clause.title) for clause in clauses)


def test_annexes_sub_clauses_and_titles_that_start_with_a_digit_are_clauses():
    heads = ["## 2.1 3D models", "Sub-Clause 2.2 Fill", "A.1 Tests", "A.2 Records"]
    found = outline("".join(f"{head}\n\n{BODY}\n\n" for head in heads))
    assert found == [("2.1", "3D models"), ("2.2", "Fill"), ("A.1", "Tests"), ("A.2", "Records")]


def test_a_term_in_bold_does_not_cut_its_sentence_in_two():
    sentences = ["The **Contractor** shall dig.", "The *Engineer* may stop it."]
    assert [c.text for c in split("1.1 {}\n\n1.2 {}\n".format(*sentences))[1]] == sentences
