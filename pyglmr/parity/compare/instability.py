"""What "unstable in R" excuses: the fits whose digits R cannot reproduce from one BLAS to another.

Only an estimate that both sides find infinite or diverged may differ freely, and only if both
fitted the same design. All else in such a fit is held to `tolerance.UNSTABLE_TOLERANCE`.
"""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from pyglmr.core.vector import Array, Mask
from pyglmr.packages.mass.glm_nb import theta_diverged
from pyglmr.parity.compare import tolerance
from pyglmr.parity.values import Value

# A fit's attributes: R's standard errors, and weighted sums of the design's columns.
ERRORS, DESIGN = "standard errors", "design sums"
# The fields that hold a fit's coefficients or deviance, or restate them.
_RESTATING = (
    *("coefficients", "cov.scaled", "cov.unscaled", "deviance", "aic", "iter", "deviance.resid"),
    *("fitted.values", "linear.predictors", "residuals", "weights"),
)
# When only `glm.nb`'s theta diverges, its regression coefficients settle, and are not excused.
_AFTER_THETA = ("twologlik", "aic", "deviance", "null.deviance", "deviance.resid")
# A recording keeps these for a suspect fit, shown or not: they decide what is excused.
ESTIMATE_FIELDS = frozenset(
    {ERRORS, DESIGN, "coefficients", "cov.scaled", "cov.unscaled", "deviance", "null.deviance"}
    | {"aic", "iter", "converged", "theta", "SE.theta", "twologlik", "th.warn", "family"}
)
# In a separated fit these hold true zeros.
VANISHING_FIELDS = ("fitted.values", "weights", "deviance", "deviance.resid")
_EDGE = 1e-6
# IRLS needs that many iterations to bring a mean within `_EDGE` of its bound.
_MANY_ITERATIONS = 12
_SAME_NUMBER = 1e-14
_MOST_DECIMALS = 8

# For each field that is excused, the items that may differ freely.
Excuses = dict[str, Mask | bool]


@dataclass(slots=True)
class Memory:
    """The numbers that were excused, which later cells may repeat, as `coef(m)` does."""

    # The tolerance of the whole comparison.
    allowed: float = tolerance.TOLERANCE
    # R's number, by Python's.
    excused: dict[float, float] = field(default_factory=dict)
    # Both names of the family of each fit whose theta diverged: they spell its digits.
    families: set[tuple[str, str]] = field(default_factory=set)

    def note(self, theirs: Array, ours: Array) -> None:
        self.excused.update(zip(ours.tolist(), theirs.tolist(), strict=True))

    def as_in_r(self, numbers: Array) -> Array:
        """Python's numbers, with R's for each that was excused or is the exponential of one."""
        if not self.excused:
            return numbers
        ours, theirs = self._list_pairs()
        lowest = numbers - _SAME_NUMBER * np.abs(np.nan_to_num(numbers))
        at = np.minimum(np.searchsorted(ours, lowest), len(ours) - 1)
        return np.where(tolerance.errors(ours[at], numbers) <= _SAME_NUMBER, theirs[at], numbers)

    def are_roundings(self, theirs: Array, ours: Array) -> Mask:
        """Which items are such a pair once rounded, with one number of decimals for them all."""
        if not self.excused:
            return np.zeros(len(ours), bool)
        shown, pairs = list(zip(ours.tolist(), theirs.tolist(), strict=True)), self._list_pairs()

        def match(decimals: int) -> Mask:
            with np.errstate(over="ignore", invalid="ignore"):
                rounded = set(zip(*pairs.round(decimals).tolist(), strict=True))
            return np.array([pair in rounded for pair in shown])

        return max(map(match, range(_MOST_DECIMALS + 1)), key=np.count_nonzero)

    def _list_pairs(self) -> Array:
        """A sorted row of Python's excused numbers and their exponentials, then a row of R's."""
        pairs = np.array(list(self.excused.items()))
        with np.errstate(over="ignore"):
            pairs = np.vstack([pairs, np.exp(pairs)])
        return pairs[np.argsort(pairs[:, 0])].T


def design_sums(design: Array) -> Array:
    """What recorder.R's function of this name gives for a model matrix."""
    weights = 1 + (np.arange(1, len(design) + 1) * 0.618034) % 1
    return np.concatenate([weights @ design, weights @ np.abs(design)])


