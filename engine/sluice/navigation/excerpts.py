"""Bounded pieces of a bundle, so that nothing an agent reads grows with the bundle."""

import re
from collections.abc import Iterable, Sequence

from sluice.proposals.wording import amount, number
from sluice_gate.schedule import Line

PAGE = 3_000
"""Characters."""

_NAMES_A_VERDICT = re.compile(r"(?<![\w-])verdicts(?:/|%2f)", re.IGNORECASE)
_REFERENCE = re.compile(r" {0,3}(\[[^\]]+\]):")


def clip(text: str, most: int) -> str:
    """On one line, so that a page or a reply cannot pose as a part of the prompt around it."""
    text = " ".join(text.encode(errors="replace").decode().split())
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def some(names: Iterable[str], most: int = 12, between: str = ", ") -> str:
    listed = list(names)
    more = f" and {len(listed) - most} more" if len(listed) > most else ""
    return between.join(listed[:most]) + more


def pages(text: str) -> range:
    return range(1, max(len(text) - 1, 0) // PAGE + 2)


def page_of(text: str, page: int, above: str = "") -> str:
    last = pages(text)[-1]
    if page not in pages(text):
        return f"Refused: there is no page {page}. The pages are 1 to {last}."
    below = f"\n\n[Page {page} of {last}.]" if last > 1 else ""
    return above + text[(page - 1) * PAGE : page * PAGE] + below


def without_verdicts(text: str) -> str:
    """A row that links to a verdict goes whole: its label and its note may give the decision."""
    rows = text.split("\n")
    defined = (_REFERENCE.match(row) for row in rows if _NAMES_A_VERDICT.search(row))
    labels = [found[1].casefold() for found in defined if found]
    return "\n".join(
        row
        for row in rows
        if not (_NAMES_A_VERDICT.search(row) or any(label in row.casefold() for label in labels))
    )


def described(line: Line) -> str:
    return clip(f"{line.line}: {line.code} {line.description}", 160)


def priced(line: Line) -> str:
    figures = [described(line)]
    if line.quantity is not None and line.unit_price is not None:
        figures.append(
            f"{number(line.quantity)} {clip(line.unit, 20)} at {amount(line.unit_price)}"
        )
    if line.amount is not None:
        figures.append(f"amount {amount(line.amount)}")
    return " | ".join(figures)


def work_of(lines: Sequence[Line]) -> str:
    """What some lines are for, in their own words."""
    return some(dict.fromkeys(clip(line.description or line.code, 90) for line in lines), 3, "; ")
