from decimal import Decimal

import pytest

from okf_tools.errors import BadInput
from sluice.costs import history
from sluice.tables import Choices, read_price_file


@pytest.fixture
def read(tmp_path):
    def read(table, name="prices.csv", **choices):
        (tmp_path / name).write_text(table)
        return read_price_file(tmp_path / name, Choices(**choices)).prices

    return read


def test_the_stored_table_reads_back_as_it_is(read):
    rows = [
        history.Price("01.10", "Wall", "m2", Decimal(2), Decimal("10.125"), "2024-03", "P1", "bid"),
        history.Price(
            "01.10", "", "m2", None, Decimal(9), "2024", "", "awarded", Decimal(7), Decimal(12), 6
        ),
    ]
    assert read(history.dump(rows).decode()) == rows


def test_ranks_give_the_roles(read):
    rows = "".join(f"Wall,m2,2,10,{rank}\n" for rank in ("0", "1", "2", "10", ""))
    prices = read(f"Description,Unit,Qty,Rate,Rank\n{rows}")
    assert [price.role for price in prices] == ["estimate", "awarded", "bid", "bid", "bid"]


BIDS = """\
Project,Description,Unit,Qty,Bidder,Rate
P1,Wall,m2,100,Acme Engineers,10
P1,Roof,m2,1,Acme Engineers,50
P1,Wall,m2,100,Bolt,12
P1,Roof,m2,1,Bolt,5
P1,Roof,m2,1,Partial,1
P1,Wall,m2,100,Engineer's Estimate,1
P2,Wall,m2,1,Bolt,7
"""


def test_without_ranks_the_lowest_whole_bid_of_each_project_is_awarded(read):
    roles = [price.role for price in read(BIDS)]
    assert roles == ["awarded", "awarded", "bid", "bid", "bid", "estimate", "awarded"]


def test_choosing_a_bidder_does_not_make_them_the_winner(read):
    assert [price.role for price in read(BIDS, bidder="Bolt")] == ["bid", "bid", "awarded"]


def test_every_bidder_of_a_tabulation_is_read_and_no_total(read):
    prices = read(
        "Depot 7,,,,,\nOpened 21 March 2024\n,,Acme,,Bolt,\n"
        "Description,Qty,Rate,Amount,Rate,Amount\nWall,2,12,24,10,20\nTotal,,,24,,20\n"
        "Alternate 1\nPorch,1,1,1,90,90\n"
    )
    assert [(p.unit_price, p.role) for p in prices] == [
        (12, "bid"),
        (1, "bid"),
        (10, "awarded"),
        (90, "awarded"),
    ]
    assert {(price.project, price.date) for price in prices} == {("Depot 7", "2024-03-21")}


@pytest.mark.parametrize(
    "table",
    [
        "Item,Unit,Total quantity,Low,Average,High,No. of bids\nWall,m2,400,8,10,15,6",
        "Item,Unit,Qty,Unit price,,,Bids\n,,,Low,Weighted avg,High,\nWall,m2,400,8,10,15,6",
        "Tekst;Enhet;Mengde;Laveste;Snittpris;Høyeste;Antall\nVegg;m2;400;8,00;10,00;15,00;6",
        "Item,Unit,Qty,Min,Avg,Weighted avg,Max,Occurrences,Total\nWall,m2,400,8,11,10,15,6,4000",
    ],
)
def test_a_summary_keeps_its_spread(read, table):
    (price,) = read(table)
    assert (price.quantity, price.low, price.unit_price, price.high, price.count) == (
        400,
        8,
        10,
        15,
        6,
    )


def test_a_number_of_items_that_multiplies_out_is_a_quantity(read):
    (price,) = read("Item,Unit,Low,High,Wgt avg,No items,Total\nWall,m2,8,15,10,400,4000")
    assert (price.quantity, price.count) == (400, None)


def test_a_price_list_needs_no_quantities(read):
    (price,) = read("Code,Description,Unit,Price\nA,Wall,m2,10\n,Prices exclude delivery,,")
    assert (price.quantity, price.unit_price, price.role) == (None, 10, "awarded")


def dated(*dates):
    return "Description,Rate,Date\n" + "".join(f'Wall,10,"{day}"\n' for day in dates)


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("2024-04-08T10:00:00", "2024-04-08"),
        ("20240408", "2024-04-08"),
        ("08.04.2024", "2024-04-08"),
        ("8. april 2024", "2024-04-08"),
        ("17. mai 2024", "2024-05-17"),
        ("April 8, 2024", "2024-04-08"),
        ("8-Apr-24", "2024-04-08"),
        ("4/18/24", "2024-04-18"),
        ("45390", "2024-04-08"),
        ("Apr 2024", "2024-04"),
        ("04/2024", "2024-04"),
        ("2024", "2024"),
    ],
)
def test_dates_as_people_type_them(read, typed, stored):
    assert read(dated(typed))[0].date == stored


def test_day_and_month_are_never_guessed(read):
    with pytest.raises(BadInput, match=r"row 2: '04/08/2024'.*--date-order"):
        read(dated("04/08/2024"))
    assert read(dated("04/08/2024"), date_order="dmy")[0].date == "2024-08-04"
    assert read(dated("04/08/2024", "04/30/2024"))[0].date == "2024-04-08"
    assert read(dated("04/08/2024"), name="letting-2024-04-08.csv")[0].date == "2024-04-08"


@pytest.mark.parametrize("dates", [("2024-02-30",), ("soon",), ("13/01/2024", "01/13/2024")])
def test_dates_that_cannot_be_right_are_refused(read, dates):
    with pytest.raises(BadInput, match=dates[0]):
        read(dated(*dates))
