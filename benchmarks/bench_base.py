"""Vectors and frames on a million values, and the indexing that sits in loops, beside R."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

import pyglmr as r
from benchmarks.harness import Job, in_r

SIZE = 1_000_000
STEPS = 10_000


def data() -> pd.DataFrame:
    draw = np.random.default_rng(3)
    k = draw.integers(1, 1001, SIZE)
    x = draw.normal(size=SIZE) * 100
    words = np.array([f"group {i}" for i in range(1001)], object)
    return r.data_frame(
        x=x, y=x + k, k=k, s=words[k], f=r.factor(k % 10), i=draw.permutation(SIZE) + 1
    )


def vector_jobs(d: pd.DataFrame) -> dict[str, Callable[[], object]]:
    x, y, k, s, f, i = (d[name] for name in "xyksfi")
    gaps, few = r.ifelse(k == 1, r.NA, x), r.unique(s)[:10]
    return {
        "factor(s)": lambda: r.factor(s),
        "factor(k)": lambda: r.factor(k),
        "as.numeric(f)": lambda: r.as_numeric(f),
        "as.integer(x)": lambda: r.as_integer(x),
        "x * y": lambda: r.multiply(x, y),
        "gaps + y": lambda: r.add(gaps, y),
        "k + k": lambda: r.add(k, k),
        "k %% 7": lambda: r.mod(k, 7),
        "gaps > 0": lambda: r.greater(gaps, 0),
        's == "group 1"': lambda: r.equal(s, "group 1"),
        'f == "1"': lambda: r.equal(f, "1"),
        "s %in% few": lambda: r.is_in(s, few),
        "ifelse(x > 0, x, y)": lambda: r.ifelse(x > 0, x, y),
        'ifelse(x > 0, "a", "b")': lambda: r.ifelse(x > 0, "a", "b"),
        "exp(x)": lambda: r.exp(x),
        "round(x, 2)": lambda: r.round(x, 2),
        "signif(x, 3)": lambda: r.signif(x, 3),
        "pmax(x, y)": lambda: r.pmax(x, y),
        "cumsum(x)": lambda: r.cumsum(x),
        "mean(x)": lambda: r.mean(x),
        "mean(gaps, na.rm = TRUE)": lambda: r.mean(gaps, na_rm=True),
        "sd(x)": lambda: r.sd(x),
        "range(x)": lambda: r.range(x),
        "median(x)": lambda: r.median(x),
        "quantile(x)": lambda: r.quantile(x),
        "cor(x, y)": lambda: r.cor(x, y),
        "sort(x)": lambda: r.sort(x),
        "order(x)": lambda: r.order(x),
        "order(k, x)": lambda: r.order(k, x),
        "rank(x)": lambda: r.rank(x),
        "unique(s)": lambda: r.unique(s),
        "duplicated(k)": lambda: r.duplicated(k),
        "match(k, 1000:1)": lambda: r.match(k, r.colon(1000, 1)),
        "which(x > 0)": lambda: r.which(x > 0),
        "cut(x, 10)": lambda: r.cut(x, 10),
        "c(x, y)": lambda: r.c(x, y),
        "rep(x, 2)": lambda: r.rep(x, 2),
        "rev(x)": lambda: r.rev(x),
        "diff(x)": lambda: r.diff(x),
        "x[i]": lambda: r.at(x, i),
        "x[x > 0]": lambda: r.at(x, x > 0),
        "x[-k]": lambda: r.drop(x, k),
        "x2 <- x; x2[x > 0] <- 0": lambda: r.set_at(x, x > 0, value=0),
    }


def frame_jobs(d: pd.DataFrame) -> dict[str, Callable[[], object]]:
    x, y, k, f = (d[name] for name in "xykf")
    m, lookup = r.matrix(x, ncol=10), r.data_frame(k=r.colon(1, 1000), v=0.5)
    X = r.rows(m, r.colon(1, 4601))
    return {
        "d[d$x > 0, ]": lambda: r.rows(d, d["x"] > 0),
        "d[-k, ]": lambda: r.drop_rows(d, k),
        "na.omit(d)": lambda: r.na_omit(d),
        "rbind(d, d)": lambda: r.rbind(d, d),
        "cbind(x, y)": lambda: r.cbind(x, y),
        "split(x, f)": lambda: r.split(x, f),
        "tapply(x, k, mean)": lambda: r.tapply(x, k, r.mean),
        "aggregate(x ~ f, d, mean)": lambda: r.aggregate("x ~ f", d, r.mean),
        'merge(d[c("k", "x")], lookup)': lambda: r.merge(d[["k", "x"]], lookup),
        "rowSums(m)": lambda: r.row_sums(m),
        "apply(m, 1, max)": lambda: r.apply(m, 1, r.max),
        "scale(m)": lambda: r.scale(m),
        "t(X) %*% diag(X[, 1]) %*% X": lambda: r.matmul(r.matmul(r.t(X), r.diag(X[:, 0])), X),
    }


def grow() -> Any:
    z = None
    for j in range(1, STEPS + 1):
        z = r.set_at(z, j, value=j / 2)
    return z


def append() -> Any:
    z = None
    for j in range(1, STEPS + 1):
        z = r.c(z, j / 2)
    return z


def jobs() -> Iterator[Job]:
    d = data()
    # One scope serves every job: sending the data to R takes longer than most of them.
    setup = """d$k <- as.integer(d$k); d$i <- as.integer(d$i); list2env(d, environment())
        gaps <- ifelse(k == 1, NA, x); few <- unique(s)[1:10]; m <- matrix(x, ncol = 10)
        X <- m[1:4601, ]; lookup <- data.frame(k = 1:1000, v = 0.5)
        list2env(as.list(environment()), globalenv())"""
    in_r("NULL", setup, d=d)
    for code, ours in (vector_jobs(d) | frame_jobs(d)).items():
        yield Job(code, ours, {"R": in_r(code)})
    # R compiles its loops, so this one has no goal: it shows what a step costs.
    loop = f"z <- NULL; for (j in 1:{STEPS}) z[j] <- j / 2"
    yield Job(f"{STEPS:,} assignments to a growing vector", grow, {"R": in_r(loop)}, goal=0)
    loop = f"z <- NULL; for (j in 1:{STEPS}) z <- c(z, j / 2)"
    yield Job(f"{STEPS:,} steps of z <- c(z, v)", append, {"R": in_r(loop)})
