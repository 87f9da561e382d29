"""A call through the bridge, beside the same call through rpy2's own converters."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

import pyglmr as r
from benchmarks.harness import Job

# The bridge may take twice as long as rpy2.
GOAL = 0.5


def through_rpy2(code: str, name: str, value: Any) -> Callable[[], object]:
    """Send the value, run the code, and convert its result, as rpy2's manual does."""
    from rpy2 import robjects
    from rpy2.robjects import pandas2ri

    function = robjects.r(f"function({name}) {code}")
    converter = robjects.default_converter + pandas2ri.converter

    def with_frame() -> object:
        with converter.context():
            return function(value)

    return with_frame if isinstance(value, pd.DataFrame) else lambda: function(value)[0]


def make_frame(rows: int) -> pd.DataFrame:
    generator = np.random.default_rng(1)
    return r.data_frame(
        age=generator.uniform(18, 80, rows),
        cost=generator.gamma(2, 500, rows),
        claims=generator.poisson(0.2, rows),
        zone=r.factor(generator.choice(list("ABCDE"), rows)),
        brand=generator.choice(["Renault", "Citroën", "Peugeot"], rows).astype(object),
    )


def jobs() -> Iterator[Job]:
    r.use_r()
    yield Job(
        "in_r, one number",
        lambda: r.in_r("sqrt(x)", x=2.0),
        {"rpy2": through_rpy2("sqrt(x)", "x", 2.0)},
        GOAL,
    )
    for rows in (1_000, 1_000_000):
        d = make_frame(rows)
        for what, code in (("to R", "nrow(d)"), ("to R and back", "identity(d)")):
            yield Job(
                f"in_r, {rows:,} rows {what}",
                lambda code=code, d=d: r.in_r(code, d=d),
                {"rpy2": through_rpy2(code, "d", d)},
                GOAL,
            )
