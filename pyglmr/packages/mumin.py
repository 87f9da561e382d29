"""MuMIn's `AICc`."""

from __future__ import annotations

from typing import Any

from pyglmr.base.vectors.containers import Named
from pyglmr.core.catalogue import mirrors
from pyglmr.stats.aic import compute_criterion
from pyglmr.stats.generics import ModelLike


@mirrors("MuMIn", "AICc")
def aicc(object: ModelLike | Named, *others: ModelLike | Named) -> Any:
    """The AIC with Hurvich and Tsai's correction for few rows. Several models give a frame."""
    return compute_criterion(
        "AICc", (object, *others), lambda fit: 2 + 2 * (fit.df + 1) / (fit.nobs - fit.df - 1)
    )
