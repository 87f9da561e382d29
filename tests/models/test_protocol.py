"""A model class of one's own gets the model functions from the protocol, as `polr` does."""

import pickle
from dataclasses import FrozenInstanceError, dataclass

import numpy as np
import pandas as pd
import pytest

import pyglmr as r
from pyglmr.formula.columns import layout
from pyglmr.stats.generics import FittedModel
from pyglmr.stats.glm import build_frame
from pyglmr.stats.model.call import Specification, fit_specification

CARS, QUINE = r.data("mtcars"), r.data("quine")


@dataclass(repr=False, eq=False)
class Normal(FittedModel):
    """Least squares, by numpy, so that `glm` says what every function should give."""

    design: np.ndarray
    response: np.ndarray

    r_class = ("normal",)

    @property
    def coefficients(self):
        return pd.Series(np.linalg.lstsq(self.design, self.response)[0], self.layout.names)

    @property
    def squares(self):
        return np.sum((self.response - self.design @ self.coefficients) ** 2)

    @property
    def covariance(self):
        variance = self.squares / (self.df_residual + 1)
        return pd.DataFrame(variance * np.linalg.inv(self.design.T @ self.design))

    @property
    def log_likelihood(self):
        n = self.observation_count
        return -n / 2 * (np.log(2 * np.pi * self.squares / n) + 1)

    @property
    def parameter_count(self):
        return self.design.shape[1] + 1

    @property
    def observation_count(self):
        return len(self.response)


class NormalSpecification(Specification):
    function = "normal"

    def fit(self, call, scope):
        columns = layout(frame := build_frame(call, scope))
        design, response = columns.design(frame).expanded(), frame.variable(0).vector.floats()
        return Normal(call, frame, columns, design, response)


@pytest.mark.parametrize(
    "function",
    [
        *(r.coef, r.vcov, r.log_lik, r.nobs, r.aic, r.bic, r.confint_default),
        lambda m: r.extract_aic(m)[1],
        lambda m: r.coef(r.update(m, ". ~ . - drat", subset="cyl > 4")),
        lambda m: r.drop1(m)["AIC"],
        lambda m: r.addterm(m, "~ . + hp + qsec")["AIC"],
        lambda m: r.coef(r.step(m, "~ . + hp + qsec", trace=0)),
        lambda m: r.step_aic(m, "~ . + hp + qsec", trace=0).anova["AIC"],
        lambda m: r.coef(pickle.loads(pickle.dumps(m))),
    ],
)
def test_a_new_class_has_the_default_methods(function):
    spec = NormalSpecification(formula=r.as_formula("mpg ~ wt + drat"), data=CARS)
    expected = function(r.glm("mpg ~ wt + drat", data=CARS))
    np.testing.assert_allclose(function(fit_specification(spec)), expected, rtol=1e-9)


def test_a_specification_is_frozen():
    with pytest.raises(FrozenInstanceError):
        r.lm("mpg ~ wt", CARS).call.spec.weights = "gear"


def test_the_classes_can_be_named():
    assert isinstance(model := r.glm_nb("Days ~ Eth", QUINE), r.Glm)
    assert isinstance(model.family, r.Family)
    assert isinstance(r.lm("mpg ~ wt", CARS), r.Lm)


def test_workers_get_the_columns_of_the_terms_to_add():
    model = r.glm_nb("Days ~ Sex", QUINE)
    alone, shared = (r.step_aic(model, "~ . + Eth + Age", trace=0, n_jobs=n) for n in (1, 2))
    assert str(shared.anova) == str(alone.anova)


def test_a_polr_pickles():
    model = r.polr("factor(gear) ~ wt", CARS, Hess=True)
    again = pickle.loads(pickle.dumps(model))
    assert str(r.summary(again)) == str(r.summary(model))
    assert r.predict(again, CARS, "probs").equals(r.predict(model, CARS, "probs"))


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (lambda m: r.polr("gear ~ wt", CARS), "must be a factor"),
        (lambda m: r.polr("factor(am) ~ wt", CARS), "3 or more levels"),
        (lambda m: r.update(m, start=[1, 2]), "correct length"),
        (lambda m: r.update(m, start=[1, 2, 1]), "cut points must increase"),
        (lambda m: r.update(m, weights="-carb"), "negative weights"),
        (lambda m: r.update(m, method="cauchit"), "cauchit"),
        (lambda m: r.predict(r.update(m, ". ~ . + offset(am)"), CARS), "offset"),
        (r.anova, "single"),
        (r.hatvalues, "no method for a polr"),
    ],
)
def test_polr_names_what_it_refuses(action, cause):
    with pytest.raises((r.PyglmrError, r.Unsupported), match=cause):
        action(r.polr("factor(gear) ~ wt", CARS))
