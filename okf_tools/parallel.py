"""Spread the parsing of many files over the machine's cores."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from glob import glob
from itertools import batched
from typing import Any

BATCH = 128
MAX_WORKERS = 8

_work: Callable[[Any], Any]


def in_batches[Item, Result](
    work: Callable[[Sequence[Item]], Result], items: Sequence[Item]
) -> Iterator[Result]:
    """`work` done on each batch of `items`, in order. It may be a closure: workers are forked."""
    batches = list(batched(items, BATCH, strict=False))
    # Forking is safe only on Linux and with no other thread, such as a C library's own.
    # It pays from a few batches on.
    can_fork = sys.platform == "linux" and len(glob("/proc/self/task/*")) == 1
    workers = min(os.process_cpu_count() or 1, len(batches) // 3, MAX_WORKERS) if can_fork else 1
    if workers < 2:
        yield from map(work, batches)
        return

    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    with ProcessPoolExecutor(workers, get_context("fork"), _adopt, (work,)) as pool:
        yield from pool.map(_do, batches)


def _adopt(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    gc.disable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers for an interrupt.
    threading.Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    """A worker whose parent was killed would wait for work for ever, and hold its output open."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _do(batch: Sequence[Any]) -> Any:
    return _work(batch)
