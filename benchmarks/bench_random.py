"""A million draws, densities, tails and quantiles, beside R's."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

import pyglmr as r
from benchmarks.harness import Job, in_r
from pyglmr.core.catalogue import find_mirror

N = 1_000_000
_GENERATOR = np.random.default_rng(1)
VALUES = {
    "n": N,
    "p": _GENERATOR.random(N),
    "z": _GENERATOR.normal(size=N),
    "x": _GENERATOR.exponential(3, N),
    "k": _GENERATOR.poisson(3, N).astype(float),
    "small": _GENERATOR.uniform(0, 9, N),
    "large": _GENERATOR.uniform(10, 50, N // 10),
    "share": _GENERATOR.random(N // 10),
    "w": _GENERATOR.random(50_000),
    "y": _GENERATOR.integers(2, size=N).astype(float),
}
# R's function and its arguments, where a string names one of VALUES.
CALLS = [
    ("runif", "n"),
    ("rnorm", "n"),
    ("rexp", "n"),
    ("rbinom", "n", 1, "p"),
    ("rbinom", "n", 20, 0.3),
    ("rbinom", "n", 500, 0.3),
    ("rbinom", "large", 200, "share"),
    ("rpois", "n", 3),
    ("rpois", "n", "small"),
    ("rpois", "n", 50),
    ("rpois", "large", "large"),
    ("rgamma", "n", 3),
    ("rbeta", "n", 2, 5),
    ("sample", "n"),
    ("sample", "n", "n", True),
    ("sample", 50_000, "n", True, "w"),
    ("sample", 50_000, 20_000, False, "w"),
    ("sample.split", "y"),
    ("dnorm", "z"),
    ("pnorm", "z"),
    ("qnorm", "p"),
    ("plogis", "z"),
    ("qlogis", "p"),
    ("pchisq", "x", 3),
    ("pt", "z", 10),
    ("dpois", "k", 3),
    ("dbinom", "k", 20, 0.2),
    ("qpois", "p", 3),
]


def jobs() -> Iterator[Job]:
    r.set_seed(1)
    for name, *arguments in CALLS:
        mirror = find_mirror(name)
        spelled = (str(one).upper() if isinstance(one, bool) else str(one) for one in arguments)
        code = f"{name}({', '.join(spelled)})"
        used = {one: VALUES[one] for one in arguments if isinstance(one, str)}
        ours = partial(mirror.function, *(used.get(one, one) for one in arguments))
        plain = "; ".join(f"{one} <- as.vector({one})" for one in used)
        yield Job(code, ours, {"R": in_r(f"{mirror.package}::{code}", plain, **used)})
