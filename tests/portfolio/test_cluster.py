"""A real scheduler and real worker processes, on this machine's loopback alone."""

import os
import shutil
import signal

import pytest

from okf_tools.git import Repo
from sluice.runs.run import Options, run
from sluice.runs.store import run_ids

distributed = pytest.importorskip("distributed")

QUIET = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}

# The first push of each project meets trouble: its worker is killed, or someone else appends.
KILL = """#!/bin/sh
rm "$0"
pid=$$
until grep -qx "$pid" {workers}; do
    pid=$(ps -o ppid= -p "$pid" | tr -d ' ')
    [ "${{pid:-0}}" -gt 1 ] || exit 1
done
kill -{signal} "$pid"
exit 1
"""
APPEND = """#!/bin/sh
rm "$0"
unset GIT_QUARANTINE_PATH GIT_OBJECT_DIRECTORY GIT_ALTERNATE_OBJECT_DIRECTORIES
git update-ref refs/heads/output $(git commit-tree -p output -m Meanwhile output^{tree})
"""


def hook(bundle, script):
    path = bundle / ".git/hooks/pre-receive"
    path.write_text(script)
    path.chmod(0o755)


@pytest.mark.skipif(not shutil.which("ps"), reason="the hook finds its worker with ps")
def test_a_pass_survives_a_killed_worker_and_records_what_a_local_run_would(
    owner, sluice, tmp_path
):
    twin = Repo(shutil.copytree(owner / "roads/north", owner / "twins/north"))
    run(twin, Options())
    loopback = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": QUIET}
    sizes = {"n_workers": 2, "threads_per_worker": 1, "local_directory": tmp_path / "dask"}
    with distributed.LocalCluster(**loopback, **sizes) as cluster, cluster.get_client() as client:
        workers = tmp_path / "workers"
        before = set(client.run(os.getpid).values())
        workers.write_text("".join(f"{pid}\n" for pid in before))
        hook(owner / "roads/north", KILL.format(workers=workers, signal=signal.SIGKILL.value))
        hook(owner / "roads/west", APPEND)
        flags = "--scheduler", cluster.scheduler_address, "--origin", "file://", "--json"
        result = sluice(owner, "portfolio", "run", "roads", *flags).json
        assert len(before & set(client.run(os.getpid).values())) == 1

    assert result["counts"] == {"ran": 3}
    assert result["projects"][1]["attempts"] == 2  # the pass tried again, not Dask behind its back
    for name in "east", "north", "west":
        repo = Repo(owner / "roads" / name)
        assert run_ids(repo) == ["r1"]
        assert repo.tip("review/r1")
    assert Repo(owner / "roads/north").id_of("output:runs") == twin.id_of("output:runs")
    assert "Meanwhile" in Repo(owner / "roads/west").text("log", "output")
    sluice(owner / "roads/west", "audit")
