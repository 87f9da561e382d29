"""Start-up, and fits that do not fit in a worker's memory. `memory.py` measures growth."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import pyglmr as r
from benchmarks.harness import Job
from benchmarks.shapes import simulated

FILES, ROWS = 200, 100_000


def _python(code: str) -> Callable[[], object]:
    return lambda: subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


def _start_up() -> Iterator[Job]:
    libraries = {"import pandas, scipy.linalg": _python("import pandas, scipy.linalg")}
    yield Job("import pyglmr", _python("import pyglmr"), libraries, 1 / 1.3)
    yield Job(
        "import pyglmr, and all that glm needs",
        _python("import pyglmr; pyglmr.glm"),
        libraries,
        1 / 1.3,
    )


def jobs() -> Iterator[Job | Callable[[], Job]]:
    import dask.dataframe as dd
    from distributed import Client, LocalCluster

    yield from _start_up()
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        tempfile.TemporaryDirectory() as folder,
        LocalCluster(n_workers=2, memory_limit="800MB", **options) as cluster,
        Client(cluster),
    ):

        def build() -> Job:
            rows = simulated(ROWS, 20, [30])
            for number in range(FILES):
                rows.sample(frac=1, replace=True, random_state=number).to_parquet(
                    Path(folder, f"{number}.parquet"), index=False
                )
            data = dd.read_parquet(folder)
            return Job(build.__name__, lambda: r.glm("y ~ .", "binomial", data).std_errors)

        build.__name__ = "Dask: 20 million rows x 50, 3.4 GB in memory, 2 workers of 0.8 GB"
        yield build
