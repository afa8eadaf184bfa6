from decimal import Decimal

import pytest

from okf_tools.git import Repo
from sluice.knowledge.wiki import Wiki
from sluice.runs.run import Options, run

HEADER = "Project,Rank,Description,Quantity,Unit Price\n"


def wiki_of(folder):
    repo = Repo(folder)
    return Wiki(repo, repo.tip("wiki"))


def statuses(result):
    return {each["id"]: each["status"] for each in result.json["bundles"]}


def test_each_project_gets_a_sound_bundle_that_copies_nothing_of_the_library(owner, sluice):
    north = owner / "roads/north"
    wiki = wiki_of(north)
    assert wiki.project.id == "north"
    assert sum(line.amount for line in wiki.schedule.values()) == 3 * 740_000
    assert wiki.requirements_named("203.09")
    assert {path.name for path in north.iterdir() if path.is_dir()} == {".git", "costs"}
    assert sluice(north, "check", "--json").json["findings"] == []
    sluice(north, "audit")


def test_importing_again_keeps_runs_and_edits_and_changes_only_what_moved(
    owner, import_letting, git
):
    east = owner / "roads/east"
    run(Repo(east), Options())
    with (east / "project.md").open("a") as page:
        page.write("The bridge stays.\n")
    git(east, "commit", "-am", "Describe the project")
    east = east.rename(owner / "roads/renamed")
    before = git(east, "for-each-ref").out

    same = import_letting(owner, "--library", "standards", east=1, north=3, west=2)
    assert set(statuses(same).values()) == {"unchanged"}
    assert git(east, "for-each-ref").out == before

    assert statuses(import_letting(owner, east=5, south=1)) == {
        "east": "updated",
        "south": "created",
    }
    assert wiki_of(east).schedule["1"].quantity == 50_000
    assert "The bridge stays." in (east / "project.md").read_text()
    assert Repo(east).read("output:runs/r1/run.json")
    assert {path.name for path in east.parent.iterdir()} == {"renamed", "north", "west", "south"}


def test_a_schedule_that_a_person_changed_is_kept_and_the_others_go_on(owner, import_letting, git):
    for name in "east", "west":
        table = owner / "roads" / name / "costs/schedule.csv"
        table.write_text(table.read_text().replace("Sodding", "Turf"))
    git(owner / "roads/east", "commit", "-am", "Rename a line")

    result = import_letting(owner, east=4, north=4, west=4, code=1)
    assert statuses(result) == {"east": "failed", "north": "updated", "west": "failed"}
    assert "edited after its import" in result.json["bundles"][0]["error"]
    for name in "east", "west":
        assert "Turf" in (owner / "roads" / name / "costs/schedule.csv").read_text()


def test_names_that_no_folder_could_have_stay_inside_and_apart(tmp_path, import_letting):
    names = ["../up", "a b", "A/B", "01.10"]
    result = import_letting(tmp_path, text=HEADER + "".join(f"{n},1,Wall,2,10\n" for n in names))
    assert (result.json["projects"], result.json["total"]) == (4, "80.00")
    assert {wiki_of(each).project.id for each in (tmp_path / "roads").iterdir()} == set(names)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["other.csv"], "is in both letting.csv and other.csv"),
        (["--policy", "other.csv"], "sluice.toml is not valid"),
        (["--currency", "money"], "not a currency"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, import_letting, flags, message):
    (tmp_path / "other.csv").write_text(f"{HEADER}east,1,Wall,2,10\n")
    assert message in import_letting(tmp_path, *flags, east=1, code=2).err
    assert not (tmp_path / "roads").exists()


def test_new_projects_take_the_given_policy_stage_and_currency(tmp_path, import_letting):
    (tmp_path / "policy.toml").write_text('maintainers = ["head@example.org"]\n')
    flags = "--policy", "policy.toml", "--stage", "awarded", "--currency", "nok"
    import_letting(tmp_path, *flags, east=1)
    wiki = wiki_of(tmp_path / "roads/east")
    assert wiki.policy.maintainers == ("head@example.org",)
    assert (wiki.project.stage, wiki.project.currency) == ("awarded", "NOK")
    assert wiki.methods


def test_indiana_s_letting_has_its_published_total(tmp_path, sluice, real_data):
    file = real_data / "indiana/letting-2026-04-08.csv"
    flags = "--by", "ProjectID", "--where", "Pos=1", "--into", "roads", "--dry-run", "--json"
    found = sluice(tmp_path, "import", "portfolio", file, *flags).json
    assert (found["projects"], found["lines"]) == (24, 1908)
    assert Decimal(found["total"]) == Decimal("87162506.63")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("flags", [(), ("--bidder", "Acme")])
def test_a_letting_with_several_bids_is_refused_with_its_own_rank_column(tmp_path, sluice, flags):
    (tmp_path / "letting.csv").write_text(
        "Job,Bidder,Vend Rank,Description,Quantity,Unit Price\n"
        "a,Acme,1,Wall,2,10\na,Bolt,2,Wall,2,11\nb,Cog,1,Wall,3,10\nb,Bolt,2,Wall,3,12\n"
    )
    command = "import", "portfolio", "letting.csv", "--by", "Job", "--into", "roads"
    assert "--where 'Vend Rank=1'" in sluice(tmp_path, *command, *flags, code=2).err


def test_a_project_with_no_fitting_row_is_listed_as_left_out(tmp_path, sluice, import_letting):
    text = f"{HEADER}east,1,Wall,2,10\nwest,2,Wall,2,11\n"
    found = import_letting(tmp_path, text=text).json
    assert (found["projects"], found["total"], found["left_out"]) == (1, "20.00", ["west"])
    assert [path.name for path in (tmp_path / "roads").iterdir()] == ["east"]
    flags = "--by", "Project", "--where", "Rank=1", "--into", "roads", "--dry-run"
    said = sluice(tmp_path, "import", "portfolio", "letting.csv", *flags).out
    assert "west: No row passes --where Rank=1." in said


def test_a_line_of_no_project_is_refused(tmp_path, import_letting):
    text = "Project,Rank,Description,Unit,Qty,Rate\na,1,Wall,m,2,10\na,1,Roof,m,2,9\n,1,Door,m,1,5"
    assert "row 4 is a line of no project" in import_letting(tmp_path, text=text, code=2).err
