"""A design that keeps its factors as codes acts exactly as the matrix written out."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import pyglmr as r
from pyglmr.formula import columns
from pyglmr.stats.formulas import frame_of

rng = np.random.default_rng(0)
ROWS = 3000
DATA = pd.DataFrame(
    {
        "x": rng.normal(size=ROWS),
        "z": rng.random(ROWS),
        "a": rng.choice(list("pqr"), ROWS),
        "b": rng.choice([f"b{i}" for i in range(30)], ROWS),
        "o": pd.Categorical(rng.choice(list("lmht"), ROWS), ordered=True),
        "l": rng.random(ROWS) < 0.5,
    }
)


@pytest.mark.parametrize(
    "formula",
    [
        "~ a + x + b + z",
        "~ 0 + b + o",
        "~ x * a * o",
        "~ b:poly(x, 2):l + z",
        "~ a / b + o:z",
        "~ C(factor(a), sum) * C(factor(b), helmert)",
    ],
)
@pytest.mark.parametrize("small_mapping", [0, 10**9])
def test_coded_products_equal_dense_ones(formula, small_mapping, monkeypatch):
    frame = frame_of(formula, DATA)
    layout = columns.layout(frame)
    monkeypatch.setattr(columns, "_SMALL_TERM", 10**9)
    x = layout.design(frame).expanded()
    monkeypatch.setattr(columns, "_SMALL_TERM", 0)
    monkeypatch.setattr(columns, "_SMALL_MAPPING", small_mapping)
    design = layout.design(frame)
    assert design.cells

    def same(ours, expected):
        np.testing.assert_allclose(ours, expected, rtol=1e-10, atol=1e-9)

    rng = np.random.default_rng(1)
    roots, v, beta = rng.random(ROWS), rng.normal(size=ROWS), rng.normal(size=(3, x.shape[1]))
    bordered = np.column_stack([x, v]) * roots[:, None]
    chosen = np.flatnonzero(rng.random(x.shape[1]) < 0.5)
    same(design.expanded(), x)
    same(design.times(beta), beta @ x.T)
    same(design.transposed_times(v), v @ x)
    same(design.gram(roots, v), bordered.T @ bordered)
    same(design.squared_norms(beta), ((x @ beta.T) ** 2).sum(axis=1))
    same(design.select(chosen).take(np.array([5, 2, 2])).expanded(), x[[5, 2, 2]][:, chosen])


def test_a_large_factor_is_never_expanded():
    rows, levels = 100_000, 300
    rng = np.random.default_rng(2)
    d = pd.DataFrame({"f": pd.Categorical(rng.integers(levels, size=rows))})
    d["region"], d["y"] = pd.Categorical(d["f"].cat.codes // 30), rng.poisson(3, rows)
    r.glm("y ~ f", "poisson", d[:5000])
    tracemalloc.start()
    model = r.glm("y ~ f + region", "poisson", d)
    r.predict(model, d, se_fit=True)
    r.cooks_distance(model)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert model.rank == levels
    assert peak < 30 * 8 * rows
