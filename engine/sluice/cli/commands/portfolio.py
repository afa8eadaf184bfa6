from pathlib import Path
from typing import TYPE_CHECKING

import click

from sluice.cli.model_options import model_options
from sluice.cli.notifying import notify_option
from sluice.cli.portfolios import show_pass, show_problems, teller
from sluice.cli.run_options import run_options
from sluice.cli.terminal import emit, json_option, say

if TYPE_CHECKING:
    from sluice.agents.setup import Setup
    from sluice.proposals.measure import Kind
    from sluice.runs.run import Options

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_folder = click.argument("folder", metavar="DIR", type=_FOLDER)


@click.group("portfolio")
def command() -> None:
    """Work on every bundle in a folder.

    \b
    Example:
      sluice portfolio run roads
    """


@command.command()
@_folder
@click.option("--run-id", metavar="ID", help="One name for the run in every project.")
@run_options
@click.option("--goal", metavar="AMOUNT", help="Stop once this is saved, as 500000 or 2%.")
@click.option(
    "--goal-kind",
    type=click.Choice(["design", "price"]),
    help="What counts towards the goal. By default, design savings.",
)
@click.option(
    "--budget", type=click.IntRange(min=1), metavar="TOKENS", help="The most for the whole pass."
)
@click.option(
    "--jobs",
    type=click.IntRange(min=1, max=256),
    metavar="N",
    help="Projects at a time. By default, one for each core or Dask worker.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
@click.option(
    "--origin",
    metavar="URL",
    help="How Dask workers reach this machine's files, such as ssh://host. By default, by path.",
)
@notify_option
@model_options
@json_option
@click.pass_context
def run(
    ctx: click.Context,
    folder: Path,
    run_id: str | None,
    options: Options,
    goal: str | None,
    goal_kind: Kind | None,
    budget: int | None,
    jobs: int | None,
    scheduler: str | None,
    origin: str | None,
    notify: str | None,
    setup: Setup | None,
    as_json: bool,
) -> None:
    """Run every project in DIR, the largest first.

    A project that has a run with these inputs is not run again, so the same command takes up
    whatever was interrupted, failed or has changed.

    \b
    Examples:
      sluice portfolio run roads
      sluice portfolio run roads --dimension earthworks --goal 2%
    """
    from dataclasses import replace

    from sluice.portfolio.executors import executor
    from sluice.portfolio.folder import bundles_of
    from sluice.portfolio.goals import Goal
    from sluice.portfolio.jobs import Job
    from sluice.portfolio.passes import Pass
    from sluice.portfolio.summary import exit_code, summary

    if goal_kind and not goal:
        raise click.UsageError("--goal-kind needs --goal.")
    if origin and not scheduler:
        raise click.UsageError("--origin needs --scheduler.")
    job = Job(replace(options, run_id=run_id), setup, notify)
    aim = None if goal is None else Goal.parse(goal, goal_kind or "design")
    whole = Pass(bundles_of(folder), job, budget, aim)
    if whole.has_work:
        with executor(jobs, scheduler, origin) as workers:
            whole.run(workers, teller(len(whole.waiting)))
    if as_json:
        emit(summary(whole))
    else:
        show_pass(summary(whole), folder)
    ctx.exit(exit_code(whole))


@command.command()
@_folder
@click.option(
    "--library",
    "added",
    multiple=True,
    metavar="DIR",
    type=_FOLDER,
    help="One more library for every project.",
)
@json_option
@click.pass_context
def update(ctx: click.Context, folder: Path, added: tuple[Path, ...], as_json: bool) -> None:
    """Move every project's library pins to where the libraries stand now.

    \b
    Example:
      sluice portfolio update roads
    """
    from dataclasses import asdict

    from sluice.portfolio import pins
    from sluice.portfolio.folder import bundles_of

    done = list(pins.update(bundles_of(folder), added))
    if as_json:
        emit({"projects": [asdict(each) for each in done]})
    else:
        say(f"Projects updated: {sum(bool(each.updated) for each in done):,} of {len(done):,}.")
        show_problems((each.folder, each.error) for each in done)
    ctx.exit(int(any(each.error for each in done)))
