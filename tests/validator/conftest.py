import pytest

from sluice.runs.outside import current_wiki, validate
from tests.projects import clause, make


@pytest.fixture(scope="session")
def wiki(tmp_path_factory):
    """The invented road, with a clause that a measure on no line may cite."""
    general = clause("100.01", "General", "Any work may change.")
    return current_wiki(make(tmp_path_factory.mktemp("validator") / "road", general))


@pytest.fixture(scope="session")
def propose(wiki):
    return lambda *changes, **more: validate({"text": "Save", "change": changes, **more}, wiki)
