import http.client
import json
import threading
from dataclasses import dataclass
from urllib.parse import urlencode, urlsplit

import pytest

from sluice.web.server import Server
from tests.report.rounds import USER, first_round, road, second_round

__all__ = ["first_round", "road", "second_round"]


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Client:
    def __init__(self, url):
        self.url, self.host, self.home = url, urlsplit(url).netloc, urlsplit(url).path

    def ask(self, method, path, body=None, **headers):
        connection = http.client.HTTPConnection(self.host, timeout=60)
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        answer = Answer(response.status, response.headers, response.read())
        connection.close()
        return answer

    def get(self, path=""):
        return self.ask("GET", self.home + path)

    def post(self, path, status=200, **form):
        body = urlencode({"reviewer": USER, **form}, doseq=True)
        answer = self.ask("POST", self.home + path, body, Origin=f"http://{self.host}")
        assert answer.status == status, answer.body
        return answer.json


@pytest.fixture
def serve():
    """Serve a bundle on loopback, until the test ends."""
    started = []

    def start(road, run=None):
        server = Server(road.repo, run)
        started.append((server, threading.Thread(target=server.serve)))
        started[-1][1].start()
        return Client(server.url)

    yield start
    for server, thread in started:
        server.stop()
        thread.join()
