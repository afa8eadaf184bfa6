from pathlib import Path

import click

from sluice.cli.terminal import emit, json_option, say, table

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("grounding")
@click.argument("mandate_file", metavar="MANDATE", type=_FILE)
@click.argument("key_file", metavar="KEY", type=_FILE)
@click.option("--run", "run_id", metavar="ID", help="Score this recorded run of the mandate.")
@json_option
def command(mandate_file: Path, key_file: Path, run_id: str | None, as_json: bool) -> None:
    """Score a mandate's proposals against a key of right lines and clauses.

    Without --run, the built-in proposer works through the mandate and nothing is recorded.

    \b
    Example:
      sluice eval grounding earthworks.toml earthworks.key.toml
    """
    from okf_tools.git import Repo
    from sluice.grounding.scoring import load_key, mark, totals
    from sluice.proposals.approach import Mandate
    from sluice.runs.run import Options, preview
    from sluice.runs.store import load

    mandate = Mandate.load(mandate_file)
    key = load_key(key_file, mandate)
    run = load(Repo(), run_id) if run_id else preview(Repo(), Options(mandate))
    marks = mark(mandate, key, run)
    counts = totals(marks)
    if as_json:
        about = {"proposer": run.record.proposer, "models": run.record.models}
        return emit({**counts, **about, "approaches": [one.as_json() for one in marks]})
    table(("Approach", "Result", "Lines", "Clause", "Text"), (one.as_row() for one in marks))
    return say(
        "\n{grounded} of {to_ground} grounded, {missed} missed, {wrong} put forward wrongly, "
        "{refused} of {to_refuse} rightly refused.".format_map(counts)
    )
