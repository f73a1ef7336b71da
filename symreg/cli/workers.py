"""Share some calls among processes that end when the command does."""

from __future__ import annotations

import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from symreg.cli.garbage import seldom_collected
from symreg.errors import SymregError

T = TypeVar("T")
_MOST = 8


def cores() -> int:
    """How many processes are worth starting."""
    return min(_MOST, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)


def results(calls: Iterable[Callable[[], T]], workers: int) -> Iterator[T]:
    """In the order of the calls, each of which must pickle."""
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, initializer=_start)
    try:
        for future in [pool.submit(_run, call) for call in calls]:
            yield future.result()
    except BrokenExecutor:
        hint = "It may have run out of memory. Do less at a time."
        raise SymregError("a process ended before its work was done", hint=hint) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _run(call: Callable[[], T]) -> T:
    with seldom_collected():
        return call()


def _start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker at once, with no traceback
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker whose parent was killed would wait for ever, and hold its output open."""
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
