import json
import os
import subprocess
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from okf_tools.git import Repo
from sluice.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

REAL_DATA = Path(__file__).parents[2] / "shared" / "data"
USER = "engineer@example.org"


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """Keep the user's git settings, caches and keys out of every test."""
    home = tmp_path_factory.mktemp("home")
    (home / "gitconfig").write_text(f"[user]\nname = Test Engineer\nemail = {USER}\n")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GIT_", "OPENAI_", "AZURE_", "OTEL_", "SLUICE_", "PYTHONDONT")):
                patch.delenv(name)
        patch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("GIT_TEST_FSYNC", "0")  # no test cuts the power
        patch.setenv("XDG_CACHE_HOME", str(home / "cache"))
        patch.setenv("XDG_DATA_HOME", str(home / "data"))
        yield


@pytest.fixture(scope="session")
def real_data():
    if not REAL_DATA.is_dir():
        pytest.skip("the public records in ../shared/data are not part of this repository")
    return REAL_DATA


@pytest.fixture
def repo(tmp_path):
    """An empty repository on the branch `wiki`."""
    return Repo.create(tmp_path / "repo", "wiki")


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(scope="session")
def sluice():
    """Run `sluice` in a folder, in this process, and check its exit status."""

    def run(folder, *args, code=0):
        out, err = StringIO(), StringIO()
        with (
            chdir(folder),
            redirect_stdout(out),
            redirect_stderr(err),
            pytest.raises(SystemExit) as stop,
        ):
            main([str(arg) for arg in args])
        result = Result(stop.value.code, out.getvalue(), err.getvalue())
        assert code is None or result.code == code, result.out + result.err
        return result

    return run


@pytest.fixture(scope="session")
def git():
    """Run git in a folder as a user would, hooks and all, and check its exit status."""

    def run(folder, *args, code=0):
        done = subprocess.run(["git", *map(str, args)], cwd=folder, capture_output=True, text=True)
        assert code is None or done.returncode == code, done.stdout + done.stderr
        return Result(done.returncode, done.stdout.strip(), done.stderr)

    return run
