from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from sluice.cli.terminal import emit, json_option, say

if TYPE_CHECKING:
    from sluice.ingest.documents import Imported


@click.command("docs")
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=Path)
@click.option("--allow-network", is_flag=True, help="Let a manifest reach HTTP and MCP servers.")
@click.option("--allow-programs", is_flag=True, help="Let a manifest start an MCP server.")
@click.option(
    "--prefer",
    type=click.Choice(["bundle", "source"]),
    help="Whose text stands where a person and the source both changed a page.",
)
@json_option
def command(
    paths: tuple[Path, ...],
    allow_network: bool,
    allow_programs: bool,
    prefer: Literal["bundle", "source"] | None,
    as_json: bool,
) -> None:
    """Commit documents as concepts, with indexes.

    Markdown, text, HTML, DOCX and PDF are split at their numbered clauses into requirements/.
    A folder of OKF concepts keeps its name and layout. A .toml file is a manifest of sources.
    Secrets, hidden text and instructions to a model are held back, and listed.

    \b
    Example:
      sluice import docs ../specification.pdf
    """
    from okf_tools.git import Repo
    from sluice.ingest.documents import import_docs
    from sluice.ingest.sources.source import Permission

    flags: dict[Permission, bool] = {"network": allow_network, "programs": allow_programs}
    done = import_docs(Repo(), paths, [name for name, given in flags.items() if given], prefer)
    if not as_json:
        _show(done)
        return
    emit(
        {
            "concepts": len(done.concepts),
            "changed": len(done.changed),
            "removed": done.removed,
            "kept": done.kept,
            "held": [{"where": where, **held._asdict()} for where, held in done.held],
            "skipped": done.skipped,
        }
    )


def _show(done: Imported) -> None:
    count = len(done.concepts)
    say(f"Imported {count:,} concept{'s' * (count != 1)}, {len(done.changed):,} new or changed.")
    for label, names in (
        ("Removed, as the source no longer has it", done.removed),
        ("Kept your edit", done.kept),
        ("Skipped, not a document", done.skipped),
    ):
        for name in names:
            say(f"{label}: {name}")
    for where, held in done.held:
        say(f"Held back from {where} ({held.kind}): {held.what}")
