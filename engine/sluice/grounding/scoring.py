"""How well a run's proposals are grounded, by a key that gives each approach's right answer."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from pydantic import model_validator

from okf_tools.errors import BadInput
from sluice.grounding.citing import constrains
from sluice.models import Model, OneOrMore
from sluice.proposals.approach import Mandate
from sluice.proposals.proposal import Proposal
from sluice.runs.artefacts import Run

Result = Literal["grounded", "wrong", "missed", "refused"]


class Answer(Model):
    codes: OneOrMore[str] = ()
    """Each lowered line's code starts with one of these."""
    lines: OneOrMore[str] = ()
    """Or it is one of these lines, for a schedule without codes."""
    sections: OneOrMore[str] = ()
    """The clause's ref is one of these, or lies under one."""
    refuse: bool = False
    """The schedule has nothing to save on."""
    text: str = ""
    """The approach, as a reminder."""

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        given = (bool(self.codes or self.lines), bool(self.sections))
        if given != (not self.refuse, not self.refuse):
            raise ValueError(
                "give `sections` with `codes` or `lines`, or else only `refuse = true`"
            )
        return self

    def judge(self, proposal: Proposal | None) -> Result:
        if proposal is None or not (proposal.outcome == "validated" or proposal.needs == "price"):
            return "refused" if self.refuse else "missed"
        clause = proposal.requirement
        is_right = (
            bool(proposal.lines)
            and all(
                at.code.startswith(self.codes) or at.line in self.lines for at in proposal.lines
            )
            and clause is not None
            and any(_lies_under(clause.ref, section) for section in self.sections)
            and constrains(clause.title)
        )
        return "grounded" if is_right else "wrong"


@dataclass(frozen=True)
class Mark:
    approach: str
    text: str
    answer: Answer
    proposal: Proposal | None

    @property
    def result(self) -> Result:
        return self.answer.judge(self.proposal)

    def as_row(self) -> tuple[str, ...]:
        found = self.proposal
        lines = dict.fromkeys(at.code or at.line for at in found.lines) if found else {}
        ref = found.requirement.ref if found and found.requirement else ""
        return (self.approach, self.result, " ".join(lines), ref, self.text)

    def as_json(self) -> dict[str, object]:
        found = self.proposal
        return {
            "approach": self.approach,
            "text": self.text,
            "result": self.result,
            "outcome": found.outcome if found else None,
            "lines": [{"line": at.line, "code": at.code} for at in found.lines] if found else [],
            "ref": found.requirement.ref if found and found.requirement else None,
        }


def load_key(path: Path, mandate: Mandate) -> dict[str, Answer]:
    """The answers by approach. The key and the mandate must name the same approaches."""
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise BadInput(f"{path} cannot be read as TOML: {error}.") from None
    if odd := sorted(tables.keys() ^ {approach.id for approach in mandate.approach}):
        raise BadInput(
            f"{path} needs one table for each approach of the mandate, and no other. "
            f"They differ in {', '.join(odd[:10])}."
        )
    return {name: Answer.read(table, f"{path}, [{name}]") for name, table in tables.items()}


def mark(mandate: Mandate, key: Mapping[str, Answer], run: Run) -> list[Mark]:
    taken_up = {(row.approach, row.text) for row in run.coverage.rows}
    for approach in mandate.approach:
        if (approach.id, approach.text) not in taken_up:
            raise BadInput(
                f"Run {run.id} did not have the approach {approach.id} as this mandate words it. "
                "Name a run of this mandate."
            )
    found = dict(run.by_approach())
    return [Mark(one.id, one.text, key[one.id], found.get(one.id)) for one in mandate.approach]


def totals(marks: Iterable[Mark]) -> dict[str, int]:
    """`wrong` includes what was put forward where there was nothing to save on."""
    counts = Counter(
        name
        for one in marks
        for name in (one.result, "to_refuse" if one.answer.refuse else "to_ground")
    )
    names = ("grounded", "to_ground", "wrong", "missed", "refused", "to_refuse")
    return {name: counts[name] for name in names}


def _lies_under(ref: str, section: str) -> bool:
    """203.09 lies under 203, and 2030.1 does not."""
    return bool(re.match(rf"{re.escape(section)}(?!(?<=\d)\d)", ref))
