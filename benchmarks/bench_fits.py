"""From a data frame to coefficients and standard errors, beside R and the fastest packages.

Each peer gets the kind of frame that it prefers, made before the clock starts.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
import polars as pl

import pyglmr as r
from benchmarks.harness import Job, in_r
from benchmarks.shapes import simulated

R_FAMILIES = {
    "binomial": "binomial()",
    "poisson": "poisson()",
    "gaussian": "gaussian()",
    "gamma": 'Gamma("log")',
}
ALL = ("R", "fastglm", "statsmodels", "glum", "rustystats")
# R and statsmodels take minutes on the widest shapes.
QUICK = ("glum", "rustystats")


def peers(
    d: pd.DataFrame, formula: str, family: str, weights: str | None, names: tuple[str, ...]
) -> dict[str, Callable[[], object]]:
    import glum
    import rustystats
    import statsmodels.api as sm
    import statsmodels.formula.api as smf

    response, right = formula.split(" ~ ")
    columns = [name for name in d if name not in (response, weights)]
    right = " + ".join(columns) if right == "." else right
    factors = [name for name in columns if not pd.api.types.is_numeric_dtype(d[name])]
    w = None if weights is None else d[weights]
    polars = pl.from_pandas(d)
    kinds = {name: {"type": "categorical" if name in factors else "linear"} for name in columns}
    crossed = [term.split(" * ") for term in right.split(" + ") if "*" in term]
    interactions = [{a: kinds[a], b: kinds[b], "include_main": False} for a, b in crossed]
    sm_family = {"gamma": sm.families.Gamma(sm.families.links.Log())}.get(family)
    sm_family = sm_family or getattr(sm.families, family.title())()

    def with_glum() -> object:
        options = {"formula": right} if crossed else {}
        model = glum.GeneralizedLinearRegressor(family=family, alpha=0, drop_first=True, **options)
        x = d[columns].astype({name: "category" for name in factors if d[name].dtype != "category"})
        model.fit(x, d[response], sample_weight=w)
        return model.std_errors(
            x, d[response], sample_weight=w, robust=False, expected_information=True
        )

    def with_rustystats() -> object:
        options = {"family": family, "weights": weights, "interactions": interactions or None}
        return rustystats.glm_dict(response, kinds, polars, **options).fit().bse()

    whole, r_family = f"{response} ~ {right}", R_FAMILIES[family]
    in_python = {
        "statsmodels": lambda: smf.glm(whole, d, family=sm_family, var_weights=w).fit().bse,
        "glum": with_glum,
        "rustystats": with_rustystats,
    }
    r_weights = "NULL" if weights is None else f"d${weights}"
    r_code = {
        "R": f"coef(summary(glm({whole}, {r_family}, d, weights = {r_weights})))",
        "fastglm": f"fastglm::fastglm(model.matrix({whole}, d), d${response}, {r_family}, "
        f"weights = {r_weights}, method = 2)$se",
    }
    return {name: in_python.get(name) or in_r(r_code[name], d=d) for name in names}


def job(
    name: str,
    make: Callable[[], pd.DataFrame],
    family: str = "binomial",
    formula: str = "y ~ .",
    goal: float = 2,
    against: tuple[str, ...] = ALL,
    weights: str | None = None,
    as_polars: bool = False,
) -> Callable[[], Job]:
    def build() -> Job:
        d = make()
        data = pl.from_pandas(d) if as_polars else d
        law = r.Gamma("log") if family == "gamma" else family
        text = formula if weights is None else f"{formula} - {weights}"

        def ours() -> object:
            model = r.glm(text, law, data, weights)
            return model.coefficients, model.std_errors

        return Job(name, ours, peers(d, formula, family, weights, against), goal)

    build.__name__ = name
    return build


def _weighted() -> pd.DataFrame:
    d = simulated(100_000, 12, [8], "gamma", seed=3)
    return d.assign(w=np.random.default_rng(3).uniform(0.5, 2, len(d)))


def _with_text() -> pd.DataFrame:
    return simulated(300_000, 6, [12, 40], seed=4).astype({"f0": "str", "f1": "str"})


def _dated() -> pd.DataFrame:
    d = simulated(200_000, 10, seed=5)
    return d.assign(year=np.random.default_rng(5).integers(2015, 2025, len(d)).astype(float))


def _indicators() -> pd.DataFrame:
    d = simulated(8000, 70, seed=6)
    return d.assign(**{name: (d[name] > 1.5).astype(float) for name in d.columns[5:-1]})


def jobs() -> Iterator[Callable[[], Job]]:
    yield job("400 rows, 6 columns", lambda: simulated(400, 2, [4]))
    yield job("spam, 4601 x 58", lambda: r.data("spam"), formula="spam ~ .")
    yield job("Logistic, 600,000 x 38", lambda: simulated(600_000, 37), goal=5)
    factors = [95, 40, 22, 11, 6, 3]
    yield job(
        "Poisson, 200,000 rows, 6 factors with 177 levels, 2 numbers",
        lambda: simulated(200_000, 2, factors, "poisson"),
        "poisson",
        goal=5,
    )
    yield job("Logistic, 20,000 x 15", lambda: simulated(20_000, 10, [3, 3], seed=1))
    yield job("Poisson, 1,000 x 31", lambda: simulated(1000, 30, (), "poisson", seed=7), "poisson")
    yield job("Logistic, 8,000 rows, 65 rare indicators", _indicators)
    yield job("Logistic, 200,000 x 12, with a calendar year", _dated)
    yield job("Logistic, 20,000 x 1,000", lambda: simulated(20_000, 999, seed=2), against=QUICK)
    yield job(
        "Poisson, 100,000 rows, a factor with 2,000 levels",
        lambda: simulated(100_000, 3, [2000], "poisson"),
        "poisson",
        against=("glum",),
    )
    yield job(
        "Poisson, 100,000 rows, 12 x 15 interaction",
        lambda: simulated(100_000, 2, [12, 15], "poisson"),
        "poisson",
        "y ~ x0 + x1 + f0 * f1",
        against=QUICK,
    )
    yield job("Gamma, 100,000 x 20, weights", _weighted, "gamma", weights="w")
    yield job("Gaussian, 500,000 x 21", lambda: simulated(500_000, 20, (), "gaussian"), "gaussian")
    yield job("Logistic, 300,000 rows, text columns", _with_text, against=QUICK)
    yield job("The same from polars", _with_text, against=QUICK, as_polars=True)
