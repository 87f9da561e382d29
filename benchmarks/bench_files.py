"""A million rows, read and written beside pandas and R.

`python -m benchmarks.bench_files` gives the memory that reading them takes, on Linux.
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import pyglmr as r
from benchmarks.harness import Job, in_r

ROWS = 1_000_000
# Reading may take half as long again as pandas takes.
GOAL = 1 / 1.5
# For each kind of file, the arguments with which pandas writes and reads it.
DIALECTS = {"plain": {}, "French": {"sep": ";", "decimal": ",", "encoding": "cp1252"}}
_PEAK = """
import warnings, pandas as pd, pyglmr as r
warnings.simplefilter("ignore")
r.read_csv(text="a\\n1")
peak = lambda: int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
before = peak()
{call}
print(peak() - before)
"""


def survey(rows: int) -> pd.DataFrame:
    generator = np.random.default_rng(1)
    columns = {
        "y": generator.integers(2, size=rows),
        "age": generator.integers(18, 90, rows),
        "revenu": generator.lognormal(10, 1, rows).round(2),
        "score": generator.normal(size=rows).round(6),
        "taille": np.where(generator.random(rows) < 0.05, np.nan, generator.random(rows).round(3)),
        "région": generator.choice(["Nord", "Sud", "Île-de-France", "Rhône, Alpes"], rows),
    }
    return pd.DataFrame(columns)


def files(folder: str) -> Iterator[tuple[str, str, dict[str, str]]]:
    for kind, dialect in DIALECTS.items():
        path = str(Path(folder, f"{kind}.csv"))
        survey(ROWS).to_csv(path, index=False, **dialect)
        yield kind, path, dialect


def jobs() -> Iterator[Job]:
    with tempfile.TemporaryDirectory() as folder:
        for kind, path, dialect in files(folder):
            peers = {"pandas": partial(pd.read_csv, path, **dialect)}
            yield Job(f"read_csv, {kind}, 1,000,000 x 6", partial(r.read_csv, path), peers, GOAL)
        d, path = survey(ROWS // 5), str(Path(folder, "out"))
        peers = {"R": in_r("write.csv(d, path)", d=d, path=path)}
        yield Job("write_csv, 200,000 x 6", partial(r.write_csv, d, path), peers)
        r.save_rds(d, path)
        peers = {"R": in_r("readRDS(path)", path=path)}
        yield Job("read_rds, 200,000 x 6", partial(r.read_rds, path), peers)


def peak_memory(call: str) -> int:
    code = _PEAK.format(call=call)
    return int(subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for name, file, options in files(scratch):
            ours = peak_memory(f"r.read_csv({file!r})")
            theirs = peak_memory(f"pd.read_csv({file!r}, **{options})")
            print(f"{name}: read_csv's peak memory is {ours / theirs:.2f} times pandas'")
