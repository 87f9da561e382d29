"""Blocks of rows spread over the cores that BLAS would have used."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

# BLAS's thread count belongs to the process, so one caller at a time may borrow its cores.
_CORES = threading.Lock()


@cache
def _blas() -> Any:
    import scipy.linalg  # noqa: F401  (it brings a second BLAS, which must be seen too)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


def spread(function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """`map`, on as many threads as BLAS is allowed, so that joblib's and the user's limits hold."""
    if len(items) < 2 or not _CORES.acquire(blocking=False):
        yield from map(function, items)
        return
    try:
        workers = max((library.num_threads for library in _blas().lib_controllers), default=1)
        if workers < 2:
            yield from map(function, items)
            return
        with _blas().limit(limits=1), ThreadPoolExecutor(min(workers, len(items))) as pool:
            yield from pool.map(function, items)
    finally:
        _CORES.release()
