from pathlib import Path
from typing import TYPE_CHECKING

import click

from sluice.cli import terminal
from sluice.cli.commands.import_ import dry_run_option, table_options

if TYPE_CHECKING:
    from sluice.tables import Choices


@click.command("prices")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=Path)
@click.option(
    "--date", metavar="DATE", help="For rows that have none: 2024-03-01, 2024-03 or 2024."
)
@click.option(
    "--date-order",
    type=click.Choice(["dmy", "mdy"]),
    help="Day or month first, where 04/08/2024 could be read both ways.",
)
@click.option(
    "--role",
    type=click.Choice(["awarded", "bid", "estimate"]),
    help="What all these prices are, whatever the file says.",
)
@click.option("--replace", is_flag=True, help="Drop the history that the bundle has.")
@table_options
@dry_run_option
@terminal.json_option
def command(
    files: tuple[Path, ...], choices: Choices, replace: bool, dry_run: bool, as_json: bool
) -> None:
    """Add earlier prices to the history: bid tabulations, price lists or yearly summaries.

    Every bidder's prices are taken. Rows that the history holds already are not added again.

    \b
    Example:
      sluice import prices ../lettings/*.xlsx
    """
    from okf_tools.git import Repo
    from sluice.costs.importing import import_prices, telling

    done, committed = import_prices(Repo(), files, choices, dry_run, replace)
    if as_json:
        terminal.emit(telling.prices_result(done) | {"committed": committed})
    else:
        terminal.say("\n".join([*telling.prices_lines(done), telling.ending(committed, dry_run)]))
