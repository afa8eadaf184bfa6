import tarfile
from decimal import Decimal

import pytest

from okf_tools.bundle import Folder
from okf_tools.concepts import Concept
from sluice.grounding.finder import Finder
from sluice.knowledge.methods import Method
from sluice.knowledge.requirements import Requirement
from sluice.resources import SHARED
from sluice_gate.schedule import Line


class Invented:
    """Builds invented lines, clauses and finders."""

    @staticmethod
    def line(description, code="", amount=50_000, unit="EACH", quantity=1):
        amount = None if amount is None else Decimal(amount)
        return Line(description, "", code, description, unit, Decimal(quantity), amount, amount)

    @staticmethod
    def clause(ref, title, body, governs=(), section=""):
        path = f"requirements/{ref or title}.md"
        return Requirement(path, ref, title, f"{section}: {title}", body, tuple(governs))

    @staticmethod
    def finder(lines, clauses=(), methods=(), items=(), meaning=None):
        lines = [Invented.line(line) if isinstance(line, str) else line for line in lines]
        return Finder(lines, clauses, methods, items, meaning)


@pytest.fixture(scope="session")
def make():
    return Invented


@pytest.fixture(scope="session")
def starters():
    return [Method.of(concept) for concept in Folder(SHARED).concepts("methods/")]


@pytest.fixture(scope="session")
def indiana_clauses(real_data):
    with tarfile.open(real_data / "indiana" / "requirements.tar.xz") as archive:
        pages = {m.name: archive.extractfile(m).read() for m in archive if m.name.endswith(".md")}
    return [Requirement.of(Concept.parse(path, pages[path])) for path in sorted(pages)]
