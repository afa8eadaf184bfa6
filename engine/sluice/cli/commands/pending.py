import click

from sluice.cli.terminal import emit, json_option, say, table


@click.command()
@click.argument("run", default="", metavar="[RUN]")
@click.option("--reviewer", metavar="ADDRESS", help="Leave out what is routed to someone else.")
@json_option
def command(run: str, reviewer: str | None, as_json: bool) -> None:
    """List the drafts that wait for an expert, across runs.

    \b
    Example:
      sluice pending --reviewer earthworks@example.org
    """
    from collections import Counter
    from dataclasses import asdict

    from okf_tools.git import Repo
    from sluice.review.pending import pending

    backlog = pending(Repo(), run, reviewer)
    if as_json:
        emit(asdict(backlog))
        return
    rows = [
        (
            row.id,
            row.review,
            f"{row.age_days} d",
            "" if row.nominal is None else f"{row.nominal:,f}",
            row.whose,
            row.title,
        )
        for row in backlog.pending
    ]
    if rows:
        table(("Id", "Review", "Age", "Saving", "For", "Proposal"), rows, right=("Age", "Saving"))
        say(f'\nNext: sluice decide {rows[0][0]} DECISION --rationale "..."')
    else:
        say("Nothing is pending.")
    for row in (*backlog.pending, *backlog.decided):
        if row.note:
            say(f"{row.id} in {row.review}: {row.note}")
    for old, count in Counter(row.run for row in backlog.overtaken).items():
        say(f"A later run has overtaken {count} drafts of {old}. To see them: sluice pending {old}")
    for review, count in Counter(row.review for row in backlog.decided).items():
        say(f"{count} decided and not yet promoted: sluice promote {review}")
