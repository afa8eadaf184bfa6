"""One project's way through a pass. Whatever goes wrong with it ends here, as its row."""

import traceback
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from okf_tools.errors import BadInput, EnvironmentFailed, ExpectedError, Refused
from sluice.agents.launching import explain
from sluice.portfolio.executors import Executor
from sluice.portfolio.folder import second_copy
from sluice.portfolio.jobs import Job, Result
from sluice.portfolio.processes import WorkerLost
from sluice.portfolio.survey import Standing, survey

ATTEMPTS = 3
"""At one project, where its worker keeps dying."""

Status = Literal["ran", "up to date", "capped", "failed", "not run", "no schedule"]


@dataclass
class Row:
    bundle: Path
    status: Status = "not run"
    standing: Standing | None = None
    result: Result | None = None
    tokens: int = 0
    """Spent here, by earlier attempts too. A run that was lost counts as its whole cap."""
    attempts: int = 0
    error: str | None = None
    exit_code: int = 0

    @property
    def cap(self) -> int:
        return self.standing.cap if self.standing else 0

    def look(self, job: Job) -> Row:
        try:
            self.standing = survey(self.bundle, job)
        except Exception as error:
            self._fail(error)
            return self
        if self.standing is None:
            self.status = "no schedule"
            return self
        self.tokens = max(self.tokens, self.standing.spent)
        if self.standing.done:
            self._take(self.standing.done, "ran" if self.attempts else "up to date")
        return self

    def attempt(self, job: Job, executor: Executor) -> None:
        """Leaves the status `not run` where another attempt may get further."""
        self.attempts += 1
        try:
            result = self._metered(job, executor)
            if result.stop.kind == "interrupt":
                raise WorkerLost(f"Run {result.run} was interrupted.")
            self._take(result, "ran")
        except WorkerLost as error:
            # It may have recorded its run before it ended.
            if self.look(job).status == "not run" and self.attempts >= ATTEMPTS:
                self._fail(error)
        except Exception as error:
            self._fail(error)

    def excuse(self) -> None:
        """Ctrl-C also ends the git processes under a run, which is no fault of its project."""
        if self.exit_code == EnvironmentFailed.exit_code:
            self.status, self.error, self.exit_code = "not run", None, 0

    def give_way_to(self, first: Row) -> None:
        self.standing = self.result = None
        self._fail(BadInput(second_copy(first.bundle.name)))

    def _metered(self, job: Job, executor: Executor) -> Result:
        """The run counts as its whole cap until it says what it took."""
        if not (self.standing and self.cap):
            return executor.do(job, self.bundle)
        hold = self.standing.hold
        hold.note(self.bundle, self.cap)
        self.tokens += self.cap
        try:
            result = executor.do(job, self.bundle)
        except BadInput:  # found before any model is called
            self.tokens -= self.cap
            hold.note(self.bundle, 0)
            raise
        self.tokens += result.tokens - self.cap
        hold.note(self.bundle, 0)
        return result

    def _take(self, result: Result, status: Status) -> None:
        stop = result.stop
        if stop.kind == "finished" or stop.limit is not None:
            self.result, self.status = result, status if stop.limit is None else "capped"
        else:
            self._fail(EnvironmentFailed(explain(stop)))

    def _fail(self, error: Exception) -> None:
        expected = isinstance(error, ExpectedError | OSError)
        self.status = "failed"
        self.error = str(error) if expected else "".join(traceback.format_exception(error))
        ours = isinstance(error, BadInput | Refused)
        self.exit_code = Refused.exit_code if ours else EnvironmentFailed.exit_code
