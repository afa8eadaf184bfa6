import shutil

import pytest

from sluice.starting import init
from sluice_gate.layout import SCHEDULE
from tests import projects

HEADER = "Project,Rank,Code,Description,Unit,Quantity,Unit Price\n"


def letting(**sizes):
    """The invented road once for each project, with its quantities multiplied, and a second bid."""
    return HEADER + "".join(
        f'{name},{rank},{line.code},"{line.description}",{line.unit},{line.quantity * size},'
        f"{line.unit_price * rank}\n"
        for name, size in sizes.items()
        for rank in (1, 2)
        for line in projects.LINES
    )


@pytest.fixture(scope="session")
def import_letting(sluice):
    def run(folder, *flags, text=None, code=0, **sizes):
        (folder / "letting.csv").write_text(text or letting(**sizes))
        command = "import", "portfolio", "letting.csv", "--by", "Project", "--where", "Rank=1"
        return sluice(folder, *command, "--into", "roads", "--json", *flags, code=code)

    return run


@pytest.fixture(scope="session")
def imported(tmp_path_factory, import_letting):
    folder = tmp_path_factory.mktemp("owner")
    shared = {path: data for path, data in projects.FILES.items() if path != SCHEDULE}
    init(folder / "standards", files=shared, starter_methods=False)
    import_letting(folder, "--library", "standards", east=1, north=3, west=2)
    return folder


@pytest.fixture
def owner(imported, tmp_path):
    """A library, `standards`, and three projects under `roads`."""
    return shutil.copytree(imported, tmp_path / "owner")
