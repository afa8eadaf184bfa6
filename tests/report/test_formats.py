import re
import zipfile
from io import BytesIO
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sluice.report import workbook as writer
from sluice.report.contents import SECTIONS
from sluice.report.document import Document, Paragraph, Section, Tag
from sluice.report.scales import Scale, histogram
from sluice.runs import store
from sluice_gate import schedule
from tests import projects
from tests.report.reading import Page, rendered, report, workbook
from tests.report.rounds import Road

ODD = '=HYPERLINK("x") <script>a</script> <img src=x> | [a](b) **c** `d` {{ 7 * 7 }} &amp;'


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    """Odd text in a title, a line, a clause, an approach and a rationale."""
    lines = [projects.line(1, "203-100", ODD, "CY", "10000", "20.00")]
    files = {
        "project.md": projects.page("Project", title=ODD, id="road"),
        "costs/schedule.csv": schedule.dump(lines),
        **projects.clause("203.09", ODD, "Cut slopes shall be <b>no steeper</b> than 2 to 1."),
    }
    approaches = {"a": (ODD, [projects.cut("203-100", [5, 10, 20])])}
    road = Road.make(tmp_path_factory.mktemp("odd") / "road", files, approaches=approaches)
    road.decide("a", "approved", f"{ODD}\n# A heading\n---")
    return road


def test_users_text_stays_text_in_markdown_and_html(odd):
    for page in (rendered(report(odd).decode()), Page(report(odd, "html").decode())):
        assert not page.tags & {"script", "img", "b", "code", "hr"}
        assert all(value.startswith(("#", "data:")) for k, value in page.attributes if k == "href")
        assert page.row("1", "203-100")[0] == ODD
        assert page.text.count(ODD) > 6
        assert "# A heading" in page.text


def test_users_text_stays_text_in_the_workbook(odd):
    cells = [cell for sheet in workbook(odd) for row in sheet.iter_rows() for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert not any(cell.hyperlink for cell in cells)
    assert sum(cell.value == ODD for cell in cells) > 3


def test_text_that_looks_like_the_workbooks_own_xml_is_escaped():
    text = "<r><t>a</t> & </r>"
    data = writer.write(Document("t", "s", Tag("x"), [Section("One", [Paragraph(text)])]))
    strings = ElementTree.fromstring(zipfile.ZipFile(BytesIO(data)).read("xl/sharedStrings.xml"))
    assert text in "".join(strings.itertext())


def test_the_workbook_holds_exact_numbers(first_round):
    book, package = workbook(first_round), store.load(first_round.repo, "r1").package
    assert book.sheetnames == list(SECTIONS)
    downside = next(row for row in book["Decision"].values if row[0] == "Downside (P10)")
    assert downside[1:3] == (float(package.design.p10), float(package.price.p10))


def test_the_html_needs_nothing_else_and_every_link_leads_somewhere(second_round):
    html = report(second_round, "html").decode()
    attributes = Page(html).attributes
    places = {f"#{value}" for name, value in attributes if name == "id"}
    assert {value for name, value in attributes if name in ("href", "src")} <= {*places, "data:,"}
    assert not re.search(r"url\(|@import", html)
    for chart in ('class="bars"', "bars tornado", "spread design", "scatter price"):
        assert chart in html
    assert all(0 <= float(x) <= 100 for x in re.findall(r' c?[xy]\d?="(-?[\d.]+)%"', html))


@given(st.lists(st.decimals(-(10**12), 10**12, places=2), min_size=1, max_size=8))
def test_every_value_lies_on_its_scale(values):
    for scale in (Scale.linear(values), Scale.fitting(values)):
        assert all(0 <= scale.at(value) <= 100 for value in values)
        assert 0 < len(scale.ticks) < 16


def test_a_histogram_is_highest_where_the_percentiles_crowd():
    heights = [height for _, _, height in histogram([(n - 50) ** 3 for n in range(101)])]
    assert heights.index(1) in (17, 18)
    assert heights[0] < 0.1


def test_the_command_takes_the_latest_run_and_the_format_of_the_files_name(
    second_round, sluice, tmp_path
):
    root, file = second_round.repo.root, tmp_path / "board.HTML"
    assert "Cost report, run r2" in sluice(root, "report").out
    answer = sluice(root, "report", "r1", "-o", file, "--json").json
    assert file.read_text(encoding="utf-8").startswith("<!doctype html>")
    assert (answer["run"], answer["format"], answer["signed"]) == ("r1", "html", False)
    assert answer["package"]["design"]["approved_by_experts"] == "13000.00"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["r9"], "no run 'r9'"),
        (["--format", "xlsx", "-o", "a.html"], "contradicts"),
        (["-o", "a.pdf"], "print the HTML"),
        (["-o", "nowhere/a.md"], "no folder nowhere"),
    ],
)
def test_the_command_refuses_what_it_cannot_do(first_round, sluice, arguments, message):
    assert message in sluice(first_round.repo.root, "report", *arguments, code=2).err
    assert not list(first_round.repo.root.glob("a.*"))


def test_a_bundle_with_no_run_says_how_to_make_one(sluice, tmp_path):
    root = projects.make(tmp_path / "road").root
    for command in ("report", "review"):
        assert "sluice run" in sluice(root, command, code=2).err
