import click

from sluice.cli.terminal import emit, json_option, progress, say


@click.command("review")
@click.argument("run", required=False)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, help="By default, any port that is free."
)
@json_option
def command(run: str | None, port: int, as_json: bool) -> None:
    """Judge proposals and give feedback in a browser.

    The page answers only on this machine, at the address that is printed. It opens at RUN, or at
    the latest run.

    \b
    Example:
      sluice review r1
    """
    from okf_tools.git import Repo
    from sluice.web.server import Server

    server = Server(Repo(), run, port)
    if as_json:
        emit({"run": server.run, "url": server.url})
    else:
        say(f"Review run {server.run} at {server.url}")
    progress("Whoever has this address can give verdicts. Press Ctrl+C to stop.")
    server.serve()
