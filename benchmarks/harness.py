"""Time a job beside its peers, in one run.

Each `bench_*.py` has a generator `jobs()`, which prepares data and yields one `Job` at a time.
Where preparing is slow, it yields a function that has the job's name and makes the job.
"""

from __future__ import annotations

import gc
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

BUDGET_SECONDS = 1.5
MOST_RUNS = 300


@dataclass(frozen=True)
class Job:
    name: str
    ours: Callable[[], object]
    peers: dict[str, Callable[[], object]] = field(default_factory=dict)
    # The least wanted ratio of the fastest peer's time to ours.
    goal: float = 1.0


def seconds(run: Callable[[], object]) -> float:
    """The median time of the runs that fit in the budget, less the first if there are others."""
    gc.collect()
    times: list[float] = []
    with warnings.catch_warnings(action="ignore"):
        while len(times) < MOST_RUNS and (sum(times) < BUDGET_SECONDS or _too_few(times)):
            start = time.perf_counter()
            run()
            times.append(time.perf_counter() - start)
    return float(np.median(times[1:] or times))


def _too_few(times: list[float]) -> bool:
    return len(times) < 3 and sum(times) < 8 * BUDGET_SECONDS


def in_r(code: str, setup: str = "", **variables: Any) -> Callable[[], object]:
    """A peer: R code, run in this process. `variables` are sent to R once, then `setup` is run."""
    from rpy2 import robjects
    from rpy2.robjects import numpy2ri, pandas2ri

    scope = robjects.r("new.env()")
    converter = robjects.default_converter + numpy2ri.converter + pandas2ri.converter
    for name, value in variables.items():
        with converter.context():
            scope[name] = value
        if isinstance(value, pd.DataFrame):
            setup = f"rownames({name}) <- NULL; {setup}"
    evaluate, parse = robjects.baseenv["eval"], robjects.baseenv["str2expression"]
    evaluate(parse(f"suppressMessages({{ {setup} }}); NULL"), scope)
    quiet = f"function() {{ suppressMessages(suppressWarnings({{ {code} }})); NULL }}"
    return evaluate(parse(quiet), scope)
