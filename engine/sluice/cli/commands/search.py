import click

from sluice.cli.terminal import emit, json_option, say


@click.command("search")
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(min=1), default=10, show_default=True, metavar="N")
@click.option("--type", "kind", default="", help="Only concepts of this type.")
@click.option("--tag", default="", help="Only concepts with this tag.")
@click.option("--folder", default="", help="Only concepts in this folder of the bundle.")
@click.option("--exclude", metavar="FOLDER", multiple=True, help="Leave this folder out.")
@click.option("--rev", metavar="REV", help="Search this commit.")
@json_option
def command(
    words: tuple[str, ...],
    limit: int,
    kind: str,
    tag: str,
    folder: str,
    exclude: tuple[str, ...],
    rev: str | None,
    as_json: bool,
) -> None:
    """Find concepts, best first.

    Words match in any form (excavate, excavation). A phrase in double quotes must occur.
    In a project, a schedule item's description finds the section that pays for it.

    \b
    Example:
      sluice search 'borrow "moisture content"' --type Requirement
    """
    from okf_tools.locating import Location
    from sluice.wiki.searching import searcher

    bundle, query = Location().open(rev), " ".join(words)
    hits = searcher(bundle, exclude).find(query, limit, type=kind, tag=tag, folder=folder)
    if as_json:
        return emit({"hits": [hit._asdict() for hit in hits]})
    return say("\n\n".join(map(str, hits)) or "No concept matches.")
