import zipfile
from datetime import date
from decimal import Decimal

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from okf_tools.errors import BadInput
from sluice.decoding import decoded
from sluice.tables import Choices, cells, read_prices, read_schedule, schedules, vocabulary
from sluice.tables.numbers import figure

HEADER = ["Code", "Description", "Qty", "Rate"]


def workbook(path, hidden=(), **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at + 1, 1, row)
            if name in hidden:
                sheet.hide()
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Béton", "Grøft på 5 m²", "€ – ½"])
def test_text_reads_the_same_in_each_encoding(tmp_path, encoding, name):
    path = tmp_path / "bid.csv"
    path.write_bytes(f"Description;Qty;Rate\r\n{name};2;10,25\r\n".encode(encoding))
    (line,) = read_schedule(path).lines
    assert (line.description, line.amount) == (name, Decimal("20.50"))


@given(
    st.decimals(-(10**9), 10**9, places=2),
    st.sampled_from([",.", " ,", ".,", "\xa0,", "\u202f.", "'."]),
    st.sampled_from(["{}", "${}", "kr {}", "{} NOK", "€ {}", " {} "]),
)
def test_money_is_read_in_every_notation(value, marks, form):
    typed = form.format(f"{value:,}".translate(str.maketrans(",.", marks)))
    assert figure(typed).value() == value


@pytest.mark.parametrize(
    "typed", ["1,23,4", "1.2.3", "12 34", "2024-03-01", "(5", "1e99", "5 m", "5²"]
)
def test_what_is_not_one_number_is_not_read_as_one(typed):
    assert figure(typed) is None


def test_a_workbooks_numbers_lose_their_binary_noise(tmp_path):
    path = workbook(tmp_path / "bid.xlsx", Bid=[HEADER, [2021.501, "Wall", 0.1 + 0.2, 1.005]])
    (line,) = read_schedule(path).lines
    assert (line.code, str(line.quantity), str(line.unit_price)) == ("2021.501", "0.3", "1.005")


def test_several_priced_sheets_must_be_chosen_and_can_be_added_up(tmp_path):
    sheets = {name: [HEADER, ["A", name, 2, 10]] for name in ("Road", "Bridge", "Old")}
    path = workbook(tmp_path / "bid.xlsx", hidden=["Old"], **sheets)
    with pytest.raises(BadInput, match=r"2 sheets: 'Road', 'Bridge'.*--sheet"):
        read_schedule(path)
    assert read_schedule(path, Choices(sheets=("bridge",))).total == 20
    assert [line.section for line in read_schedule(path, Choices(sheets=("all",))).lines] == [
        "Road",
        "Bridge",
    ]


def test_a_summary_sheet_is_not_added_to_the_sheets_that_it_sums_up(tmp_path):
    path = workbook(
        tmp_path / "bid.xlsx",
        Summary=[["Description", "Amount"], ["Road", 20], ["Bridge", 35], ["Total", 55]],
        Road=[HEADER, ["A", "Paving", 2, 10]],
        Bridge=[HEADER, ["B", "Deck", 7, 5]],
    )
    schedule = read_schedule(path, Choices(sheets=("all",)))
    assert [line.description for line in schedule.lines] == ["Paving", "Deck"]


def test_a_chosen_sheet_that_cannot_be_read_is_named(tmp_path):
    path = workbook(tmp_path / "bid.xlsx", Road=[HEADER, ["A", "Paving", 2, 10]], Fees=[["X", 5]])
    (warning,) = read_schedule(path, Choices(sheets=("all",))).reconciliation.warnings
    assert "sheet 'Fees' has no known header" in warning


def test_a_sheet_of_alternates_is_left_out(tmp_path):
    sheets = {name: [HEADER, ["A", "Wall", 2, 10]] for name in ("Base", "Alternate 1")}
    path = workbook(tmp_path / "bid.xlsx", **sheets)
    assert read_schedule(path, Choices(sheets=("all",))).total == 20
    assert read_schedule(path, Choices(sheets=("Alternate 1",))).total == 20


def test_a_price_that_became_a_date_is_named(tmp_path):
    cell = date(2024, 1, 2)
    path = workbook(
        tmp_path / "bid.xlsx", Bid=[HEADER, ["A", "Wall", 2, cell], ["B", "Roof", 1, 5]]
    )
    with pytest.raises(BadInput, match="sheet 'Bid', row 3, column E"):
        read_schedule(path)


