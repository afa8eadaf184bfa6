from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from okf_tools.errors import BadInput
from sluice.costs.history import ROLES, Price, dump, parse

HEADER = "code,description,unit,quantity,unit_price,date,project,role\n"
ROW = "01.10,Wall,m2,2,10.25,2024-03-01,p1,bid\n"

text = st.text('ab ,"\né0.', max_size=5)
number = st.decimals(-1000, 1000, places=3)
maybe = st.none() | number
dates = st.sampled_from(["", "2024", "2024-03", "2024-03-01"])
counts = st.none() | st.integers(0, 99)
roles = st.sampled_from(ROLES)
rows = st.builds(Price, text, text, text, maybe, number, dates, text, roles, maybe, maybe, counts)


@settings(max_examples=30)
@given(st.lists(rows, max_size=4))
def test_what_is_dumped_is_read_back_exactly(prices):
    assert parse(dump(prices)) == prices


def test_a_history_without_summaries_has_the_eight_plain_columns():
    assert dump(parse((HEADER + ROW).encode())).decode() == HEADER + ROW


def test_a_table_saved_from_a_spreadsheet_reads_the_same():
    saved = (HEADER + ROW + ",,,,,,,\n\n").replace("\n", "\r\n").encode("utf-8-sig")
    assert parse(saved) == [
        Price("01.10", "Wall", "m2", Decimal(2), Decimal("10.25"), "2024-03-01", "p1", "bid")
    ]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (ROW.replace("10.25", "$10"), "row 702, unit_price"),
        (ROW.replace("10.25", "NaN"), "row 702, unit_price"),
        (ROW.replace("2024-03-01", "03/01/2024"), "row 702, date"),
        (ROW.replace("bid", "guess"), "row 702, role"),
        (ROW.replace(",p1", ""), "row 702: it has 7 cells"),
    ],
)
def test_a_bad_row_is_named(row, message):
    with pytest.raises(BadInput, match=message):
        parse((HEADER + ROW * 700 + row).encode())


@pytest.mark.parametrize("data", [b"item,price\nA,1\n", (HEADER + "Béton").encode("cp1252")])
def test_another_kind_of_table_is_sent_to_the_importer(data):
    with pytest.raises(BadInput, match="sluice import prices"):
        parse(data)
