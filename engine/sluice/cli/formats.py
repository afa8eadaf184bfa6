"""`--format` beside `--json`."""

import click


def chosen_format(form: str | None, as_json: bool, usual: str) -> str:
    if as_json and form not in (None, "json"):
        raise click.UsageError(f"--json contradicts --format {form}. Give one of them.")
    return "json" if as_json else form or usual
