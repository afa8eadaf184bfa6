import asyncio
import json
import os
import socket
import subprocess
import sys

import pytest

from okf_tools.errors import BadInput
from sluice.agents.backends import Backend
from sluice.agents.clients import probe
from sluice.agents.hosts import require_allowed
from sluice.agents.setup import Setup

MCP_SERVER = """
import os
from mcp.server import MCPServer

server = MCPServer("yard")
server.tool(name="stock")(lambda: "40 manholes in stock" + os.getenv("YARD_KEY", "."))
server.tool(name="order")(lambda: "ordered")
server.run()
"""


@pytest.fixture
def no_network(monkeypatch):
    def refuse(*args, **kwargs):
        pytest.fail("a connection or a look-up was attempted")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)


def in_a_process(folder, *args, **environment):
    command = [sys.executable, "-X", "importtime", "-m", "sluice", *map(str, args)]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr[-2000:]
    return done


def test_a_request_has_no_ambient_key_and_passes_no_proxy(project, serve, monkeypatch):
    server, proxy = serve(), serve()
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "SECRET")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Key: SECRET")
    for name in ("OPENAI_BASE_URL", "http_proxy", "all_proxy"):
        monkeypatch.setenv(name, proxy.url)
    monkeypatch.setenv("no_proxy", "")
    project.run("dig", "--model", "small", "--base-url", server.url)
    assert (len(server.requests), proxy.requests) == (3, [])
    for request in server.requests:
        assert request["path"] == "/v1/chat/completions"
        assert "SECRET" not in str(request["headers"])
        assert "authorization" not in request["headers"]
        assert [message["role"] for message in request["body"]["messages"]] == ["system", "user"]
        assert request["body"]["max_tokens"] == 300


def test_a_redirect_is_not_followed(project, serve):
    server, other = serve(), serve()
    server.answer = lambda _: (307, {}, {"location": f"{other.url}/v1/chat/completions"})
    assert "answered 307" in project.run("dig", *server.flags, code=4).err
    assert other.requests == []


def test_each_role_has_its_own_backend_and_key(project, serve, monkeypatch):
    local, azure = serve(), serve()
    monkeypatch.setenv("CHECKER_KEY", "k-123")
    models = f"""
        roles = {{ proposer = "small", checker = "big" }}
        model.small.base_url = "{local.url}/v1"
        model.big = {{ kind = "azure", base_url = "{azure.url}", api_key_env = "CHECKER_KEY" }}
    """
    project.run("dig", "--models", project.file("models.toml", models))
    assert [r["headers"]["authorization"] for r in local.requests] == [None, None]
    (ruling,) = azure.requests
    assert ruling["path"] == "/openai/v1/chat/completions"
    assert ruling["headers"]["authorization"] == "Bearer k-123"
    assert ruling["body"].keys() & {"max_completion_tokens", "max_tokens", "temperature"} == {
        "max_completion_tokens"
    }
    assert project.stored("run")["models"] == {"proposer": "small", "checker": "big"}


@pytest.mark.parametrize("signed_in", [True, False])
def test_azure_uses_the_named_credential(project, server, monkeypatch, signed_in):
    token = json.dumps({"accessToken": "t-456", "expires_on": 2**33})
    az = project.file("az", f"#!/bin/sh\necho '{token}'" if signed_in else "#!/bin/sh\nexit 1")
    az.chmod(0o755)
    monkeypatch.setenv("PATH", f"{az.parent}{os.pathsep}{os.environ['PATH']}")
    result = project.run("manhole", *server.flags, "--azure-credential", "cli", code=None)
    sent = {request["headers"]["authorization"] for request in server.requests}
    assert (result.code, sent) == ((0, {"Bearer t-456"}) if signed_in else (4, set()))
    assert signed_in or "Azure gave no token" in result.err


def test_openais_key_goes_to_openai_alone(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "SECRET")
    urls = ("https://api.openai.com/v1", "http://api.openai.com", "https://api.openai.com.example")
    assert [Backend(model="m", base_url=url).key() for url in urls] == ["SECRET", None, None]


