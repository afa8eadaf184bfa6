from pathlib import Path

import click

from sluice.cli.terminal import emit, json_option, say


@click.command("simulate")
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@json_option
@click.pass_context
def command(ctx: click.Context, folder: Path | None, as_json: bool) -> None:
    """Rehearse the whole loop offline, with a scripted model and a persona.

    It runs an invented bundle, has the persona judge the drafts, promotes, and runs again. The
    status is 0 only if the persona's words reach the second run's prompts and not the first's.
    Name a DIR to keep the bundle.

    \b
    Example:
      sluice simulate rehearsal
    """
    from dataclasses import asdict
    from tempfile import TemporaryDirectory

    from sluice.examples.simulation import simulate

    found = simulate(folder or Path(ctx.with_resource(TemporaryDirectory()), "road"))
    if as_json:
        emit({**asdict(found), "closed": found.closed})
    else:
        say(
            f"Run r1: the persona approved {len(found.promoted)} proposals, rejected "
            f"{len(found.rejected)} and deferred {len(found.deferred)}. "
            f"Each rationale ends with {found.marker}."
        )
        for run, seen in (("r1", found.marker_in_first), ("r2", found.marker_in_second)):
            say(f"The marker is {'' if seen else 'not '}in the prompts of {run}.")
        say("The loop is closed." if found.closed else "The loop is NOT closed.")
    ctx.exit(0 if found.closed else 1)
