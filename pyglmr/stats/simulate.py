"""New responses drawn from a fitted model, on R's random stream."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import digamma, polygamma

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, inform, warn
from pyglmr.core.result import Result
from pyglmr.core.values import frame, unpack
from pyglmr.core.vector import EPSILON, Array, Vector
from pyglmr.fitting import rowwise
from pyglmr.fitting.problem import Block
from pyglmr.packages.mass.glm_nb import NegativeBinomial
from pyglmr.packages.mass.rnegbin import rnegbin
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.model.classes import Model
from pyglmr.stats.rng.draws import rbinom, rgamma, rnorm, rpois
from pyglmr.stats.rng.stream import STREAM, set_seed


@dataclass(repr=False, eq=False)
class GammaShape(Result):
    alpha: float
    se: float

    r_class = ("gamma.shape",)
    r_fields = ("alpha", "SE")


@mirrors("MASS", "gamma.shape", in_formula=True)
def gamma_shape(object: Any, it_lim: int = 10, eps_max: float = EPSILON**0.25) -> GammaShape:
    """The maximum-likelihood shape of a Gamma model, by Newton's method."""
    model = fitted_model(object, "gamma_shape")
    if model.family.family != "Gamma" or not model.df_residual or it_lim < 1:
        raise PyglmrError("gamma_shape needs a Gamma model with residual degrees of freedom")
    weights, ratios = model.per_row(rowwise.prior_weights), model.response / model.fitted_values
    weights, ratios = weights[weights > 0].to_numpy(), ratios[weights > 0].to_numpy()
    # McCullagh and Nelder's approximation (1989, 8.3.6).
    mean = model.deviance / model.df_residual
    alpha = (6 + 2 * mean) / (mean * (6 + mean))
    for _ in range(int(it_lim)):
        shapes = weights * alpha
        score = weights @ (np.log(shapes * ratios) - digamma(shapes) + 1 - ratios)
        information = weights @ (weights * polygamma(1, shapes) - 1 / alpha)
        alpha += (step := score / information)
        if abs(step) <= eps_max:
            break
    else:
        warn("iteration limit reached")
    return GammaShape(float(alpha), math.sqrt(1 / information))


@mirrors("MASS", "gamma.dispersion", in_formula=True, returns="double")
def gamma_dispersion(object: Any) -> float:
    """The maximum-likelihood dispersion of a Gamma model."""
    return 1 / gamma_shape(object).alpha


def _gaussian(model: Model, mu: Array, weights: Array) -> Any:
    with np.errstate(all="ignore"):
        return mu + rnorm(len(mu), sd=np.sqrt(model.deviance / model.df_residual / weights))


def _poisson(_: Model, mu: Array, weights: Array) -> Any:
    if (weights != 1).any():
        warn("ignoring prior weights")
    return rpois(len(mu), mu)


def _binomial(model: Model, mu: Array, weights: Array) -> Any:
    if (weights % 1).any():
        raise PyglmrError("cannot simulate from non-integer prior.weights")
    response = model.frame.variable(0).vector
    if len(response) > model.census.rows:
        raise Unsupported("simulate with a response of two columns: fit proportions and weights")
    if response.levels is not None:
        return Vector(unpack(rbinom(len(mu), 1, mu)).data, levels=response.levels)
    with np.errstate(all="ignore"):
        return rbinom(len(mu), weights, mu) / weights


def _gamma(model: Model, mu: Array, weights: Array) -> Any:
    if (weights != 1).any():
        inform("using weights as shape parameters")
    shapes = gamma_shape(model).alpha * weights
    return rgamma(len(mu), shapes, shapes / mu)


def _negative_binomial(model: Any, mu: Array, _: Array) -> Any:
    return rnegbin(len(mu), mu, model.theta)


_SAMPLERS: dict[str, Callable[[Model, Array, Array], Any]] = {
    "gaussian": _gaussian,
    "poisson": _poisson,
    "binomial": _binomial,
    "Gamma": _gamma,
}


@mirrors("stats", "simulate", in_formula=True, effect="random")
def simulate(object: Any, nsim: int = 1, seed: int | None = None) -> pd.DataFrame:
    """`nsim` columns of responses. With a `seed`, the stream is left as it was."""
    model = fitted_model(object, "simulate")
    family = model.family.family
    sampler = _negative_binomial if isinstance(model, NegativeBinomial) else _SAMPLERS.get(family)
    if family.startswith("quasi"):
        raise PyglmrError(f"family '{family}' not implemented: it has no distribution to draw from")
    if sampler is None or not isinstance(model.problem, Block):
        raise Unsupported(f"simulate for the family '{family}', or for a Dask fit")
    if nsim < 1:
        raise PyglmrError(f"'nsim' must be at least 1, not {nsim}")
    if model.frame.na_action == "exclude" and model.omitted_count:
        raise Unsupported('simulate with na_action="exclude"')
    rows, count = model.census.rows, int(nsim)
    mu, weights = model.fitted_values.to_numpy(), rowwise.prior_weights(model.problem)
    with nullcontext() if seed is None else STREAM.aside():
        if seed is not None:
            set_seed(seed)
        drawn = unpack(sampler(model, np.tile(mu, count), np.tile(weights, count)))
    places = np.arange(rows * count).reshape(count, rows)
    columns = {f"sim_{number}": drawn.take(part) for number, part in enumerate(places, 1)}
    return frame(columns, model.frame.index)
