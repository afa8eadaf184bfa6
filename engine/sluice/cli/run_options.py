"""The flags that say what a run takes up, shared by `run` and `estimate`."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from sluice.cli.model_options import FILE


def run_options(command: Callable[..., None]) -> Callable[..., None]:
    """Passes `options`, a `sluice.runs.run.Options`."""

    @click.option(
        "--mandate",
        type=FILE,
        help="A TOML file of approaches. Without one, Sluice tries its methods and the prices.",
    )
    @click.option(
        "--max-proposals",
        type=click.IntRange(min=1),
        metavar="N",
        help="Take up only the N most promising approaches that have no verdict yet.",
    )
    @click.option(
        "--dimension",
        "dimensions",
        multiple=True,
        metavar="NAME",
        help="Look only at the lines of this dimension. Repeat it for several.",
    )
    @click.option(
        "--inbox",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="A folder of verdict files to take as advice.",
    )
    @wraps(command)
    def gather(*args: object, mandate: Path | None, **given: Any) -> None:
        from sluice.proposals.approach import Mandate
        from sluice.runs.run import Options

        own = {name: given.pop(name) for name in ("max_proposals", "dimensions", "inbox")}
        command(*args, options=Options(Mandate.load(mandate) if mandate else None, **own), **given)

    return gather
