"""The other end of processes.py: take jobs from standard input, and give each a process."""

from __future__ import annotations

import contextlib
import gc
import importlib
import math
import os
import pickle
import select
import shutil
import signal
import sys
import tempfile
import threading
import time
import traceback
import warnings
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import TextIO
from urllib.parse import urlparse
from urllib.request import url2pathname

from pyglmr.core import index
from pyglmr.parity.files import hooks
from pyglmr.parity.recorder.processes import FORKS, JOB, RESULTS, STDERR, STDOUT, TALLY, Job

_FEW_TWINS = 3
_OFTEN_NEEDED = ("scipy.stats", "matplotlib.pyplot", "plotnine")


def _perform(job: Job, scratch: Path, replies: TextIO) -> None:
    from pyglmr.parity.recorder.streams import Streams

    gc.enable()
    if FORKS:
        os.setsid()
        # Should the supervisor be killed, an endless script still ends.
        signal.alarm(math.ceil(job.seconds) + 10)
    else:
        threading.Thread(
            target=_end_with_supervisor, args=(os.dup(0), scratch), daemon=True
        ).start()
    print(os.getpid(), file=replies, flush=True)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.chdir(job.folder)
    (temporary := scratch / "tmp").mkdir()
    os.environ.clear()
    os.environ.update(job.environment, TMPDIR=str(temporary))
    tempfile.tempdir = None
    if hasattr(time, "tzset"):
        time.tzset()
    streams = Streams(scratch / STDOUT, scratch / STDERR, temporary)
    with (scratch / RESULTS).open("wb") as results, (scratch / TALLY).open("wb", 0) as tally:
        # One pickler writes an array once, however many results hold it.
        shared, alone = pickle.Pickler(results, 3), partial(pickle.dump, file=results, protocol=5)
        for result in job.function(streams, *job.arguments):
            (shared.dump if job.shares_arrays else alone)(result)
            results.flush()
            tally.write(b".")


def _end_with_supervisor(jobs: int, scratch: Path) -> None:
    """Standard input closes when the supervisor ends, however it was killed."""
    os.read(jobs, 1)
    with hooks.unhooked():
        os.chdir(scratch.parent)
        shutil.rmtree(scratch, ignore_errors=True)
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


def _await_job(child: int, ended: int, scratch: Path) -> None:
    """Wait for the job's process, which holds the other end of `ended`, or for the supervisor's."""
    while True:
        ready = select.select([ended, sys.stdin], [], [], 0.2)[0]
        if sys.stdin in ready:
            for kill in (os.kill, os.killpg):
                with contextlib.suppress(ProcessLookupError):
                    kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
            _end_with_supervisor(0, scratch)
        if os.waitpid(child, 0 if ready else os.WNOHANG)[0]:
            return


def _prepare(job: Job, earlier_twins: int) -> None:
    """Do once what each twin would do again. The first, often the only one, does without."""
    from pyglmr.syntax import parse

    # matplotlib reads its backend from the environment when it is imported.
    os.environ.update(job.environment)
    if earlier_twins:
        index.load_all()
        parse("y ~ x")
    if job.may_draw and earlier_twins >= _FEW_TWINS:
        _import(_OFTEN_NEEDED)


def _import(modules: Iterable[str]) -> None:
    for name in modules:
        # The job itself reports what cannot be imported.
        with contextlib.suppress(Exception):
            importlib.import_module(name)


def _serve() -> None:
    # Nothing above imports numpy, which would keep the real `open` for itself.
    hooks.install()
    # Imports make many objects and little garbage, so only jobs collect it.
    gc.disable()
    # The only other threads are the idle pools of BLAS and Arrow, which prepare for a fork.
    warnings.filterwarnings("ignore", "This process .* is multi-threaded", DeprecationWarning)
    replies = os.fdopen(os.dup(1), "w")
    _import(sys.argv[1:])
    twins = 0
    for line in sys.stdin:
        scratch = Path(url2pathname(urlparse(line.strip()).path))
        job = pickle.loads((scratch / JOB).read_bytes())
        if job.needs_library:
            _prepare(job, twins)
            twins += 1
        _import(job.imports)
        gc.freeze()
        ended, running = os.pipe()
        if child := os.fork() if FORKS else 0:
            os.close(running)
            _await_job(child, ended, scratch)
            os.close(ended)
            print(file=replies, flush=True)
            continue
        try:
            _perform(job, scratch, replies)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(0)


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt, BrokenPipeError, FileNotFoundError):
        _serve()
