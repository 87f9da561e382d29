"""A Dask frame on a real cluster gives the text that the same rows give in memory."""

import os
import re

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster

import pyglmr as r


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.fixture(scope="module")
def rows():
    rng = np.random.default_rng(9)
    d = pd.DataFrame({"x": np.sort(rng.normal(size=900)), "t": rng.uniform(1, 2, 900)})
    d["town"] = rng.choice(["nord", "Sud", "Évry"], 900)
    d.loc[850:, "town"] = "est"  # The reference level is in the last partition only.
    d["k"] = np.where(d["x"] > 1, 10, rng.choice([1, 2], 900))
    d["y"] = rng.poisson(d["t"] * np.exp(0.4 * d["x"]))
    d.loc[::37, "x"] = np.nan
    return d


@pytest.fixture(scope="module")
def parts(rows):
    return dd.from_map(rows.__getitem__, [slice(300), slice(0), slice(300, 700), slice(700, None)])


def text(value):
    return re.sub(r"Call:.*?\n\n", "", str(value), flags=re.S)


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("y ~ .", {"family": "poisson"}),
        ("y ~ town * x + factor(k)", {"family": "quasipoisson", "offset": "log(t)"}),
        ("y > 0 ~ poly(t, 2) + I(x - mean(x, na.rm = TRUE)) + cut(x, 3)", {"family": "binomial"}),
        (
            "t ~ relevel(factor(k), '2') + town + splines::ns(x, 3)",
            {"weights": "k", "subset": "town != 'Sud'"},
        ),
    ],
)
def test_summaries_are_the_same(client, rows, parts, formula, options):
    expected = r.summary(r.glm(formula, data=rows, **options))
    assert text(r.summary(r.glm(formula, data=parts, **options))) == text(expected)


def test_methods_are_the_same_and_rows_stay_lazy(client, rows, parts):
    whole, split = (r.glm("y ~ x + town + t", "poisson", d) for d in (rows, parts))
    assert text(r.anova(split)) == text(r.anova(whole))
    assert text(r.step(split, trace=0)) == text(r.step(whole, trace=0))
    for function in (r.fitted, r.residuals, r.hatvalues, r.cooks_distance):
        lazy = function(split)
        assert isinstance(lazy, dd.Series)
        pd.testing.assert_series_equal(lazy.compute(), function(whole), check_names=False)
    lazy, expected = (
        r.predict(split, parts, "response", True),
        r.predict(whole, rows, "response", True),
    )
    np.testing.assert_allclose(lazy.fit.compute(), expected.fit)
    np.testing.assert_allclose(lazy.se_fit.compute(), expected.se_fit)


def test_categories_read_from_files_keep_their_order(client, rows, tmp_path):
    ordered = rows.astype({"town": pd.CategoricalDtype(["Sud", "est", "nord", "Évry"])})
    dd.from_pandas(ordered, 3).to_parquet(tmp_path)
    split = r.glm("y ~ town", "poisson", dd.read_parquet(tmp_path))
    assert text(split) == text(r.glm("y ~ town", "poisson", ordered))


def test_what_needs_all_rows_in_order_is_refused(client, parts):
    with pytest.raises(r.Unsupported, match=r"cumsum\(t\) cannot be computed partition by"):
        r.glm("y ~ cumsum(t)", data=parts)
    with pytest.raises(r.PyglmrError, match="0 <= y <= 1: y is"):
        r.glm("y ~ t", "binomial", parts)


def test_a_worker_may_die_in_mid_fit(client, rows, tmp_path):
    def read(start):
        if not start:
            passes = len(list(tmp_path.iterdir()))
            (tmp_path / str(passes)).touch()
            if passes == 5:
                os._exit(1)
        return rows[start : start + 300]

    split = r.glm("y ~ x + town", "poisson", dd.from_map(read, [0, 300, 600], meta=rows[:0]))
    assert (tmp_path / "6").exists()
    assert text(r.summary(split)) == text(r.summary(r.glm("y ~ x + town", "poisson", rows)))
