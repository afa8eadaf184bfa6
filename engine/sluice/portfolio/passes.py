"""A pass: one run in each project, the largest first, until a goal or the budget ends it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from decimal import Decimal
from pathlib import Path
from typing import Literal

from okf_tools.errors import BadInput
from sluice.portfolio.executors import Executor
from sluice.portfolio.folder import each
from sluice.portfolio.goals import Goal
from sluice.portfolio.jobs import Job
from sluice.portfolio.rows import Row

Ending = Literal["finished", "goal", "budget", "interrupt"]


class Pass:
    def __init__(
        self, bundles: Sequence[Path], job: Job, budget: int | None = None, goal: Goal | None = None
    ) -> None:
        """Finds out where each project stands, and refuses a pass that cannot start."""
        job.check()
        self.job, self.budget, self.goal = job, budget, goal
        self.rows = _surveyed(bundles, job)
        self.waiting = [row for row in self.rows if row.status == "not run"]
        self.waiting.sort(key=lambda row: -row.standing.total if row.standing else 0)
        self.ending: Ending = "finished"
        self._committed = sum(row.tokens for row in self.rows)
        """Tokens spent, and the whole cap of each run under way."""
        costs: dict[str, Decimal] = defaultdict(Decimal)
        for standing in filter(None, (row.standing for row in self.rows)):
            costs[standing.currency] += standing.total
        self.targets = goal.targets(costs) if goal and costs else {}
        self._to_save = dict(self.targets)
        for row in self.rows:
            self._count(row)
        if self.has_work and not any(map(self._is_funded, self.waiting)):
            spent = f", of which {self._committed:,} are spent," if self._committed else ""
            raise BadInput(
                f"A budget of {budget:,} tokens{spent} cannot fund one run, which may take "
                f"{min(row.cap for row in self.waiting):,}. Raise --budget, or lower --max-tokens."
            )
        self._conclude()

    @property
    def goal_reached(self) -> bool:
        return bool(self.targets) and all(rest <= 0 for rest in self._to_save.values())

    @property
    def has_work(self) -> bool:
        return bool(self.waiting) and not self.goal_reached and self.ending != "interrupt"

    def run(self, executor: Executor, tell: Callable[[Row], None]) -> None:
        """`tell` hears of each project as it ends. Runs under way are always waited for."""
        running: dict[Future[None], tuple[Row, int]] = {}
        with ThreadPoolExecutor(executor.slots) as threads:
            while True:
                try:
                    while len(running) < executor.slots and (row := self._start_next()):
                        held = row.tokens + row.cap
                        running[threads.submit(row.attempt, self.job, executor)] = row, held
                    if not running:
                        break
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        self._settle(*running.pop(future), tell)
                except KeyboardInterrupt:
                    if self.ending == "interrupt":
                        raise
                    self.ending = "interrupt"
        self._conclude()

    def _start_next(self) -> Row | None:
        row = next(filter(self._is_funded, self.waiting), None) if self.has_work else None
        if row:
            self.waiting.remove(row)
            self._committed += row.cap
        return row

    def _is_funded(self, row: Row) -> bool:
        return self.budget is None or self._committed + row.cap <= self.budget

    def _settle(self, row: Row, held: int, tell: Callable[[Row], None]) -> None:
        self._committed += row.tokens - held
        self._count(row)
        if self.ending == "interrupt":
            row.excuse()
        if row.status == "not run":
            self.waiting.insert(0, row)
        else:
            tell(row)

    def _count(self, row: Row) -> None:
        if self.goal and row.result and row.standing and row.standing.currency in self._to_save:
            self._to_save[row.standing.currency] -= row.result.savings[self.goal.kind].nominal

    def _conclude(self) -> None:
        if self.ending != "interrupt":
            early: Ending = "goal" if self.goal_reached else "budget"
            self.ending = early if self.waiting else "finished"


def _surveyed(bundles: Sequence[Path], job: Job) -> list[Row]:
    rows = list(each(lambda bundle: Row(bundle).look(job), bundles))
    by_id: dict[str, Row] = {}
    for row in rows:
        if row.standing and (first := by_id.setdefault(row.standing.id, row)) is not row:
            row.give_way_to(first)
    return rows
