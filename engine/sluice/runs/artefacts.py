"""A run as `output` stores it: sorted keys, a format number, no clock and no random id."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from typing import Literal

import msgspec

from sluice.knowledge.project import Project
from sluice.models import Model
from sluice.proposals.approach import Mandate
from sluice.proposals.proposal import Outcome, Proposal
from sluice.validator import CALCULATION
from sluice.validator.totals import Package
from sluice_gate.layout import FORMAT


class Recall(Model):
    verdicts: int = 0
    unkeyed: tuple[str, ...] = ()
    """Verdict files that could not be tied to a proposal."""
    inbox: dict[str, str] = {}  # noqa: RUF012
    """The SHA-256 of each inbox file that was used."""
    inbox_skipped: dict[str, str] = {}  # noqa: RUF012
    """Each other inbox file, with the reason."""


class Record(Model):
    """`run.json`: everything that went into a run."""

    format: int = FORMAT
    calculation: int = CALCULATION
    run: str
    wiki: str
    output: str
    project: str
    currency: str
    terms: Project
    """With the pin of each library."""
    schedule_total: Decimal
    mandate: Mandate | None
    max_proposals: int | None
    dimensions: tuple[str, ...]
    recall: Recall
    proposer: str
    models: dict[str, str]
    """By role. `embedding` is the model that ranked lines and clauses."""
    caps: dict[str, int]
    tokens: int
    lacks: tuple[str, ...]
    """What the run had to do without."""


class Stop(Model):
    """Why a run ended: `finished`, the name of a cap, `interrupt` or `environment`."""

    kind: str = "finished"
    limit: int | None = None
    observed: int | None = None
    detail: str = ""


class Row(Model):
    approach: str
    text: str
    status: Literal[
        "proposed",
        "same measure",
        "withdrawn",
        "superseded",
        "stale",
        "out of scope",
        "over the limit",
        "not reached",
    ]
    proposal: str | None = None
    outcome: Outcome | None = None
    reason: str | None = None


class Coverage(Model):
    """One row for each approach, so that none can go missing unseen."""

    format: int = FORMAT
    rows: tuple[Row, ...]
    stop: Stop


@dataclass(frozen=True)
class Run:
    record: Record
    coverage: Coverage
    package: Package
    proposals: Mapping[str, Proposal]
    """By id, in the order of the coverage."""
    transcripts: Mapping[str, bytes] = field(default_factory=dict)
    """A model's debates, tool calls and unparsed replies, by path in the run's folder."""

    @property
    def id(self) -> str:
        return self.record.run

    @cached_property
    def packaged(self) -> frozenset[str]:
        return frozenset(self.package.design.proposals + self.package.price.proposals)

    def by_approach(self) -> Iterator[tuple[str, Proposal]]:
        """Two approaches that come to the same measure give the same proposal."""
        for row in self.coverage.rows:
            if row.proposal:
                yield row.approach, self.proposals[row.proposal]


def as_bytes(value: Model) -> bytes:
    compact = msgspec.json.encode(value.model_dump(mode="json"), order="sorted")
    return msgspec.json.format(compact, indent=1) + b"\n"
