from typing import TYPE_CHECKING

import click

from sluice.cli.model_options import model_options
from sluice.cli.notifying import notify_option
from sluice.cli.results import show_run
from sluice.cli.run_options import run_options
from sluice.cli.terminal import emit, json_option, progress, say

if TYPE_CHECKING:
    from sluice.agents.dry_run import DryRun
    from sluice.agents.setup import Setup
    from sluice.runs.run import Options


@click.command("run")
@click.option("--run-id", metavar="ID", help="The run's name. By default r1, r2 and so on.")
@run_options
@click.option("--dry-run", is_flag=True, help="Check the set-up. Call no model, write nothing.")
@model_options
@click.option("--plan-review", is_flag=True, help="Ask you before --explore follows its plan.")
@click.option("--proposal-review", is_flag=True, help="Ask you about each validated proposal.")
@notify_option
@json_option
@click.pass_context
def command(
    ctx: click.Context,
    run_id: str | None,
    options: Options,
    dry_run: bool,
    setup: Setup | None,
    plan_review: bool,
    proposal_review: bool,
    notify: str | None,
    as_json: bool,
) -> None:
    """Find savings, validate them and open a review.

    It needs no model. With one, a run that a cap, Ctrl-C or a dead server stops is recorded as
    far as it got, and the same command resumes it.

    \b
    Examples:
      sluice run
      sluice run --mandate earthworks.toml --run-id r2
      sluice run --model smol --base-url http://127.0.0.1:8080/v1
    """
    from dataclasses import asdict, replace

    from okf_tools.git import Repo
    from sluice.agents import dry_run as checking
    from sluice.agents.launching import exit_code, explain, launch
    from sluice.runs.run import unseen_edits
    from sluice.runs.summary import run_json

    options = replace(options, run_id=run_id)
    setup = _at_the_terminal(setup, plan_review, proposal_review)
    if dry_run:
        found = checking.dry_run(Repo(), options, setup)
        if as_json:
            emit(asdict(found))
        else:
            _show_dry_run(found)
        return
    if warning := unseen_edits(repo := Repo()):
        progress(warning)
    recorded = launch(repo, options, setup)
    if notify:
        from sluice.service import notices

        if warning := notices.notify(repo, recorded, notify):
            progress(warning)
    if as_json:
        emit(run_json(recorded))
    else:
        show_run(recorded)
    if code := exit_code(stop := recorded.run.coverage.stop):
        progress(explain(stop))
    ctx.exit(code)


def _at_the_terminal(setup: Setup | None, plan: bool, proposals: bool) -> Setup | None:
    if plan and not (setup and setup.explore):
        raise click.UsageError("--plan-review needs --explore.")
    if proposals and not setup:
        raise click.UsageError("--proposal-review needs a model. Without one, use `sluice review`.")
    if setup is None:
        return None
    from dataclasses import replace

    from sluice.cli.reviewing import ask

    return replace(
        setup,
        plan_reviewer=ask if plan else None,
        proposal_reviewer=ask if proposals else None,
        progress=progress,
    )


def _show_dry_run(found: DryRun) -> None:
    say(f"The set-up is in order. Approaches to take up: {found.approaches:,}.")
    if found.models:
        say(
            "Models: " + ", ".join(f"{name} as {role}" for role, name in found.models.items()) + "."
        )
        say("Caps: " + ", ".join(f"{cap} {limit:,}" for cap, limit in found.caps.items()) + ".")
        say(f"Tokens: about {found.tokens:,}, if each first choice stands.")
    if found.mcp_tools:
        say(f"MCP tools: {', '.join(found.mcp_tools)}.")
    for warning in found.warnings:
        say(warning)
    say("No model was called, and nothing was written.")
