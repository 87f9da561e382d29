"""Work spread over the cores that BLAS would have used."""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache, partial
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")

# BLAS's thread count belongs to the process, so one caller at a time may borrow its cores.
_CORES = threading.Lock()
# How many cores this thread has borrowed and is not using yet.
_OWN = threading.local()
_NARROW, _WIDE = 16, 600
_AS_IS = nullcontext()


@cache
def _libraries() -> list[Any]:
    import scipy.linalg  # noqa: F401  (it brings a second BLAS, which must be seen too)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas").lib_controllers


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
        for library in counts:
            library.set_num_threads(1)
        # threadpoolctl may obey one thread alone. From any other, the cores stay with BLAS.
        obeyed = all(library.get_num_threads() == 1 for library in counts)
        _OWN.workers = max(counts.values(), default=1) if obeyed else 1
        yield
    finally:
        _OWN.workers = 0
        for library, count in counts.items():
            library.set_num_threads(count)
        _CORES.release()


def blas_for(width: int, many_rows: bool = False) -> AbstractContextManager[None]:
    """Borrow the cores, unless BLAS would not wake its threads or is better off with them."""
    wanted = (many_rows or width >= _NARROW) and width < _WIDE
    return borrowed_cores() if wanted and not _CORES.locked() else _AS_IS


def spread(function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """`map`, on as many threads as BLAS is allowed, so that joblib's and the user's limits hold."""
    workers = getattr(_OWN, "workers", 0)
    if len(items) < 2 or workers == 1:
        yield from map(function, items)
    elif not workers:
        with borrowed_cores():
            yield from (
                spread(function, items) if getattr(_OWN, "workers", 0) else map(function, items)
            )
    else:
        _OWN.workers = 1
        try:
            yield from _shared(function, items, _helpers(workers - 1, os.getpid()))
        finally:
            _OWN.workers = workers


class _Task(Generic[R]):
    """A call that the first free thread makes. A `Future` costs a tenth of a mid-sized pass."""

    __slots__ = ("_call", "_error", "_result", "_taken", "pending")

    def __init__(self, call: Callable[[], R]) -> None:
        self._call: Any = call
        self._error: BaseException | None = None
        self._taken, self.pending = threading.Lock(), threading.Lock()
        self.pending.acquire()

    def attempt(self, wanted: bool = True) -> None:
        if not self._taken.acquire(blocking=False):
            return
        try:
            if wanted:
                self._result = self._call()
        except Exception as error:
            self._error = error
        finally:
            self._call = None
            self.pending.release()

    def result(self) -> R:
        with self.pending:
            if self._error:
                raise self._error
            return self._result


@cache
def _helpers(count: int, process: int) -> SimpleQueue[_Task[Any]]:
    """Starting a thread costs as much as a pass over a small block. A fork has none of these."""
    tasks: SimpleQueue[_Task[Any]] = SimpleQueue()

    def serve() -> None:
        while True:
            tasks.get().attempt()

    for _ in range(count):
        threading.Thread(target=serve, name="pyglmr", daemon=True).start()
    return tasks


def _shared(
    function: Callable[[T], R], items: Sequence[T], helpers: SimpleQueue[_Task[Any]]
) -> Iterator[R]:
    """The caller takes each item that no helper has started, so a busy core costs no waiting."""
    tasks = [_Task(partial(function, item)) for item in items]
    unread = deque(tasks)
    for task in tasks[1:]:
        helpers.put(task)
    try:
        for task in tasks:
            task.attempt()
            while unread and not unread[0].pending.locked():
                yield unread.popleft().result()
        while unread:
            yield unread[0].result()
            unread.popleft()
    finally:
        for task in unread:
            task.attempt(wanted=False)
        for task in unread:
            with task.pending:
                pass
