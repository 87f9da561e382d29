"""`roc.test`: whether two curves have the same area."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import ndtri

from pyglmr.core.caller import CallSite
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.pairing import refuse_reordered
from pyglmr.core.values import as_frame, is_frame, unpack
from pyglmr.core.vector import Array
from pyglmr.packages.argument_types import CurveInput
from pyglmr.packages.proc.ci_auc import (
    choose_method,
    draw_resample,
    drop_failures,
    read_curve,
    replicates,
    resampled_area,
)
from pyglmr.packages.proc.curve import Roc, Span, curve_of
from pyglmr.packages.proc.inputs import build_curves
from pyglmr.printing.items import item_texts
from pyglmr.printing.numbers import format_number
from pyglmr.stats.ranking import Ranking
from pyglmr.stats.tests.checks import confidence_level
from pyglmr.stats.tests.formula_variables import is_formula
from pyglmr.stats.tests.htest import (
    HTest,
    build_interval,
    match_alternative,
    normal_tail,
    student_tail,
)

Fields = dict[str, Any]


@mirrors("pROC", "roc.test")
def roc_test(
    *arguments: CurveInput,
    method: str | None = None,
    alternative: str = "two.sided",
    paired: bool | None = None,
    reuse_auc: bool = True,
    boot_n: int = 2000,
    boot_stratified: bool = True,
    conf_level: float = 0.95,
    **options: Any,
) -> HTest:
    """Test whether two ROC curves have the same area.

    Parameters
    ----------
    *arguments
        Two curves; or a response and two predictors; or a formula `"y ~ a + b"` and its data.
    method
        "delong" or "bootstrap". By default, DeLong's method wherever it applies.
    alternative
        "two.sided", or "less" or "greater" for the first area against the second.
    paired
        Whether the curves are on the same rows. By default they are if their responses agree.
    reuse_auc
        Whether a curve keeps the partial area that it was built with.
    boot_n
        The number of bootstrap resamples.
    boot_stratified
        Whether each resample keeps the numbers of cases and of controls.
    conf_level
        The confidence level.
    **options
        Those of `roc`, or `partial_auc` and the other options of `auc`.

    Returns
    -------
    HTest
        The test, with the two areas as `estimate` and the curves as `roc1` and `roc2`.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> by_mpg = r.roc(mtcars["am"], mtcars["mpg"], quiet=True)
    >>> by_gears = r.roc(mtcars["am"], mtcars["drat"], quiet=True)
    >>> print(round(r.roc_test(by_mpg, by_gears).p_value, 4))
    0.3181
    """
    given, name = _two_curves(arguments, options)
    (first, span1), (second, span2) = (read_curve(one, reuse_auc, options) for one in given)
    spans, alternative = (span1, span2), match_alternative(alternative)
    if span1 != span2:
        warn(
            "Different AUC specifications in the ROC curves. Enforcing the inconsistency, "
            "but unexpected results may be produced."
        )
    paired = _decide_pairing(first, second, paired)
    rows = first.kept & second.kept if paired and (first.kept != second.kept).any() else None
    first, second = first.restrict(rows, span1), second.restrict(rows, span2)
    areas = np.array([first.auc, second.auc], float) / [first.scale, second.scale]
    if (areas == 1).all():
        warn(
            "roc.test() of two ROC curves with AUC == 1 has always p.value = 1 "
            "and can be misleading."
        )
    rankings, gap = (first.ranking, second.ranking), float(areas[0] - areas[1])
    if _uses_delong(method, spans, first.direction == second.direction):
        title = "DeLong's"
        level = confidence_level(conf_level)
        fields = (
            _test_paired(rankings, gap, alternative, level)
            if paired
            else _test_unpaired(rankings, gap, alternative)
        )
    else:
        title = "Bootstrap"
        d = _ratio(gap, _bootstrap_sd(rankings, spans, paired, int(boot_n), boot_stratified))
        fields = {"statistic": {"D": d}, "p_value": normal_tail(d, alternative)}
        fields["parameter"] = {"boot.n": float(boot_n), "boot.stratified": float(boot_stratified)}
    labels = (f"{_area_name(span, first.scale)} of roc{i + 1}" for i, span in enumerate(spans))
    return HTest(
        alternative=alternative,
        estimate=dict(zip(labels, areas * [first.scale, second.scale], strict=True)),
        null_value={"difference in AUC": 0},
        method=f"{title} test for two {'correlated ' if paired else ''}ROC curves",
        **fields,
        data_name=name,
        roc1=first,
        roc2=second,
    )


def _two_curves(arguments: tuple[Any, ...], options: Fields) -> tuple[Any, Callable[[], str]]:
    """The curves, and what to call them. This uses up the options that describe them."""
    names = ("roc1", "roc2", "formula", "response", "predictor1", "predictor2")
    given = [*arguments, *(options.pop(name) for name in names if name in options)]
    if len(given) == 2 and curve_of(given[0]):
        site = CallSite("roc1", "roc2")
        return given, lambda: f"{site.source('roc1')} and {site.source('roc2')}"
    if given and is_formula(given[0]):
        site, built = CallSite("formula", "data"), build_curves(*given, **options)
        curves = built if isinstance(built, list) else [built]
    else:
        site = CallSite("response", "predictor1", "predictor2")
        predictors = given[1:]
        if len(predictors) == 1 and is_frame(predictors[0]):
            predictors = [column for _, column in as_frame(predictors[0]).items()]
        curves = [build_curves(given[0], predictor, **options) for predictor in predictors]
    if len(curves) != 2:
        raise PyglmrError(f"roc_test compares exactly 2 predictors, not {len(curves)}")
    options.clear()
    return curves, lambda: _describe_data(site, *curves)


def _describe_data(site: CallSite, first: Roc, second: Roc) -> str:
    levels = ", ".join(item_texts(unpack(first.levels)))
    if first.variables and second.variables:
        response, compared = first.variables[0], f"{first.variables[1]} and {second.variables[1]}"
        compared += f" in {site.source('data')}" if "data" in site.arguments else ""
    else:
        response = site.source("response")
        compared = f"{site.source('predictor1')} and {site.source('predictor2')}"
    return f"{compared} by {response} ({levels})"


def _decide_pairing(first: Roc, second: Roc, asked: bool | None) -> bool:
    """Curves are paired when they were built on the same response."""
    if asked is None or asked:
        refuse_reordered({"roc1": first.given_predictor, "roc2": second.given_predictor})
    levels = [item_texts(unpack(curve.levels)).tolist() for curve in (first, second)]
    same = len(first.kept) == len(second.kept) and levels[0] == levels[1]
    same = same and not ((first.is_case != second.is_case) & first.kept & second.kept).any()
    if asked and not same:
        raise PyglmrError("The paired ROC test cannot be applied to unpaired curves.")
    if same and asked is not None and not asked:
        warn("The ROC curves seem to be paired. Consider performing a paired roc.test.")
    return same if asked is None else bool(asked)


def _uses_delong(method: str | None, spans: tuple[Span, Span], same_direction: bool) -> bool:
    partial = any(span.bounds for span in spans)
    if choose_method(method, same_direction and not partial) != "delong":
        return False
    if partial:
        raise PyglmrError(
            'DeLong\'s test is not supported for partial AUC. Use method="bootstrap" instead.'
        )
    if not same_direction:
        warn("DeLong's test should not be applied to ROC curves with a different direction.")
    return True


def _area_name(span: Span, scale: int) -> str:
    if span.bounds is None:
        return "AUC"
    high, low = (format_number(bound * scale) for bound in span.bounds)
    return f"{'Corrected ' if span.correct else ''}pAUC ({high}-{low} {span.focus})"


def _ratio(gap: float, deviation: float) -> float:
    with np.errstate(divide="ignore"):
        return float(np.float64(gap) / deviation) if gap else 0.0


def _test_paired(
    rankings: tuple[Ranking, Ranking], gap: float, alternative: str, level: float
) -> Fields:
    positive, shares = rankings[0].positive, [ranking.placements() for ranking in rankings]
    variance = 0.0
    for side, rows in enumerate((positive, ~positive)):
        a, b = (
            own[side][one.places.compress(rows)] for own, one in zip(shares, rankings, strict=True)
        )
        variance += (a - b).var(ddof=1) / len(a)
    deviation = variance**0.5
    z = _ratio(gap, deviation)
    bounds = build_interval(
        lambda risk: gap + ndtri(risk) * deviation,
        lambda risk: gap - ndtri(risk) * deviation,
        level,
        "two.sided",
    )
    return {"statistic": {"Z": z}, "conf_int": bounds, "p_value": normal_tail(z, alternative)}


def _test_unpaired(rankings: tuple[Ranking, Ranking], gap: float, alternative: str) -> Fields:
    variances = np.array([ranking.auc_variance() for ranking in rankings])
    sizes = np.array([len(ranking.scores) for ranking in rankings])
    with np.errstate(invalid="ignore"):
        d, df = (
            _ratio(gap, variances.sum() ** 0.5),
            variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum(),
        )
    return {
        "statistic": {"D": d},
        "parameter": {"df": df},
        "p_value": student_tail(d, df, alternative),
    }


def _bootstrap_sd(
    rankings: tuple[Ranking, Ranking],
    spans: tuple[Span, Span],
    paired: bool,
    count: int,
    stratified: bool,
) -> float:
    def gap() -> float:
        rows: Array = draw_resample(rankings[0], stratified)
        other = rows if paired else draw_resample(rankings[1], stratified)
        return resampled_area(rankings[0], spans[0], rows) - resampled_area(
            rankings[1], spans[1], other
        )

    return float(drop_failures(np.array([gap() for _ in replicates(count)])).std(ddof=1))
