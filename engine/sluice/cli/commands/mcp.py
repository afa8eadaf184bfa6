import click


@click.command("mcp")
def command() -> None:
    """Give an agent this bundle's pages, its cost lines and the validator, over MCP.

    The agent's program starts this command and speaks to it on standard input and output. It sees
    no verdict, and cannot write or approve anything.

    \b
    Example:
      sluice -C my-road mcp
    """
    from okf_tools.git import Repo
    from sluice.service.tools import server

    server(Repo()).run("stdio")
