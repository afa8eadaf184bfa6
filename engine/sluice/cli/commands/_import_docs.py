from pathlib import Path

import click

from sluice.cli import terminal


@click.command("docs")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=Path)
@terminal.json_option
def command(paths: tuple[Path, ...], as_json: bool) -> None:
    """Commit documents as concepts, with indexes.

    A folder of OKF concepts keeps its name and layout. A single Markdown file goes into
    requirements/.

    \b
    Example:
      sluice import docs ../requirements/
    """
    from okf_tools.git import Repo
    from sluice.ingest.documents import import_docs

    done = import_docs(Repo(), paths)
    if as_json:
        terminal.emit(
            {"concepts": len(done.concepts), "changed": len(done.changed), "skipped": done.skipped}
        )
        return
    terminal.say(f"Imported {len(done.concepts):,} concepts, {len(done.changed):,} new or changed.")
    for path in done.skipped:
        terminal.say(f"Skipped, not Markdown: {path}")
