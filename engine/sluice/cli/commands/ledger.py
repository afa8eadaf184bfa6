from datetime import datetime
from pathlib import Path

import click

from sluice.cli.formats import chosen_format
from sluice.cli.terminal import emit, json_option, say


@click.group("ledger")
def command() -> None:
    """Keep what approved measures really saved, apart from what was claimed.

    \b
    Example:
      sluice ledger report
    """


@command.command()
@click.argument("verdict", metavar="ID")
@click.option("--contracted", metavar="AMOUNT", help="The saving that a contract or order fixes.")
@click.option("--verified", metavar="AMOUNT", help="The saving measured after the work was done.")
@click.option("--evidence", required=True, metavar="TEXT", help="Where the amount can be checked.")
@click.option("--author", metavar="ADDRESS", help="A listed reviewer. By default, the git user.")
@click.option("--date", "day", type=click.DateTime(["%Y-%m-%d"]), help="By default, today.")
@click.option("--correct", is_flag=True, help="Replace this stage's amount. Both stay on record.")
@json_option
def record(
    verdict: str,
    contracted: str | None,
    verified: str | None,
    evidence: str,
    author: str | None,
    day: datetime | None,
    correct: bool,
    as_json: bool,
) -> None:
    """Record the result of the promoted verdict ID.

    The amount is the owner's whole net saving on that measure, at present value like the
    proposal's. It may be zero, or negative for a loss.

    \b
    Example:
      sluice ledger record 3f9a2c1 --contracted 58200 --evidence "Change order 7"
    """
    from msgspec.structs import asdict

    from okf_tools.git import Repo
    from sluice.costs.amounts import Amount
    from sluice.ledger import recording
    from sluice_gate.ledger import STAGES

    given = [pair for pair in zip(STAGES, (contracted, verified), strict=True) if pair[1]]
    if len(given) != 1:
        raise click.UsageError("Give one of --contracted AMOUNT and --verified AMOUNT.")
    stage, typed = given[0]
    amount = Amount.parse(typed or "", f"--{stage}")
    said = recording.Statement(
        stage, amount, evidence, author, day.date() if day else None, correct
    )
    entry, is_new = recording.record(Repo(), verdict, said)
    if as_json:
        emit({"id": entry.id, "path": entry.path, "recorded": is_new, **asdict(entry)})
    else:
        done = "Recorded" if is_new else "On record already"
        say(f"{done}: {entry.verdict} is {entry.stage} at {entry.amount:,} {entry.currency}.")


@command.command()
@click.argument(
    "folder",
    metavar="[DIR]",
    required=False,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
)
@click.option(
    "--format", "form", type=click.Choice(["text", "json", "html"]), help="By default, text."
)
@click.option(
    "-o",
    "--output",
    "file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the HTML to FILE.",
)
@json_option
@click.pass_context
def report(
    ctx: click.Context, folder: Path | None, form: str | None, file: Path | None, as_json: bool
) -> None:
    """Proposed, approved, contracted and verified, by project and in total.

    DIR is a bundle or a folder of bundles. By default, the one that you are in.

    \b
    Examples:
      sluice ledger report
      sluice ledger report roads -o ledger.html
    """
    from sluice.cli.documents import show_document
    from sluice.ledger.document import document
    from sluice.ledger.report import report
    from sluice.portfolio.folder import bundles_here, bundles_of
    from sluice.report import html

    form = chosen_format(form, as_json, "html" if file else "text")
    if file and (form != "html" or file.suffix.lower() not in (".html", ".htm")):
        raise click.UsageError("-o writes an .html file. Redirect text or JSON with >.")
    if file and not file.parent.is_dir():
        raise click.UsageError(f"There is no folder {file.parent}. Make it, or change -o.")
    found = report(bundles_of(folder) if folder else bundles_here())
    if form == "json":
        emit(found)
    elif form == "text":
        show_document(document(found))
    elif file:
        file.write_text(html.write(document(found)), encoding="utf-8")
        say(f"Wrote {file}.")
    else:
        say(html.write(document(found)))
    ctx.exit(1 if found["unread"] else 0)
