from pathlib import Path

import click

from sluice.cli.formats import chosen_format
from sluice.cli.terminal import emit, json_option, say


@click.command("check")
@click.argument("path", type=click.Path(exists=True, path_type=Path), default=".")
@click.option("--staged", is_flag=True, help="Check what the next commit would hold.")
@click.option("--rev", metavar="REV", help="Check this commit.")
@click.option("--since", metavar="REV", help="Show only the findings that REV did not have.")
@click.option("--fix", is_flag=True, help="Bring the indexes up to date, and change nothing else.")
@click.option("--format", "form", type=click.Choice(["text", "json", "sarif", "github"]))
@json_option
@click.pass_context
def command(
    ctx: click.Context,
    path: Path,
    staged: bool,
    rev: str | None,
    since: str | None,
    fix: bool,
    form: str | None,
    as_json: bool,
) -> None:
    """Check any OKF bundle, in git or not.

    PATH is a bundle, or a folder or file in one. The status is 1 if there is an error.

    \b
    Example:
      sluice check --staged --since HEAD
    """
    from sluice.wiki.checking import report

    if staged + (rev is not None) + fix > 1:
        raise click.UsageError("Give only one of --staged, --rev and --fix.")
    form = chosen_format(form, as_json, "text")
    found = report(path, rev=rev, staged=staged, since=since, fix=fix)
    if form in ("json", "sarif"):
        emit(found.as_json() if form == "json" else found.as_sarif())
    else:
        say(found.as_text() if form == "text" else found.as_github())
    ctx.exit(1 if found.errors else 0)
