import click

from sluice.cli.terminal import emit, json_option, say


@click.command()
@click.option("--recompute", is_flag=True, help="Derive each approved figure again from its run.")
@json_option
@click.pass_context
def command(ctx: click.Context, recompute: bool, as_json: bool) -> None:
    """Replay all of history through the gate.

    \b
    Example:
      sluice audit --recompute
    """
    from okf_tools.git import Repo
    from sluice.review.auditing import audit

    found = audit(Repo(), recompute)
    if as_json:
        emit({**vars(found), "violations": [each._asdict() for each in found.violations]})
    else:
        say("\n".join([*map(str, found.violations), *found.summary(recompute)]))
    ctx.exit(1 if found.violations else 0)
