from pathlib import Path
from typing import TYPE_CHECKING

import click

from sluice.cli import terminal
from sluice.cli.commands.import_ import dry_run_option, table_options

if TYPE_CHECKING:
    from sluice.tables import Choices


@click.command("portfolio")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=Path)
@click.option("--by", required=True, metavar="COLUMN", help="The column that names the project.")
@click.option("--into", required=True, metavar="DIR", type=Path, help="The folder for the bundles.")
@click.option(
    "--library",
    "libraries",
    multiple=True,
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A bundle whose requirements, prices and methods every project uses. Repeatable.",
)
@click.option("--currency", metavar="CODE", help="By default the library's, else USD.")
@click.option(
    "--stage",
    type=click.Choice(["design", "tender", "awarded"]),
    default="design",
    help="The stage of new projects. By default, design.",
)
@click.option(
    "--policy",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The sluice.toml of new projects. By default you are their only reviewer.",
)
@table_options
@dry_run_option
@terminal.json_option
@click.pass_context
def command(
    ctx: click.Context,
    files: tuple[Path, ...],
    by: str,
    into: Path,
    libraries: tuple[Path, ...],
    currency: str | None,
    stage: str,
    policy: Path | None,
    choices: Choices,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Make one bundle for each project in the lettings.

    A project that has a bundle in DIR keeps it, with its runs, verdicts and edits, and gets the
    new schedule as one more commit.

    \b
    Example:
      sluice import portfolio letting.csv --by ProjectID --where Pos=1 --into roads
    """
    from dataclasses import asdict

    from sluice.cli.portfolios import show_import
    from sluice.portfolio.importing import import_portfolio
    from sluice.portfolio.shared import Shared

    shared = Shared.of(into, libraries, currency, stage, policy)
    done = []
    for project in import_portfolio(files, by, into, choices, shared, dry_run):
        done.append(project)
        if not dry_run:
            terminal.progress(f"{project.folder or project.id}: {project.status}")
    good = [project for project in done if project.status not in ("failed", "left out")]
    total = shared.money.total(project.total for project in good)
    if as_json:
        terminal.emit(
            {
                "projects": len(good),
                "total": total,
                "currency": shared.money.code,
                "lines": sum(project.lines for project in good),
                "bundles": [asdict(project) for project in done if project.folder],
                "left_out": [project.id for project in done if project.status == "left out"],
            }
        )
    else:
        show_import(done, f"{total:,} {shared.money.code}", None if dry_run else into)
    ctx.exit(int(any(project.error for project in done)))
