"""What a run remembers: verdicts that bind it, and verdicts that only advise it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import product
from typing import Self

from sluice.knowledge.feedback import page_name
from sluice.knowledge.wiki import Wiki
from sluice.proposals.identity import wording_of
from sluice.proposals.proposal import Earlier, Proposal
from sluice.review.standing import Ruling
from sluice_gate.schedule import Line
from sluice_gate.verdict import APPROVALS, Verdict

MOST_RECALLED = 3
"""For each candidate, so that a prompt does not grow with the record."""


@dataclass(frozen=True)
class Precedent:
    """A verdict with the proposal that it was given on."""

    verdict: Earlier
    proposal: Proposal
    realised: Decimal | None = None
    """What the ledger says that it came to."""

    @classmethod
    def of(
        cls,
        verdict: Verdict,
        proposal: Proposal,
        human: bool,
        source: str,
        realised: Decimal | None = None,
    ) -> Self:
        fields = ("decision", "reviewer", "rationale", "category", "adjusted_saving")
        said = {name: getattr(verdict, name) for name in fields}
        earlier = Earlier(**said, id=proposal.id, text=proposal.text, human=human, source=source)
        return cls(earlier, proposal, realised)

    @property
    def is_local(self) -> bool:
        """Whether its line numbers are this project's."""
        return self.verdict.source in ("record", "inbox")


@dataclass(frozen=True)
class Memory:
    standing: Mapping[str, Ruling] = field(default_factory=dict)
    """This project's own verdicts, oldest first. Only these set a figure or hold back a draft."""
    precedents: Sequence[Precedent] = ()

    def binding(self, measure_id: str, wiki: Wiki) -> Ruling | None:
        """The verdict on this very measure, while its lines and currency are as the expert saw."""
        ruling = self.standing.get(measure_id)
        if ruling is None or ruling.verdict.meta.get("currency") != wiki.project.money.code:
            return None
        unchanged = all(wiki.schedule.get(line.line) == line for line in ruling.proposal.lines)
        return ruling if unchanged else None

    @cached_property
    def superseded(self) -> Mapping[str, Ruling]:
        """Approvals whose idea a later review approved again on one of their lines, with that one.

        Two measures are one idea when they have the same method or the same words.
        """
        latest: dict[tuple[str, str], Ruling] = {}
        found = {}
        for ruling in reversed([r for r in self.standing.values() if r.decision in APPROVALS]):
            seen = ruling.proposal
            ideas = filter(None, (page_name(seen.method or ""), wording_of(seen)))
            for place in product(ideas, [line.line for line in seen.lines] or [""]):
                if latest.setdefault(place, ruling).run != ruling.run:
                    found[ruling.id] = latest[place]
        return found

    def similar(self, lines: Iterable[Line], method: str | None, own: str = "") -> list[Earlier]:
        """Verdicts on this measure, its lines, items or method: closest first, then latest."""
        closeness: dict[int, int] = defaultdict(int)
        for key, weight in _keys(lines, method, own, local=True).items():
            for at in self._index.get(key, ()):
                closeness[at] += weight
        ranked = sorted(closeness, key=lambda at: (-closeness[at], -at))
        return [self.precedents[at].verdict for at in ranked[:MOST_RECALLED]]

    @cached_property
    def _index(self) -> Mapping[tuple[str, str], list[int]]:
        index = defaultdict(list)
        for at, earlier in enumerate(self.precedents):
            judged = earlier.proposal
            for key in _keys(judged.lines, judged.method, judged.id, earlier.is_local):
                index[key].append(at)
        return index


def standing_of(earlier: Iterable[Earlier]) -> float:
    """How far to trust a candidate in the ranking: each rejection of its like halves it."""
    return 0.5 ** sum(verdict.decision == "rejected" for verdict in earlier)


def family(line: Line) -> str:
    """Lines are alike when their codes start alike, such as 203-02000 and 203-02070."""
    return re.split(r"\W", line.code)[0][:4]


def _keys(
    lines: Iterable[Line], method: str | None, measure_id: str, local: bool
) -> dict[tuple[str, str], int]:
    keys = {("id", measure_id): 1000, ("method", method or ""): 1}
    for line in lines:
        keys["line", line.line if local else ""] = 4
        keys["item", f"{line.code} {line.description}".strip()] = 2
    return {key: weight for key, weight in keys.items() if key[1]}
