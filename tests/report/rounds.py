"""The invented road after one round and after two, for the report and the review page."""

import shutil
from dataclasses import dataclass

import pytest

from okf_tools.git import Repo
from sluice.proposals.approach import Mandate
from sluice.review.deciding import decide
from sluice.review.promoting import promote
from sluice.runs import store
from sluice.runs.run import Options, run
from tests import projects
from tests.projects import cut

USER, PAVING, PERSONA = "engineer@example.org", "paving@example.org", "bot@example.org"
POLICY = f"""
maintainers = ["{USER}"]
reviewers = ["{USER}", "{PAVING}"]
personas = ["{PERSONA}"]
routing = {{ "" = "{USER}", "401" = "{PAVING}" }}
"""
REDESIGN = {"lever": "add", "label": "redesign", "cost": [1000, 2000, 4000]}
APPROACHES = {
    "slopes": ("Steepen the slopes of common excavation", []),
    "rock": ("Blast less rock", [cut("203-200", [10, 15, 30]), REDESIGN]),
    "rival": ("Blast a little less rock", [cut("203-200", [1, 2, 3])]),
    "asphalt": ("Thin the asphalt surface", [cut("401-100", [2, 5, 6])]),
    "seed": ("Seed the verges", [{"lever": "substitute", "line": 4, "item": "621-200"}]),
    "gravel": ("Lay gravel on the verges", [{"lever": "substitute", "line": 4, "item": "Gravel"}]),
    "culvert": ("The culvert is dear", [{"lever": "reprice", "line": 5}]),
    "greedy": ("Dig no earth at all", [cut("203-100", [100, 110, 120])]),
}
CITED = {"requirement": "203.09", "quote": projects.SLOPES}
SLOPES_METHOD = projects.page(
    "Method",
    "## Drawbacks\n\nSteep slopes erode.\n\n## Verification\n\nSurvey the cross-sections.",
    title="Steepen the cut slopes",
    applies_to=["common excavation"],
    lever="reduce",
    percent=[5, 10, 20],
    offset=[5, 10, 20],
)


@dataclass
class Road:
    repo: Repo

    @classmethod
    def make(cls, folder, *extra, approaches=APPROACHES):
        files = {"methods/steeper-slopes.md": SLOPES_METHOD, "sluice.toml": POLICY.encode()}
        road = cls(projects.make(folder, files, *extra))
        road.run(approaches)
        return road

    def copy(self, folder):
        return Road(Repo(shutil.copytree(self.repo.root, folder)))

    def run(self, approaches=APPROACHES, **each):
        """`each` is said of every approach."""
        listed = [{"id": k, "text": t, "change": c, **each} for k, (t, c) in approaches.items()]
        listed = [{**a, **CITED} if a["id"] == "slopes" else a for a in listed]
        return run(self.repo, Options(Mandate.read({"approach": listed}, "mandate"))).run

    def proposal(self, approach, run="r1"):
        return dict(store.load(self.repo, run).by_approach())[approach]

    def decide(self, approach, decision, rationale, **more):
        return decide(self.repo, self.proposal(approach).id, decision, rationale, **more)

    def promote(self, review="r1"):
        return promote(self.repo, review, defer=True)


@pytest.fixture(scope="session")
def first_round(tmp_path_factory):
    """Shared: no test may change it."""
    return Road.make(tmp_path_factory.mktemp("first") / "road")


@pytest.fixture
def road(first_round, tmp_path):
    return first_round.copy(tmp_path / "road")


@pytest.fixture(scope="session")
def second_round(first_round, tmp_path_factory):
    """Shared: no test may change it."""
    road = first_round.copy(tmp_path_factory.mktemp("second") / "road")
    road.decide("slopes", "approved_with_adjustment", "Half is in clay.", adjusted_saving="9000")
    road.decide("rock", "approved", "The borings agree.")
    road.decide("seed", "approved", "Scripted approval.", reviewer=PERSONA)
    road.decide("asphalt", "rejected", "Trucks use this road.", reviewer=PAVING)
    road.promote()
    road.run()
    return road
