import click

from sluice.cli.terminal import emit, json_option, say


@click.command()
@json_option
@click.pass_context
def command(ctx: click.Context, as_json: bool) -> None:
    """Look for missing or bypassed hooks, a shallow clone and stale locks.

    \b
    Example:
      sluice doctor
    """
    from okf_tools.git import Repo
    from sluice.review.diagnosis import diagnose

    problems = diagnose(Repo())
    if as_json:
        emit({"problems": [problem._asdict() for problem in problems]})
    else:
        say("\n".join(f"{each.problem}\n  {each.fix}" for each in problems) or "All is well.")
    ctx.exit(1 if problems else 0)
