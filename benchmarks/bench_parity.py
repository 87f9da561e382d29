"""Verifying takes time linear in a script's output: ten times the lines, ten times as long."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import Job
from pyglmr.parity import Case, record, verify
from pyglmr.parity.terminal import explain

# The R code, its twin, and whether they agree.
SCRIPTS = {
    "one print": (
        "print(data.frame(x = (1:{n}) / 7), max = 1e6)",
        "r.print(r.data_frame(x=r.colon(1, {n}) / 7), max=1e6)",
        True,
    ),
    "a print for each": (
        "for (i in 1:{n}) print(i / 7)",
        "for i in r.from_to(1, {n}):\n    r.show(i / 7)",
        True,
    ),
    "all different": (
        "for (i in 1:{n}) print(i / 7)",
        "for i in r.from_to(1, {n}):\n    r.show(i / 9)",
        False,
    ),
}


def check(case: Case, agrees: bool) -> None:
    comparison = verify(case)
    explain(comparison)
    assert comparison.passed is agrees


def jobs() -> Iterator[Job]:
    for name, (r_code, twin, agrees) in SCRIPTS.items():
        for n in (10_000, 100_000):
            with tempfile.TemporaryDirectory() as folder:
                case = Case(Path(folder, "long.R"))
                case.script.write_text(r_code.format(n=n))
                case.twin_path.write_text(f"import pyglmr as r\n# %% R 1\n{twin.format(n=n)}\n")
                record(case)
                yield Job(f"verify {n:,} printed lines, {name}", partial(check, case, agrees))
