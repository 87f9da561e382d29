"""MASS's estimates of a Gamma model's shape and dispersion."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from pyglmr.core.catalogue import mirrors
from pyglmr.core.result import Result, lines
from pyglmr.core.values import matrix
from pyglmr.core.vector import EPSILON
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.model.classes import Model
from pyglmr.stats.simulate import estimate_gamma_shape


@dataclass(repr=False, eq=False)
class GammaShape(Result):
    alpha: float
    se: float

    r_class = ("gamma.shape",)
    r_fields = ("alpha", "SE")


@mirrors("MASS", "gamma.shape", in_formula=True)
def gamma_shape(object: Model, it_lim: int = 10, eps_max: float = EPSILON**0.25) -> GammaShape:
    """Estimate the shape of a Gamma model by maximum likelihood.

    Parameters
    ----------
    object
        A glm of the Gamma family.
    it_lim, eps_max
        The most iterations, and the step at which they stop.

    Returns
    -------
    GammaShape
        The shape `alpha`, and its standard error `se`.

    Examples
    --------
    >>> m = r.glm("mpg ~ wt", "Gamma", r.data("mtcars"))
    >>> round(r.gamma_shape(m).alpha, 3)
    60.262
    """
    model = fitted_model(object, "gamma_shape")
    return GammaShape(*estimate_gamma_shape(model, it_lim, eps_max))


@mirrors("MASS", "gamma.dispersion", in_formula=True, returns="double")
def gamma_dispersion(object: Model) -> float:
    """Estimate the dispersion of a Gamma model by maximum likelihood.

    Parameters
    ----------
    object
        A glm of the Gamma family.

    Returns
    -------
    float
        One over the shape.

    Examples
    --------
    >>> m = r.glm("mpg ~ wt", "Gamma", r.data("mtcars"))
    >>> round(r.gamma_dispersion(m), 4)
    0.0166
    """
    return 1 / gamma_shape(object).alpha


@lines.register
def _shape_lines(shape: GammaShape, **options: Any) -> list[str]:
    return lines(matrix(np.array([[shape.alpha], [shape.se]]), ["Alpha:", "SE:"], [""]), **options)
