"""What a script asks of its machine: the hour, folders, and a file of the user's choice."""

from __future__ import annotations

import datetime
import gc
import os
import sys
import time
from collections.abc import Callable
from time import sleep
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.typing import NAType

from pyglmr.base.vectors.coercion import single
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.result import lines
from pyglmr.core.values import named
from pyglmr.core.vector import Array
from pyglmr.printing.style import marked

_START = time.monotonic()
_EPOCH = datetime.datetime(1970, 1, 1)
_TIMES = ["user.self", "sys.self", "elapsed", "user.child", "sys.child"]


def read_clock() -> list[float]:
    """The local time, in seconds since 1970. `verify` puts R's recorded readings in its place."""
    return [(datetime.datetime.now() - _EPOCH).total_seconds()]


def read_stopwatch() -> list[float]:
    """The five times of `proc_time`. `verify` puts R's recorded readings in its place."""
    spent = os.times()
    elapsed = time.monotonic() - _START
    seconds = [spent.user, spent.system, elapsed, spent.children_user, spent.children_system]
    return [round(number, 3) for number in seconds]


@mirrors("base", "Sys.time", effect="clock", returns="classed")
def sys_time() -> datetime.datetime:
    """The local date and time."""
    return _EPOCH + datetime.timedelta(seconds=read_clock()[0])


@mirrors("base", "Sys.Date", effect="clock", returns="classed")
def sys_date() -> datetime.date:
    """Today's date."""
    return sys_time().date()


@mirrors("base", "date", effect="clock", returns="string")
def date() -> str:
    """The date and time as text, such as "Mon Jan  6 14:30:00 2025"."""
    return sys_time().ctime()


@mirrors("base", "proc.time", effect="clock")
def proc_time() -> pd.Series:
    """The seconds spent so far: by the program, by the system for it, on the clock, and by the
    programs that it started."""
    return _as_proc_time(np.array(read_stopwatch()))


@mirrors("base", "system.time", effect="clock", hints=("watches code",))
def system_time(expr: Callable[[], object], gcFirst: bool = True) -> pd.Series:
    """The seconds that `expr()` takes, as `proc_time` counts them."""
    if gcFirst:
        gc.collect(0)
    before = np.array(read_stopwatch())
    expr()
    return _as_proc_time(np.array(read_stopwatch()) - before)


def _as_proc_time(seconds: Array) -> pd.Series:
    return marked(named(seconds, _TIMES), **{"class": "proc_time"})


@lines.register("proc_time")
def _proc_time_lines(times: pd.Series, **options: object) -> list[str]:
    if list(times.index) != _TIMES:
        return lines(named(times.to_numpy(), times.index), **options)
    user, system, elapsed, child_user, child_system = times
    totals = [user + child_user, system + child_system, elapsed]
    return lines(named(totals, ["user", "system", "elapsed"]), **options)


@mirrors("base", "file.choose", effect="console", returns="string")
def file_choose() -> str:
    """Ask for a file's name in the terminal, as R does where it has no window."""
    print("Enter file name:", end="", flush=True)
    if not (name := sys.stdin.readline().strip()):
        raise PyglmrError("file choice cancelled")
    return name


@mirrors("base", "Sys.getenv")
def sys_getenv(x: str, unset: str | NAType = "") -> Any:
    """The value of the environment variable `x`, or `unset` if there is none."""
    return os.environ.get(single(x, "x"), unset)


@mirrors("base", "Sys.sleep", invisible=True, effect="session")
def sys_sleep(time: float) -> None:
    """Wait for `time` seconds."""
    sleep(max(single(time, "time"), 0))


@mirrors("base", "interactive", returns="flag")
def interactive() -> bool:
    """False, as in a script that R runs from a file."""
    return False
