"""The models next to glm: what needs no R. fixtures/ holds their parity cases."""

import itertools
import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.stats import chi2

import pyglmr as r
from pyglmr.migrate.migration import migrate
from pyglmr.packages.leaps import search

CARS = r.data("mtcars")
FUEL = CARS[["wt", "hp", "qsec", "mpg"]]
COUNTS = pd.DataFrame(
    {"y": [0, 0, 0, 2, 1, 4, 3, 0], "g": list("aaabbccc"), "x": [1.0, 3, 2, 5, 4, 7, 6, 2]}
)


@pytest.mark.parametrize("cells", [40, search._CELLS])
@pytest.mark.parametrize("nbest", [1, 3])
def test_the_branches_that_are_cut_hold_no_better_subset(monkeypatch, cells, nbest):
    monkeypatch.setattr(search, "_CELLS", cells)
    rng = np.random.default_rng(nbest)
    x = rng.normal(size=(25, 8)) + 2 * rng.normal(size=(25, 1))
    y = x[:, 0] - x[:, 1] + rng.normal(size=25)

    def squares(columns):
        return np.linalg.lstsq(np.column_stack([np.ones(25), x[:, columns]]), y)[1][0]

    every = [sorted(map(squares, itertools.combinations(range(8), k)))[:nbest] for k in range(1, 7)]
    found = r.summary(r.regsubsets(x, y, nbest=nbest, nvmax=6))
    np.testing.assert_allclose(found.rss, np.ravel(every), rtol=1e-10)


def profile(model, held):
    """The penalised log-likelihood with some coefficients held, by a general optimiser."""
    x, y = np.asarray(r.model_matrix(model)), np.asarray(model.y, float)
    free = [j for j in range(x.shape[1]) if j not in held]

    def loss(values):
        eta = x[:, free] @ values + x[:, list(held)] @ list(held.values())
        cumulant = variance = np.exp(eta)
        if model.family.family == "binomial":
            cumulant, variance = np.logaddexp(0, eta), 1 / (2 + 2 * np.cosh(eta))
        return np.sum(cumulant - y * eta) - np.linalg.slogdet(x.T * variance @ x)[1] / 2

    # On separated data there may be several peaks.
    starts = np.random.default_rng(1).normal(0, 3, size=(12, len(free)))
    with np.errstate(all="ignore"):
        return -np.nanmin([minimize(loss, start, jac="3-point", tol=1e-8).fun for start in starts])


@pytest.mark.parametrize(("response", "family"), [("y", "poisson"), ("I(x > 3)", "binomial")])
def test_a_firth_glm_is_tested_and_profiled_on_its_penalised_likelihood(response, family):
    model = r.glm(f"{response} ~ g + I(x - 4)", family, COUNTS, method="firth")
    top, bounds = profile(model, {}), r.confint(model).to_numpy()
    assert (bounds[:, 0] < r.coef(model)).all() and (r.coef(model) < bounds[:, 1]).all()
    falls = [2 * (top - profile(model, {j: bound})) for j in (1, 3) for bound in bounds[j]]
    np.testing.assert_allclose(falls, chi2.ppf(0.95, 1), rtol=1e-6)

    no_g, no_x, neither = (
        2 * (top - profile(model, dict.fromkeys(held, 0))) for held in ([1, 2], [3], [1, 2, 3])
    )
    smaller = r.update(model, ". ~ g")
    for table, df, statistics in (
        (r.drop1(model), [2, 1], [no_g, no_x]),
        (r.anova(model), [2, 1], [neither - no_x, no_x]),
        (r.anova(smaller, model), [1], [no_x]),
    ):
        expected = np.column_stack([df, statistics, chi2.sf(statistics, df)])
        np.testing.assert_allclose(table.iloc[1:].to_numpy(float), expected, rtol=1e-6)


def test_a_firth_glm_agrees_with_logistf():
    model = r.glm("am ~ wt + hp", "binomial", CARS, weights="carb", method="firth")
    other = r.logistf("am ~ wt + hp", CARS, weights="carb")
    np.testing.assert_allclose(r.confint(model), r.confint(other), rtol=1e-5)
    np.testing.assert_allclose(r.drop1(model)["LRT"].dropna(), r.drop1(other)["ChiSq"], rtol=1e-8)


FITS = {
    "multinom": lambda: r.multinom("gear ~ wt", CARS, trace=False),
    "logistf": lambda: r.logistf("am ~ wt", CARS),
    "train": lambda: r.train("mpg ~ wt", CARS, "glm", trControl=r.train_control("cv", 2)),
}


