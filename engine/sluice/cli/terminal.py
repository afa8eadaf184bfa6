"""How commands speak: results on standard output, progress on standard error."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` without the control characters that could steer a terminal."""
    return _CONTROL.sub("\ufffd", text)


def emit(result: Mapping[str, object]) -> None:
    """Print the one object of `--json`. Decimals become strings."""
    import json

    click.echo(json.dumps(result, indent=2, default=str))


def say(text: str = "") -> None:
    click.echo(printable(text))


def progress(text: str) -> None:
    click.echo(printable(text), err=True)


def table(
    headers: Sequence[str], rows: Iterable[Sequence[str]], right: Collection[str] = ()
) -> None:
    """Print rows as plain text. Columns named in `right` hold figures, and never wrap."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    cells = [[printable(cell) for cell in row] for row in rows]
    for at, header in enumerate(headers):
        unbroken = header in right or not any(" " in row[at] for row in cells)
        justify = "right" if header in right else "left"
        grid.add_column(header, justify=justify, no_wrap=unbroken, overflow="fold")  # type: ignore[arg-type]
    for row in cells:
        grid.add_row(*map(Text, row))
    console = Console()
    if not console.is_terminal:
        console.width = 140
    console.print(grid)
