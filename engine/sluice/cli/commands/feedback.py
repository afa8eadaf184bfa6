from pathlib import Path

import click

from sluice.cli.terminal import emit, json_option, say


@click.command("feedback")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--author", metavar="ADDRESS", help="For a file that names none. By default, you.")
@json_option
def command(file: Path, author: str | None, as_json: bool) -> None:
    """Add an expert's feedback to the wiki, for every later run.

    FILE is a page of `type: Method`, or of `type: Feedback` with one of these kinds:

    \b
      correction  lines or codes, and percent or price
      direction   an approach to try
      withdrawal  approach
      waiver      requirement
      link        requirement, and lines, codes or approach
      context     free text

    \b
    Example:
      printf -- '---\\ntype: Feedback\\nkind: direction\\n---\\nSpace the manholes out' > idea.md
      sluice feedback idea.md
    """
    from okf_tools.git import Repo
    from sluice.feedback import give_file

    repo = Repo()
    path = give_file(repo, file, author or repo.config("user.email") or "")
    if as_json:
        emit({"path": path})
    else:
        say(f"Added {path} to the wiki. The next run takes it into account.")
