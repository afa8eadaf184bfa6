"""What experts have said, folded into an agent's context. Verdicts have no other way in."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from agent_framework import ContextProvider, SessionContext

from sluice.agents.prompts import prompt
from sluice.navigation.excerpts import clip
from sluice.proposals.proposal import Earlier
from sluice.runs.bench import Bench, Brief
from sluice_gate.schedule import Line

_MOST_NOTES = 3
_LONGEST = 400


class Recall(ContextProvider):
    """Its size is bounded, however long the record grows."""

    def __init__(self, brief: Brief, bench: Bench) -> None:
        super().__init__("recall")
        self._brief = brief
        self._bench = bench

    async def before_run(self, *, context: SessionContext, **_: Any) -> None:
        lead = self._brief.lead
        lines = tuple(dict.fromkeys(chain(lead.lines, *lead.candidates)))
        if verdicts := self._bench.recall(lead) or self._bench.recall(replace(lead, lines=lines)):
            told = prompt("recall", verdicts="\n".join(map(_told, verdicts)))
            context.extend_instructions(self.source_id, told)
        if notes := list(self._notes(lines))[-_MOST_NOTES:]:
            context.extend_instructions(self.source_id, prompt("notes", notes="\n".join(notes)))

    def _notes(self, lines: Sequence[Line]) -> Iterator[str]:
        """Those on the whole project first, so that they are the first to be left out."""
        pages = self._bench.wiki.feedback("context")
        for page in sorted(pages, key=lambda page: bool(page.approach or page.lines or page.codes)):
            if page.concerns_any(self._brief.approach.id, lines):
                yield f"- {_ends(page.text)}"


def _told(verdict: Earlier) -> str:
    standing = " (unconfirmed advice)" if verdict.source == "inbox" else ""
    decision = verdict.decision.replace("_", " ")
    return f"- “{clip(verdict.text, 120)}” was {decision}{standing}: {_ends(verdict.rationale)}"


def _ends(text: str) -> str:
    """People put their point first or last."""
    text = clip(text, len(text))
    half = _LONGEST // 2
    return text if len(text) <= _LONGEST else f"{text[:half]} … {text[-half:]}"
