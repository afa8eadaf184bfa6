from pathlib import Path
from typing import TYPE_CHECKING

import click

from sluice.cli.model_options import model_options
from sluice.cli.notifying import notify_option
from sluice.cli.terminal import emit, json_option, say

if TYPE_CHECKING:
    from sluice.agents.setup import Setup


@click.command("serve")
@click.argument(
    "folders",
    metavar="[DIR]...",
    nargs=-1,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8088, show_default=True, help="0 takes any."
)
@click.option(
    "--jobs",
    type=click.IntRange(min=1, max=256),
    metavar="N",
    help="Runs at a time. By default, one for each core.",
)
@click.option(
    "--max-runs",
    type=click.IntRange(min=1),
    default=64,
    show_default=True,
    metavar="N",
    help="Runs under way and waiting. One more is answered with 429.",
)
@notify_option
@model_options
@json_option
def command(
    folders: tuple[Path, ...],
    host: str,
    port: int,
    jobs: int | None,
    max_runs: int,
    notify: str | None,
    setup: Setup | None,
    as_json: bool,
) -> None:
    """Do runs on request, over HTTP.

    Each DIR is a bundle or a folder of bundles, and the service reaches no others. Clients send
    the token that SLUICE_TOKEN holds. /openapi.json describes the requests.

    \b
    Example:
      SLUICE_TOKEN=$(cat token) sluice serve roads
    """
    from sluice.portfolio.folder import bundles_here, bundles_of
    from sluice.service.serving import serve, settings_for

    bundles = [bundle for folder in folders for bundle in bundles_of(folder)] or bundles_here()
    settings = settings_for(bundles, max_runs, setup, notify)

    def announce(url: str) -> None:
        if as_json:
            emit({"url": url, "bundles": list(settings.bundles)})
        else:
            say(f"Serving on {url}. Bundles: {len(settings.bundles):,}. Ctrl-C stops it.")

    serve(settings, host, port, jobs, announce)
