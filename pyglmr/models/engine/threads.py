"""Work spread over the cores that BLAS would have used."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

# BLAS's thread count belongs to the process, so one caller at a time may borrow its cores.
_CORES = threading.Lock()
# How many cores this thread has borrowed and is not using yet.
_OWN = threading.local()
_NARROW, _WIDE = 16, 600


@cache
def _libraries() -> list[Any]:
    import scipy.linalg  # noqa: F401  (it brings a second BLAS, which must be seen too)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas").lib_controllers


@cache
def _pool(helpers: int, process: int) -> ThreadPoolExecutor:
    """Starting a thread costs as much as a pass over a small block. A fork has none of these."""
    return ThreadPoolExecutor(helpers, "pyglmr")


@contextmanager
def borrowed_cores() -> Iterator[None]:
    """Keep BLAS to one thread, and let `spread` use the others.

    After any call that they serve, BLAS's threads spin for a while, and would fight ours.
    """
    if not _CORES.acquire(blocking=False):
        yield
        return
    counts = {library: library.get_num_threads() for library in _libraries()}
    try:
        _OWN.workers = max(counts.values(), default=1)
        for library in counts:
            library.set_num_threads(1)
        yield
    finally:
        _OWN.workers = 1
        for library, count in counts.items():
            library.set_num_threads(count)
        _CORES.release()


def blas_for(width: int, many_rows: bool = False) -> AbstractContextManager[None]:
    """Borrow the cores, unless BLAS would not wake its threads or is better off with them."""
    wanted = (many_rows or width >= _NARROW) and width < _WIDE
    return borrowed_cores() if wanted else nullcontext()


def spread(function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """`map`, on as many threads as BLAS is allowed, so that joblib's and the user's limits hold."""
    with borrowed_cores() if len(items) > 1 else nullcontext():
        workers = getattr(_OWN, "workers", 1)
        if min(workers, len(items)) < 2:
            yield from map(function, items)
            return
        _OWN.workers = 1
        try:
            yield from _shared(function, items, _pool(workers - 1, os.getpid()))
        finally:
            _OWN.workers = workers


def _shared(
    function: Callable[[T], R], items: Sequence[T], pool: ThreadPoolExecutor
) -> Iterator[R]:
    """The caller takes each item that no helper has started, so a busy core costs no waiting."""
    futures: list[Future[R]] = [Future(), *(pool.submit(function, item) for item in items[1:])]
    given = 0
    try:
        for position, item in enumerate(items):
            if futures[position].cancel():
                futures[position] = Future()
                futures[position].set_result(function(item))
            while given <= position and futures[given].done():
                yield futures[given].result()
                given += 1
        for future in futures[given:]:
            yield future.result()
    finally:
        wait([future for future in futures[given:] if not future.cancel()])
