"""Work spread over the cores that BLAS would have used."""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

# BLAS's thread count belongs to the process, so one caller at a time may borrow its cores.
_CORES = threading.Lock()
# How many cores this thread has borrowed and is not using yet.
_OWN = threading.local()
# With fewer columns BLAS stays on one thread anyway; with more, its threads beat ours.
_NARROW, _WIDE = 16, 600
_AS_IS = nullcontext()


@cache
def _find_blas_libraries() -> list[Any]:
    import scipy.linalg  # noqa: F401  (it brings a second BLAS, which must be seen too)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas").lib_controllers


@contextmanager
def _borrow_cores() -> Iterator[None]:
    """Keep BLAS to one thread, and let `map_on_threads` use the others.

    After any call that they serve, BLAS's threads spin for a while, and would fight ours.
    """
    if not _CORES.acquire(blocking=False):
        yield
        return
    counts = {library: library.get_num_threads() for library in _find_blas_libraries()}
    try:
        for library in counts:
            library.set_num_threads(1)
        # Some builds of BLAS ignore a limit set from another thread than the main one.
        # They then keep the cores, and `map_on_threads` uses one thread.
        obeyed = all(library.get_num_threads() == 1 for library in counts)
        _OWN.workers = max(counts.values(), default=1) if obeyed else 1
        yield
    finally:
        _OWN.workers = 0
        for library, count in counts.items():
            library.set_num_threads(count)
        _CORES.release()


def limit_blas(width: int, many_rows: bool = False) -> AbstractContextManager[None]:
    """Borrow the cores, unless BLAS would not wake its threads or is better off with them."""
    wanted = (many_rows or width >= _NARROW) and width < _WIDE
    return _borrow_cores() if wanted and not _CORES.locked() else _AS_IS


def map_on_threads(function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """`map`, on as many threads as BLAS is allowed, so that joblib's and the user's limits hold."""
    workers = getattr(_OWN, "workers", 0)
    if len(items) < 2 or workers == 1:
        yield from map(function, items)
    elif not workers:
        with _borrow_cores():
            yield from (
                map_on_threads(function, items)
                if getattr(_OWN, "workers", 0)
                else map(function, items)
            )
    else:
        _OWN.workers = 1
        try:
            yield from _share_with_pool(function, items, _start_pool(workers - 1, os.getpid()))
        finally:
            _OWN.workers = workers


@cache
def _start_pool(size: int, process: int) -> ThreadPoolExecutor:
    """A pool that lasts, as starting a thread costs as much as a pass over a small block.

    `process` gives a forked process its own, since it inherits none of the threads.
    """
    return ThreadPoolExecutor(size, thread_name_prefix="pyglmr")


def _share_with_pool(
    function: Callable[[T], R], items: Sequence[T], pool: ThreadPoolExecutor
) -> Iterator[R]:
    """Map in order, with the caller taking each item that the pool has not started.

    With `pool.map` the caller would sleep, and a fit of 100,000 rows would take 10% longer.
    """
    futures: deque[Future[R]] = deque()
    # Once the main thread has ended, a pool accepts no work, and the caller does it all.
    with suppress(RuntimeError):
        for item in items[1:]:
            futures.append(pool.submit(function, item))
    # Results are handed on as soon as their turn comes, since each may be a large matrix.
    unread: deque[Future[R]] = deque()
    try:
        yield function(items[0])
        for item in items[1:]:
            future = futures.popleft() if futures else Future()
            if future.cancel():
                future = Future()
                future.set_result(function(item))
            unread.append(future)
            while unread and unread[0].done():
                yield unread.popleft().result()
        while unread:
            yield unread.popleft().result()
    finally:
        # After an error, no thread may still be at work when BLAS gets its cores back.
        if started := [future for future in (*unread, *futures) if not future.cancel()]:
            wait(started)
