"""The expert-reviewer persona: it applies the table of rules in its Agent Skill."""

import re
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass
from decimal import Decimal

from sluice.proposals.proposal import Proposal, Saving
from sluice.resources import SHARED
from sluice.runs.artefacts import Run

ADDRESS = "expert-reviewer@persona.invalid"
SKILL = SHARED / "skills" / "expert-reviewer" / "SKILL.md"

_ROW = re.compile(r"^\| `(.+?)` \| (\w+) \| (.+) \|$", re.MULTILINE)


@dataclass(frozen=True)
class _Draft:
    proposal: Proposal
    saving: Saving
    schedule_total: Decimal
    judged_lines: Set[str]


_CONDITIONS: dict[str, Callable[[_Draft], bool]] = {
    "same lines": lambda d: any(line.line in d.judged_lines for line in d.proposal.lines),
    "small": lambda d: d.saving.nominal * 1000 < d.schedule_total,
    "may lose": lambda d: d.saving.p10 <= 0,
    "assumed": lambda d: d.proposal.assumed,
    "otherwise": lambda d: True,
}


@dataclass(frozen=True)
class Opinion:
    id: str
    decision: str
    rationale: str
    adjusted_saving: Decimal | None


def opinions(run: Run) -> Iterator[Opinion]:
    """One for each draft that the persona does not leave pending."""
    rules = _ROW.findall(SKILL.read_text(encoding="utf-8"))
    judged: set[str] = set()
    for proposal in run.proposals.values():
        if proposal.saving and proposal.outcome == "validated" and not proposal.judged:
            draft = _Draft(proposal, proposal.saving, run.record.schedule_total, judged)
            _, decision, rationale = next(rule for rule in rules if _CONDITIONS[rule[0]](draft))
            if decision != "pending":
                adjusted = draft.saving.p10 if decision == "approved_with_adjustment" else None
                yield Opinion(proposal.id, decision, rationale, adjusted)
                judged.update(line.line for line in proposal.lines)
