import click

from sluice.cli.formats import chosen_format
from sluice.cli.terminal import emit, json_option, say


@click.command("graph")
@click.argument("around", metavar="[CONCEPT]", required=False)
@click.option("--depth", type=click.IntRange(min=1), default=1, help="How many links from CONCEPT.")
@click.option("--folder", default="", help="Only concepts in this folder of the bundle.")
@click.option("--rev", metavar="REV", help="Read this commit.")
@click.option("--format", "form", type=click.Choice(["mermaid", "json"]))
@json_option
def command(
    around: str | None, depth: int, folder: str, rev: str | None, form: str | None, as_json: bool
) -> None:
    """Draw the links between concepts: all of them, or those around CONCEPT.

    \b
    Example:
      sluice graph tables/orders.md --depth 2
    """
    from sluice.wiki.browsing import links

    form = chosen_format(form, as_json, "mermaid")
    graph = links(rev, folder, around, depth)
    return emit(graph.as_json()) if form == "json" else say(graph.as_mermaid())
