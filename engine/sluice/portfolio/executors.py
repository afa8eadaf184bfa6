"""Where jobs are done: in processes on this machine, or on a cluster."""

from functools import partial
from pathlib import Path
from typing import Protocol, Self

from sluice.portfolio.folder import cores, opened
from sluice.portfolio.jobs import Job, Result
from sluice.portfolio.processes import Processes


class Executor(Protocol):
    @property
    def slots(self) -> int:
        """How many at a time."""

    def do(self, job: Job, bundle: Path) -> Result:
        """Wait for the result. A job is started once at most: if it is lost, raise WorkerLost."""

    def __enter__(self) -> Self: ...

    def __exit__(self, *_: object) -> None: ...


class Local(Processes):
    def do(self, job: Job, bundle: Path) -> Result:
        return self.call(partial(_in_place, job, bundle))


def _in_place(job: Job, bundle: Path) -> Result:
    return job.do(opened(bundle))


def executor(slots: int | None, scheduler: str | None, origin: str | None) -> Executor:
    if scheduler is None:
        return Local(slots or cores())
    from sluice.portfolio.cluster import Cluster

    return Cluster(scheduler, origin or "", slots)
