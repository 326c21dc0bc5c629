"""Spread jobs over the cores, with processes that end when this process does."""

import gc
import itertools
import multiprocessing
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, ProcessPoolExecutor, wait
from typing import Any, TypeVar

from svmkit.model.errors import GraderFault

Job = TypeVar("Job")

_work: Callable[[Any], Any]


def cores() -> int:
    """The number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spread(
    make: Callable[[], Callable[[Job], Any]], jobs: Iterable[Job], processes: int | None = None
) -> Iterator[tuple[Job, Any]]:
    """Yield (job, result) as each is done. Each process calls `make` once, to get its function."""
    processes, jobs = processes or cores(), iter(jobs)
    context = multiprocessing.get_context("spawn")
    stop, stop_now = context.Pipe(duplex=False)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with ProcessPoolExecutor(processes, context, _start, (make, stop)) as pool:
        running: dict[Any, Job] = {}
        try:
            while True:
                for job in itertools.islice(jobs, 4 * processes - len(running)):
                    running[pool.submit(_do, job)] = job
                if not running:
                    return
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()
        except BrokenExecutor:
            raise GraderFault(
                "a grading process was killed; is the machine out of memory?"
            ) from None
        finally:
            if running:
                stop_now.close()


def _start(make: Callable[[], Callable[[Any], Any]], stop: Any) -> None:
    global _work

    def end_with_parent() -> None:
        stop.poll(None)  # returns when the other end is closed, by its owner or by its death
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    if hasattr(os, "setsid"):
        os.setsid()  # Ctrl-C is for the parent to handle
    _work = make()
    gc.freeze()  # or the collector walks all of that, again and again


def _do(job: Any) -> Any:
    return _work(job)
