"""Which pending drafts a later run has made pointless to judge."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from okf_tools.errors import BadInput
from sluice.review.desk import Desk, Draft
from sluice.runs import store
from sluice.runs.artefacts import Coverage, Row
from sluice_gate.layout import run_path


class LaterRuns:
    def __init__(self, desk: Desk, drafts: Iterable[Draft]) -> None:
        self._desk = desk
        self._drafted = {(draft.review.run, draft.id) for draft in drafts}
        self._rows: dict[str, tuple[Row, ...]] = {}

    def overtake(self, draft: Draft) -> bool:
        """Whether the measure has since been judged, drafted again, corrected or withdrawn.

        A reopened draft waits all the same.
        """
        verdict = draft.verdict
        if not (verdict and verdict.pending and verdict.run in self._runs[:-1]):
            return False
        later = self._runs[self._runs.index(verdict.run) + 1 :]
        if self._desk.overtaken_by(verdict) or any(
            (run, draft.id) in self._drafted for run in later
        ):
            return True
        own = {
            (row.approach, row.text) for row in self._of(verdict.run) if row.proposal == draft.id
        }
        return any(
            row.status == "withdrawn" or (row.outcome == "validated" and row.proposal != draft.id)
            for run in later
            for row in self._of(run)
            if (row.approach, row.text) in own and not verdict.replaces
        )

    @cached_property
    def _runs(self) -> list[str]:
        return store.run_ids(self._desk.repo, self._desk.output)

    def _of(self, run: str) -> tuple[Row, ...]:
        if run not in self._rows:
            self._rows[run] = ()
            with suppress(BadInput):  # a damaged run hides no draft
                path = run_path(run, "coverage.json")
                self._rows[run] = store.read(
                    self._desk.repo, self._desk.output, path, Coverage
                ).rows
        return self._rows[run]
