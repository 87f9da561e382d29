"""The estimators, under scikit-learn's own checks and in its tools."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn
from sklearn.base import clone
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, TweedieRegressor
from sklearn.metrics import log_loss, make_scorer
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    parametrize_with_checks,
)

import pyglmr as r
from pyglmr.core.conditions import collect_warnings
from pyglmr.sklearn import GLMClassifier, GLMRegressor

BIRTHS = r.data("birthwt").assign(race=lambda d: d["race"].map({1: "w", 2: "b", 3: "o"}))
X, LOW = BIRTHS[["age", "lwt", "race"]], BIRTHS["low"]
NUMBERS = X[["age", "lwt"]]
WEIGHTS = np.random.default_rng(1).uniform(0.2, 3, len(X))
SEPARATED = {
    "check_sample_weight_equivalence_on_dense_data": "30 columns separate its 15 rows, so the "
    "estimates are infinite, and stop at a place that depends on the starting values"
}
pytestmark = pytest.mark.filterwarnings("error::pyglmr.RWarning", "error::pyglmr.DepartureWarning")


def list_exceptions(estimator):
    return SEPARATED if getattr(estimator, "method", None) == "glm.fit" else {}


@parametrize_with_checks(
    [
        GLMRegressor(),
        GLMRegressor(family="poisson"),
        GLMClassifier(),
        GLMClassifier(method="firth"),
    ],
    expected_failed_checks=list_exceptions,
)
def test_scikit_learns_checks(estimator, check):
    with collect_warnings():
        check(estimator)


@pytest.mark.parametrize("estimator", [GLMRegressor(), GLMClassifier()])
def test_columns_are_checked_by_name(estimator):
    check_dataframe_column_names_consistency(type(estimator).__name__, estimator)


def test_whole_weights_repeat_rows_where_the_estimates_are_finite():
    counts = np.arange(len(X)) % 3
    rows = np.repeat(np.arange(len(X)), counts)
    weighted = GLMClassifier(control={"epsilon": 1e-14}).fit(X, LOW, counts)
    repeated = clone(weighted).fit(X.iloc[rows], LOW.iloc[rows])
    np.testing.assert_allclose(weighted.predict_proba(X), repeated.predict_proba(X), rtol=1e-9)


@pytest.mark.parametrize("container", [pd.DataFrame, pl.from_pandas, lambda d: d.to_dict("list")])
def test_the_fit_is_that_of_glm(container):
    labels = LOW.map({0: "normal", 1: "small"})
    fit = GLMClassifier("~ race + ns(lwt, 3)", "cloglog").fit(container(X), labels)
    m = r.glm("low ~ race + ns(lwt, 3)", r.binomial("cloglog"), BIRTHS)
    assert fit.predict_proba(container(X))[:, 1].tolist() == m.predict(X, type="response").tolist()
    assert [*fit.intercept_, *fit.coef_[0]] == r.coef(m).tolist()
    assert fit.coef_names_.tolist() == r.coef(m).index[1:].tolist()
    assert (fit.predict(X) == "small").tolist() == (r.fitted(m) > 0.5).tolist()


def test_weighted_cross_validation_agrees_with_scikit_learns_own_model():
    scores = []
    peer = LogisticRegression(solver="newton-cholesky", tol=1e-12)
    # scikit-learn 1.10 renamed the penalty's parameter.
    peer.set_params(**{"alpha": 0} if "alpha" in peer.get_params() else {"C": 1e15})
    with sklearn.config_context(enable_metadata_routing=True):
        scorer = make_scorer(log_loss, response_method="predict_proba")
        options = {
            "scoring": scorer.set_score_request(sample_weight=True),
            "cv": KFold(3, shuffle=True, random_state=0),
        }
        for model in (GLMClassifier(), peer):
            model.set_fit_request(sample_weight=True)
            weights = {"sample_weight": WEIGHTS}
            scores.append(cross_val_score(model, NUMBERS, LOW, params=weights, **options))
    np.testing.assert_allclose(*scores, rtol=1e-7)


def test_a_weighted_tweedie_fit_agrees_with_scikit_learns():
    cost = BIRTHS["bwt"] * LOW
    ours = GLMRegressor(family=r.tweedie(1.5, 0), control={"epsilon": 1e-14})
    peer = TweedieRegressor(power=1.5, alpha=0, solver="newton-cholesky", tol=1e-12)
    fits = [model.fit(NUMBERS, cost, WEIGHTS).predict(NUMBERS) for model in (ours, peer)]
    np.testing.assert_allclose(*fits, rtol=1e-6)


def test_a_search_in_a_pipeline_picks_the_formula_and_pickles():
    x = np.linspace(-2, 2, 90)
    y = np.random.default_rng(2).poisson(np.exp(2 - x**2))
    rows = pd.DataFrame({"x": np.where(np.arange(90) == 45, np.nan, x)})
    steps = make_pipeline(SimpleImputer(), GLMRegressor(family="poisson"))
    grid = {"glmregressor__formula": ["~ x", "~ square(x)"]}
    steps.set_output(transform="pandas").set_params(glmregressor__env={"square": np.square})
    search = GridSearchCV(
        steps, grid, cv=KFold(3, shuffle=True, random_state=0), error_score="raise"
    )
    search.fit(rows, y, glmregressor__sample_weight=np.full(90, 0.5))
    assert search.best_params_ == {"glmregressor__formula": "~ square(x)"}
    assert (
        pickle.loads(pickle.dumps(search)).predict(rows).tolist() == search.predict(rows).tolist()
    )


def test_more_classes_go_one_against_the_rest():
    fit = OneVsRestClassifier(GLMClassifier("~ age + lwt")).fit(NUMBERS, X["race"])
    alone = GLMClassifier().fit(NUMBERS, X["race"] == "b")
    np.testing.assert_allclose(
        fit.decision_function(NUMBERS)[:, 0], alone.decision_function(NUMBERS)
    )


def test_a_rate_with_weights_is_a_count_with_an_offset():
    d = r.data("Insurance")
    rate = GLMRegressor("~ Age", "poisson").fit(d, d["Claims"] / d["Holders"], d["Holders"])
    count = GLMRegressor("~ Age + offset(log(Holders))", "poisson").fit(d, d["Claims"])
    np.testing.assert_allclose(rate.predict(d) * d["Holders"], count.predict(d), rtol=1e-7)


def test_the_formula_sees_neither_the_callers_names_nor_the_response():
    def log(x):
        return x

    for name in ("WEIGHTS", "y"):
        with pytest.raises(r.PyglmrError, match=f"object '{name}' not found"):
            GLMRegressor(f"~ age + I({name})").fit(X, BIRTHS["bwt"])
    predicted = GLMRegressor("~ log(lwt)").fit(X, BIRTHS["bwt"]).predict(X)
    np.testing.assert_allclose(predicted, r.fitted(r.lm("bwt ~ x", BIRTHS.assign(x=np.log(X.lwt)))))


def test_a_column_named_y_is_a_predictor():
    fit = GLMRegressor().fit(pd.DataFrame({"y": [1.0, 2, 4]}), [3, 5, 9])
    assert fit.coef_ == pytest.approx([2])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: GLMClassifier("low ~ age").fit(X, LOW), "remove 'low'"),
        (lambda: GLMClassifier().fit(X, LOW[::-1]), "in another order"),
        (lambda: GLMClassifier().fit(X, X["race"]), "3 classes"),
        (lambda: GLMClassifier().fit(X.assign(age=X["age"].where(LOW == 0)), LOW), "missing"),
        (lambda: GLMClassifier().fit(X, LOW).predict(X.assign(age=np.nan)), "first being 85"),
        (lambda: GLMClassifier().fit(X, LOW).predict(X.assign(race="z")), "new level"),
        (lambda: GLMClassifier().fit(X, LOW, -WEIGHTS), "negative weights"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(r.PyglmrError, match=words), collect_warnings():
        call()


def test_a_search_over_tweedie_powers_clones_and_pickles_the_families():
    grid = {"family": [r.tweedie(power, 0) for power in (1.2, 1.8)]}
    search = GridSearchCV(GLMRegressor("~ lwt"), grid, cv=2, error_score="raise")
    search.fit(X, BIRTHS["bwt"])
    restored = pickle.loads(pickle.dumps(search.best_estimator_))
    assert restored.family.arguments == search.best_params_["family"].arguments
    assert restored.predict(X).tolist() == search.predict(X).tolist()
