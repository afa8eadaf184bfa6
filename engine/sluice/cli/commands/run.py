from pathlib import Path

import click

from sluice.cli.results import show_run
from sluice.cli.terminal import emit, json_option


@click.command("run")
@click.option(
    "--mandate",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A TOML file of approaches. Without one, Sluice tries its methods and the price history.",
)
@click.option("--run-id", metavar="ID", help="The run's name. By default r1, r2 and so on.")
@click.option(
    "--max-proposals",
    type=click.IntRange(min=1),
    metavar="N",
    help="Take up only the N most promising approaches that have no verdict yet.",
)
@click.option(
    "--inbox",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of verdict files to take as advice.",
)
@json_option
def command(
    mandate: Path | None,
    run_id: str | None,
    max_proposals: int | None,
    inbox: Path | None,
    as_json: bool,
) -> None:
    """Find savings, validate them and open a review.

    \b
    Examples:
      sluice run
      sluice run --mandate earthworks.toml --run-id r2
    """
    from okf_tools.git import Repo
    from sluice.proposals.approach import Mandate
    from sluice.runs.run import Options, run
    from sluice.runs.summary import run_json

    options = Options(Mandate.load(mandate) if mandate else None, run_id, max_proposals, inbox)
    recorded = run(Repo(), options)
    if as_json:
        emit(run_json(recorded))
    else:
        show_run(recorded)
