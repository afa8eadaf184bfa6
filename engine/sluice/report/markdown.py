"""The report as Markdown, which every run stores. Charts give way to their tables."""

from collections.abc import Iterable, Iterator

from okf_tools.git import Repo
from sluice.markup import escape
from sluice.report.contents import document
from sluice.report.document import (
    Block,
    Cards,
    Cell,
    Distribution,
    Document,
    Facts,
    Figure,
    Paragraph,
    Points,
    Quote,
    Section,
    Table,
    Tornado,
    words,
)
from sluice.report.subject import Subject
from sluice.runs.artefacts import Run


def render(repo: Repo, run: Run) -> str:
    """The same bytes for the same run: it reads only the commits that the run pins."""
    return write(document(Subject(repo, run)))


def write(report: Document) -> str:
    parts = [f"# {escape(report.title)}", escape(f"{report.subtitle}. {report.status}.")]
    for number, section in enumerate(report.sections, 1):
        parts += [f"## {number}. {section.title}", *_blocks(section.blocks, 3)]
    return "\n\n".join(parts) + "\n"


def _blocks(blocks: Iterable[Block], level: int) -> Iterator[str]:
    for block in blocks:
        match block:
            case Section():
                yield f"{'#' * level} {escape(block.title)}"
                yield from [f"*{escape(words(block.tags))}*"] if block.tags else []
                yield from _blocks(block.blocks, level + 1)
            case Paragraph():
                yield ("> " if block.style == "caution" else "") + _paragraph(block)
            case Points():
                yield "\n".join(
                    f"{f'{at}.' if block.numbered else '-'} {_paragraph(item)}"
                    for at, item in enumerate(block.items, 1)
                )
            case Quote():
                quoted = "".join(f"> {escape(line)}\n" for line in block.text.splitlines())
                yield f"{quoted}>\n> — {escape(block.source)}"
            case Cards() | Facts(strip=True):
                yield _table(block.table)
            case Facts():
                yield "\n".join(f"- **{escape(name)}:** {_cell(v)}" for name, v in block.pairs)
            case Table():
                yield _table(block)
            case Tornado() | Distribution():
                yield from (f"{escape(block.caption)}:", _table(block.table))


def _paragraph(paragraph: Paragraph) -> str:
    label = f"**{escape(paragraph.label)}** " if paragraph.label else ""
    return f"{label}{escape(paragraph.text)}".rstrip()


def _table(table: Table) -> str:
    rows = [
        map(escape, table.headers),
        ("--:" if numeric else "---" for numeric in table.numeric),
        *(map(_cell, row) for row in table.rows),
    ]
    if table.total:
        rows.append(text and f"**{text}**" for text in map(_cell, table.total))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cell(cell: Cell) -> str:
    return str(cell) if isinstance(cell, Figure) else escape(words(cell))
