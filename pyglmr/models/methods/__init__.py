"""What is asked of a fitted model: tables of tests, intervals and influence."""

from pyglmr.models.methods import text as _text  # noqa: F401  (it registers the printers)
from pyglmr.models.methods.analysis import anova
from pyglmr.models.methods.broom import augment, glance, tidy
from pyglmr.models.methods.car import Anova, vif
from pyglmr.models.methods.comparisons import lrtest, p_r2, waldtest
from pyglmr.models.methods.deletion import (
    cooks_distance,
    covratio,
    dfbeta,
    dfbetas,
    dffits,
    hatvalues,
    influence,
    lm_influence,
    rstandard,
    rstudent,
)
from pyglmr.models.methods.intervals import confint, confint_default, odds_ratios
from pyglmr.models.methods.measures import influence_measures
from pyglmr.models.methods.scopes import add_scope, drop_scope
from pyglmr.models.methods.single_terms import add1, drop1
from pyglmr.models.methods.wald import coeftest, wald_test
from pyglmr.models.negbin import glm_nb, theta_ml

__all__ = [
    "Anova",
    "add1",
    "add_scope",
    "anova",
    "augment",
    "coeftest",
    "confint",
    "confint_default",
    "cooks_distance",
    "covratio",
    "dfbeta",
    "dfbetas",
    "dffits",
    "drop1",
    "drop_scope",
    "glance",
    "glm_nb",
    "hatvalues",
    "influence",
    "influence_measures",
    "lm_influence",
    "lrtest",
    "odds_ratios",
    "p_r2",
    "rstandard",
    "rstudent",
    "theta_ml",
    "tidy",
    "vif",
    "wald_test",
    "waldtest",
]
