import shutil

import pytest

from sluice.proposals.approach import Mandate
from sluice.review.deciding import decide
from sluice.review.promoting import promote
from sluice.runs.run import Options, run
from tests import projects

DIMENSIONS = {"digging": {"codes": ["203"]}, "haulage": {"words": ["common"]}}


@pytest.fixture(scope="session")
def judged(tmp_path_factory):
    """Slopes are approved at 16,000 of 20,000, asphalt is rejected, and a price is undecided."""
    repo = projects.make(
        tmp_path_factory.mktemp("ledger") / "road", projects.terms(dimensions=DIMENSIONS)
    )
    ids = {each.kind: each.id for each in run(repo, Options()).run.proposals.values()}
    thinner = {"id": "a1", "text": "Lay less asphalt", "requirement": "401.05"}
    mandate = Mandate(approach=[{**thinner, "change": [projects.cut("401-100", [1, 2, 3])]}])
    (ids["rejected"],) = run(repo, Options(mandate)).run.proposals
    decide(repo, ids["design"], "approved_with_adjustment", "Rock.", adjusted_saving="16000")
    decide(repo, ids["rejected"], "rejected", "It would crack.")
    promote(repo, "r1", defer=True)
    promote(repo, "r2")
    return repo.root, ids


@pytest.fixture
def road(judged, tmp_path):
    return shutil.copytree(judged[0], tmp_path / "roads/road")


@pytest.fixture
def ids(judged):
    return judged[1]


@pytest.fixture
def record(sluice, road, ids):
    def record(*flags, where=road, verdict=ids["design"][:7], code=0):
        evidence = () if "--evidence" in flags else ("--evidence", "Change order 7")
        return sluice(where, "ledger", "record", verdict, *flags, *evidence, "--json", code=code)

    return record
