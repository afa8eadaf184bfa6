"""Jobs on a Dask cluster. A worker fetches the bundle, runs it, and pushes what it recorded."""

import hashlib
import tempfile
import threading
import time
import uuid
from collections.abc import Mapping
from concurrent.futures import CancelledError
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

from okf_tools.errors import BadInput, EnvironmentFailed, ExpectedError, GitFailed
from okf_tools.git import Repo
from sluice.extras import extra
from sluice.knowledge import libraries
from sluice.portfolio.folder import opened
from sluice.portfolio.jobs import Job, Result
from sluice.portfolio.processes import WorkerLost
from sluice.review.syncing import sync
from sluice_gate.layout import OUTPUT

with extra("dask"):
    import distributed

_Client: Any = distributed.Client
PATIENCE = 30
"""Seconds to wait for a scheduler, or for a cluster that has no worker."""

_ONE_AT_A_TIME = threading.Lock()
"""A worker's threads share its copies of the libraries, and one interpreter."""


class Cluster:
    def __init__(self, scheduler: str, origin: str = "", slots: int | None = None) -> None:
        """`origin` goes before each bundle's absolute path, to make the URL that workers fetch."""
        self._origin = origin
        try:
            self._client: Any = _Client(scheduler, timeout=PATIENCE, set_as_default=False)
        except (OSError, ValueError) as error:
            kind = BadInput if isinstance(error, ValueError) else EnvironmentFailed
            raise kind(f"Cannot use the Dask scheduler at {scheduler}: {error}") from None
        self._staffed_at = time.monotonic()
        try:
            while not (workers := self._workers()):
                time.sleep(0.2)
        except BaseException:
            self._client.close()
            raise
        self.slots = slots or workers

    def do(self, job: Job, bundle: Path) -> Result:
        repo = opened(bundle)
        shelves = {
            each.name: self._url(libraries.place(each, repo)) for each in libraries.in_use(repo)
        }
        key = f"sluice-{bundle.name}-{uuid.uuid4().hex}"
        task = partial(_once, key, version("okf-sluice"), job, self._url(bundle), shelves)
        future = self._client.submit(task, key=key)
        try:
            while not _ends_within(future, seconds=1):
                self._workers()
            result: Result = future.result()
        except distributed.KilledWorker, CancelledError:
            raise WorkerLost("Its Dask worker or the scheduler ended part-way.") from None
        finally:
            future.release()
        return result

    def _url(self, folder: Path) -> str:
        return self._origin + folder.as_posix()

    def _workers(self) -> int:
        """How many there are. Dask itself would wait for one for ever."""
        count = len(self._client.nthreads())
        if count:
            self._staffed_at = time.monotonic()
        elif time.monotonic() - self._staffed_at > PATIENCE:
            raise EnvironmentFailed("The cluster has no worker. Start one with `dask worker`.")
        return count

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()


def _ends_within(future: Any, seconds: int) -> bool:
    try:
        future.exception(timeout=seconds)
    except TimeoutError:
        return False
    return True


def _once(key: str, release: str, job: Job, url: str, shelves: Mapping[str, str]) -> Result:
    """Dask repeats a dead worker's task by itself. Only the pass may, since that costs tokens."""
    if (own := version("okf-sluice")) != release:
        raise BadInput(f"A worker has Sluice {own}, not {release}. Install one release on all.")
    client: Any = distributed.get_client()
    if client.get_metadata(["sluice", key], False):
        raise WorkerLost("Its Dask worker ended part-way. Is memory short?")
    client.set_metadata(["sluice", key], True)
    home = Path(distributed.get_worker().local_directory)
    with _ONE_AT_A_TIME, tempfile.TemporaryDirectory(dir=home) as folder:
        repo = _fetched(url, Path(folder))
        for name, source in shelves.items():
            copy = _fetched(source, home / hashlib.sha256(source.encode()).hexdigest()[:16])
            repo.run("config", f"sluice.library.{name}", str(copy.root))
        return job.do(repo, partial(_push, repo, url))


def _fetched(url: str, folder: Path) -> Repo:
    """A copy with nothing checked out, and no remote, which would change how runs are named."""
    repo = Repo(folder) if (folder / ".git").exists() else Repo.create(folder, "nothing")
    try:
        repo.run("fetch", "--quiet", "--no-tags", "--", url, "+refs/heads/*:refs/heads/*")
    except GitFailed as error:
        raise BadInput(f"A worker cannot fetch {url}; see --origin. {error.stderr}") from None
    return repo


def _push(repo: Repo, url: str, review: str | None) -> None:
    try:
        repo.run("push", "--quiet", "--atomic", "--", url, *filter(None, (OUTPUT, review)))
    except GitFailed:
        # Someone else has appended to `output` meanwhile.
        repo.run("remote", "add", "--", "origin", url)
        try:
            sync(repo)
        except ExpectedError as error:
            raise EnvironmentFailed(f"A worker cannot push its run to {url}. {error}") from None
