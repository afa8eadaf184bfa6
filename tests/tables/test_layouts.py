import tomllib
from decimal import Decimal
from pathlib import Path

import pytest

from okf_tools.errors import BadInput
from sluice.tables import Choices, read_schedule

LAYOUTS = tomllib.loads(Path(__file__).with_name("layouts.toml").read_text(), parse_float=Decimal)
FIELDS = {"lines": "line", "codes": "code", "sections": "section", "quantities": "quantity"}


def read(case, folder):
    path = folder / case.get("name", "bid.csv")
    path.write_text(case["table"])
    return read_schedule(path, Choices(**case.get("choices", {})))


@pytest.mark.parametrize("name", [name for name in LAYOUTS if "amounts" in LAYOUTS[name]])
def test_a_layout_gives_its_lines(name, tmp_path):
    case = LAYOUTS[name]
    schedule = read(case, tmp_path)
    assert ["" if line.amount is None else line.amount for line in schedule.lines] == case[
        "amounts"
    ]
    for expected, field in FIELDS.items():
        if expected in case:
            assert [str(getattr(line, field)) for line in schedule.lines] == case[expected]
    assert case.get("warning", "") in " ".join(schedule.reconciliation.warnings)


@pytest.mark.parametrize("name", [name for name in LAYOUTS if "amounts" not in LAYOUTS[name]])
def test_a_refusal_names_the_cause_and_the_fix(name, tmp_path):
    with pytest.raises(BadInput) as refusal:
        read(LAYOUTS[name], tmp_path)
    for words in LAYOUTS[name]["refusal"]:
        assert words in str(refusal.value)
