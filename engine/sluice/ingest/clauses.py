"""Splits a text at its numbered clauses.

Cross-references, quantities and lists look like headings too. What tells a real heading is that
its number follows from the one before, so the split is the best-fitting sequence of numbers.
"""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from sluice.ingest.headings import ANNEX, Heading, headings

FOLLOWS, SKIPS, JUMPS, RESTARTS = 2.0, 0.5, -1.5, -4.0
"""What it adds to a sequence that a number is the next, nearly so, any later one, or a new 1."""
LOOK_BACK = 100


@dataclass(frozen=True)
class Clause:
    ref: str
    title: str
    text: str
    within: str
    """The number and title of the clause that it is part of."""


def split(text: str) -> tuple[str, list[Clause]]:
    """What comes before the first clause, and the clauses."""
    chosen = _best_sequence(_plausible(list(headings(text)), text), text)
    ends = [*(heading.start for heading in chosen), len(text)]
    return text[: ends[0]].strip(), list(_clauses(chosen, ends[1:], text))


def _clauses(chosen: Sequence[Heading], ends: Sequence[int], text: str) -> Iterator[Clause]:
    above: list[Heading] = []
    for at, (heading, end) in enumerate(zip(chosen, ends, strict=True)):
        above = [each for each in above if _is_part(heading, each)]
        body = text[heading.end : end].strip()
        if body or not any(_is_part(later, heading) for later in chosen[at + 1 : at + 2]):
            first_words = re.sub(r"[*\\]", "", body[:200])
            title = heading.title or textwrap.shorten(first_words, 70, placeholder=" …")
            within = next((f"{h.ref} {h.title}" for h in reversed(above) if h.title), "")
            yield Clause(heading.ref, title, body, within)
        above.append(heading)


def _plausible(found: Sequence[Heading], text: str) -> list[Heading]:
    """Without the table of contents, and without the items of lists."""
    last = {_opening(heading): heading for heading in found}
    dotted = [heading for heading in found if len(heading.number) > 1 and not heading.doubtful]
    kept, waiting = [], len(dotted)
    for heading, following in reversed(list(pairwise([*found, None]))):
        assert heading
        waiting -= waiting > 0 and dotted[waiting - 1] is heading
        body = text[heading.end : following.start if following else None].strip()
        if len(body) < 2 and last[_opening(heading)] is not heading:
            continue
        leads = any(_is_part(later, heading) for later in dotted[waiting : waiting + 1])
        titled = heading.title and (leads or (len(dotted) < 2 and len(body) > 20))
        if len(heading.number) > 1 or heading.marked or heading.named or titled:
            kept.append(heading)
    return kept[::-1]


def _opening(heading: Heading) -> tuple[str, str]:
    return heading.ref, heading.title.lower().partition(" ")[0]


def _best_sequence(found: Sequence[Heading], text: str) -> list[Heading]:
    scores: list[float] = []
    before: list[int | None] = []
    best, opening = None, len(text) - len(text.lstrip())
    for at, heading in enumerate(found):
        options: list[tuple[float, int | None]] = [(0 if heading.start <= opening else JUMPS, None)]
        for earlier in {*range(max(at - LOOK_BACK, 0), at), *([] if best is None else [best])}:
            if found[earlier].end <= heading.start and (fit := _fit(found[earlier], heading)):
                options.append((scores[earlier] + fit, earlier))
        score, link = max(options, key=lambda option: (option[0], option[1] or 0))
        scores.append(score + _worth(heading))
        before.append(link)
        if scores[at] > (0 if best is None else scores[best]):
            best = at
    chosen = []
    while best is not None:
        chosen.append(found[best])
        best = before[best]
    return chosen[::-1]


def _worth(heading: Heading) -> float:
    if heading.marked:
        return 6
    if heading.doubtful:
        return -1
    return (1 if heading.title else 0.5) + 0.4 * heading.named


def _fit(earlier: Heading, later: Heading) -> float | None:
    old, new = earlier.number, later.number
    if new <= old:
        may_restart = max(new) <= 1 and not 100 <= old[0] < ANNEX
        return RESTARTS if later.marked or may_restart else None
    depth = next(at for at, part in enumerate(new) if at == len(old) or part != old[at])
    step = new[depth] - (old[depth] if depth < len(old) else 0)
    if step > 3 or max(new[depth + 1 :], default=0) > 1:
        return JUMPS
    return FOLLOWS if step <= 1 else SKIPS


def _is_part(heading: Heading, whole: Heading) -> bool:
    size = len(whole.number)
    return len(heading.number) > size and heading.number[:size] == whole.number
