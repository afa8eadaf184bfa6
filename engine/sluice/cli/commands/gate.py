import click

from sluice.cli.terminal import emit, json_option, say


@click.command()
@click.argument("old")
@click.argument("new")
@click.option(
    "--merge", is_flag=True, help="Judge the merge of NEW into OLD, as for a pull request."
)
@json_option
@click.pass_context
def command(ctx: click.Context, old: str, new: str, merge: bool, as_json: bool) -> None:
    """Judge one move of the wiki, from commit OLD to commit NEW.

    \b
    Example:
      sluice gate --merge origin/wiki review/r1
    """
    from okf_tools.git import Repo
    from sluice.review.auditing import gate

    violations = gate(Repo(), old, new, merge)
    if as_json:
        emit({"violations": [violation._asdict() for violation in violations]})
    else:
        say("\n".join(map(str, violations)) or "The gate lets this through.")
    ctx.exit(1 if violations else 0)
