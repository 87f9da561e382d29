"""Verifying a port from its recording takes at most twice as long as running the port."""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.harness import Job
from pyglmr.parity import Case, record

CASES = Path(__file__).parents[1] / "tests" / "ports" / "cases"
# Each case, with how many times its rows are repeated.
SIZES = (
    ("relapse_logistic", 1),
    ("holdout_performance", 1),
    ("blood_pressure", 1),
    ("claim_frequency", 500),
)


def run(folder: Path, *arguments: str) -> None:
    subprocess.run([sys.executable, *arguments], cwd=folder, check=True, capture_output=True)


def jobs() -> Iterator[Job]:
    for name, repeats in SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(shutil.copytree(CASES, Path(scratch, "cases"))) / name
            if repeats > 1:
                data = folder.parent / "data" / "insurance.csv"
                pd.concat([pd.read_csv(data)] * repeats).to_csv(data, index=False)
                record(Case(folder / "analyse.R"))
            command = ("-m", "pyglmr.cli", "verify", "analyse.R", "right.py")
            yield Job(
                f"verify the port {name}" + (f", {400 * repeats:,} rows" if repeats > 1 else ""),
                partial(run, folder, *command),
                {"the port alone": partial(run, folder, "right.py")},
                goal=0.5,
            )
