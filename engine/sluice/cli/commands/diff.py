import click

from sluice.cli.formats import chosen_format
from sluice.cli.terminal import emit, json_option, say


@click.command("diff")
@click.argument("old", metavar="A")
@click.argument("new", metavar="B")
@click.option("--format", "form", type=click.Choice(["text", "md", "markdown", "json"]))
@json_option
def command(old: str, new: str, form: str | None, as_json: bool) -> None:
    """Compare two runs, or two states of a bundle, by meaning.

    A and B are two runs, or else each is a revision or a folder. End a folder with / where a
    branch has the same name.

    \b
    Example:
      sluice diff HEAD~1 HEAD --format md
    """
    from sluice.wiki.comparing import compare

    form = chosen_format(form, as_json, "text")
    found = compare(old, new)
    if form == "json":
        emit(found.as_json())
    else:
        say(found.as_text() if form == "text" else found.as_markdown())
