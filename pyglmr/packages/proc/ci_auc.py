"""`ci.auc`: the confidence interval of an area, by DeLong's method or by the bootstrap."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.special import ndtri

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg, warn
from pyglmr.core.vector import Array
from pyglmr.packages.proc.curve import CiAuc, Roc, Span, curve_area, curve_of, is_absent
from pyglmr.packages.proc.inputs import AREA_OPTIONS, build_curves
from pyglmr.stats.quantiles import quantile
from pyglmr.stats.ranking import Ranking
from pyglmr.stats.rng.indices import with_replacement
from pyglmr.stats.tests.checks import confidence_level, number

INTERVAL_OPTIONS = ("conf_level", "boot_n", "boot_stratified")


def draw_resample(ranking: Ranking, stratified: bool) -> Array:
    """The rows of one bootstrap sample, from R's stream: controls first, then cases."""
    rows = np.arange(len(ranking.scores))
    strata = (rows[~ranking.positive], rows[ranking.positive]) if stratified else (rows,)
    return np.concatenate([part[with_replacement(len(part), len(part))] for part in strata])


def resampled_area(ranking: Ranking, span: Span, rows: Array) -> float:
    """The area for a bootstrap sample, by counting its rows in the order already known."""
    cells = 2 * ranking.places[rows] + ranking.positive[rows] + 2
    negatives, positives = (
        np.bincount(cells, minlength=2 * len(ranking.below)).reshape(-1, 2).cumsum(0).T
    )
    if not (negatives[-1] and positives[-1]):
        return np.nan
    return span.area(negatives / negatives[-1], 1 - positives / positives[-1])


def replicates(boot_n: Any) -> range:
    if number(boot_n, "boot.n") < 2:
        raise PyglmrError(f"'boot.n' must be at least 2, not {boot_n}")
    return range(int(boot_n))


def drop_failures(areas: Array) -> Array:
    if (failed := np.isnan(areas)).all():
        raise PyglmrError("no bootstrap sample held both classes: use boot_stratified=True")
    if failed.any():
        warn("NA value(s) produced during bootstrap were ignored.")
    return areas[~failed]


def choose_method(method: str | None, delong_fits: bool) -> str:
    if method is None:
        return "delong" if delong_fits else "bootstrap"
    known = ("delong", "bootstrap", "venkatraman", "sensitivity", "specificity")
    if (method := match_arg(method, known, "method")) not in known[:2]:
        raise Unsupported(f"pyglmr has DeLong's method and the bootstrap, not '{method}'")
    return method


def read_curve(value: Any, reuse_auc: bool, options: dict[str, Any]) -> tuple[Roc, Span]:
    """A curve, with the span that it has or else the one that `options` describe."""
    if unknown := set(options) - set(AREA_OPTIONS):
        raise TypeError(f"unexpected keyword argument '{min(unknown)}'")
    if (found := curve_of(value)) is None:
        raise PyglmrError(f"expected one curve from roc(), not {type(value).__name__}")
    own = reuse_auc and (found[0] is not value or value.auc is not None)
    return found if own else (found[0], curve_area(found[0], **options).span)


@mirrors("pROC", "ci.auc", "ci", hints=("formula text",))
def ci_auc(
    *arguments: Any,
    conf_level: float = 0.95,
    method: str | None = None,
    boot_n: int = 2000,
    boot_stratified: bool = True,
    reuse_auc: bool = True,
    **options: Any,
) -> Any:
    """Compute a confidence interval for the area under a ROC curve.

    Parameters
    ----------
    *arguments
        A curve from `roc`, an area from `auc`, or what `roc` takes to build a curve.
    conf_level
        The confidence level.
    method
        "delong" or "bootstrap". By default, DeLong's method wherever it applies.
    boot_n
        The number of bootstrap resamples.
    boot_stratified
        Whether each resample keeps the numbers of cases and of controls.
    reuse_auc
        Whether a curve keeps the partial area that it was built with.
    **options
        Those of `roc`, or `partial_auc` and the other options of `auc`.

    Returns
    -------
    CiAuc
        A tuple of the lower limit, the area (for a bootstrap, its median) and the upper limit.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> r.ci_auc(r.roc(mtcars["am"], mtcars["mpg"], quiet=True))
    95% CI: 0.6783-0.9816 (DeLong)
    """
    value = arguments[0] if arguments else options.pop("roc", None)
    if curve_of(value) is None:
        value, options = build_curves(*arguments, **options), {}
    elif len(arguments) > 3:
        raise Unsupported("after 'method', give the arguments of ci_auc by name")
    elif len(arguments) > 1:
        conf_level, method = arguments[1], arguments[2] if len(arguments) > 2 else method
    if is_absent(value):
        return value
    (roc, span), level = read_curve(value, reuse_auc, options), confidence_level(conf_level)
    ranking, shares = roc.ranking, np.array([(1 - level) / 2, 0.5, (1 + level) / 2])
    if span.bounds is None and ranking.auc == 1:
        warn("ci.auc() of a ROC curve with AUC == 1 is always 1-1 and can be misleading.")
    if choose_method(method, span.bounds is None) == "bootstrap":
        samples = (draw_resample(ranking, boot_stratified) for _ in replicates(boot_n))
        areas = np.array([resampled_area(ranking, span, rows) for rows in samples])
        bounds = quantile(drop_failures(areas), shares)
        how = f"{int(boot_n)} {'' if boot_stratified else 'non-'}stratified bootstrap replicates"
    elif span.bounds is not None:
        raise PyglmrError(
            'DeLong method is not supported for partial AUC. Use method="bootstrap" instead.'
        )
    else:
        bounds = np.clip(ranking.auc + ndtri(shares) * ranking.auc_variance() ** 0.5, 0, 1)
        how = "DeLong"
    result = CiAuc((np.asarray(bounds, float) * roc.scale).tolist())
    result.conf_level, result.percent, result.method = level, roc.percent, how
    result.names = None if how == "DeLong" else list(bounds.index)
    return result
