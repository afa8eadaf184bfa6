from pathlib import Path

import click

from sluice.cli.terminal import emit, json_option, say


@click.group("library")
def command() -> None:
    """Share standards, prices, methods and verdicts between bundles.

    A library is another bundle on this machine. It is pinned by commit, and nothing is copied.

    \b
    Example:
      sluice library add ../standards
    """


@command.command()
@click.argument(
    "source", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option("--name", help="What to call it here. By default, its folder's name.")
@json_option
def add(source: Path, name: str | None, as_json: bool) -> None:
    """Use the bundle in DIR, as it stands now.

    \b
    Example:
      sluice library add ../standards
    """
    from okf_tools.git import Repo
    from sluice.knowledge import libraries

    library = libraries.add(Repo(), source, name)
    if as_json:
        emit(library.model_dump())
    else:
        say(f"Using {library.name} at {library.wiki[:12]}.")


@command.command()
@json_option
def update(as_json: bool) -> None:
    """Move each pin to where its library stands now.

    \b
    Example:
      sluice library update
    """
    from okf_tools.git import Repo
    from sluice.knowledge import libraries

    moved = libraries.update(Repo())
    if as_json:
        emit({"updated": [library.model_dump() for library in moved]})
    else:
        say(
            "\n".join(f"{each.name} is now at {each.wiki[:12]}." for each in moved) or "Up to date."
        )
