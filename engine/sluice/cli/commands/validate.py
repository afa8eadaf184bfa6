from pathlib import Path

import click

from sluice.cli.results import show_proposal
from sluice.cli.terminal import emit, json_option


@click.command("validate")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@json_option
@click.pass_context
def command(ctx: click.Context, file: Path, as_json: bool) -> None:
    """Judge one outside proposal, given as JSON.

    Nothing is recorded. The status is 0 only when the proposal is validated.

    \b
    Example:
      sluice validate steeper-slopes.json
    """
    from okf_tools.git import Repo
    from sluice.proposals.approach import load_outside
    from sluice.runs.outside import current_wiki, validate
    from sluice.runs.summary import proposal_json

    wiki = current_wiki(Repo())
    proposal = validate(load_outside(file), wiki)
    if as_json:
        emit(proposal_json(proposal))
    else:
        show_proposal(proposal, wiki.project.money.code)
    ctx.exit(0 if proposal.outcome == "validated" else 1)
