import shutil
from dataclasses import replace

import pytest

from okf_tools.git import Repo
from sluice.review.deciding import decide
from sluice.review.promoting import promote
from sluice.runs.run import Options, preview, run
from sluice.starting import init
from tests.projects import FILES, clause, make, page


@pytest.fixture
def standards(tmp_path):
    return make(tmp_path / "standards")


@pytest.fixture
def project(tmp_path, standards, sluice):
    schedule = {"costs/schedule.csv": FILES["costs/schedule.csv"]}
    repo = init(tmp_path / "project", files=schedule, starter_methods=False)
    sluice(repo.root, "library", "add", "../standards")
    return repo


def proposals(repo, options=None):
    return dict(preview(repo, options or Options()).by_approach())


def test_a_project_reads_clauses_methods_and_prices_from_a_library_that_it_never_copies(
    project, standards
):
    done = preview(project, Options())
    found = dict(done.by_approach())
    assert found["steeper-slopes"].requirement.path == "libraries/standards/requirements/203.09.md"
    assert found["steeper-slopes"].outcome == found["price-5"].outcome == "validated"
    assert done.record.terms.libraries[0].wiki == standards.tip("wiki")
    assert project.read(standards.tree("wiki")["requirements/203.09.md"].id) is None


def test_a_library_moves_only_when_its_pin_does(project, standards, sluice):
    standards.append(
        "wiki", "Fix", clause("105.01", "Fixed", "No change.", forbids={"codes": "203"})
    )
    assert proposals(project)["steeper-slopes"].outcome == "validated"
    assert "standards is now at" in sluice(project.root, "library", "update").out
    assert proposals(project)["steeper-slopes"].outcome == "rejected"


def test_a_verdict_on_another_project_is_recalled_but_holds_back_no_draft(
    project, standards, sluice
):
    judged = dict(run(standards, Options()).run.by_approach())
    decide(standards, judged["price-5"].id, "rejected", "Deep trench.")
    decide(
        standards,
        judged["steeper-slopes"].id,
        "approved_with_adjustment",
        "Less.",
        adjusted_saving="8000",
    )
    promote(standards, "r1")
    sluice(project.root, "library", "update")
    found = proposals(project)
    assert (found["price-5"].outcome, found["price-5"].judged) == ("validated", None)
    assert [(e.source, e.rationale) for e in found["price-5"].earlier] == [
        ("library standards", "Deep trench.")
    ]
    assert found["steeper-slopes"].saving.nominal == 16000


def test_a_clone_elsewhere_is_told_how_to_find_the_library(
    project, standards, tmp_path, sluice, git
):
    moved = shutil.copytree(project.root, tmp_path / "far" / "project")
    assert "git config sluice.library.standards" in sluice(moved, "run", code=4).err
    git(moved, "config", "sluice.library.standards", standards.root)
    assert proposals(Repo(moved))["price-5"].outcome == "validated"


def test_dimensions_limit_a_run_and_are_named_on_each_proposal(project, standards, sluice):
    terms = page("Project", title="Standards", dimensions={"ground": {"codes": ["203"]}})
    standards.append("wiki", "Name a dimension", {"project.md": terms})
    sluice(project.root, "library", "update")
    found = proposals(project, replace(Options(), dimensions=("ground",)))
    assert {name: p.dimensions for name, p in found.items()} == {
        "steeper-slopes": ("earthworks", "ground")
    }
    assert list(proposals(project, Options(dimensions=("drainage",)))) == ["price-5"]