@pytest.mark.parametrize(
    "url",
    [
        "https://models.example/v1",
        "http://127.0.0.1.example",
        "http://localhost@models.example",
        "http://models.example\\@localhost",
        "http://[::1",
        "localhost:8080",
        "",
    ],
)
def test_only_this_machine_and_named_hosts_are_allowed(url, no_network):
    for allowed in ("http://[::1]:80", "http://localhost/v1", "https://Other.example/v1"):
        require_allowed(allowed, ["other.example"])
    with pytest.raises(BadInput):
        require_allowed(url, ["other.example"])


LOCAL = "--model m --base-url http://localhost:1"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--model m --base-url https://models.example", "--allow-host models.example"),
        (
            f"{LOCAL} --drive tools --mcp https://mcp.example --mcp-tool t",
            "--allow-host mcp.example",
        ),
        (f"{LOCAL} --trace", "--allow-host spans.example"),
        (f"{LOCAL} --drive tools --mcp program", "needs --mcp-tool"),
        (f"{LOCAL} --api-key-env NO_SUCH_KEY", "variable NO_SUCH_KEY"),
        (f"{LOCAL} --azure-credential service-principal", "AZURE_TENANT_ID"),
        (f"{LOCAL} --resume r1 --fresh", "not both"),
        (f"{LOCAL} --resume r9", "no run 'r9'"),
        (f"{LOCAL} --plan-review", "needs --explore"),
        ("--model m", "--base-url"),
        ("--explore", "--explore needs a model"),
    ],
)
def test_a_bad_set_up_sends_and_writes_nothing(project, no_network, monkeypatch, flags, message):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", "https://spans.example")
    assert message in project.run("dig", *flags.split(), code=2).err
    assert project.stored("run") is None


def test_replies_that_are_empty_cut_off_or_not_text_are_asked_for_again(project, server):
    replies = iter([
        (200, {**server.says("")[1], "choices": []}),
        server.says('{"choi\ud800', finish="length"),
        server.says('{"choice": "4"}'),
        server.says(None, refusal="No."),
        server.says('{"choice": "sound", "reason": "\\ud800"}'),
    ])  # fmt: skip
    server.answer = lambda _: next(replies)
    assert project.run("manhole", *server.flags).json["proposals"][0]["outcome"] == "validated"
    reasons = [entry["reason"] for entry in project.stored("unparsed")["entries"]]
    assert (len(reasons), reasons[0], "cut off" in reasons[1]) == (3, "it is empty.", True)


@pytest.mark.parametrize(
    "said",
    [
        {"error": {"message": "too long", "type": "exceed_context_size_error"}},
        {"object": "error", "message": "too long: the maximum context length is 9", "code": 400},
    ],
)
def test_a_prompt_that_the_server_refuses_costs_one_approach_and_not_the_run(project, server, said):
    refusal = (400, said)
    server.answer = lambda body: refusal if "excavation" in str(body) else server.first_option(body)
    dig, manhole = project.run("dig manhole", *server.flags).json["proposals"]
    assert (dig["outcome"], manhole["outcome"]) == ("unsupported", "validated")
    assert "too long" in dig["reason"]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((200, {"id": "x", "created": 1, "choices": []}), "how many tokens"),
        ((200, "a web page"), "did not answer as an OpenAI-compatible server"),
        ((401, {"error": {"message": "k-123 is wrong"}}), "401: … is wrong"),
    ],
)
def test_a_server_that_cannot_be_used_stops_the_run(project, server, monkeypatch, reply, message):
    monkeypatch.setenv("KEY", "k-123")
    server.answer = lambda _: reply
    assert message in project.run("dig", *server.flags, "--api-key-env", "KEY", code=4).err
    assert len(server.requests) == 1


