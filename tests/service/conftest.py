import json
import shutil
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests import projects

POLICY = b"""\
maintainers = ["engineer@example.org"]
reviewers = ["engineer@example.org", "ground@example.org"]
routing = {"203" = "ground@example.org"}
"""


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    return projects.make(tmp_path_factory.mktemp("built") / "road", {"sluice.toml": POLICY}).root


@pytest.fixture
def road(built, tmp_path):
    return shutil.copytree(built, tmp_path / "road")


class Hook(BaseHTTPRequestHandler):
    """Answers with the status that the path names, a line at a time if it ends in `slow`."""

    def do_POST(self):
        self.server.heard.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(int(self.path[1:4]))
        with suppress(OSError):
            for _ in range(40 if self.path.endswith("slow") else 0):
                self.send_header("Still", "here")
                self.flush_headers()
                time.sleep(0.02)
            self._finish()

    def _finish(self):
        self.send_header("Location", "/200")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def webhook():
    with HTTPServer(("127.0.0.1", 0), Hook) as server:
        server.heard, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