def test_a_formula_that_failed_is_named(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "bid.xlsx") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([HEADER, ["A", "Wall", 2, 10], ["B", "Roof", 1]]):
            sheet.write_row(at, 0, row)
        sheet.write_formula("D3", "=1/0", None, "#DIV/0!")
    with pytest.raises(BadInput, match="row 3, column D: '#DIV/0!'"):
        read_schedule(path)


@pytest.mark.parametrize(
    ("shown", "codes"),
    [
        ('#,##0.00\\ "€"', {"EUR"}),
        ("[$£-809]#,##0.00;[Red]-0", {"GBP"}),
        ('_-"NOK"\\ * #,##0.00_-', {"NOK"}),
        ("[$-409]#,##0.00_ _€", set()),
    ],
)
def test_a_number_format_shows_the_currency(tmp_path, shown, codes):
    with xlsxwriter.Workbook(path := tmp_path / "bid.xlsx") as book:
        book.add_worksheet("Cover")
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, HEADER)
        sheet.write_row(1, 0, ["A", "Wall", 2])
        sheet.write("D2", 10, book.add_format({"num_format": shown}))
        sheet.write("F1", "Exchange")
        sheet.write("F2", 11, book.add_format({"num_format": '0 "CHF"'}))
    assert read_schedule(path).currency.codes == codes


def test_a_portfolio_in_another_currency_is_refused(tmp_path):
    (tmp_path / "bid.csv").write_text("Project,Description,Amount\nA,Wall,€5\n")
    with pytest.raises(BadInput, match="--currency EUR"):
        schedules.read_schedules(tmp_path / "bid.csv", "Project")


@given(st.text("ab 1;\n#é€øå²½–“≥日🙂", max_size=8), st.sampled_from(["utf-8", "utf-8-sig"]))
def test_short_unicode_is_never_garbled(said, encoding):
    assert decoded(said.encode(encoding)) == said


def test_a_workbooks_dates_need_no_order(tmp_path):
    rows = [[*HEADER, "Date"], ["A", "Wall", 2, 10, date(2024, 4, 8)]]
    assert read_prices([workbook(tmp_path / "p.xlsx", Bid=rows)])[0].date == "2024-04-08"


def test_an_open_document_spreadsheet(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = ("".join(map(cell.format, row)) for row in (HEADER, ["01.10", "Wall", "2", "10,25"]))
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(path := tmp_path / "bid.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="Bid">{body}</table:table>')
    assert read_schedule(path).total == Decimal("20.50")


@pytest.mark.parametrize("data", [b"PK\x03\x04cut short", b"%PDF-1.7", b"\x89PNG\0\0", b""])
def test_a_file_that_is_no_table_is_refused_by_name(tmp_path, data):
    (tmp_path / "bid.xlsx").write_bytes(data)
    with pytest.raises(BadInput, match=r"^bid\.xlsx"):
        read_schedule(tmp_path / "bid.xlsx")


@pytest.mark.parametrize(
    ("module", "limit"), [(cells, "MAX_BYTES"), (cells, "MAX_ROWS"), (schedules, "MAX_LINES")]
)
def test_a_file_past_a_limit_is_refused(tmp_path, monkeypatch, module, limit):
    (tmp_path / "bid.csv").write_text("Description,Amount\nA,1\nB,2\nC,4\n")
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(BadInput, match=r"the limit .*is 2\."):
        read_schedule(tmp_path / "bid.csv")


def test_a_users_meaning_of_a_header_replaces_ours(tmp_path):
    (tmp_path / "bid.csv").write_text("Leistung,Menge,Total\nWand,2,10\n")
    own = b'[headers]\ndescription=["Leistung"]\nquantity=["Menge"]\nunit_price=["Total"]'
    assert read_schedule(tmp_path / "bid.csv", known=vocabulary(own)).total == 20


@pytest.mark.parametrize(
    "own", [b"[headers]\nprice=['x']", b"[headers]\ncode='x'", b"code=", b"code=['x']"]
)
def test_a_faulty_headers_file_is_named(own):
    with pytest.raises(BadInput, match=r"^headers\.toml"):
        vocabulary(own)
