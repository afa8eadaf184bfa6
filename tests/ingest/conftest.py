import shutil

import pytest


@pytest.fixture(scope="session")
def empty_bundle(sluice, tmp_path_factory):
    folder = tmp_path_factory.mktemp("ingest")
    sluice(folder, "init", "bundle")
    return folder / "bundle"


@pytest.fixture
def bundle(empty_bundle, tmp_path):
    return shutil.copytree(empty_bundle, tmp_path / "bundle", symlinks=True)
