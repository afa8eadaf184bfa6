from pathlib import Path

import click

from sluice.cli.terminal import emit, json_option, say


@click.command("init")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--currency", default="USD", show_default=True, help="An ISO 4217 code.")
@json_option
def command(folder: Path, currency: str, as_json: bool) -> None:
    """Make a bundle for one project.

    It gets the branches wiki and output, the starter methods and the hooks. You are its first
    reviewer and maintainer.

    \b
    Example:
      sluice init road --currency NOK
    """
    import shlex

    from sluice.starting import init

    repo = init(folder, currency)
    if as_json:
        return emit({"bundle": str(repo.root)})
    say(f"Made a bundle in {repo.root}. Its stage and rates are in project.md.")
    return say(f"Next: cd {shlex.quote(str(folder))} && sluice import schedule FILE")
