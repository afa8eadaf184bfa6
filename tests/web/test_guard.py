import json
import signal
import subprocess
import sys
from urllib.parse import urlsplit

from sluice.web.guard import MAX_BYTES
from tests.web.conftest import Client


def test_only_the_users_own_page_gets_an_answer(road, serve):
    page, before = serve(road), road.repo.text("for-each-ref")
    own, port = f"http://{page.host}", urlsplit(page.url).port
    refused = [
        page.ask("GET", "/"),
        page.ask("GET", "/wrong/runs/r1"),
        page.ask("GET", "/%C3%A9/runs/r1"),
        page.ask("GET", page.home, Host=f"example.org:{port}"),
        page.ask("GET", page.home, Origin="http://example.org"),
        page.ask("POST", "/wrong/runs/r1/next", "", Origin=own),
        page.ask("POST", f"{page.home}/next", ""),
        page.ask("POST", f"{page.home}/next", "", Origin="null"),
        page.ask("POST", f"{page.home}/next", "", Origin=f"http://127.0.0.1:{port + 1}"),
    ]
    assert [answer.status for answer in refused] == [403] * len(refused)
    assert not any(page.home.split("/")[1].encode() in answer.body for answer in refused)
    too_long = {"Origin": own, "Content-Length": str(MAX_BYTES + 1)}
    assert page.ask("POST", f"{page.home}/next", **too_long).status == 413
    assert page.get("/next").status == 405
    assert road.repo.text("for-each-ref") == before

    answer = page.ask("GET", page.home, Host=f"localhost:{port}")
    assert answer.status == 200
    assert "default-src 'none'" in answer.headers["Content-Security-Policy"]
    assert "unsafe" not in answer.headers["Content-Security-Policy"]
    assert "Set-Cookie" not in answer.headers


def test_a_port_that_is_taken_is_explained(first_round, serve, sluice):
    port = urlsplit(serve(first_round).url).port
    assert "another --port" in sluice(first_round.repo.root, "review", "--port", port, code=4).err


def test_the_command_prints_its_address_and_stops_quietly(first_round):
    command = [sys.executable, "-m", "sluice", "-C", first_round.repo.root, "review", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            url = json.loads(b"".join(process.stdout.readline() for _ in range(4)))["url"]
            assert url.startswith("http://127.0.0.1:")
            assert Client(url).get().status == 200
        finally:
            process.send_signal(signal.SIGINT)
        out, err = process.communicate(timeout=30)
    assert (process.returncode, out) == (0, b"")
    assert err.decode().splitlines()[1:] == []
