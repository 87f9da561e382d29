"""The scikit-learn estimators, beside scikit-learn's and glum's own, all without a penalty."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from glum import GeneralizedLinearRegressor
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression, TweedieRegressor
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder

import pyglmr as r
from benchmarks.harness import Job
from pyglmr.sklearn import GLMClassifier, GLMRegressor

# Newton's method, run until the coefficients are as precise as R's.
NEWTON = {"solver": "newton-cholesky", "tol": 1e-8}


def draw_policies(count: int) -> tuple[pd.DataFrame, np.ndarray]:
    """Eight numbers and a factor of ten levels, and a cost that is often zero."""
    rng = np.random.default_rng(1)
    numbers, zone = rng.normal(size=(count, 8)), rng.integers(10, size=count)
    rows = pd.DataFrame(numbers).add_prefix("x")
    rows["zone"] = pd.Categorical.from_codes(zone, list("abcdefghij"))
    claims = rng.poisson(np.exp(0.1 * numbers.sum(axis=1) - 0.05 * zone))
    return rows, rng.gamma(2 * claims, 100)


def encode_for(model: object) -> Pipeline:
    indicators = OneHotEncoder(drop="first", sparse_output=False)
    return make_pipeline(
        make_column_transformer((indicators, ["zone"]), remainder="passthrough"), model
    )


def jobs() -> Iterator[Job]:
    logistic = encode_for(LogisticRegression(C=np.inf, **NEWTON))
    tweedie = {
        "scikit-learn": encode_for(TweedieRegressor(power=1.5, alpha=0, **NEWTON)),
        "glum": GeneralizedLinearRegressor(family="tweedie (1.5)", alpha=0, drop_first=True),
    }
    for count in (500, 200_000):
        X, cost = draw_policies(count)
        claimed, size = cost > 0, f"{count:,} rows"
        classifier = GLMClassifier().fit(X, claimed)
        logistic.fit(X, claimed)
        yield Job(
            f"Logistic `fit`, {size}",
            partial(classifier.fit, X, claimed),
            {"scikit-learn": partial(logistic.fit, X, claimed)},
        )
        yield Job(
            f"`predict_proba`, {size}",
            partial(classifier.predict_proba, X),
            {"scikit-learn": partial(logistic.predict_proba, X)},
        )
        yield Job(
            f"Tweedie `fit`, {size}",
            partial(GLMRegressor(family=r.tweedie(1.5, 0)).fit, X, cost),
            {name: partial(peer.fit, X, cost) for name, peer in tweedie.items()},
        )
        yield Job(
            f"`cross_val_score`, 5 folds, {size}",
            partial(cross_val_score, classifier, X, claimed),
            {"scikit-learn": partial(cross_val_score, logistic, X, claimed)},
        )
