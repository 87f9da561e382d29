"""The search's shortcuts change nothing: its path is that of fitting every candidate."""

import os
import warnings

import numpy as np
import pandas as pd
import pytest

import pyglmr as r
from pyglmr.stats.anova.drop1_add1 import fit_additions, fit_deletions
from pyglmr.stats.step import candidates
from pyglmr.stats.step.designs import Widener, for_dropping

from .random_searches import random_searches

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

COUNT = int(os.environ.get("PYGLMR_PROBLEMS", "40"))
FAMILIES = {
    "logit": r.binomial(),
    "probit": r.binomial("probit"),
    "poisson": r.poisson(),
    "Gamma": r.Gamma(),
    "Gamma-log": r.Gamma("log"),
    "negative-binomial": r.negative_binomial(3),
    "gaussian": r.gaussian(),
}


@pytest.fixture
def shortcuts(monkeypatch):
    """Small problems take the road of large ones."""
    monkeypatch.setattr(candidates, "_SMALL", 0)


def exhaustive(model, upper, direction, k):
    """The path by `drop1` and `add1` alone."""
    changes = []
    while True:
        tables = {}
        if direction != "forward":
            tables["-"] = r.drop1(model, k=k)
        if direction != "backward" and len(r.add_scope(model, upper)):
            tables["+"] = r.add1(model, upper, k=k)
        rows = [
            (row["AIC"] - table["AIC"].iloc[0], f"{sign} {label}", row["Df"])
            for sign, table in tables.items()
            for label, row in table.iloc[1:].iterrows()
        ]
        idle = [row for row in rows if row[1][0] == "-" and row[2] == 0]
        best = idle[-1] if idle else min((row for row in rows if row[2]), default=(0,))
        if not idle and best[0] >= 0:
            return changes
        before, model = model, r.update(model, f". ~ . {best[1]}")
        # With an estimated dispersion, the table's AIC is only near the model's own.
        if r.extract_aic(model, k=k)[1] >= r.extract_aic(before, k=k)[1] + 1e-7:
            return changes
        changes.append(best[1])


def awkward(seed, name):
    """Correlated columns with heavy tails, a factor, an alias, weights and an offset."""
    rng = np.random.default_rng(seed)
    n = 300
    x = rng.standard_t(rng.choice([2, 30]), (6, n)) + rng.normal(size=n)
    d = pd.DataFrame(x.T, columns=list("abcdeg"))
    d["rare"] = rng.exponential(3, n) * (rng.random(n) < 0.05)
    d["f"] = pd.Categorical(rng.choice(list("pqrs"), n))
    d["w"], d["o"] = rng.integers(0, 3, n).astype(float), rng.uniform(0, 0.1, n)
    eta = np.tanh(rng.normal(0, 0.2, 6) @ x + 0.3 * (d["f"] == "q") - d["rare"]).to_numpy()
    if name in ("logit", "probit"):
        d["y"] = rng.random(n) < 1 / (1 + np.exp(-3 * eta))
    elif name in ("poisson", "negative-binomial"):
        d["y"] = rng.poisson(np.exp(1.5 * eta))
    else:
        d["y"] = rng.gamma(30, (1 + 0.1 * eta) / 30)
    extras = {"weights": "w", "offset": "o"} if seed % 2 and name != "gaussian" else {}
    return d, lambda formula: r.glm(formula, FAMILIES[name], d, **extras)


