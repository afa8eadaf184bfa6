import click

from sluice.cli.terminal import emit, json_option, say


@click.command()
@click.argument("proposal", metavar="ID")
@click.argument("decision")
@click.option("--rationale", required=True, metavar="TEXT", help="Why. Later runs learn from it.")
@click.option("--reviewer", metavar="ADDRESS", help="Who decides. The git user by default.")
@click.option("--adjusted-saving", metavar="AMOUNT", help="The saving that you expect instead.")
@click.option(
    "--category",
    help="Of a rejection: wrong_line, wrong_clause, not_allowed, not_feasible, overstated or "
    "already_done.",
)
@click.option(
    "--run", default="", metavar="RUN", help="Which run, if several have the draft or label."
)
@json_option
def command(proposal: str, decision: str, rationale: str, as_json: bool, **options: str) -> None:
    """Give a verdict: approved, approved_with_adjustment or rejected.

    ID is the start of an id, or a label of the report, such as D2.
    The verdict is committed on its review branch.

    \b
    Example:
      sluice decide 3f9a rejected --category not_feasible --rationale "The cut is in rock."
    """
    from dataclasses import asdict

    from okf_tools.git import Repo
    from sluice.review.deciding import decide

    written = decide(Repo(), proposal, decision, rationale, **options)
    if as_json:
        emit(asdict(written))
        return
    say(
        f"{written.id} is {written.decision.replace('_', ' ')} on {written.branch}: {written.title}"
    )
    if written.earlier:
        say(f"It was {written.earlier}. The file keeps that view, and yours rules.")
    say(f"Next: sluice pending, or sluice promote {written.review}")
