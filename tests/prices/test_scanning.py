from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from okf_tools.errors import BadInput
from sluice.costs import history
from sluice.costs.history import Price
from sluice.prices import scanning

HEADER = "code,description,unit,quantity,unit_price,date,project,role\n"
ROW = "01.10,Wall,m2,2,10.25,2024-03-01,p1,bid\n"

text = st.text('ab ,"\né', max_size=3) | st.text("ab", max_size=2).map("Long shared start".__add__)
number = st.sampled_from([Decimal(1), Decimal("1.0"), Decimal("123456789.25")])
maybe = st.none() | number
fields = text, text, text, maybe, number, st.just("2024"), text, st.just("bid"), maybe, maybe
rows = st.builds(Price, *fields, st.none())


def listed(columns):
    return [(values, list(places)) for values, places in columns]


@settings(max_examples=60)
@given(st.lists(rows, max_size=6))
def test_what_sluice_wrote_is_scanned_just_as_csv_reads_it(prices):
    data = history.dump(prices)
    expected = listed(history.columns(data))
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(history, "columns")
        assert listed(scanning.columns(data)) == expected


@pytest.mark.parametrize(
    "table",
    [
        "",
        "\ufeff" + HEADER + ROW,
        HEADER + ROW + ROW.rstrip(),
        HEADER + ROW + ROW.replace("\n", "\r\n"),
        HEADER + ROW + "\n" + ROW,
        HEADER + ROW + ",,,,,,,\n",
        HEADER + ROW + ROW.replace("p1", '"p1"'),
        HEADER + ROW.replace("Wall", '6" pipe') * 2,
        HEADER + ROW.replace("Wall", '6" pipe') + ROW,
    ],
)
def test_a_table_edited_by_hand_is_read_the_same_too(table):
    assert listed(scanning.columns(table.encode())) == listed(history.columns(table.encode()))


@pytest.mark.parametrize("row", [ROW.replace("10.25", "$10"), ROW.replace(",p1", "")])
def test_a_bad_row_is_named(row):
    with pytest.raises(BadInput, match="row 3"):
        scanning.columns((HEADER + ROW + row).encode())
