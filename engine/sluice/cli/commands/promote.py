import click

from sluice.cli.terminal import emit, json_option, say, table


@click.command()
@click.argument("run", default="", metavar="[RUN]")
@click.option("--defer", is_flag=True, help="Move pending drafts to a new review.")
@click.option("--prepare", is_flag=True, help="Stop before the merge, for a pull request.")
@json_option
def command(run: str, defer: bool, prepare: bool, as_json: bool) -> None:
    """Merge a review's approvals into the wiki, and record its rejections.

    RUN is needed only where several reviews have verdicts.

    \b
    Example:
      sluice promote r1 --defer
    """
    from dataclasses import asdict

    from okf_tools.git import Repo
    from sluice.review.promoting import promote

    done = promote(Repo(), run, defer=defer, prepare=prepare)
    if as_json:
        emit(asdict(done))
        return
    fates = {
        **dict.fromkeys(done.promoted, "Ready" if prepare else "Promoted"),
        **dict.fromkeys(done.rejected, "Rejected"),
        **dict.fromkeys(done.revoked, "Revoked"),
        **dict.fromkeys(done.concurred, "Concurred"),
    }
    rows = []
    for key, fate in fates.items():
        each = done.proposals.get(key)
        amounts = (each.nominal, each.adjusted_saving) if each else (None, None)
        figures = ("" if amount is None else f"{amount:,f}" for amount in amounts)
        rows.append((key, fate, *figures, each.title if each else ""))
    if rows:
        headers = ("Id", "Outcome", "Saving", "Adjusted", "Proposal")
        table(headers, rows, right=("Saving", "Adjusted"))
        say()
    if done.concurred:
        say("A verdict that concurs with one on record is kept beside it, on `output`.")
    if done.deferred:
        say(f"Still pending on {done.deferred_to}: {len(done.deferred):,}. See `sluice pending`.")
    if done.commit:
        say(f"`wiki` is now at {done.commit[:10]}, and the next run will recall these verdicts.")
    elif prepare:
        say(f"Next: sluice sync, then merge {done.branch} into `wiki` as a pull request.")
    else:
        earlier = " That was promoted before." * bool(done.promoted or done.rejected)
        say(f"{done.branch} has nothing new for the wiki.{earlier}")