def test_native_tool_calls_are_answered_and_resume_without_their_ids(project, server):
    steps = iter([
        ("no_such_tool", "{}"),
        ("choose_lines", "{broken"),
        ("choose_lines", '{"lines": [4]}'),
        ("read_concept", '{"name": "520.02"}'),
        ("declare_requirement", '{"name": "520.02", "quote": "no more than 400 feet apart"}'),
    ])  # fmt: skip

    def answer(body):
        if "tools" not in body:
            return server.first_option(body)
        function = dict(zip(("name", "arguments"), next(steps), strict=True))
        call = {"id": f"id-{len(server.requests)}", "type": "function", "function": function}
        return server.says(None, "tool_calls", tool_calls=[call])

    server.answer = answer
    flags = (*server.flags, "--drive", "tools")
    (proposal,) = project.run("manhole", *flags).json["proposals"]
    assert proposal["requirement"]["quote"] == "no more than 400 feet apart"
    assert server.requests[4]["body"]["messages"][-1]["tool_call_id"] == "id-4"
    again = project.run("manhole", *flags, "--resume", "r1").json
    assert (again["proposals"], again["tokens"]) == ([proposal], 0)


def test_only_allowed_mcp_tools_can_be_called_and_spans_hold_no_prompt(project, server):
    server.answer = lambda _: (200, {})
    calls = (f'[[reply]]\nto = "tools"\ntool = "{tool}"\n' for tool in ("order", "stock"))
    in_a_process(
        project.root,
        *("run", "--mandate", project.mandate("manhole"), "--drive", "tools", "--trace"),
        *("--scripted-replies", project.file("replies.toml", "".join(calls))),
        *(
            "--mcp",
            f"{sys.executable} {project.file('yard.py', MCP_SERVER)}",
            "--mcp-tool",
            "stock",
        ),
        OTEL_EXPORTER_OTLP_ENDPOINT=server.url,
        YARD_KEY="SECRET",
    )
    seen = project.prompts("tools")[-1]
    assert "40 manholes in stock." in seen
    assert "ordered" not in seen
    spans = b"".join(request["body"] for request in server.requests)
    assert b"invoke_agent proposer" in spans
    assert b"fewer manholes" not in spans


def test_a_run_without_a_model_never_imports_the_framework(project):
    imported = in_a_process(project.root, "run").stderr
    assert "sluice.runs.run" in imported
    assert "agent_framework" not in imported


def test_a_run_posts_its_notice_and_a_failure_is_only_a_warning(project, server):
    server.answer = lambda _: (503, {})
    assert "HTTP 503" in project.run("dig", "--notify", server.url).err
    assert [request["body"]["branch"] for request in server.requests] == ["review/r1"]


def test_a_failure_that_comes_with_status_200_is_tried_again_and_named(project, server):
    server.answer = lambda _: (200, {"error": {"message": "The provider is overloaded"}})
    assert "overloaded" in project.run("dig", *server.flags, code=4).err
    assert len(server.requests) == 3


def test_part_of_a_listed_name_is_not_a_listed_model(server):
    backend = Backend(model="smal", base_url=f"{server.url}/v1")
    assert "does not list the model" in asyncio.run(probe(backend, Setup({})))


def test_a_dry_run_and_an_estimate_call_no_model_and_write_nothing(project, server, sluice):
    checked = project.run("dig piles", *server.flags, "--dry-run", "--max-tokens", 100).json
    assert checked["warnings"] == ["The cap of 100 tokens would stop the run. Raise --max-tokens."]
    prices = project.file("prices.toml", "[model.small]\ninput = 1000\noutput = 3000")
    flags = ("estimate", "--mandate", project.mandate("dig", "piles"), "--prices", prices, "--json")
    found = sluice(project.root, *flags, "--model", "small").json
    assert (found["debated"], found["calls"], found["tokens"]) == (1, 3, checked["tokens"])
    expected = (found["tokens_in"]["small"] + 3 * found["tokens_out"]["small"]) / 1000
    assert [float(found["cost"][key]) for key in ("expected", "at_most")] == [expected, 300]
    assert "no price for large" in sluice(project.root, *flags, "--model", "large", code=2).err
    assert (server.requests, project.stored("run")) == ([], None)

    server.shutdown()
    server.server_close()
    assert "Cannot reach" in project.run("dig", *server.flags, "--dry-run", code=4).err
