"""However a stored or typed text is damaged, its parser gives a value or an expected error."""

import re
from contextlib import suppress
from hashlib import sha256

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from okf_tools.bundle import Folder
from okf_tools.concepts import Concept
from okf_tools.errors import ExpectedError
from okf_tools.queries import Query
from sluice.agents.questions import Question, Unreadable
from sluice.costs import history
from sluice.ingest.merging import read_record
from sluice.knowledge.feedback import Feedback
from sluice.knowledge.methods import Method
from sluice.knowledge.project import Project
from sluice.knowledge.rules import rules_of
from sluice.portfolio.goals import Goal
from sluice.proposals.approach import Mandate, OutsideProposal, load_outside
from sluice_gate import policy, schedule
from sluice_gate.ledger import Entry, entry_path
from sluice_gate.verdict import Verdict

VERDICT = f"""\
---
type: Verdict
format: 1
decision: approved_with_adjustment
reviewer: expert@example.org
adjusted_saving: 9000
proposal: 0123456789ab
run: r1
run_commit: {"a" * 40}
digest: d1
replaces: {"b" * 40}
currency: USD
---

## Rationale

The ground allows it.
"""
SCHEDULE = """\
line,section,code,description,unit,quantity,unit_price,amount
1,Earth,203-100,Excavation,CY,10,20.00,200.00
"""
PRICES = """\
code,description,unit,quantity,unit_price,date,project,role,low,high,count
203-100,Excavation,CY,10,20.00,2026-01-31,road,awarded,18,25,3
"""
POLICY = """\
format = 1
maintainers = ["engineer@example.org"]
reviewers = ["expert@example.org"]
signed = false
keys = {}
routing = { 203 = "expert@example.org" }
[tolerances]
stated = 5
correlation = 0.5
[caps]
tokens = 1000
"""
MANDATE = """\
format = 1
[[approach]]
id = "slopes"
text = "Dig less"
requirement = 203.10
excludes = []
uses = { days = 5 }
[[approach.change]]
lever = "reduce"
line = 1
percent = [5, 10, 20]
[[approach.change]]
lever = "recur"
cost = 100
years = 3
escalation = 2
"""
PROPOSAL = """\
{"text": "Seed it", "claimed_saving": 100, "change": [
 {"lever": "substitute", "code": "621", "price": 3, "factor": 2, "part": 50, "quantity": 9},
 {"lever": "add", "cost": 10, "year": 1}]}
"""
PROJECT = """\
---
type: Project
format: 1
id: road
currency: USD
stage: design
owner_share: 50
discount_rate: 3
study_period: 25
limits: {days: 10}
dimensions: {earth: {codes: 203}}
libraries: []
---
"""
METHOD = """\
---
type: Method
title: Steeper slopes
applies_to: excavation
lever: reduce
percent: [5, 10, 20]
cap: 40
offset: 10
source: A manual
---

## Drawbacks

Erosion.
"""
FEEDBACK = """\
---
type: Feedback
format: 1
kind: correction
author: expert@example.org
lines: 1
approach: slopes
percent: [5, 10, 20]
price: 12
---

The rock is softer.
"""
RULES = """\
---
type: Requirement
forbids: {lever: reduce, codes: 401, stage: awarded, quote: Keep it.}
minimum_saving: 10000
owner_share: 50
---

Keep it.
"""
ENTRY = f"""\
{{
 "amount": "100.00",
 "author": "engineer@example.org",
 "corrects": [],
 "currency": "USD",
 "date": "2026-01-31",
 "evidence": "Change order 4",
 "format": 1,
 "stage": "verified",
 "verdict": "0123456789ab",
 "wiki": "{"a" * 40}"
}}
"""


def of_page(read):
    return lambda file: read(Concept.parse(file.name, file.read_bytes()))


def of_bytes(read):
    return lambda file: read(file.read_bytes())


def of_text(read):
    return lambda file: read(file.read_text(errors="replace"))


def ledger_entry(data):
    return Entry.parse(entry_path("0123456789ab", "verified", sha256(data).hexdigest()[:12]), data)


def answer(reply):
    return Question("ruling", "Is it sound?", {"sound": "Yes"}).read(reply)


PARSERS = {
    "verdict": (VERDICT, of_bytes(lambda data: Verdict.parse("verdicts/a.md", data))),
    "schedule": (SCHEDULE, of_bytes(schedule.parse)),
    "prices": (PRICES, of_bytes(history.parse)),
    "policy": (POLICY, of_bytes(policy.parse)),
    "mandate": (MANDATE, Mandate.load),
    "proposal": (PROPOSAL, lambda file: OutsideProposal.read(load_outside(file), file.name)),
    "project": (PROJECT, lambda file: Project.of(Folder(file.parent))),
    "method": (METHOD, of_page(Method.of)),
    "feedback": (FEEDBACK, of_page(Feedback.of)),
    "rules": (RULES, of_page(lambda page: list(rules_of(page)))),
    "ledger entry": (ENTRY, of_bytes(ledger_entry)),
    "import record": ('{"format": 1, "documents": {"a": {"b.md": "00"}}}', of_bytes(read_record)),
    "model's reply": ('{"reason": "It fits.", "choice": "sound"}', of_text(answer)),
    "goal": ("USD 1,250,000.50", of_text(lambda typed: Goal.parse(typed, "design"))),
    "search": ('slope "common excavation" 203.09', of_text(Query.parse)),
}

ODD = [
    *(b"", b'""', b"null", b"true", b"-1", b"0.5", b"[]", b"{}", b"[[1]]", b'{"a": 1}', b"{1: 2}"),
    *(b"nan", b'"sNaN"', b"inf", b"1e9999999", b"9" * 5000, b"2026-02-30", b"\xff", b"\0"),
    "²".encode(),
]
_VALUE = re.compile(rb"(?:: | = |,)(\[[^]\n]*]|\"[^\"\n]*\"(?!:)|[^,{}\n]+)")


@pytest.fixture(scope="module")
def parse(tmp_path_factory):
    file = tmp_path_factory.mktemp("parsers") / "project.md"

    def parse(name, data):
        file.write_bytes(data)
        return PARSERS[name][1](file)

    return parse


@pytest.mark.parametrize("name", PARSERS)
def test_any_field_may_hold_an_odd_value(parse, name):
    sound = PARSERS[name][0].encode()
    assert parse(name, sound)
    for start, end in [(0, len(sound)), *(found.span(1) for found in _VALUE.finditer(sound))]:
        for odd in ODD:
            with suppress(ExpectedError, Unreadable):
                parse(name, sound[:start] + odd + sound[end:])


@settings(max_examples=60)
@given(
    st.floats(0, 1),
    st.integers(0, 12),
    st.sampled_from(ODD) | st.binary(max_size=4) | st.text(" \n\r\"':,=-#[]{}.e0é").map(str.encode),
)
def test_any_stretch_may_be_overwritten(parse, place, length, noise):
    for name, (text, _) in PARSERS.items():
        sound, start = text.encode(), int(place * len(text))
        with suppress(ExpectedError, Unreadable):
            parse(name, sound[:start] + noise + sound[start + length :])
