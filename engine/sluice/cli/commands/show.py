import click

from sluice.cli.terminal import emit, json_option, say


@click.command("show")
@click.argument("name", metavar="CONCEPT")
@click.option("--section", metavar="HEADING", help="Only this section. CONCEPT#HEADING also works.")
@click.option("--rev", metavar="REV", help="Read this commit.")
@json_option
def command(name: str, section: str | None, rev: str | None, as_json: bool) -> None:
    """Show a concept or one of its sections, with its links and backlinks.

    CONCEPT is a path, a clause's number, a file name or a title.

    \b
    Example:
      sluice show 203.09
    """
    from sluice.wiki.browsing import show

    found = show(name, section, rev)
    return emit(found.as_json()) if as_json else say(found.as_text())
