"""statmod's quantile residuals and score test, as Dunn and Smyth (1996, 2018) define them."""

from __future__ import annotations

import numpy as np
import pandas as pd

from pyglmr.base.vectors.containers import as_grid
from pyglmr.core.argument_types import MatrixLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.values import named, unpack
from pyglmr.core.vector import Array
from pyglmr.stats.distributions.functions import pbinom, pgamma, ppois, qnorm
from pyglmr.stats.model.classes import Glm
from pyglmr.stats.rng.draws import runif


def _numbers(values: VectorLike) -> Array:
    return unpack(values).floats()


def _require_glm(fit: object, function: str) -> None:
    if not isinstance(fit, Glm):
        raise Unsupported(f"{function} takes a glm, not {type(fit).__name__}")


@mirrors("statmod", "qresiduals", "qresid", effect="random")
def qresiduals(glm_obj: Glm, dispersion: float | None = None) -> pd.Series | Array:
    """Give residuals that are exactly normal if a binomial, Poisson or gamma model is right.

    Each is the normal quantile of its response's fitted probability. A count has a range of
    probabilities, within which one is drawn. A gamma model's `dispersion` is Pearson's by default.
    """
    _require_glm(glm_obj, "qresiduals")
    family, fitted = glm_obj.family.family, glm_obj.fitted_values
    y, mu, weights = map(_numbers, (glm_obj.response, fitted, glm_obj.prior_weights))
    if family == "Gamma":
        if dispersion is None:
            dispersion = weights @ ((y - mu) / mu) ** 2 / glm_obj.df_residual
        shapes = weights / dispersion
        logs = pgamma(y / mu * shapes, shapes, log_p=True)
        return named(qnorm(logs, log_p=True), fitted.index)
    if family == "poisson":
        low, high = ppois(y - 1, mu), ppois(y, mu)
    elif family == "binomial":
        low, high = pbinom(y * weights - 1, weights, mu), pbinom(y * weights, weights, mu)
    else:
        raise Unsupported(f"quantile residuals for the family {family}")
    return _numbers(qnorm(runif(len(y), low, high)))


@mirrors("statmod", "glm.scoretest")
def glm_scoretest(fit: Glm, x2: MatrixLike, dispersion: float | None = None) -> pd.Series | Array:
    """Give Rao's z statistic for adding each column of `x2` to the model, with no new fit."""
    _require_glm(fit, "glm_scoretest")
    added, weights = as_grid(x2), _numbers(fit.weights)
    if (added.dim or (len(added),))[0] != len(weights):
        raise PyglmrError("'x2' must have one row for each row of the fit")
    if not weights.all():
        raise Unsupported("a score test for a fit with weights of zero")
    roots = np.sqrt(weights)[:, None]
    basis = np.linalg.qr(roots * unpack(fit.x).grid()[:, ~fit.aliased])[0]
    columns = roots * added.floats().reshape(len(weights), -1, order="F")
    columns -= basis @ (basis.T @ columns)
    scores = (roots[:, 0] * _numbers(fit.residuals)) @ columns
    scale = fit.dispersion if dispersion is None else dispersion
    z = scores / np.sqrt(scale * (columns**2).sum(axis=0))
    labels = added.dimnames[1] if added.dimnames and len(added.dimnames) == 2 else None
    return z if labels is None else named(z, labels)
