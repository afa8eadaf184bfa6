"""Shows a document's paragraphs and tables on the terminal."""

from collections.abc import Iterable
from textwrap import fill

from sluice.cli.terminal import say, table
from sluice.report.document import Block, Document, Paragraph, Section, Table, words


def show_document(document: Document) -> None:
    say(f"{document.subtitle}: {document.title}")
    _show(document.sections)


def _show(blocks: Iterable[Block]) -> None:
    for block in blocks:
        match block:
            case Section():
                say(f"\n{block.title}")
                _show(block.blocks)
            case Paragraph():
                say(fill(f"{block.label} {block.text}".strip(), 100, break_long_words=False))
            case Table():
                right = [
                    h
                    for h, is_figure in zip(block.headers, block.numeric, strict=True)
                    if is_figure
                ]
                table(block.headers, ([words(cell) for cell in row] for row in block.rows), right)
