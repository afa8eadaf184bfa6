import os
import re
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait

import httpx2
import pytest

from okf_tools.git import Repo
from sluice.runs.store import run_ids

pytest.importorskip("fastapi")

TOKEN = "an-invented-token-for-tests"


@pytest.fixture(scope="module")
def folder(built, tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    for name in "roads/east", "roads/west", "private":
        shutil.copytree(built, folder / name)
    (folder / "script.toml").touch()
    return folder


@pytest.fixture(scope="module")
def client(folder, webhook):
    flags = "--port", "0", "--jobs", "1", "--max-runs", "20", "--notify", f"{webhook.url}/200"
    command = sys.executable, "-m", "sluice", "serve", "roads", "--scripted-replies", "script.toml"
    env = {**os.environ, "SLUICE_TOKEN": TOKEN}
    with subprocess.Popen(
        [*command, *flags], cwd=folder, env=env, stdout=subprocess.PIPE
    ) as server:
        try:
            url = re.search(r"http://127.0.0.1:\d+", server.stdout.readline().decode())[0]
            headers = {"Authorization": f"Bearer {TOKEN}"}
            with httpx2.Client(base_url=url, headers=headers, timeout=120, trust_env=False) as c:
                yield c
        finally:
            server.send_signal(signal.SIGINT)


def invoke(client, **body):
    return client.post("/invocations", json={"bundle": "east", **body})


def test_an_invocation_records_a_run_once_and_tells_its_reviewer(client, folder, webhook):
    approach = (
        '{"id": "a1", "text": "Steepen the slopes", "requirement": 203.09, '
        '"change": [{"lever": "reduce", "code": "203-100", "percent": [5, 10, 20]}]}'
    )
    body = f'{{"bundle": "west", "run_id": "slopes", "mandate": {{"approach": [{approach}]}}}}'
    headers = {"Content-Type": "application/json"}
    first, second = (client.post("/invocations", content=body, headers=headers) for _ in range(2))
    assert first.status_code == 200
    assert first.json()["package"]["design"]["nominal"] == "20000.00"
    assert second.json() == first.json()
    assert run_ids(Repo(folder / "roads/west")) == ["slopes"]
    assert webhook.heard[0]["branch"] == "review/slopes"


def test_a_run_that_its_cap_stops_is_429_with_what_was_done(client):
    answer = invoke(client, max_tokens=10)
    assert (answer.status_code, answer.json()["stop"]["limit"]) == (429, 10)
    assert "cap on tokens" in answer.json()["error"]


def test_a_request_cannot_raise_a_cap(client, folder):
    run = invoke(client, max_tokens=10**9).json()["run"]
    assert b'"tokens": 100000' in Repo(folder / "roads/east").read(f"output:runs/{run}/run.json")


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"bundle": "../private"}, 404, "No bundle"),
        ({"bundle": None}, 422, "Give `bundle`"),
        ({"proposal_review": True}, 422, "cannot stop to ask"),
        ({"plan_review": True}, 422, "cannot stop to ask"),
        ({"inbox": "../private"}, 422, "inbox: this key is not known"),
        ({"run_id": "../r1"}, 422, "cannot name a run"),
        ({"max_proposals": True}, 422, "max_proposals"),
        ({"dimensions": ["gold"]}, 422, "no dimension 'gold'"),
        ({"mandate": {"approach": [{"id": "a1"}]}}, 422, "mandate approach #1 text"),
        ({"mandate": {"objective": "x" * 1_000_000}}, 413, "over 1,000,000 bytes"),
    ],
)
def test_bad_input_is_refused_with_its_cause(client, body, status, cause):
    answer = invoke(client, **body)
    assert (answer.status_code, cause in answer.json()["error"]) == (status, True), answer.text


@pytest.mark.parametrize(
    ("content", "kind", "status"),
    [
        (b"{", "application/json", 400),
        (b"\xff\xfe\xfd", "application/json", 400),
        (b"[" * 100_000, "application/json", 400),
        (b'{"\\ud800": 1}', "application/json", 422),
        (b"", "application/json", 400),
        (b'{"bundle": "east", "mandate": {"format": 1e999999999}}', "application/json", 422),
        (b'{"bundle": "none", "bundle": "east"}', "application/json", 422),
        (b'{"bundle": "none"}', "Application/JSON; charset=utf-8", 404),
        (b"{}", "text/json", 415),
        (b"{}", "text/plain", 415),
        ([b" " * 600_000] * 2, "application/json", 413),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_body_that_cannot_be_read_is_refused(client, content, kind, status):
    answer = client.post("/invocations", content=content, headers={"Content-Type": kind})
    assert (answer.status_code, bool(answer.json()["error"])) == (status, True)


def test_an_unknown_path_says_where_the_paths_are_listed(client):
    answer = client.post("/invocations/", json={})
    assert (answer.status_code, "/openapi.json" in answer.json()["error"]) == (404, True)


@pytest.mark.parametrize("given", ["", "Bearer", "Bearer wrong", f"Basic {TOKEN}"])
def test_only_readiness_and_the_schema_need_no_token(client, given):
    headers = {"Authorization": given}
    assert client.post("/invocations", content="{", headers=headers).status_code == 401
    assert client.get("/bundles", headers=headers).status_code == 401
    assert client.get("/readiness", headers=headers).status_code == 200
    operation = client.get("/openapi.json", headers=headers).json()["paths"]["/invocations"]["post"]
    assert "429" in operation["responses"]
    assert operation["security"]


def test_it_stays_ready_under_twenty_runs_and_turns_away_one_more(client, folder):
    repo = Repo(folder / "roads/east")
    before = len(run_ids(repo))
    with ThreadPoolExecutor(21) as threads:
        with repo.lock:  # no run can finish meanwhile
            calls = [threads.submit(invoke, client, dimensions=["energy"]) for _ in range(21)]
            (refused,) = wait(calls, 60, "FIRST_COMPLETED").done
            assert client.get("/readiness").json() == {"status": "ready"}
        assert (refused.result().status_code, refused.result().headers["Retry-After"]) == (429, "5")
        assert sorted(call.result().status_code for call in calls) == [200] * 20 + [429]
    assert len(run_ids(repo)) == before + 20


def test_it_does_not_start_without_a_token(road, sluice):
    assert "SLUICE_TOKEN" in sluice(road, "serve", "--port", "0", code=2).err
