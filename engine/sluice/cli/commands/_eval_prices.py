from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sluice.cli.commands.import_ import table_options
from sluice.cli.terminal import emit, json_option, say, table

if TYPE_CHECKING:
    from sluice.tables import Choices


@click.command("prices")
@click.argument(
    "files", metavar="[FILE]...", nargs=-1, type=click.Path(True, dir_okay=False, path_type=Path)
)
@click.option(
    "--split",
    type=click.DateTime(["%Y-%m-%d", "%Y-%m", "%Y"]),
    metavar="DATE",
    help="Test from this day on, such as 2024-09-01. By default, the last third of the dates.",
)
@click.option("--date-order", type=click.Choice(["dmy", "mdy"]), help="As for `import prices`.")
@table_options
@json_option
def command(
    files: tuple[Path, ...], split: datetime | None, choices: Choices, as_json: bool
) -> None:
    """Check price findings against what was bid later.

    Fits the price model to the earlier part of a history, raises findings on the later
    projects, and compares each with the outcome. The history is the bundle's, with its
    libraries, unless you name files. Nothing is written.

    \b
    Example:
      sluice eval prices lettings/*.xlsx --split 2024-09-01
    """
    from sluice.prices.backtest import back_test
    from sluice.prices.evaluation import history_of, result

    found = result(back_test(history_of(files, choices), split.date() if split else None))
    if as_json:
        emit(found)
    else:
        _show(found)


def _show(found: dict[str, Any]) -> None:
    screened = {
        "design": "estimates against the winning bid",
        "awarded": "winning bids against a rival's price, since the history has no estimates",
    }[found["stage"]]
    history = f"the prices before {found['split']}" if found["split"] else "the other projects"
    say(f"Checked {screened}.")
    say(f"{found['lines']:,} lines of {found['projects']:,} projects, judged from {history}.\n")
    scores = {"Sluice": found, "Weighted-average rule": found["weighted_average"]}
    if len(found["by_date"]) > 1:
        scores |= {f"Sluice, {score['date']}": score for score in found["by_date"]}
    figures = {
        "Findings": ("findings", ","),
        "Came in lower": ("lower", ".0%"),
        "Claimed": ("claimed", ",.0f"),
        "Realised": ("realised", ",.0f"),
        "Realised ÷ claimed": ("ratio", ".2f"),
        "Within P10–P90": ("covered", ".0%"),
    }
    rows = (
        [name, *("–" if score[k] is None else format(score[k], f) for k, f in figures.values())]
        for name, score in scores.items()
    )
    table(["", *figures], rows, right=figures)
    say()
    if found["gain"] is not None:
        say(f"Sluice's findings realised {found['gain']:.2f} times what the rule's did.")
    if ends := found["ratio_range"]:
        say(f"With other projects like these, realised ÷ claimed might be {ends[0]} to {ends[1]}.")
