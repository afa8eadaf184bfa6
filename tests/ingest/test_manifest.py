import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from okf_tools.errors import BadInput, EnvironmentFailed
from sluice.ingest.conversion import markdown_of
from sluice.ingest.sources.manifest import documents_of

SPEC = "1.1 Scope\nAll earthworks.\n1.2 Fill\nCompact to 95%.\n"

MCP_SERVER = f"""
import json, pathlib, sys
pathlib.Path("started").touch()
fill = {{"uri": "spec://book/fill", "name": "Fill"}}
answers = {{
    "initialize": {{"protocolVersion": "2025-06-18", "capabilities": {{"resources": {{}}}},
                   "serverInfo": {{"name": "book", "version": "1"}}}},
    "resources/list": {{"resources": [fill]}},
    "resources/read": {{"contents": [{{"uri": fill["uri"], "text": {SPEC!r}}}]}},
}}
for request in map(json.loads, sys.stdin):
    if "id" in request:
        result = answers.get(request["method"])
        answer = {{"result": result}} if result else {{"error": {{"code": -32601, "message": ""}}}}
        print(json.dumps({{"jsonrpc": "2.0", "id": request["id"], **answer}}), flush=True)
"""


@pytest.fixture
def manifest(tmp_path):
    def write(*sources):
        tables = ("".join(f"{k} = {json.dumps(v)}\n" for k, v in each.items()) for each in sources)
        (path := tmp_path / "sources.toml").write_text("".join(f"[[source]]\n{t}" for t in tables))
        return path

    return write


@pytest.fixture
def serve(monkeypatch):
    """Starts servers on loopback. Each notes the requests that it gets."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    servers = []

    def start(status=200, body=SPEC, **headers):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                server.asked.append(self.headers["Authorization"])
                self.send_response(status)
                for name, value in {"Content_Type": "text/plain", **headers}.items():
                    self.send_header(name.replace("_", "-"), value)
                self.end_headers()
                self.wfile.write(body.encode() if isinstance(body, str) else body)

        servers.append(server := HTTPServer(("127.0.0.1", 0), Handler))
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}/roads.txt"
        Thread(target=server.serve_forever, args=[0.01]).start()
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def test_a_manifest_alone_reaches_no_server_and_starts_no_program(
    sluice, bundle, manifest, serve, tmp_path, monkeypatch
):
    monkeypatch.setenv("SLUICE_SOURCE_ROADS", "example")
    server = serve()
    (tmp_path / "book.py").write_text(MCP_SERVER)
    (tmp_path / "local.txt").write_text(SPEC)
    path = manifest(
        {"kind": "file", "path": "local.txt"},
        {"kind": "http", "url": f"{server.url}?key=private", "token_env": "SLUICE_SOURCE_ROADS"},
        {"kind": "mcp", "name": "book", "command": [sys.executable, "book.py"]},
    )
    for given, lacking in ("--allow-network", "--allow-programs"), ("--allow-programs", "network"):
        assert lacking in sluice(bundle, "import", "docs", path, given, code=2).err
    assert server.asked == []
    assert not (tmp_path / "started").exists()

    sluice(bundle, "import", "docs", path, "--allow-network", "--allow-programs")
    assert server.asked == ["Bearer example"]
    origins = {"local": "file:local.txt", "roads": server.url, "book/fill": "spec://book/fill"}
    for folder, origin in origins.items():
        assert f'"{origin}"' in (bundle / f"requirements/{folder}/1.2.md").read_text()


def test_the_encoding_that_the_server_names_outranks_the_pages(manifest, serve):
    page = "<meta charset=windows-1252><p>Żwir łamany".encode("iso-8859-2")
    server = serve(body=page, Content_Type="text/html; charset=ISO-8859-2")
    (found,) = documents_of(manifest({"kind": "http", "url": server.url}), ["network"])
    assert markdown_of(found)[0] == "Żwir łamany"


def test_a_sign_in_page_is_not_taken_for_a_pdf(manifest, serve):
    url = serve(Content_Type="text/html").url.replace(".txt", ".pdf")
    with pytest.raises(BadInput, match="gave a web page"):
        list(documents_of(manifest({"kind": "http", "url": url}), ["network"]))


def test_a_redirect_to_another_server_is_not_followed(manifest, serve):
    other = serve()
    path = manifest({"kind": "http", "url": serve(302, Location=other.url).url})
    with pytest.raises(BadInput, match="another server"):
        list(documents_of(path, ["network"]))
    assert other.asked == []


@pytest.mark.parametrize(
    ("answer", "error", "message"),
    [
        ({"status": 404}, EnvironmentFailed, "answered 404"),
        ({"Content_Length": "9999"}, EnvironmentFailed, "part-way"),
        ({"Content_Length": "9999999999"}, BadInput, "over 100 MB"),
    ],
)
def test_a_bad_answer_is_never_taken_for_the_document(manifest, serve, answer, error, message):
    with pytest.raises(error, match=message):
        list(documents_of(manifest({"kind": "http", "url": serve(**answer).url}), ["network"]))


def test_an_mcp_server_that_stops_is_named(manifest):
    path = manifest({"kind": "mcp", "name": "book", "command": [sys.executable, "-c", ""]})
    with pytest.raises(EnvironmentFailed, match="MCP source book failed"):
        list(documents_of(path, ["programs"]))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ({"kind": "ftp"}, "one of file, http, mcp"),
        ({"kind": "file", "path": "../other.txt"}, "outside the manifest's folder"),
        ({"kind": "file", "path": "a.txt", "allow_network": True}, "not known"),
        ({"kind": "http", "url": "file:a.txt"}, "https://"),
        ({"kind": "http", "url": "https://example.org", "token_env": "HOME"}, "SLUICE_SOURCE_"),
        ({"kind": "mcp", "name": "book"}, "either `url` or `command`"),
        ({"kind": "mcp", "name": "book", "url": "https://example.org"}, "--allow-network"),
    ],
)
def test_a_faulty_source_is_refused_with_the_fix(manifest, source, message):
    with pytest.raises(BadInput, match=message):
        list(documents_of(manifest(source), []))
