"""Families, links, one IRLS loop, and glm and lm with their methods."""

from pyglmr.models import methods, text  # noqa: F401  (`text` registers the printers)
from pyglmr.models.accessors import (
    coef,
    deviance,
    df_residual,
    family,
    fitted,
    nobs,
    residuals,
    sigma,
    vcov,
    weights,
)
from pyglmr.models.criteria import aic, bic, extract_aic, log_lik
from pyglmr.models.engine.irls import glm_control
from pyglmr.models.families import (
    Gamma,
    binomial,
    gaussian,
    inverse_gaussian,
    negative_binomial,
    poisson,
    quasi,
    quasibinomial,
    quasipoisson,
)
from pyglmr.models.fitting import glm, lm, update
from pyglmr.models.links import make_link, power
from pyglmr.models.methods import *  # noqa: F403
from pyglmr.models.prediction import predict

__all__ = [
    "Gamma",
    "aic",
    "bic",
    "binomial",
    "coef",
    "deviance",
    "df_residual",
    "extract_aic",
    "family",
    "fitted",
    "gaussian",
    "glm",
    "glm_control",
    "inverse_gaussian",
    "lm",
    "log_lik",
    "make_link",
    "negative_binomial",
    "nobs",
    "poisson",
    "power",
    "predict",
    "quasi",
    "quasibinomial",
    "quasipoisson",
    "residuals",
    "sigma",
    "update",
    "vcov",
    "weights",
]
__all__ += methods.__all__
