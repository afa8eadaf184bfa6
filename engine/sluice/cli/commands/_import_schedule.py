from pathlib import Path
from typing import TYPE_CHECKING

import click

from sluice.cli import terminal
from sluice.cli.commands.import_ import dry_run_option, table_options

if TYPE_CHECKING:
    from sluice.tables import Choices


@click.command("schedule")
@click.argument("file", type=Path)
@table_options
@dry_run_option
@terminal.json_option
def command(file: Path, choices: Choices, dry_run: bool, as_json: bool) -> None:
    """Commit the cost schedule from a CSV, TSV, XLSX, XLS, ODS or Markdown table.

    The lines are checked against the file's own amounts and totals. Where the file can be read in
    more than one way, nothing is written, and the message names the flag that decides.

    \b
    Example:
      sluice import schedule ../bid-tab.xlsx --bidder Acme
    """
    from okf_tools.git import Repo
    from sluice.costs.importing import import_schedule, telling

    done, committed = import_schedule(Repo(), file, choices, dry_run)
    if as_json:
        terminal.emit(telling.schedule_result(done) | {"committed": committed})
    else:
        terminal.say("\n".join([*telling.schedule_lines(done), telling.ending(committed, dry_run)]))
