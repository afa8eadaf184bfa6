"""What a printed page leaves in its text: running heads, page numbers and margin numbers.

A number in a specification may be a limit, so one goes only as part of a long, even series.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Series(NamedTuple):
    mark: re.Pattern[str]
    """Matches all that is to go, with the number as its group."""
    step: int
    least: int
    """How many marks prove the series."""
    apart: range
    """How many characters lie between two marks, on average. A table's rows are closer."""


SERIES = (
    # A page number, under a running head that names the clause.
    Series(re.compile(r"(?<!\S)\d+\.\d+(?:\.\d+)* *\n(\d{1,4})(?!\S)"), 1, 4, range(600, 9000)),
    # Line numbers in the right margin, and in the left.
    Series(re.compile(r"(?m)(?<!\S)(\d{0,4}[05]) *$"), 5, 6, range(100, 1500)),
    Series(re.compile(r"(?m)^ *(\d{0,4}[05])(?!\S)"), 5, 6, range(100, 1500)),
)


def removed(text: str) -> str:
    text = "\n".join(_without_running_heads(text.split("\f")))
    for series in SERIES:
        kept, at = [], 0
        for mark in sorted(_marks(text, series), key=re.Match.start):
            kept.append(text[at : mark.start()])
            at = mark.end()
        text = "".join(kept) + text[at:]
    return text


def _without_running_heads(pages: list[str]) -> Iterable[str]:
    """Drops a line that, but for its numbers, stands at the edge of most pages."""
    if len(pages) < 3:
        return pages
    lines = [page.strip("\n").split("\n") for page in pages]
    edges = [_edges(page) for page in lines]
    counts = Counter(shape for page in edges for shape in set(page.values()))
    running = {shape for shape, count in counts.items() if count >= max(3, len(pages) / 2)}
    return (
        "\n".join(line for at, line in enumerate(page) if edge.get(at) not in running)
        for page, edge in zip(lines, edges, strict=True)
    )


def _edges(lines: list[str]) -> dict[int, str]:
    filled = [at for at, line in enumerate(lines) if line.strip()]
    return {at: _shape(lines[at].strip()) for at in filled[:2] + filled[-2:]}


def _shape(line: str) -> str:
    """A page number stands at an end of its line, or in "3 of 12"."""
    return re.sub(r"^[\W\d]+$|^\d+(?= )|(?<= )\d+( \w+ \d+)?$", "#", line)


def _marks(text: str, series: Series) -> Iterator[re.Match[str]]:
    """The marks that form series. One may be missing here and there, and a series may restart."""
    marks = list(series.mark.finditer(text))
    before, lengths = _links(marks, series)
    rivals = Counter((link, mark[1]) for link, mark in zip(before, marks, strict=True))
    taken = bytearray(len(marks))
    for end in sorted(range(len(marks)), key=lambda at: -lengths[at]):
        chain, link = list[int](), end if lengths[end] >= series.least else None
        while link is not None and not taken[link]:
            chain.append(link)
            link = before[link]
        if len(chain) >= series.least:
            taken[chain[-1] : end + 1] = b"\1" * (end + 1 - chain[-1])
            if _is_even(marks[chain[-1]], marks[end], len(chain), series):
                # Where two equal numbers could take one place, either may be part of the text.
                sure = (
                    at for at in chain if before[at] is None or rivals[before[at], marks[at][1]] < 2
                )
                yield from (marks[at] for at in sure)


def _links(marks: list[re.Match[str]], series: Series) -> tuple[list[int | None], list[int]]:
    """For each mark, the one before it in its longest series, and that series' length."""
    before: list[int | None] = []
    lengths: list[int] = []
    latest: dict[int, int] = {}
    reach = range(series.apart.start // 3, series.apart.stop * 3)
    for at, mark in enumerate(marks):
        number = int(mark[1])
        earlier = (latest.get(number - series.step * steps) for steps in range(1, 6))
        near = [e for e in earlier if e is not None and mark.start() - marks[e].start() in reach]
        before.append(best := max(near, key=lengths.__getitem__, default=None))
        lengths.append(1 if best is None else lengths[best] + 1)
        latest[number] = at
    return before, lengths


def _is_even(first: re.Match[str], last: re.Match[str], count: int, series: Series) -> bool:
    steps = (int(last[1]) - int(first[1])) // series.step
    return count > 0.8 * steps and (last.start() - first.start()) // steps in series.apart
