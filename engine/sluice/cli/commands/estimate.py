from pathlib import Path
from typing import TYPE_CHECKING

import click

from sluice.cli.model_options import FILE, offline_model_options
from sluice.cli.run_options import run_options
from sluice.cli.terminal import emit, json_option, say

if TYPE_CHECKING:
    from sluice.agents.setup import Setup
    from sluice.runs.run import Options


@click.command("estimate")
@click.option("--prices", type=FILE, help="A TOML price list. Without one, only tokens are given.")
@run_options
@offline_model_options
@json_option
def command(prices: Path | None, options: Options, setup: Setup, as_json: bool) -> None:
    """Price a run with a model beforehand. It calls no model and writes nothing.

    \b
    A price list gives each model's rates for a million tokens:
      currency = "USD"
      [model.large]
      input = 2.00
      output = 8.00

    \b
    Example:
      sluice estimate --model large --prices prices.toml --mandate earthworks.toml
    """
    from okf_tools.git import Repo
    from sluice.agents.estimating import estimate

    found = estimate(Repo(), options, setup)
    cost = found.cost(prices) if prices else None
    if as_json:
        emit({**found.as_json(), "cost": cost})
        return
    say(f"Approaches: {found.approaches:,}, of which {found.debated:,} need the model.")
    say(f"If each first choice stands: {found.calls:,} calls and about {found.tokens:,} tokens.")
    if cost:
        say(
            f"Cost: about {cost['expected']} {cost['currency']}, and at most {cost['at_most']} "
            f"under the cap of {found.caps.tokens:,} tokens."
        )
    if found.warning:
        say(found.warning)
