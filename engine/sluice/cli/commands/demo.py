from pathlib import Path

import click

from sluice.cli.results import show_run
from sluice.cli.terminal import emit, json_option, say


@click.command("demo")
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@click.option("--example", type=click.Choice(["road", "energy"]), default="road", show_default=True)
@json_option
def command(folder: Path | None, example: str, as_json: bool) -> None:
    """Make an invented example bundle and run it.

    It needs no network, key or git identity. DIR is sluice-demo unless you name another.

    \b
    Example:
      sluice demo school --example energy
    """
    import shlex

    from sluice.examples.demo import free_folder, make
    from sluice.runs.run import Options, run
    from sluice.runs.summary import run_json

    folder = folder or free_folder("sluice-demo")
    recorded = run(make(folder, example), Options())
    if as_json:
        emit({**run_json(recorded), "bundle": str(folder.resolve())})
    else:
        say(f"Made an invented example in {folder}.")
        show_run(recorded, shlex.quote(str(folder)))
