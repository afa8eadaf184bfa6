import random
import tomllib
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

import pytest

from okf_tools.errors import BadInput
from sluice.tables import Choices, read_prices, read_schedule

LAYOUTS = tomllib.loads(Path(__file__).with_name("layouts.toml").read_text(), parse_float=Decimal)
FIELDS = {
    "lines": "line",
    "codes": "code",
    "sections": "section",
    "quantities": "quantity",
    "descriptions": "description",
}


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
    if "currency" in case:
        assert schedule.currency.codes == set(case["currency"].split())
    assert case.get("warning", "") in " ".join(schedule.reconciliation.warnings)


@pytest.mark.parametrize("name", [name for name in LAYOUTS if "amounts" not in LAYOUTS[name]])
def test_a_refusal_names_the_cause_and_the_fix(name, tmp_path):
    with pytest.raises(BadInput) as refusal:
        read(LAYOUTS[name], tmp_path)
    for words in LAYOUTS[name]["refusal"]:
        assert words in str(refusal.value)


def damaged(table, chance):
    rows = [line.split(",") for line in table.splitlines()]
    for _ in range(3):
        row = chance.choice(rows)
        row[chance.randrange(len(row))] = chance.choice(["", "0", *chance.choice(rows)])
    rows.insert(chance.randrange(len(rows)), chance.choice(rows))
    return "\n".join(",".join(row) for row in rows if chance.random() > 0.1)


def test_a_damaged_table_is_read_or_refused_but_never_crashes(tmp_path):
    chance, path, read_anyway = random.Random(1), tmp_path / "bid.csv", 0
    for case in LAYOUTS.values():
        path.write_text(damaged(case["table"], chance))
        choices = Choices(**case.get("choices", {}))
        with suppress(BadInput):
            read_anyway += bool(read_schedule(path, choices).lines)
        with suppress(BadInput):
            read_prices([path], choices)
    assert read_anyway > 20
