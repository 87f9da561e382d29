"""What is asked of a fitted model, beside R. The fits are made before the clock starts."""

from __future__ import annotations

import contextlib
import io
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

import pyglmr as r
from benchmarks.harness import Job, in_r
from benchmarks.shapes import simulated

FITS = """
m <- glm(y ~ x0 + x1 + x2 + f0, binomial, d); small <- update(m, . ~ . - f0)
l <- lm(x3 ~ x0 + x1 + x2 + f0, d); b <- coef(m); v <- vcov(m)
"""
Methods = dict[str, Callable[[Any], object]]

TESTS: Methods = {
    "anova(m)": lambda s: r.anova(s.m),
    'anova(m, test = "Rao")': lambda s: r.anova(s.m, test="Rao"),
    'drop1(m, test = "Chisq")': lambda s: r.drop1(s.m, test="Chisq"),
    "add1(m, ~ . + x3 + x0:x1)": lambda s: r.add1(s.m, "~ . + x3 + x0:x1"),
    "confint(m)": lambda s: r.confint(s.m),
    "confint.default(m)": lambda s: r.confint_default(s.m),
    "anova(l)": lambda s: r.anova(s.l),
    'drop1(l, test = "F")': lambda s: r.drop1(s.l, test="F"),
    "car::Anova(m)": lambda s: r.Anova(s.m),
    "car::vif(m)": lambda s: r.vif(s.m),
    "lmtest::lrtest(m)": lambda s: r.lrtest(s.m),
    "pscl::pR2(m)": lambda s: r.p_r2(s.m),
    "broom::tidy(m)": lambda s: r.tidy(s.m),
    "broom::augment(m)": lambda s: r.augment(s.m),
    "MASS::glm.nb(count ~ x0 + x1 + f0, d)": lambda s: r.glm_nb("count ~ x0 + x1 + f0", s.d),
}
# Their cost does not grow with the rows, in R or here.
FLAT: Methods = {
    "anova(small, m)": lambda s: r.anova(s.small, s.m),
    "aod::wald.test(v, b, 5:7)": lambda s: r.wald_test(s.v, s.b, range(5, 8)),
    "broom::glance(m)": lambda s: r.glance(s.m),
}
INFLUENCE: Methods = {
    "influence(m)": lambda s: r.influence(s.m),
    "hatvalues(m)": lambda s: r.hatvalues(s.m),
    "cooks.distance(m)": lambda s: r.cooks_distance(s.m),
    "rstandard(m)": lambda s: r.rstandard(s.m),
    "rstudent(m)": lambda s: r.rstudent(s.m),
    "dfbetas(m)": lambda s: r.dfbetas(s.m),
    "dffits(m)": lambda s: r.dffits(s.m),
    "covratio(m)": lambda s: r.covratio(s.m),
    "influence.measures(m)": lambda s: r.influence_measures(s.m).infmat,
}


def quietly(method: Callable[[Any], object], subject: Any) -> object:
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        return method(subject)


def on_rows(rows: int, methods: Methods, goal: float) -> Iterator[Job]:
    d = simulated(rows, 4, [4])
    d["count"] = np.random.default_rng(1).negative_binomial(2, 1 / (1 + np.exp(d["x0"] / 2))) * 1.0
    m = r.glm("y ~ x0 + x1 + x2 + f0", "binomial", d)
    fits = {"small": r.update(m, ". ~ . - f0"), "l": r.lm("x3 ~ x0 + x1 + x2 + f0", d)}
    subject = SimpleNamespace(d=d, m=m, b=r.coef(m), v=r.vcov(m), **fits)
    scope = in_r_scope(d)
    for code, method in methods.items():
        peer = in_r(f"eval(quote({silenced(code)}), fits)", fits=scope)
        yield Job(f"{code}, {rows:,} rows", partial(quietly, method, subject), {"R": peer}, goal)


def silenced(code: str) -> str:
    return f"capture.output(invisible({code}))" if "pR2" in code else code


def in_r_scope(d: pd.DataFrame) -> Any:
    """An R environment that holds the fits, made once for all the jobs of one size."""
    from rpy2 import robjects

    in_r("NULL", f"{FITS}; .GlobalEnv$fits <- environment(); .GlobalEnv$d <- d", d=d)
    return robjects.globalenv["fits"]


def jobs() -> Iterator[Job]:
    yield from on_rows(400, TESTS | FLAT | INFLUENCE, 1)
    yield from on_rows(100_000, TESTS, 5)
    yield from on_rows(200_000, INFLUENCE, 5)
    spam = r.data("spam")
    with warnings.catch_warnings(action="ignore"):
        m = r.glm("spam ~ .", "binomial", spam)
    setup = "m <- suppressWarnings(glm(spam ~ ., binomial, d))"
    yield Job("drop1, spam", partial(r.drop1, m), {"R": in_r("drop1(m)", setup, d=spam)}, 10)
    peer = in_r("confint(m)", setup, d=spam)
    yield Job("confint, spam", partial(quietly, r.confint, m), {"R": peer}, 10)
