from collections import Counter
from decimal import Decimal

import pytest

from sluice.tables import Choices, read_prices, read_schedule, read_schedules


@pytest.mark.parametrize(
    ("file", "choices", "lines", "total"),
    [
        ("indiana/R-41176-A.csv", {}, 113, "4873100.00"),
        ("schedules/crystal-2023.csv", {"bidder": "T. A. Schifsky"}, 43, "609632.90"),
        ("schedules/crystal-2024.csv", {"bidder": "GMH"}, 27, "715937.75"),
        ("schedules/crystal-2024.csv", {"bidder": "GMH", "alternates": True}, 41, "998625.50"),
        ("schedules/minnesota-220005.csv", {"bidder": "0000207897"}, 53, "2163731.46"),
        ("schedules/minnesota-220005.csv", {"bidder": "Central Specialties"}, 53, "2163731.46"),
        ("schedules/portland-runway.xlsx", {"bidder": "Kerr"}, 85, "8574914.00"),
    ],
)
def test_a_published_schedule_gives_its_stated_total(real_data, file, choices, lines, total):
    schedule = read_schedule(real_data / file, Choices(**choices))
    assert (len(schedule.lines), str(schedule.total)) == (lines, total)
    assert schedule.reconciliation.warnings == []


def test_a_letting_splits_into_its_projects(real_data):
    path = real_data / "indiana/letting-2026-04-08.csv"
    schedules = read_schedules(path, "ProjectID", Choices(where=(("Pos", "1"),)))
    assert len(schedules) == 24
    assert sum(len(schedule.lines) for schedule in schedules.values()) == 1908
    assert sum(schedule.total for schedule in schedules.values()) == Decimal("87162506.63")
    assert schedules["B -40891-A"].title == "BRIDGE REPLACEMENT"


def test_a_letting_gives_every_price_with_its_role_and_date(real_data):
    prices = read_prices([real_data / "michigan/2024-04-05.xlsx"])
    assert Counter(price.role for price in prices) == {
        "estimate": 2929,
        "awarded": 2929,
        "bid": 6374,
    }
    assert {price.date for price in prices} == {"2024-04-05"}
