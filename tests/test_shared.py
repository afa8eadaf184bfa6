"""The schemas and golden cases in shared/, which other implementations rely on."""

import json
from decimal import Decimal

import jsonschema
import pytest

from sluice import schemas
from sluice.resources import SHARED
from sluice.runs.outside import current_wiki, validate
from sluice.runs.run import Options, run
from sluice.starting import init
from sluice_gate import schedule
from tests.projects import clause, make, terms

GOLDEN = json.loads((SHARED / "golden" / "cases.json").read_text())


def schema(name):
    return json.loads((schemas.FOLDER / f"{name}.json").read_text())


def test_the_schemas_are_those_of_the_models():
    saved = {file.name: file.read_text() for file in schemas.FOLDER.iterdir()}
    assert saved == schemas.generate(), "Run `python -m sluice.schemas`."


def test_what_a_run_stores_fits_the_schemas(tmp_path):
    road = make(tmp_path / "road")
    first = next(iter(run(road, Options()).run.proposals))
    files = {
        "run": "run",
        "coverage": "coverage",
        "package": "package",
        "proposal": f"proposals/{first}",
    }
    for name, file in files.items():
        jsonschema.validate(json.loads(road.read(f"output:runs/r1/{file}.json")), schema(name))


@pytest.fixture(scope="module")
def wiki_with(tmp_path_factory):
    rows = [
        schedule.Line(section="", **row | {key: Decimal(row[key]) for key in schedule.COLUMNS[-3:]})
        for row in GOLDEN["schedule"]
    ]
    files = {"costs/schedule.csv": schedule.dump(rows)}
    for each in GOLDEN["requirements"]:
        files |= clause(each["ref"], each["title"], each["text"])
    repo = init(tmp_path_factory.mktemp("golden"), files=files, starter_methods=False)

    def wiki_with(project):
        repo.append("wiki", "Set the terms", terms(**GOLDEN["project"] | project))
        return current_wiki(repo)

    return wiki_with


@pytest.mark.parametrize("case", GOLDEN["cases"], ids=lambda case: case["name"])
def test_a_golden_case_gives_its_outcome(case, wiki_with):
    jsonschema.validate(case["proposal"], schema("outside-proposal"))
    found = validate(case["proposal"], wiki_with(case.get("project", {})))
    expected = dict(case["expected"])
    assert found.outcome == expected.pop("outcome")
    assert found.judgements.validator.stage == expected.pop("stage", None)
    for name, figure in expected.items():
        tolerance = Decimal(0 if name == "nominal" else GOLDEN["tolerance"])
        assert getattr(found.saving, name) == pytest.approx(Decimal(figure), rel=tolerance, abs=0)
