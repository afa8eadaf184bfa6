import click

from sluice.cli.terminal import emit, json_option, say


@click.group()
def command() -> None:
    """Set up the git hooks that run the gate.

    \b
    Example:
      sluice hooks install
    """


@command.command()
@click.option("--server", is_flag=True, help="Guard pushes to this repository.")
@json_option
def install(server: bool, as_json: bool) -> None:
    """Install the hooks. Any that were there still run.

    \b
    Example:
      sluice -C /srv/git/road.git hooks install --server
    """
    from okf_tools.git import Repo
    from sluice_gate import hooks

    paths = hooks.install(Repo(), server)
    if as_json:
        emit({"hooks": paths})
    else:
        say(f"Installed {', '.join(path.name for path in paths)} in {paths[0].parent}.")
