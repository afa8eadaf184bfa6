from importlib import import_module
from pathlib import Path

import click


@click.group("eval")
def command() -> None:
    """Measure how well Sluice does on your own data.

    \b
    Example:
      sluice eval prices
    """


for module in sorted(Path(__file__).parent.glob("_eval_*.py")):
    command.add_command(import_module(f"{__package__}.{module.stem}").command)
