import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from sluice.tables import read_prices, read_schedule
from sluice.tables.formats import looks
from sluice.tables.formats.look import Look

HEADER = ["Code", "Description", "Qty", "Rate"]
ROWS = [
    (1.1, "00.00", "01.10", "Wall", 0, 10),
    (1.1, "General", "1.1", "Brick", 1, 6),
    (33000, "00\\ 00\\ 00", "03 30 00", "Mortar", 1, 4),
]
"""A code as it is stored, formatted and shown; a description and its indent; a rate in euros."""


def xls(_):
    """These rows, saved once in the binary format."""
    return Path(__file__).with_name("invented.xls")


def xlsx(folder):
    with xlsxwriter.Workbook(path := folder / "bid.xlsx") as book:
        book.add_worksheet("Cover")
        sheet = book.add_worksheet("Bid")
        sheet.write_row(0, 0, HEADER)
        for at, (code, number_format, _, name, indent, rate) in enumerate(ROWS, 1):
            sheet.write(at, 0, code, book.add_format({"num_format": number_format}))
            sheet.write(at, 1, name, book.add_format({"indent": indent}))
            sheet.write(at, 2, 2)
            sheet.write(at, 3, rate, book.add_format({"num_format": '#,##0.00\\ "€"'}))
    return path


def ods(folder):
    def cell(shown, value="", style="", kind="float"):
        about = f'"{kind}" office:value="{value}"' if value else '"string"'
        about += ' office:currency="EUR"' * (kind == "currency") + f' table:style-name="{style}"'
        said = f"<text:p>{shown}</text:p>"
        return f"<table:table-cell office:value-type={about}>{said}</table:table-cell>"

    rows = ["".join(map(cell, HEADER))] + [
        cell(shown, code) + cell(name, style=indent) + cell(2, 2) + cell(rate, rate, "", "currency")
        for code, _, shown, name, indent, rate in ROWS
    ]
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text", "style"))
    content = (
        f'<office:document-content {spaces}><style:style style:name="1">'
        '<style:paragraph-properties style:margin-left="0.353cm"/></style:style>'
        '<table:table table:name="Bid">'
        + "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
        + "</table:table></office:document-content>"
    )
    with zipfile.ZipFile(path := folder / "bid.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", content)
    return path


@pytest.mark.parametrize("saved", [xls, xlsx, ods])
def test_a_workbooks_formats_give_its_codes_assemblies_and_currency(tmp_path, saved):
    schedule = read_schedule(path := saved(tmp_path))
    assert [(line.section, line.code, line.amount) for line in schedule.lines] == [
        ("01.10 Wall", "1.1", 12),
        ("01.10 Wall", "03 30 00", 8),
    ]
    assert schedule.currency.codes == {"EUR"}
    assert [price.code for price in read_prices([path])] == ["1.1", "03 30 00"]


@pytest.mark.parametrize(
    ("number_format", "stored", "code"),
    [
        ("0.00", "1.1", "1.10"),
        ("0.0", "2021.501", "2021.501"),
        ("0000", "10", "0010"),
        ('000"-"00000', "10506845", "105-06845"),
        ("00-00", "12345", "12345"),
        ("#,##0", "2021", "2021"),
        ("0.00", "-1", "-1"),
    ],
)
def test_a_code_gains_the_zeros_of_its_format_and_loses_no_digit(number_format, stored, code):
    assert Look(number_format).code(stored) == code


def test_a_workbook_that_is_cut_short_has_no_formats():
    assert list(looks(xls(None).read_bytes()[:2000], "Bid", 0)) == []
