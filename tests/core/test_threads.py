"""The pool is given directly, so that these use threads whatever BLAS is allowed."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from pyglmr.fitting.threads import _share_with_pool, map_on_threads


def test_results_come_in_order_and_each_item_is_done_once():
    done = []
    with ThreadPoolExecutor(3) as pool:
        results = list(_share_with_pool(lambda n: done.append(n) or -n, range(500), pool))
    assert results == list(range(0, -500, -1))
    assert sorted(done) == list(range(500))
    assert list(map_on_threads(abs, range(-50, 0))) == list(range(50, 0, -1))


def test_an_error_in_the_pool_reaches_the_caller():
    started = threading.Event()

    def divide(n):
        if n:
            assert started.wait(30)
        else:
            started.set()
        return 1 / n

    with ThreadPoolExecutor(1) as pool, pytest.raises(ZeroDivisionError):
        list(_share_with_pool(divide, [1, 0, 2], pool))


def test_the_caller_does_all_the_work_once_the_pool_is_closed():
    pool = ThreadPoolExecutor(1)
    pool.shutdown()
    assert list(_share_with_pool(abs, [-1, -2, -3], pool)) == [1, 2, 3]
