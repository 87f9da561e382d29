"""New responses drawn from a fitted model, on R's random stream."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import digamma, polygamma

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, inform, warn
from pyglmr.core.generics import generic
from pyglmr.core.values import frame, unpack
from pyglmr.core.vector import EPSILON, Array, Vector
from pyglmr.fitting import rowwise
from pyglmr.fitting.problem import Block
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.model.classes import Model
from pyglmr.stats.rng.draws import rbinom, rgamma, rnorm, rpois
from pyglmr.stats.rng.stream import STREAM, set_seed


def estimate_gamma_shape(
    model: Model, it_lim: int = 10, eps_max: float = EPSILON**0.25
) -> tuple[float, float]:
    """The maximum-likelihood shape and its standard error, by Newton's method."""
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
    return float(alpha), math.sqrt(1 / information)


def _draw_gaussian(model: Model, mu: Array, weights: Array) -> Any:
    with np.errstate(all="ignore"):
        return mu + rnorm(len(mu), sd=np.sqrt(model.deviance / model.df_residual / weights))


def _draw_poisson(_: Model, mu: Array, weights: Array) -> Any:
    if (weights != 1).any():
        warn("ignoring prior weights")
    return rpois(len(mu), mu)


def draw_successes(_: Model, mu: Array, weights: Array) -> Any:
    if (weights % 1).any():
        raise PyglmrError("cannot simulate from non-integer prior.weights")
    return rbinom(len(mu), weights, mu)


def _draw_binomial(model: Model, mu: Array, weights: Array) -> Any:
    response = model.frame.variable(0).vector
    if len(response) > model.census.rows:
        raise Unsupported("simulate with a response of two columns: fit proportions and weights")
    if response.levels is not None and not (weights % 1).any():
        return Vector(unpack(rbinom(len(mu), 1, mu)).data, levels=response.levels)
    with np.errstate(all="ignore"):
        return draw_successes(model, mu, weights) / weights


def _draw_gamma(model: Model, mu: Array, weights: Array) -> Any:
    if (weights != 1).any():
        inform("using weights as shape parameters")
    shapes = estimate_gamma_shape(model)[0] * weights
    return rgamma(len(mu), shapes, shapes / mu)


# It draws a response for each mean and prior weight.
Sampler = Callable[[Model, Array, Array], Any]
_SAMPLERS: dict[str, Sampler] = {
    "gaussian": _draw_gaussian,
    "poisson": _draw_poisson,
    "binomial": _draw_binomial,
    "Gamma": _draw_gamma,
}


@generic
def find_sampler(model: Model) -> Sampler | None:
    return _SAMPLERS.get(model.family.family)


@mirrors("stats", "simulate", in_formula=True, effect="random")
def simulate(object: Model, nsim: int = 1, seed: int | None = None) -> pd.DataFrame:
    """Draw new responses from a fitted model, on R's random stream.

    Parameters
    ----------
    object
        A glm of a family that has a distribution, or a linear model.
    nsim
        How many sets of responses to draw.
    seed
        A seed for these draws alone: the stream is then left as it was.

    Returns
    -------
    DataFrame
        A column `sim_1`, `sim_2`... for each set.

    Examples
    --------
    >>> m = r.lm("mpg ~ wt", r.data("mtcars"))
    >>> r.simulate(m, seed=1)["sim_1"].iloc[:2].round(3).tolist()
    [21.375, 22.479]
    """
    model = fitted_model(object, "simulate")
    family = model.family.family
    sampler = find_sampler(model)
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
