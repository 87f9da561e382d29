"""Run a job in a process of its own, with limits on its time and its output.

A job is a generator function. Its process is forked from a worker that has imported the library
once, which spares each case a second of imports. Where forking is unsafe, a worker does one job.
"""

from __future__ import annotations

import atexit
import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

FORKS = sys.platform == "linux"
MOST_OUTPUT = 100_000_000
JOB, RESULTS, STDOUT, STDERR = "job", "results", "stdout", "stderr"
# A file that gains one byte for each result that is wholly written.
TALLY = "tally"


@dataclass(frozen=True, slots=True)
class Job:
    function: Callable[..., Iterator[Any]]
    arguments: tuple[Any, ...]
    folder: Path
    environment: dict[str, str]
    seconds: float
    needs_library: bool = False
    # Other modules that the worker should import, for this job and the next.
    imports: tuple[str, ...] = ()
    # Whether results may hold the same arrays. Those are sent once, but kept until the job ends.
    shares_arrays: bool = True
    may_draw: bool = False


@dataclass(frozen=True, slots=True)
class Run:
    results: list[Any]
    # The limit that it passed, in words.
    overrun: str | None
    # The last line on standard error, which may tell why the process died.
    last_words: str


_IDLE: queue.SimpleQueue[subprocess.Popen[str]] = queue.SimpleQueue()


def run(job: Job, receive: Callable[[Any], Any] = lambda result: result) -> Run:
    """`receive` is given each result while the job goes on, and what it returns is kept."""
    with tempfile.TemporaryDirectory(prefix="pyglmr-") as name:
        scratch = Path(name).resolve()
        (scratch / JOB).write_bytes(pickle.dumps(job))
        for file in (RESULTS, TALLY, STDOUT, STDERR):
            (scratch / file).touch()
        results: list[Any] = []
        with (scratch / RESULTS).open("rb") as sent:
            load = pickle.Unpickler(sent).load if job.shares_arrays else partial(pickle.load, sent)

            def collect() -> None:
                for _ in range((scratch / TALLY).stat().st_size - len(results)):
                    results.append(receive(load()))

            overrun = _supervise(scratch, job.seconds, collect)
            collect()
        errors = (scratch / STDERR).read_text("utf-8", "replace").strip()
        return Run(results, overrun, errors.rpartition("\n")[2])


def _worker() -> subprocess.Popen[str]:
    with contextlib.suppress(queue.Empty):
        while (worker := _IDLE.get_nowait()).poll() is not None:
            _dismiss(worker)
        return worker
    return _new_worker()


def start_worker(*imports: str) -> None:
    """Have a worker import these modules now, ahead of its first job."""
    _IDLE.put(_new_worker(*imports))


def _new_worker(*imports: str) -> subprocess.Popen[str]:
    command = [sys.executable, "-P", "-m", "pyglmr.parity.recorder.worker", *imports]
    pipe = subprocess.PIPE
    # In a session of its own, it outlives a signal to ours, and can then clean up after its job.
    return subprocess.Popen(
        command, stdin=pipe, stdout=pipe, encoding="utf-8", bufsize=1, start_new_session=True
    )


def _dismiss(worker: subprocess.Popen[str]) -> None:
    worker.kill()
    worker.communicate()


@atexit.register
def _dismiss_all() -> None:
    while not _IDLE.empty():
        _dismiss(_IDLE.get())


def _supervise(scratch: Path, seconds: float, meanwhile: Callable[[], None]) -> str | None:
    worker, process, overrun = _worker(), 0, None
    assert worker.stdin and worker.stdout
    # The worker answers with the process's id when the job starts, and a line when it ends.
    waiter = threading.Thread(target=worker.stdout.readline, daemon=True)
    try:
        worker.stdin.write(f"{scratch.as_uri()}\n")
        process = int(worker.stdout.readline() or 0)
        deadline = time.monotonic() + seconds
        waiter.start()
        while waiter.is_alive() and not overrun:
            if time.monotonic() > deadline:
                overrun = f"did not end within {seconds:g} s (--timeout gives it longer)"
            elif sum((scratch / file).stat().st_size for file in (STDOUT, STDERR)) > MOST_OUTPUT:
                overrun = f"printed more than the limit of {MOST_OUTPUT // 10**6} MB"
            else:
                meanwhile()
                waiter.join(0.1)
    finally:
        if process and sys.platform != "win32":
            # The whole group: what the script started ends with it.
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process, signal.SIGKILL)
        if FORKS and process and not waiter.is_alive():
            _IDLE.put(worker)
        else:
            worker.kill()
            if waiter.is_alive():
                waiter.join()
            _dismiss(worker)
    return overrun
