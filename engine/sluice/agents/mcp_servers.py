"""The tools of MCP servers, as far as the command line allows each by name."""

import shlex
from contextlib import AsyncExitStack

from agent_framework import FunctionTool, MCPStdioTool, MCPStreamableHTTPTool
from agent_framework.exceptions import ToolException

from okf_tools.errors import BadInput, EnvironmentFailed
from sluice.agents.clients import web_client
from sluice.agents.setup import Setup, is_address
from sluice.extras import extra
from sluice.navigation.excerpts import some
from sluice.navigation.navigator import Navigator

_SECONDS = 60


async def allowed_tools(setup: Setup, connections: AsyncExitStack) -> list[FunctionTool]:
    with extra("mcp"):
        import mcp  # noqa: F401
        import tenacity  # noqa: F401  (the framework imports both only as it connects)

    offered = [tool for server in setup.mcp_servers for tool in await _tools(server, connections)]
    names = [tool.name for tool in offered]
    for name in setup.mcp_tools:
        if name not in names:
            raise BadInput(f"No MCP server has the tool {name}. They have: {some(names, 30)}.")
        if names.count(name) > 1 or name == "choose_lines" or hasattr(Navigator, name):
            raise BadInput(f"Two tools are named {name}. Leave it out of --mcp-tool.")
    # The model gets these functions and not their servers, which could add others later.
    return [tool for tool in offered if tool.name in setup.mcp_tools]


async def _tools(server: str, connections: AsyncExitStack) -> list[FunctionTool]:
    source: MCPStdioTool | MCPStreamableHTTPTool
    if is_address(server):
        web = await connections.enter_async_context(web_client(server, seconds=_SECONDS))
        source = MCPStreamableHTTPTool(
            "mcp", server, http_client=web, load_prompts=False, request_timeout=_SECONDS
        )
    else:
        try:
            command, *args = shlex.split(server)
        except ValueError:
            raise BadInput(f"--mcp {server!r} is neither an address nor a command.") from None
        source = MCPStdioTool(
            "mcp", command, args=args, load_prompts=False, request_timeout=_SECONDS
        )
    try:
        await connections.enter_async_context(source)
    except ToolException:
        raise EnvironmentFailed(
            f"The MCP server `{server}` did not answer. Check that it runs by itself."
        ) from None
    return source.functions
