import shutil
from decimal import Decimal

from okf_tools.git import Repo
from sluice.proposals.approach import Mandate
from sluice.runs.run import Options, run
from tests import projects


def totals(sluice, folder):
    return sluice(folder, "ledger", "report", "--json").json["totals"]


def slopes(*percent):
    approach = {"id": "a1", "text": "Steepen the slopes", "requirement": "203.09"}
    return Mandate(approach=[{**approach, "change": [projects.cut("203-100", percent)]}])


def test_the_four_steps_and_the_two_kinds_are_shown_apart(record, road, sluice):
    record("--contracted", "15000")
    record("--verified", "12000")
    found = totals(sluice, road / "costs")["USD"]
    assert found["design"] == {
        "proposed": "20000.00",
        "approved": "16000.00",
        "contracted": "15000.00",
        "verified": "12000.00",
        "realisation": "0.750",
        "assumed": "20000.00",
    }
    assert Decimal(found["price"]["proposed"]) > 0
    assert (found["price"]["approved"], found["price"]["realisation"]) == ("0.00", None)
    assert "Change order 7" in sluice(road, "ledger", "report").out


def test_a_saving_under_two_dimensions_is_counted_once_and_flagged(tmp_path, sluice):
    named = {"digging": {"codes": ["203"]}, "haulage": {"words": ["common"]}}
    repo = projects.make(tmp_path / "road", projects.terms(dimensions=named))
    for dimension in "digging", "haulage", "drainage":
        run(repo, Options(dimensions=(dimension,)))
    (project,) = sluice(repo.root, "ledger", "report", "--json").json["projects"]
    assert project["design"]["proposed"] == "20000.00"
    assert Decimal(project["price"]["proposed"]) > 0
    (measure,) = (each for each in project["measures"] if each["kind"] == "design")
    assert measure["flags"] == ["under digging and earthworks and haulage: counted once"]


def test_a_later_claim_on_a_line_replaces_an_earlier_one_until_the_line_changes(tmp_path, sluice):
    repo = projects.make(tmp_path / "road")
    run(repo, Options(slopes(10, 20, 30)))
    run(repo, Options(slopes(1, 2, 3)))
    assert totals(sluice, repo.root)["USD"]["design"]["proposed"] == "4000.00"
    table = repo.read("wiki:costs/schedule.csv").replace(b"Common", b"Borrow")
    repo.append("wiki", "Change a line", {"costs/schedule.csv": table})
    assert totals(sluice, repo.root)["USD"]["design"]["proposed"] == "0.00"


def test_a_portfolio_adds_projects_but_no_currencies_and_no_copy_of_a_project(road, sluice):
    for name, currency in ("east", "USD"), ("north", "NOK"):
        page = projects.page("Project", title=name, currency=currency)
        run(projects.make(road.parent / name, {"project.md": page}), Options())
    shutil.copytree(road, road.with_name("road-copy"))
    found = sluice(road.parent, "ledger", "report", "--json", code=1).json
    proposed = {code: total["design"]["proposed"] for code, total in found["totals"].items()}
    assert proposed == {"NOK": "20000.00", "USD": "40000.00"}
    assert [each["folder"] for each in found["unread"]] == ["road-copy"]


def test_evidence_stays_text_in_the_page(record, road, sluice):
    record("--contracted", "15000", "--evidence", "<script>order 7</script>")
    before = Repo(road).text("for-each-ref")
    sluice(road.parent, "ledger", "report", "road", "-o", "ledger.html")
    page = (road.parent / "ledger.html").read_text()
    assert "&lt;script&gt;order 7" in page
    assert "<script" not in page
    assert Repo(road).text("for-each-ref") == before


def test_a_result_far_above_its_approval_is_pointed_out_beside_the_totals(record, road, sluice):
    record("--verified", "1600000")
    head = sluice(road, "ledger", "report").out.partition("\nMeasures\n")[0]
    assert "over 10 times what was approved: 1." in head


def test_a_page_for_a_missing_folder_is_bad_usage(road, sluice):
    assert "no folder out" in sluice(road, "ledger", "report", "-o", "out/ledger.html", code=2).err
