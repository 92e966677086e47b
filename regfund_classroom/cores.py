"""Use every core."""

import multiprocessing
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
ONE_THREAD = {"MKL_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(job: Callable[[Path], T], paths: Sequence[Path]) -> Iterator[T]:
    """The job's result for each path, in order."""
    if len(paths) == 1:
        yield job(paths[0])
        return
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(usable_cores(), context, _keep_to_one_thread) as pool:
        yield from pool.map(job, paths)


def _keep_to_one_thread() -> None:
    """Every core is taken, so a library's threads would only spin and wait for each other."""
    os.environ.update(ONE_THREAD)