@pytest.mark.parametrize("name", FITS)
def test_a_pickled_fit_predicts_the_same(name):
    fit = FITS[name]()
    again = pickle.loads(pickle.dumps(fit))
    assert list(r.predict(again, CARS)) == list(r.predict(fit, CARS))


def firth(formula):
    return r.glm(formula, "binomial", CARS, method="firth")


REFUSALS = {
    "missing values in object": lambda: r.train("Ozone ~ Wind", r.data("airquality"), "lm"),
    "only use 2-class outcomes": lambda: r.train("factor(gear) ~ wt", CARS, "glm"),
    "wrong model type": lambda: r.train("factor(am) ~ wt", CARS, "lm"),
    "from 1 to 32": lambda: r.train(
        "mpg ~ wt", CARS, "lm", trControl=r.train_control(index=r.list(r.c(0, 1, 2)))
    ),
    "caret leaves out": lambda: r.train("mpg ~ wt + offset(hp)", CARS, "lm"),
    "two or more classes": lambda: r.multinom("I(gear > 9) ~ wt", CARS),
    "multinom with an offset": lambda: r.multinom("gear ~ wt + offset(hp)", CARS),
    "use step_aic": lambda: r.step(FITS["multinom"](), k=3),
    "'I.2 . wt.' depends on": lambda: r.regsubsets("mpg ~ wt + I(2 * wt)", CARS),
    "'id' goes from 1 to 3": lambda: r.coef(r.regsubsets("mpg ~ .", FUEL), 4),
    "'Ozone' has missing values": lambda: r.bestglm(r.data("airquality")),
    "linear models only": lambda: r.bestglm(CARS[["wt", "am"]], "binomial", IC="LOOCV"),
    "must be positive": lambda: r.boxcox("am ~ wt", data=CARS),
    "a factor of two levels": lambda: r.logistf("gear ~ wt", CARS),
    "not positive definite": lambda: r.logistf("am ~ wt + I(2 * wt)", CARS),
    "some of those of the largest": lambda: r.anova(firth("am ~ hp"), firth("am ~ wt + drat")),
    "or none of them": lambda: r.anova(r.glm("am ~ 1", "binomial", CARS), firth("am ~ wt")),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_bad_input_names_its_cause(message):
    with pytest.raises((r.PyglmrError, r.Unsupported), match=message):
        REFUSALS[message]()


def test_a_resample_that_cannot_be_predicted_is_missing_and_is_named():
    x = pd.DataFrame({"wt": CARS["wt"].to_numpy(), "g": ["rare", *"ab" * 15, "a"]})
    plan = r.train_control(index=r.list(np.arange(2, 20), np.arange(1, 20)))
    with warnings.catch_warnings(record=True, action="always") as caught:
        fit = r.train(x, CARS["mpg"].to_numpy(), "lm", trControl=plan)
    assert "predictions failed for Resample1" in str(caught[0].message)
    assert fit.resample["RMSE"].isna().tolist() == [True, False]
    assert fit.results["RMSE"].iloc[0] == fit.resample["RMSE"].iloc[1]


@pytest.mark.parametrize(
    "call",
    [
        'caret::train(mpg ~ wt, mtcars, method = "rf")',
        "caret::train(mpg ~ wt, mtcars)",
        'caret::train(mpg ~ wt, mtcars, method = "leapSeq")',
        'caret::train(mpg ~ wt, mtcars, method = "lm", preProcess = c("center", "pca"))',
        'caret::trainControl(method = "oob")',
        'caret::trainControl(sampling = "up")',
        "nnet::multinom(gear ~ wt, mtcars, summ = 2)",
        'leaps::regsubsets(mpg ~ ., mtcars, method = "seqrep")',
        "bestglm::bestglm(mtcars, intercept = FALSE)",
        'bestglm::bestglm(mtcars, method = "forward")',
        "logistf::logistf(am ~ wt, mtcars, firth = FALSE)",
    ],
)
def test_what_is_not_supported_is_a_gap(call, tmp_path):
    script = tmp_path / "script.R"
    script.write_text(f"result <- {call}\n")
    assert len(migrate(script).gaps) == 1


def test_weights_or_an_offset_that_are_null_are_none():
    nothing = None  # noqa: F841 (the strings below name it)
    model = r.glm("am ~ wt", "binomial", CARS, weights="nothing", offset="nothing")
    assert r.coef(model).equals(r.coef(r.glm("am ~ wt", "binomial", CARS)))
