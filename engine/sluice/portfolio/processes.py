"""Worker processes on this machine. One that dies takes only its own call with it."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from queue import LifoQueue
from typing import Self

from okf_tools.errors import EnvironmentFailed
from sluice.portfolio.folder import cores, each


class WorkerLost(EnvironmentFailed):
    """A worker ended part-way. What it did until then is unknown."""


class Processes:
    """Each starts when it is first needed, and keeps its parsed libraries between calls."""

    def __init__(self, slots: int) -> None:
        self.slots = slots
        self._idle: LifoQueue[ProcessPoolExecutor | None] = LifoQueue()
        for _ in range(slots):
            self._idle.put(None)

    def call[T](self, work: Callable[[], T]) -> T:
        """Wait for a free process, and then for its answer. Any thread may call this."""
        process = self._idle.get()
        try:
            # A pool of one each: a larger pool fails all of its calls when any process dies.
            process = process or ProcessPoolExecutor(
                1, multiprocessing.get_context("spawn"), _start
            )
            return process.submit(_interruptibly, work).result()
        except BrokenProcessPool:
            process = None
            raise WorkerLost("Its worker process ended part-way. Is memory short?") from None
        finally:
            self._idle.put(process)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for _slot in range(self.slots):
            if process := self._idle.get():
                process.shutdown()


def apart[T, R](work: Callable[[T], R], items: Sequence[T], few: int) -> Iterator[R]:
    """`map` on every core. For `few` items, processes would take longer to start."""
    if len(items) <= few:
        yield from map(work, items)
        return
    with Processes(cores()) as processes:
        yield from each(lambda item: processes.call(partial(work, item)), items)


def _start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The workers fill the cores already, and idle BLAS threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _interruptibly[T](work: Callable[[], T]) -> T:
    """Ctrl-C reaches a run, which records what it has. An idle worker ignores it."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return work()
    except KeyboardInterrupt:
        raise WorkerLost("It was interrupted.") from None
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
