"""The steps that both imports share: read the bundle's terms, then commit with fresh indexes."""

from collections.abc import Callable
from typing import Protocol

from okf_tools import indexes
from okf_tools.bundle import Bundle, Snapshot
from okf_tools.git import Edits, Repo
from sluice.costs.money import Currency
from sluice.knowledge.project import Project
from sluice.tables import HEADERS, Vocabulary, vocabulary
from sluice_gate.layout import VERDICTS, WIKI, branch_tip


class Planned(Protocol):
    @property
    def edits(self) -> Edits: ...


def terms(repo: Repo) -> tuple[Currency, Vocabulary]:
    bundle = Snapshot.at(repo, branch_tip(repo, WIKI))
    return Project.of(bundle).money, vocabulary(bundle.read(HEADERS))


def with_indexes(bundle: Bundle, edits: Edits) -> Edits:
    return {**edits, **indexes.refreshed(bundle, edits, unindexed=[VERDICTS])}


def commit[P: Planned](
    repo: Repo, message: str, plan: Callable[[Bundle], P], dry_run: bool
) -> tuple[P, bool]:
    """What `plan` made of the wiki's tip, and whether that moved the wiki."""
    plans: list[tuple[str | None, P]] = []

    def edits(tip: str | None) -> Edits:
        plans.append((tip, plan(Snapshot.at(repo, tip or WIKI))))
        return plans[-1][1].edits

    if dry_run:
        return plan(Snapshot.at(repo, WIKI)), False
    new = repo.append(WIKI, message, edits)
    old, planned = plans[-1]
    return planned, new != old
