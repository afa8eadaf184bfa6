import click

from sluice.cli.terminal import emit, json_option, say


@click.command("mv")
@click.argument("source", type=click.Path(exists=True))
@click.argument("destination", type=click.Path())
@click.option("--dry-run", is_flag=True, help="Say what would change, and change nothing.")
@json_option
def command(source: str, destination: str, dry_run: bool, as_json: bool) -> None:
    """Move a file or a folder, and rewrite the links to it and from it.

    Path fields and indexes follow too. Only files change: commit them as usual.

    \b
    Example:
      sluice mv notes/drainage.md design/drainage.md
    """
    from sluice.wiki.browsing import move

    (old, new), rewritten, left = move(source, destination, dry_run=dry_run)
    if as_json:
        return emit({"from": old, "to": new, "rewritten": sorted(rewritten), "left": left})
    moved, rewrote = ("Would move", "Would rewrite") if dry_run else ("Moved", "Rewrote")
    lines = [f"{moved} {old} to {new}", *(f"{rewrote} {path}" for path in sorted(rewritten))]
    lines += [f"{path} still names the old place, since a verdict never changes" for path in left]
    return say("\n".join(lines))