def is_suspect(fit: Value) -> bool:
    """Whether a glm, or its summary, bears the marks of divergence or separation."""
    return _is_glm(fit) and (_theta_ran_off(fit) or _has_marks(fit))


def _is_glm(fit: Value) -> bool:
    return not {"glm", "summary.glm"}.isdisjoint(fit.classes)


def infinite_in_r(fit: Value) -> Mask:
    """For each coefficient of R's glm: whether the fit has the marks, and its error exceeds it."""
    estimates, errors = fit.numbers("coefficients"), fit.numbers(ERRORS)
    if "summary.glm" in fit.classes and not len(estimates) % 4:
        estimates, errors = estimates.reshape(4, -1)[:2]
    if len(estimates) != len(errors) or not (_is_glm(fit) and _has_marks(fit)):
        return np.zeros(len(estimates), bool)
    return errors > np.abs(estimates)


def find_excuses(r: Value, python: Value, memory: Memory) -> Excuses:
    if not (python.instability and is_suspect(r)):
        return {}
    excuses: Excuses = {}
    if _theta_ran_off(r) and _theta_ran_off(python):
        excuses |= dict.fromkeys(_AFTER_THETA, False) | {"theta": True, "SE.theta": True}
        memory.families.add((_family_name(r), _family_name(python)))
    if not (_has_marks(r) and _has_marks(python)):
        return excuses
    excuses |= dict.fromkeys(_RESTATING, False)
    free = _free_estimates(r, python, memory)
    if free.any() and python.instability.diverged:
        return excuses | dict.fromkeys(_RESTATING, True)
    if free.any():
        columns = r.part("coefficients").length // len(free)  # type: ignore[union-attr]
        crossed = np.logical_or.outer(free, free).ravel()
        excuses |= {"coefficients": np.tile(free, columns), "iter": True}
        # The fitted values, which are held, restate the linear predictors.
        excuses |= {"cov.scaled": crossed, "cov.unscaled": crossed, "linear.predictors": True}
    return excuses


def _free_estimates(r: Value, python: Value, memory: Memory) -> Mask:
    theirs, ours = r.numbers("coefficients"), python.numbers("coefficients")
    estimates = python.part("coefficients")
    if len(theirs) != len(ours) or estimates is None or python.instability is None:
        return np.zeros(0, bool)
    if "summary.glm" in r.classes:
        # A summary has no design. Its estimates are free if they were so in the fit itself.
        rows = estimates.dim[0] if estimates.dim else 0
        pairs = zip(theirs[:rows].tolist(), ours[:rows].tolist(), strict=True)
        return np.array([memory.excused.get(b) == a for a, b in pairs], bool)
    if not is_same_design(r, python):
        # Format 1 has no design. A diverged fit is also checked against pyglmr's own translation.
        return np.full(len(theirs), python.instability.diverged and not r.has(DESIGN))
    if python.instability.diverged:
        return np.ones(len(theirs), bool)
    is_infinite = np.isin(estimates.names, python.instability.infinite) & infinite_in_r(r)
    return is_infinite & (np.sign(theirs) == np.sign(ours))


def is_same_design(r: Value, python: Value) -> bool:
    theirs, ours = r.numbers(DESIGN), python.numbers(DESIGN)
    if not len(theirs) or len(theirs) != len(ours):
        return False
    sizes = np.tile(theirs[len(theirs) // 2 :], 2)
    return bool(tolerance.errors(theirs, ours, sizes).max() <= tolerance.TOLERANCE)


def _family_name(fit: Value) -> str:
    family = fit.part("family")
    name = family and family.part("family")
    return "".join(name.texts()) if name else ""


def _theta_ran_off(fit: Value) -> bool:
    theta, warning = fit.numbers("theta"), fit.part("th.warn")
    return (
        len(theta) == 1
        and warning is not None
        and theta_diverged(theta[0], "".join(warning.texts()))
    )


def _has_marks(fit: Value) -> bool:
    deviance, null = fit.numbers("deviance"), fit.numbers("null.deviance")
    if fit.has(DESIGN) or (len(deviance) and len(null) and deviance[0] > null[0] * (1 + _EDGE)):
        return True
    if "summary.glm" in fit.classes:
        return bool((fit.numbers("iter") >= _MANY_ITERATIONS).any())
    means, converged = fit.numbers("fitted.values"), fit.part("converged")
    if converged is not None and not converged.data.all():
        return True
    return bool((np.minimum(np.abs(means), np.abs(1 - means)) < _EDGE).any())
