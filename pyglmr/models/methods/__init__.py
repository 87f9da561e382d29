"""What is asked of a fitted model: tables of tests, intervals and influence."""

from pyglmr.models.matrices import glm_fit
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
from pyglmr.models.methods.doses import dose_p
from pyglmr.models.methods.hypotheses import linear_hypothesis, outlier_test
from pyglmr.models.methods.intervals import confint, confint_default, odds_ratios
from pyglmr.models.methods.measures import influence_measures
from pyglmr.models.methods.profiling import profile
from pyglmr.models.methods.robust import sandwich, vcov_cl, vcov_hc
from pyglmr.models.methods.scopes import add_scope, drop_scope
from pyglmr.models.methods.simulation import gamma_dispersion, gamma_shape, simulate
from pyglmr.models.methods.single_terms import add1, drop1
from pyglmr.models.methods.structure import alias, case_names, effects, labels, variable_names
from pyglmr.models.methods.wald import coefci, coeftest, wald_test
from pyglmr.models.negbin import glm_nb, theta_ml

__all__ = [
    "Anova",
    "add1",
    "add_scope",
    "alias",
    "anova",
    "augment",
    "case_names",
    "coefci",
    "coeftest",
    "confint",
    "confint_default",
    "cooks_distance",
    "covratio",
    "dfbeta",
    "dfbetas",
    "dffits",
    "dose_p",
    "drop1",
    "drop_scope",
    "effects",
    "gamma_dispersion",
    "gamma_shape",
    "glance",
    "glm_fit",
    "glm_nb",
    "hatvalues",
    "influence",
    "influence_measures",
    "labels",
    "linear_hypothesis",
    "lm_influence",
    "lrtest",
    "odds_ratios",
    "outlier_test",
    "p_r2",
    "profile",
    "rstandard",
    "rstudent",
    "sandwich",
    "simulate",
    "theta_ml",
    "tidy",
    "variable_names",
    "vcov_cl",
    "vcov_hc",
    "vif",
    "wald_test",
    "waldtest",
]
