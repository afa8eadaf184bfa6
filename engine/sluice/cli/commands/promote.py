import click

from sluice.cli.terminal import emit, json_option, say


@click.command()
@click.argument("run")
@click.option("--defer", is_flag=True, help="Move pending drafts to a new review.")
@click.option("--prepare", is_flag=True, help="Stop before the merge, for a pull request.")
@json_option
def command(run: str, defer: bool, prepare: bool, as_json: bool) -> None:
    """Merge a review's approvals into the wiki, and record its rejections.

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
    groups = {
        "Ready to merge" if prepare else "Promoted": done.promoted,
        "Rejected": done.rejected,
        "Of those, revoked in the wiki": done.revoked,
        "Agreeing with a verdict on record, and kept beside it": done.concurred,
        f"Still pending on {done.deferred_to}" if done.deferred_to else "Deferred": done.deferred,
    }
    for name, ids in groups.items():
        if ids:
            say(f"{name}: {', '.join(ids)}")
    if done.commit:
        say(f"`wiki` is now at {done.commit[:10]}, and the next run will recall these verdicts.")
    elif prepare:
        say(f"Next: sluice sync, then merge {done.branch} into `wiki` as a pull request.")
    else:
        earlier = " That was promoted before." * bool(done.promoted or done.rejected)
        say(f"{done.branch} has nothing new for the wiki.{earlier}")
