import csv
import tomllib
from decimal import Decimal

import pytest

from sluice.grounding.finder import Finder
from sluice.grounding.governing import specification_of
from sluice.grounding.words import stems
from sluice.resources import SHARED
from sluice_gate.schedule import Line


def rows(path):
    with path.open(encoding="utf-8") as table:
        return list(csv.DictReader(table))


@pytest.fixture(scope="module")
def finder(real_data, indiana_clauses, starters):
    lines = [
        Line(
            str(at),
            "",
            row["Pay Item"],
            row["Description"],
            row["Unit"],
            None,
            None,
            Decimal(row["Extension"]),
        )
        for at, row in enumerate(rows(real_data / "indiana" / "R-41176-A.csv"))
    ]
    return Finder(lines, indiana_clauses, starters)


@pytest.fixture(scope="module")
def approaches(real_data):
    return tomllib.loads((real_data / "indiana" / "R-41176-A.mandate.toml").read_text())["approach"]


def test_the_mandate_is_grounded_without_a_model(real_data, finder, approaches):
    key = tomllib.loads((real_data / "indiana" / "R-41176-A.key.toml").read_text())
    right = wrong = 0
    for approach in approaches:
        lead, answer = finder.approach(approach["text"]), key[approach["id"]]
        if answer.get("refuse"):
            assert not lead.lines, lead.text
        elif cited := finder.clauses(lead.lines, lead.text):
            on_lines = all(line.code.startswith(tuple(answer["codes"])) for line in lead.lines)
            is_right = on_lines and cited[0].ref[:3] in answer["sections"]
            right, wrong = right + is_right, wrong + (not is_right)
    assert finder.model is None
    assert right >= 15
    assert wrong <= 2


def test_the_glossary_holds_no_phrase_of_the_mandate(approaches):
    texts = [f" {' '.join(stems(approach['text']))} " for approach in approaches]
    glossary = (SHARED / "glossary.txt").read_text().replace(">", ",").splitlines()
    names = (stems(name) for row in glossary if not row.startswith("#") for name in row.split(","))
    phrases = {" ".join(name) for name in names if len(name) > 1}
    shared = {phrase for phrase in phrases if any(f" {phrase} " in text for text in texts)}
    assert shared == {"heat pump"}  # an item's own name, which this schedule does not have


def test_no_definition_holds_three_words_running_of_the_mandate(approaches):
    defined = f" {' '.join(stems((SHARED / 'definitions.txt').read_text()))} "
    for words in (stems(approach["text"]) for approach in approaches):
        for at in range(len(words) - 2):
            assert f" {' '.join(words[at : at + 3])} " not in defined


def test_every_method_lead_quotes_a_clause_that_governs_it(finder, indiana_clauses):
    by_path = {clause.path: clause for clause in indiana_clauses}
    leads = finder.leads()
    assert len(leads) >= 15
    for lead in leads:
        cited = finder.clauses(lead.lines, lead.text)
        assert cited, lead.text
        assert "this specification shall be in accordance with" not in cited[0].quote
        for citation in cited:
            assert by_path[citation.path].says(citation.quote)
            assert any(finder.governs(by_path[citation.path], line) for line in lead.lines)


def test_a_description_alone_finds_its_section(real_data, indiana_clauses):
    sections = specification_of(tuple(indiana_clauses)).sections
    letting = rows(real_data / "indiana" / "letting-2026-04-08.csv")
    items = {(row["Pay Item"], row["Description"]) for row in letting}
    first = [[name for name, _ in sections.rank(text)[:1]] == [code[:3]] for code, text in items]
    assert sum(first) >= 0.8 * len(first)
