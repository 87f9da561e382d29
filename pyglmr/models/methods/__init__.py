"""What is asked of a fitted model: tables of tests, intervals and influence."""

from pyglmr.models.methods import text as _text  # noqa: F401  (it registers the printers)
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
from pyglmr.models.methods.measures import influence_measures
from pyglmr.models.methods.scopes import add_scope, drop_scope
from pyglmr.models.methods.single_terms import add1, drop1

__all__ = [
    "add1",
    "add_scope",
    "cooks_distance",
    "covratio",
    "dfbeta",
    "dfbetas",
    "dffits",
    "drop1",
    "drop_scope",
    "hatvalues",
    "influence",
    "influence_measures",
    "lm_influence",
    "rstandard",
    "rstudent",
]
