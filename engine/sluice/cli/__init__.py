"""The `sluice` command. Each module of `commands` is one command, imported when it is needed."""

import atexit
import gc
import os
import sys
from importlib import import_module
from typing import NoReturn

import click

from okf_tools.errors import EnvironmentFailed, ExpectedError
from sluice.cli.terminal import emit, printable

INTERRUPTED = 130

_TOPICS = {
    "Start": "demo init import library",
    "Find savings": "run validate estimate report",
    "Review": "review pending decide reopen promote feedback ledger",
    "Work as a team": "sync hooks gate audit doctor",
    "Read any OKF bundle": "check search show diff graph mv",
    "Scale and measure": "portfolio serve mcp eval simulate fetch-model",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return " ".join(_TOPICS.values()).split()

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        name = "import_" if cmd_name == "import" else cmd_name.replace("-", "_")
        command: click.Command = import_module(f"sluice.cli.commands.{name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for topic, names in _TOPICS.items():
            found = ((name, self.get_command(ctx, name)) for name in names.split())
            with formatter.section(topic):
                formatter.write_dl([(f"{n:11}", c.get_short_help_str(99)) for n, c in found if c])


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "-C",
    "folder",
    type=click.Path(exists=True, file_okay=False),
    metavar="DIR",
    help="Run as if started in DIR.",
)
@click.version_option(package_name="okf-sluice", prog_name="sluice")
def sluice(folder: str | None) -> None:
    """Find cost savings in a project.

    Agents propose, a calculation decides, experts judge, and git keeps the record.
    Start with `sluice demo`.
    """
    if folder:
        os.chdir(folder)


def main(args: list[str] | None = None) -> NoReturn:
    """Run a command. Expected errors, interrupts and crashes part ways here."""
    if args is None:
        args = sys.argv[1:]
        atexit.register(gc.freeze)  # spares a process that is ending its last collection
        gc.set_threshold(50_000)  # a command makes many objects, and few of them are garbage
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the arrays are too small for more
    try:
        sys.exit(sluice.main(args, prog_name="sluice", standalone_mode=False) or 0)
    except click.Abort:
        sys.exit(INTERRUPTED)
    except click.ClickException as error:
        error.show()
        message, code = error.format_message(), error.exit_code
    except (ExpectedError, OSError) as error:
        message = str(error)
        code = getattr(error, "exit_code", EnvironmentFailed.exit_code)
        click.echo(f"Error: {printable(message)}", err=True)
    if "--json" in args:
        emit({"error": message})
    sys.exit(code)
