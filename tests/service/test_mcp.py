import asyncio
import json
import os
import sys

import pytest

from okf_tools.git import Repo
from sluice.review.deciding import decide
from sluice.review.promoting import promote
from sluice.runs.run import Options, run
from tests import projects

mcp = pytest.importorskip("mcp")

SECRET = "Quagga burrows rule out steeper cuts."


def test_the_official_client_can_navigate_and_validate_but_sees_and_changes_no_verdict(road):
    repo = Repo(road)
    for proposal in run(repo, Options()).run.proposals:
        decide(repo, proposal, "approved", SECRET)
    promote(repo, "r1")
    cut = {"text": "Steepen the slopes", "change": [projects.cut("203-100", [5, 10, 20])]}

    async def visit(client):
        async def call(tool, **arguments):
            return (await client.call_tool(tool, arguments)).content[0].text

        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert set(tools) == {
            *("list_folder", "read_index", "read_concept", "search", "cost_lines"),
            *("declare_requirement", "validate"),
        }
        assert "lever" in json.dumps(tools["validate"].input_schema)
        before = repo.text("for-each-ref")
        assert "203-100" in await call("cost_lines", query="excavation")
        assert projects.SLOPES in await call("read_concept", name="203.09")
        await call("declare_requirement", name="203.09", quote=projects.SLOPES)
        said = [
            await call("validate", proposal=cut),
            await call("validate", proposal={"text": "Save a lot"}),
            await call("search", query="burrows"),
            await call("list_folder"),
            await call("read_index", folder="verdicts"),
            await call("read_concept", name=f"verdicts/{proposal}.md"),
        ]
        valid, misshapen = map(json.loads, said[:2])
        assert (valid["outcome"], valid["saving"]["nominal"]) == ("validated", "20000.00")
        assert valid["requirement"]["quote"] == projects.SLOPES
        assert misshapen["judgements"]["validator"]["stage"] == "shape"
        assert not any("Quagga" in text or "approved" in text for text in said)
        assert repo.text("for-each-ref") == before

        repo.append("wiki", "Add a clause", projects.clause("999.01", "Late", "Added later."))
        assert "Added later." in await call("read_concept", name="999.01")

    async def connect():
        args = ["-m", "sluice", "-C", str(road), "mcp"]
        server = mcp.StdioServerParameters(command=sys.executable, args=args, env=dict(os.environ))
        async with mcp.Client(mcp.stdio_client(server, sys.__stderr__)) as client:
            await visit(client)

    asyncio.run(connect())