@pytest.mark.parametrize("name", FAMILIES)
@pytest.mark.parametrize("seed", range(max(COUNT // 20, 2)))
def test_the_path_is_the_exhaustive_one(name, seed, shortcuts):
    _, fit = awkward(seed, name)
    upper = "y ~ a + b + c + d + e + g + rare + f + a:f + b:c"
    for start, direction in ((upper, "both"), ("y ~ 1", "forward" if seed % 2 else "both")):
        model = fit(start)
        found = r.step(model, upper, direction=direction, trace=0)
        assert found.anova["Step"].tolist()[1:] == exhaustive(model, upper, direction, 2)


@pytest.mark.parametrize("name", [name for name in FAMILIES if name not in ("probit", "gaussian")])
@pytest.mark.parametrize("damped", [False, True])
def test_a_bound_is_never_above_the_deviance_and_is_often_near(name, damped):
    gaps = []
    for seed in range(max(COUNT // 10, 4)):
        _, fit = awkward(seed, name)
        small, large = fit("y ~ a + b"), fit("y ~ a + b + c + d + e + rare + f")
        labels = ["c", "d", "e", "rare", "f"]
        for sign, columns, truth in (
            (-1, for_dropping(large, labels), fit_deletions(large, labels)),
            (1, Widener().for_adding(small, labels, large.terms), fit_additions(small, labels)),
        ):
            side = candidates.Candidates(labels, sign, columns, None)
            side.foreseen()
            side.seek_bounds(~side.known, damped)
            assert (side.deviances <= truth.deviances[1:])[~side.known].all()
            gaps += list(1 - side.deviances / truth.deviances[1:])
    assert np.median(gaps) < 0.01


@pytest.mark.parametrize(
    "search", [*random_searches(COUNT, (150, 400))], ids=lambda s: s.problem.seed
)
def test_shortcuts_change_neither_path_nor_trace(search, monkeypatch):
    try:
        expected, text = search.run(trace=1)
    except r.PyglmrError as error:
        expected, text = error, ""
    monkeypatch.setattr(candidates, "_SMALL", 0)
    if not text:
        with pytest.raises(r.PyglmrError):
            search.run(trace=1)
        return
    assert search.run(trace=1)[1] == text
    assert str(search.run()[0].anova) == str(expected.anova)


def test_ties_go_to_the_first_term(shortcuts):
    d, fit = awkward(0, "poisson")
    d["twin"] = d["rare"]
    for scope in ("~ twin + rare", "~ rare + twin"):
        found = r.step(fit("y ~ 1"), scope, trace=0)
        assert found.terms.term_labels == (scope.split()[1],)


def test_workers_change_nothing(shortcuts, capsys):
    model = awkward(0, "logit")[1]("y ~ . - w - o")
    texts = []
    for n_jobs in (None, 2):
        r.step_aic(model, direction="both", n_jobs=n_jobs)
        texts.append(capsys.readouterr().out)
    assert texts[0] == texts[1] != ""


def test_the_model_given_is_left_as_it_was():
    model = r.lm("mpg ~ .", r.data("mtcars")[["mpg", "wt"]])
    found = r.step(model, trace=0)
    assert (str(model.formula), str(found.formula)) == ("mpg ~ .", "mpg ~ wt")
    assert not hasattr(model, "anova")


@pytest.mark.parametrize(("formula", "scope"), [("mpg ~ wt + vs", None), ("mpg ~ wt", "~ . + hp")])
def test_a_step_that_changes_the_rows_names_the_column(formula, scope):
    d = r.data("mtcars")
    column = "hp" if scope else "vs"
    d[column] = d[column].mask(d["carb"] > 4)
    with pytest.raises(r.PyglmrError, match=f"rows in use has changed.*'{column}'.*30.*"):
        r.step(r.lm(formula, d), scope, trace=0, k=2 if scope else 20)


def test_dollar_columns_still_follow_new_data_after_a_search():
    d = r.data("mtcars")
    found = r.step(r.lm("d$mpg ~ d$wt + d$drat", d), trace=0)
    np.testing.assert_allclose(r.predict(found, d[:2]), r.predict(r.lm("mpg ~ wt", d), d[:2]))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"direction": "up"}, "'direction' should be one of"),
        ({"k": "bic"}, "'k' must be a number"),
        ({"steps": "all"}, "'steps' must be a number"),
        ({"n_jobs": 0}, "'n_jobs' must be"),
        ({"scope": "~ . + weight"}, "object 'weight' not found"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(r.PyglmrError, match=message):
        r.step(r.lm("mpg ~ wt", r.data("mtcars")), trace=0, **options)


def test_a_warm_trace_says_that_rs_may_differ(shortcuts):
    model = r.glm("spam ~ wf_george + wf_free + wf_all", "binomial", r.data("spam"))
    for trace, strict, expected in ((1, False, 1), (0, False, 0), (1, True, 0)):
        with (
            warnings.catch_warnings(record=True, action="always") as said,
            r.options(strict_r=strict),
        ):
            r.step(model, trace=trace)
        assert sum(getattr(w.message, "departure", "") == "divergence" for w in said) == expected
        assert any("numerically 0 or 1" in str(w.message) for w in said)


def test_a_fitted_model_is_an_upper_scope():
    cars = r.data("mtcars")
    empty, full = r.lm("mpg ~ 1", cars), r.lm("mpg ~ wt + hp + drat", cars)
    with pytest.warns(r.DepartureWarning, match="model-scope"):
        found = r.step(empty, full, trace=0)
    assert str(r.formula(found)) == str(r.formula(r.step(empty, r.formula(full), trace=0)))


def test_other_data_are_refused_rather_than_ignored():
    cars = r.data("mtcars")
    full = r.lm("mpg ~ wt + hp", cars)
    assert r.step(full, trace=0, data=cars.copy()).rank == 3
    with pytest.raises(r.Unsupported, match="the model's own data"):
        r.step(full, trace=0, data=cars[:20])
