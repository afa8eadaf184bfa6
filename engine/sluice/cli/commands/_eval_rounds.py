import click

from sluice.cli.terminal import emit, json_option, say, table

_HEADERS = ("Round", "Verdicts", "Feedback", "New", "Gone", "Changed", "Kept", "Design", "Price")


@click.command("rounds")
@click.argument("runs", metavar="[RUN]...", nargs=-1)
@json_option
@click.pass_context
def command(ctx: click.Context, runs: tuple[str, ...], as_json: bool) -> None:
    """Measure what each round of review changed.

    A report has settled when experts changed it in each of three rounds, and the last left at
    least 80% of its proposals alone. The status is 1 if the commits do not bear a round out.

    \b
    Example:
      sluice eval rounds r1 r2 r3 r4
    """
    from okf_tools.git import Repo
    from sluice.runs.rounds import measure, settled

    rounds = measure(Repo(), runs)
    faults = [fault for each in rounds for fault in each.faults]
    if as_json:
        emit({"rounds": [each.as_json() for each in rounds], "settled": settled(rounds)})
    else:
        rows = []
        for each in rounds:
            found = each.comparison
            counted = (each.feedback, found.added, found.removed, found.changed)
            money = (f"{total['change']:+,.0f}" for total in found.package.values())
            counts = (str(each.verdicts), *(str(len(items)) for items in counted))
            rows.append((f"{found.old.id}→{found.new.id}", *counts, f"{each.kept:.0%}", *money))
        table(_HEADERS, rows, right=_HEADERS[1:])
        say("\n".join(faults) or f"The report has {'' if settled(rounds) else 'not '}settled.")
        if by_personas := sum(each.by_personas for each in rounds):
            say(f"Verdicts by personas, not people: {by_personas}.")
    ctx.exit(1 if faults else 0)
