"""Seeded data of a given shape, for fits."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd


def simulated(
    rows: int, numbers: int, levels: Sequence[int] = (), family: str = "binomial", seed: int = 0
) -> pd.DataFrame:
    """Columns x0, x1... of numbers and f0, f1... of factors, and a response y that follows them."""
    rng = np.random.default_rng(seed)
    columns: dict[str, object] = {}
    eta, size = np.zeros(rows), 1 / np.sqrt(numbers + len(levels))
    for j in range(numbers):
        columns[f"x{j}"] = x = rng.normal(size=rows)
        eta += rng.normal(scale=size) * x
    for j, count in enumerate(levels):
        codes = rng.integers(count, size=rows)
        columns[f"f{j}"] = pd.Categorical.from_codes(codes, [f"l{k:04}" for k in range(count)])
        eta += rng.normal(scale=size, size=count)[codes]
    draws = {
        "binomial": lambda: rng.random(rows) < 1 / (1 + np.exp(0.3 - eta)),
        "poisson": lambda: rng.poisson(np.exp(eta / 2)),
        "gaussian": lambda: eta + rng.normal(size=rows),
        "gamma": lambda: rng.gamma(4, np.exp(eta / 2) / 4),
    }
    return pd.DataFrame(columns | {"y": draws[family]().astype(float)})
