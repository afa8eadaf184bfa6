import click

from sluice.cli.terminal import emit, json_option, say


@click.command()
@click.argument("remote", required=False)
@json_option
def command(remote: str | None, as_json: bool) -> None:
    """Exchange the wiki, the runs and the reviews with a remote.

    Work done in two clones is joined, and the push takes every branch or none.

    \b
    Example:
      sluice sync origin
    """
    from okf_tools.git import Repo
    from sluice.review.syncing import sync

    done = sync(Repo(), remote)
    if as_json:
        emit(vars(done))
        return
    for name, branches in (("Updated here", done.updated), ("Pushed", done.pushed)):
        if branches:
            say(f"{name}: {', '.join(branches)}")
    say("\n".join([f"In step with {done.remote}.", *done.notes]))
