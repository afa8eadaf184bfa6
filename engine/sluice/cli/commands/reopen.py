import click

from sluice.cli.terminal import emit, json_option, say


@click.command()
@click.argument("proposal", metavar="ID")
@click.option(
    "--run", default="", metavar="RUN", help="Which run, if several have a draft or the label."
)
@json_option
def command(proposal: str, run: str, as_json: bool) -> None:
    """Make a new draft for a measure that was judged.

    The earlier verdict stands until the new one is promoted, and both stay on record.
    Rejecting what was approved revokes it.

    \b
    Example:
      sluice reopen 3f9a
    """
    from dataclasses import asdict

    from okf_tools.git import Repo
    from sluice.review.deciding import reopen

    written = reopen(Repo(), proposal, run)
    if as_json:
        emit(asdict(written))
        return
    say(f"{written.id} was {written.earlier}.")
    say(f"It is pending again on {written.branch}: {written.title}")
    say(f'Next: sluice decide {written.id} DECISION --rationale "..."')
