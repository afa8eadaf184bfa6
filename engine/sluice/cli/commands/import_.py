"""`sluice import`. Each `_import_NAME.py` beside this module is one more of its commands."""

from collections.abc import Callable
from functools import wraps
from importlib import import_module
from pathlib import Path
from typing import Any

import click

Command = Callable[..., None]
_PREFIX = "_import_"


class _Imports(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = Path(__file__).parent.glob(f"{_PREFIX}*.py")
        return sorted(module.stem.removeprefix(_PREFIX) for module in modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        found: click.Command = import_module(f"{__package__}.{_PREFIX}{cmd_name}").command
        return found


@click.group("import", cls=_Imports)
def command() -> None:
    """Bring a schedule, prices or documents into a bundle.

    \b
    Example:
      sluice import schedule ../bid.xlsx --bidder Acme
    """


def _pairs(_: click.Context, flag: click.Parameter, given: tuple[str, ...]) -> object:
    pairs = [[part.strip() for part in pair.split("=", 1)] for pair in given]
    if any(len(pair) < 2 or not pair[0] for pair in pairs):
        raise click.BadParameter(f"write it as {flag.metavar}.")
    return tuple(map(tuple, pairs))


_TABLE_OPTIONS = (
    click.option(
        "--sheet",
        "sheets",
        multiple=True,
        metavar="NAME",
        help="The sheet to read. Repeat it for several, or say `all`.",
    ),
    click.option("--table", metavar="NUMBER", help="Which of a sheet's tables, or `all`."),
    click.option("--bidder", metavar="NAME", help="Whose prices. A part of the name is enough."),
    click.option(
        "--where",
        multiple=True,
        metavar="COLUMN=VALUE",
        callback=_pairs,
        help="Only the rows with this value. Repeatable.",
    ),
    click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="ROLE=HEADER",
        callback=_pairs,
        help="The header or letter of a column, as in unit_price=Rate. Repeatable.",
    ),
    click.option(
        "--decimal",
        type=click.Choice(["point", "comma"]),
        help="The decimal mark, where 1,234 could be read both ways.",
    ),
    click.option(
        "--skip-row", "skip_rows", multiple=True, type=int, metavar="N", help="Leave this row out."
    ),
    click.option(
        "--keep-row",
        "keep_rows",
        multiple=True,
        type=int,
        metavar="N",
        help="Take this row as a line, though it reads like a total.",
    ),
    click.option("--alternates", is_flag=True, help="Take the alternates too."),
    click.option(
        "--accept-differences",
        is_flag=True,
        help="Import a file that does not add up, and record how it differs.",
    ),
)


def table_options(function: Command) -> Command:
    """Add the flags that say how to read a table. They arrive as one argument, `choices`."""

    @wraps(function)
    def with_choices(**given: Any) -> None:
        from dataclasses import fields

        from sluice.tables.choices import Choices

        chosen = {f.name: given.pop(f.name) for f in fields(Choices) if f.name in given}
        function(choices=Choices(**chosen), **given)

    decorated: Command = with_choices
    for option in reversed(_TABLE_OPTIONS):
        decorated = option(decorated)
    return decorated


dry_run_option = click.option("--dry-run", is_flag=True, help="Show the result; write nothing.")
