"""Scoring from a model that R fitted and saved, beside R's `predict` on the same model."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

import pyglmr as r
from benchmarks.harness import Job, in_r

GOAL = 5
FORMULAS = {
    "a tariff": "claims ~ age + power + zone + fuel + offset(log(years))",
    "splines": "claims ~ splines::ns(age, 4) + poly(power, 2) + zone * fuel + offset(log(years))",
}


def make_policies(rows: int) -> pd.DataFrame:
    generator = np.random.default_rng(1)
    columns = {
        "age": generator.uniform(18, 90, rows),
        "power": generator.uniform(4, 15, rows),
        "zone": pd.Categorical.from_codes(generator.integers(12, size=rows), list("ABCDEFGHIJKL")),
        "fuel": pd.Categorical.from_codes(generator.integers(2, size=rows), ["diesel", "petrol"]),
        "years": generator.uniform(0.1, 1, rows),
        "claims": generator.poisson(0.2, rows).astype(float),
    }
    return pd.DataFrame(columns)


def jobs() -> Iterator[Job]:
    many = make_policies(1_000_000)
    row = {"age": 41.0, "power": 7.0, "zone": "C", "fuel": "petrol", "years": 0.5}
    with tempfile.TemporaryDirectory() as folder:
        # R reads the rows from a file too, which is quicker than sending them.
        paths = {name: Path(folder, f"{name}.rds").as_posix() for name in ("fit", "many", "one")}
        r.save_rds(many.reset_index(drop=True), paths["many"], compress=False)
        r.save_rds(r.data_frame(**row), paths["one"])
        for name, formula in FORMULAS.items():
            fit = f"saveRDS(glm({formula}, poisson, readRDS(many)[1:5000, ]), fit)"
            in_r(fit, **paths)()
            r.write_model(r.read_rds(paths["fit"]), file := Path(folder, "model.json"))
            model = r.read_model(file)

            def in_r_on(rows: str) -> dict:
                setup = f"m <- readRDS(fit); new <- readRDS({rows})"
                return {"R": in_r('predict(m, new, type = "response")', setup, **paths)}

            one, million = in_r_on("one"), in_r_on("many")
            yield Job(f"score, {name}, one row", partial(r.score, model, row), one, GOAL)
            predict = partial(r.predict, model, row, type="response")
            yield Job(f"predict, {name}, one row", predict, one, GOAL)
            yield Job(
                f"score, {name}, 1,000,000 rows", partial(r.score, model, many), million, GOAL
            )
            in_polars = pl.DataFrame({key: np.asarray(held) for key, held in many.items()})
            yield Job(
                "The same from polars' text", partial(r.score, model, in_polars), million, GOAL
            )
