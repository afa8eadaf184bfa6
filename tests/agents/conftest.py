"""A small invented bundle, and an OpenAI-compatible server whose model is a function."""

import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from okf_tools.git import Repo
from sluice.starting import init

SCHEDULE = """\
line,section,code,description,unit,quantity,unit_price,amount
1,,220-100,Common excavation,CY,20000,20.00,400000.00
2,,510-100,"Pipe, concrete, 24 in.",LF,2000,150.00,300000.00
3,,510-200,"Pipe, concrete, 30 in.",LF,500,200.00,100000.00
4,,520-100,Manhole,EACH,10,7000.00,70000.00
5,,900-100,Surveying,LS,1,20000.00,20000.00
"""
CLAUSES = {
    "220.03": ("Slopes", "Excavation slopes shall be no steeper than 2.5 to 1."),
    "220.04": ("Haul", "Excavation shall be hauled on the approved routes only."),
    "220.05": ("Rock", "Excavation in rock shall extend six inches below the grade."),
    "220.06": ("Waste", "Surplus excavation shall be placed in the approved fills."),
    "220.09": ("Basis of Payment", "Excavation will be paid for by the cubic yard."),
    "510.02": ("Pipe", "Pipe shall be no longer than the plans require for drainage."),
    "520.02": ("Manholes", "Manholes shall be no more than 400 feet apart."),
}
APPROACHES = {
    "dig": "Reduce the common excavation",
    "pipe": "Shorten the concrete pipe",
    "manhole": "Use fewer manholes",
    "piles": "Shorten the bridge piles",
}


def clause(ref, title, text, extra=""):
    return f'---\ntype: Requirement\ntitle: {title}\nref: "{ref}"\n{extra}---\n\n{text}\n'


class Project:
    def __init__(self, root, sluice, git):
        self.root, self._sluice, self._git = root, sluice, git

    def file(self, name, text):
        (path := self.root.parent / name).write_text(text)
        return path

    def mandate(self, *ids):
        tables = (f'[[approach]]\nid = "{id}"\ntext = "{APPROACHES[id]}"\n' for id in ids)
        return self.file("mandate.toml", "".join(tables))

    def run(self, ids, *flags, code=0):
        mandate = ("--mandate", self.mandate(*ids.split())) if ids else ()
        return self._sluice(self.root, "run", *mandate, "--json", *flags, code=code)

    def scripted(self, ids, *replies, flags=(), code=0):
        script = self.file("replies.toml", "".join(f"[[reply]]\n{reply}\n" for reply in replies))
        return self.run(ids, "--scripted-replies", script, *flags, code=code)

    def commit(self, files):
        for path, text in files.items():
            (self.root / path).parent.mkdir(exist_ok=True)
            (self.root / path).write_text(text)
        self._git(self.root, "add", ".")
        self._git(self.root, "-c", "core.hooksPath=/dev/null", "commit", "-m", "Edit")

    def stored(self, name, run="r1"):
        return json.loads(Repo(self.root).read(f"output:runs/{run}/{name}.json") or "null")

    def prompts(self, topic=None, run="r1"):
        calls = self.stored("debate", run)["calls"]
        return ["\n".join(call["prompt"]) for call in calls if topic in (None, call["topic"])]


@pytest.fixture(scope="session")
def template(tmp_path_factory, isolated):
    files = {f"requirements/{ref}.md": clause(ref, *rest) for ref, rest in CLAUSES.items()}
    files["costs/schedule.csv"] = SCHEDULE
    folder = tmp_path_factory.mktemp("agents") / "road"
    init(folder, files={path: text.encode() for path, text in files.items()})
    return folder


@pytest.fixture
def project(template, tmp_path, sluice, git):
    return Project(shutil.copytree(template, tmp_path / "road"), sluice, git)


@pytest.fixture(scope="session")
def page():
    return clause


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.flags = ("--model", "small", "--base-url", f"{self.url}/v1")
        self.requests = []
        self.answer = self.first_option

    def first_option(self, body):
        options = body["response_format"]["json_schema"]["schema"]["properties"]["choice"]["enum"]
        return self.says(json.dumps({"choice": options[0]}))

    def says(self, content, finish="stop", **message):
        choice = {"index": 0, "finish_reason": finish}
        choice["message"] = {"role": "assistant", "content": content, **message}
        usage = {"prompt_tokens": 90, "completion_tokens": 10, "total_tokens": 100}
        return 200, {"id": "x", "created": 1, "model": "m", "choices": [choice], "usage": usage}

    def handle_error(self, request, client_address):
        """A client that gives up closes its end."""


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        data = self.rfile.read(int(self.headers["content-length"]))
        body = json.loads(data) if "json" in self.headers["content-type"] else data
        self.server.requests.append({"path": self.path, "headers": self.headers, "body": body})
        self.reply(*self.server.answer(body))

    def do_GET(self):
        self.reply(200, {"data": [{"id": "small"}]})

    def reply(self, status, body, headers=None):
        data = json.dumps(body).encode()
        self.send_response(status)
        usual = {"content-type": "application/json", "content-length": len(data)}
        for name, value in {**usual, "retry-after-ms": 1, **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *args):
        pass


@pytest.fixture
def serve():
    servers = []

    def start():
        servers.append(server := Server())
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def server(serve):
    return serve()
