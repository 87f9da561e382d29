"""Fits whose digits R itself cannot reproduce from one BLAS to another."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from pyglmr.core.vector import Array
from pyglmr.models.negbin import theta_diverged
from pyglmr.parity.values import Value

# The fields that hold a fit's coefficients or deviance, or restate them. No other is excused.
UNSTABLE_FIELDS = frozenset(
    {
        "aic",
        "coefficients",
        "cov.scaled",
        "cov.unscaled",
        "deviance",
        "deviance.resid",
        "fitted.values",
        "iter",
        "linear.predictors",
        "residuals",
        "weights",
    }
)
# When only `glm.nb`'s theta diverges, its regression coefficients settle, and are not excused.
THETA_FIELDS = frozenset(
    {"theta", "SE.theta", "twologlik", "aic", "deviance", "null.deviance", "deviance.resid"}
)
_EDGE = 1e-6
_HUGE_ESTIMATE = 10
# IRLS needs that many iterations to bring a mean within `_EDGE` of its bound.
_MANY_ITERATIONS = 12


@dataclass(slots=True)
class Memory:
    """What earlier cells showed of the numbers that later ones may repeat, as `coef(m)` does."""

    scales: dict[float, float] = field(default_factory=dict)
    # R's number and Python's, for the coefficients and deviance of each unstable fit.
    unstable: set[tuple[float, float]] = field(default_factory=set)
    # Both names of the family of each fit whose theta diverged: they spell its digits.
    families: set[tuple[str, str]] = field(default_factory=set)

    def note(self, r: Value, python: Value, unstable: frozenset[str]) -> None:
        """Keep the estimates among the `unstable` fields of a fit."""
        for name in unstable & {"coefficients", "deviance", "theta", "SE.theta"}:
            theirs, ours = r.numbers(name).tolist(), python.numbers(name).tolist()
            self.unstable.update(zip(theirs, ours, strict=False))
        if "theta" in unstable:
            self.families.add((_family_name(r), _family_name(python)))

    def explains(self, theirs: Array, ours: Array) -> bool:
        """Whether each pair is one that was kept, or its exponential: an odds or rate ratio."""
        with np.errstate(all="ignore"):
            ratios = np.exp(np.array(list(self.unstable)).reshape(-1, 2))
        return all(
            pair in self.unstable or np.isclose(ratios, pair, rtol=1e-15, atol=0).all(1).any()
            for pair in zip(theirs.tolist(), ours.tolist(), strict=True)
        )


def _family_name(fit: Value) -> str:
    family = fit.part("family")
    name = family and family.part("family")
    return "".join(name.texts()) if name else ""


def unstable_fields(fit: Value) -> frozenset[str]:
    """The fields that the marks of divergence or separation put in doubt, in a glm or summary."""
    if not {"glm", "summary.glm"} & set(fit.classes):
        return frozenset()
    theta, warning = fit.numbers("theta"), fit.part("th.warn")
    ran_off = len(theta) == 1 and warning and theta_diverged(theta[0], "".join(warning.texts()))
    return frozenset().union(
        THETA_FIELDS if ran_off else (), UNSTABLE_FIELDS if _has_marks(fit) else ()
    )


def has_infinite_estimates(fit: Value) -> bool:
    """Whether R's glm has means at their bound, and a huge coefficient with a far larger error."""
    estimates, errors = np.abs(fit.numbers("coefficients")), fit.numbers("standard errors")
    if "glm" not in fit.classes or len(estimates) != len(errors) or not _has_marks(fit):
        return False
    return bool(((estimates > _HUGE_ESTIMATE) & (errors > 10 * estimates)).any())


def _has_marks(fit: Value) -> bool:
    deviance, null = fit.numbers("deviance"), fit.numbers("null.deviance")
    if len(deviance) and len(null) and deviance[0] > null[0] * (1 + _EDGE):
        return True
    means = fit.numbers("fitted.values")
    if len(means):
        return bool((np.minimum(np.abs(means), np.abs(1 - means)) < _EDGE).any())
    return bool((fit.numbers("iter") >= _MANY_ITERATIONS).any())
