"""What a script asks of its machine: the hour, folders, and a file of the user's choice."""

from __future__ import annotations

import datetime
import os
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

from pyglmr.base.files.sources import location
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import named

_START = time.monotonic()


@mirrors("base", "Sys.time")
def sys_time() -> datetime.datetime:
    return datetime.datetime.now()


@mirrors("base", "Sys.Date")
def sys_date() -> datetime.date:
    return datetime.date.today()


@mirrors("base", "proc.time")
def proc_time() -> Any:
    """The seconds spent so far: by the program, by the system for it, and on the clock."""
    spent = os.times()
    seconds = np.round([spent.user, spent.system, time.monotonic() - _START], 3)
    return named(seconds, ["user.self", "sys.self", "elapsed"])


@mirrors("base", "dir.exists")
def dir_exists(paths: Any) -> bool:
    return Path(location(paths)).expanduser().is_dir()


@mirrors("base", "file.choose")
def file_choose() -> str:
    """Ask for a file's name in the terminal, as R does where it has no window."""
    print("Enter file name:", end="", flush=True)
    if not (name := sys.stdin.readline().strip()):
        raise PyglmrError("file choice cancelled")
    return name
