import click

from sluice.cli.terminal import emit, json_option, say


@click.command("fetch-model")
@json_option
def command(as_json: bool) -> None:
    """Download the small embedding model that helps to rank lines.

    It comes from Hugging Face (23 MB) and needs the `embeddings` extra. Runs then use it, and
    name it in run.json. No other command downloads it.

    \b
    Example:
      sluice fetch-model
    """
    from sluice.grounding import meaning

    folder = meaning.fetch()
    if as_json:
        return emit({"model": meaning.NAME, "revision": meaning.REVISION, "path": str(folder)})
    return say(f"{meaning.NAME} is in {folder}. Delete that folder to run without it.")
