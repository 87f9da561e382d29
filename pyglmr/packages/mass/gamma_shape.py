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
from pyglmr.stats.simulate import estimate_gamma_shape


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
    return GammaShape(*estimate_gamma_shape(model, it_lim, eps_max))


@mirrors("MASS", "gamma.dispersion", in_formula=True, returns="double")
def gamma_dispersion(object: Any) -> float:
    """The maximum-likelihood dispersion of a Gamma model."""
    return 1 / gamma_shape(object).alpha


@lines.register
def _shape_lines(shape: GammaShape, **options: Any) -> list[str]:
    return lines(matrix(np.array([[shape.alpha], [shape.se]]), ["Alpha:", "SE:"], [""]), **options)
