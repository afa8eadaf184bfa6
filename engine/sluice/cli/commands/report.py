from pathlib import Path

import click

from sluice.cli.terminal import emit, json_option, say

_SUFFIXES = {".md": "md", ".html": "html", ".htm": "html", ".xlsx": "xlsx"}


@click.command("report")
@click.argument("run", required=False)
@click.option(
    "--format",
    "form",
    type=click.Choice(["md", "html", "xlsx"], case_sensitive=False),
    help="By default that of the file's name, or md.",
)
@click.option(
    "-o",
    "--output",
    "file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write to FILE. Without it, md and html are printed, and xlsx goes to report-RUN.xlsx.",
)
@json_option
def command(run: str | None, form: str | None, file: Path | None, as_json: bool) -> None:
    """The cost report of a run, with its sign-off as it stands now.

    RUN is the latest unless you name another.

    \b
    Examples:
      sluice report
      sluice report r2 -o board.html
    """
    from okf_tools.git import Repo
    from sluice.report.formats import written
    from sluice.report.summary import report_json
    from sluice.report.today import Today

    form = _format(form, file)
    subject = Today(Repo()).subject(run)
    content = written(subject, form)
    if form == "xlsx" and not file:
        file = Path(f"report-{subject.run.id}.xlsx")
    if file:
        file.write_bytes(content)
    if as_json:
        text = None if file else content.decode()
        emit({**report_json(subject), "format": form, "file": file, "text": text})
    else:
        say(f"Wrote {file}." if file else content.decode().rstrip("\n"))


def _format(form: str | None, file: Path | None) -> str:
    if file and not file.parent.is_dir():
        raise click.UsageError(f"There is no folder {file.parent} to write {file.name} in.")
    suffix = file.suffix.lower() if file else ""
    named = _SUFFIXES.get(suffix)
    if form and named and form != named:
        raise click.UsageError(f"--format {form} contradicts the name {file}. Change one of them.")
    if suffix not in ("", ".txt") and not (form or named):
        raise click.UsageError(
            f"A report is .md, .html or .xlsx, not {suffix}. For a PDF, print the HTML."
        )
    return form or named or "md"
