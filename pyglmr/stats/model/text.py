"""R's text for models and their summaries."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from pyglmr.core.options import SETTINGS
from pyglmr.core.result import lines
from pyglmr.core.values import matrix, named, unpack
from pyglmr.printing.coefficients import coefficient_lines
from pyglmr.printing.items import label_texts
from pyglmr.printing.layout import count_text, matrix_lines, named_lines
from pyglmr.printing.numbers import (
    format_number,
    format_numbers,
    format_p_values,
    with_decimal_mark,
)
from pyglmr.printing.rounding import to_decimals, to_significant, zap_small
from pyglmr.stats.generics import FittedModel
from pyglmr.stats.model.classes import Glm, Lm, Model
from pyglmr.stats.saved.rowless import if_saved
from pyglmr.stats.summary_glm import GlmSummary, LmSummary, ModelSummary

_QUARTILES = ["Min", "1Q", "Median", "3Q", "Max"]


def model_digits(digits: int | None) -> int:
    return max(3, SETTINGS.digits - 3) if digits is None else digits


def _format_significant(value: Any, digits: int) -> str:
    return "NA" if value is pd.NA else format_number(float(to_significant(value, digits)))


def omission_lines(model: FittedModel) -> list[str]:
    count = model.omitted_count
    return [f"  ({count_text(count, 'observation')} deleted due to missingness)"] if count else []


def _estimate_lines(model: Model, digits: int) -> list[str]:
    if not model.problem.width:
        return ["No coefficients"]
    vector = unpack(model.coefficients)
    texts = format_numbers(vector.data, vector.na, digits)
    return ["Coefficients:", *named_lines(texts, model.layout.names, gap=2)]


@lines.register
def _lm_lines(model: Lm, digits: int | None = None) -> list[str]:
    return ["", "Call:", *lines(model.call), "", *_estimate_lines(model, model_digits(digits)), ""]


@lines.register
def _glm_lines(model: Glm, digits: int | None = None) -> list[str]:
    digits = model_digits(digits)
    first, *rest = lines(model.call)
    null, residual, aic = (
        _format_significant(value, digits)
        for value in (model.null_deviance, model.deviance, model.aic)
    )
    return [
        *("", f"Call:  {first}", *rest, ""),
        *_estimate_lines(model, digits),
        *([""] if model.problem.width else ["", ""]),
        f"Degrees of Freedom: {model.df_null} Total (i.e. Null);  {model.df_residual} Residual",
        *omission_lines(model),
        f"Null Deviance:\t    {null} ",
        f"Residual Deviance: {residual} \tAIC: {aic}",
    ]


def _table_lines(summary: ModelSummary, digits: int, options: dict[str, Any]) -> list[str]:
    model = summary.model
    if not model.problem.width:
        return ["No Coefficients"]
    aliased = np.repeat(model.aliased[:, None], 4, axis=1)
    table = matrix(summary.table, model.column_names, summary.headers, aliased)
    lost = model.problem.width - model.rank
    title = (
        f"Coefficients: ({lost} not defined because of singularities)" if lost else "Coefficients:"
    )
    return [title, *coefficient_lines(table, digits, **options)]


def _correlation_lines(summary: ModelSummary, digits: int) -> list[str]:
    correlation = summary.correlation
    if correlation is None or (size := len(correlation)) < 2:
        return []
    texts = format_numbers(to_decimals(correlation.to_numpy(), 2), digits=digits, nsmall=2)
    cells = np.array(texts, object).reshape(size, size, order="F")
    cells[np.triu_indices(size)] = ""
    names = label_texts(correlation.index)
    table = matrix_lines(cells[1:, :-1].T.tolist(), names[1:], names[:-1], right=False)
    return ["Correlation of Coefficients:", *table, ""]


def _summarise_residuals(residuals: Any, model: Model, digits: int) -> Any:
    """The residuals' quartiles, or all of them when they are few."""
    if model.df_residual <= 5:
        return residuals
    quartiles = np.nanquantile(unpack(residuals).floats(), np.linspace(0, 1, 5))
    return named(zap_small(quartiles, digits + 1), _QUARTILES)


@lines.register
def glm_summary_lines(
    summary: GlmSummary, digits: int | None = None, show_residuals: bool = False, **options: Any
) -> list[str]:
    model, digits = summary.model, model_digits(digits)
    residuals = []
    if show_residuals:
        spread = unpack(_summarise_residuals(summary.deviance_resid, model, digits))
        texts = format_numbers(zap_small(spread.data, digits + 1), spread.na, digits, na_text="")
        residuals = ["Deviance Residuals: ", *named_lines(texts, label_texts(spread.names), 2), ""]
    deviances = format_numbers([summary.null_deviance, summary.deviance], digits=max(5, digits + 1))
    freedoms = format_numbers([summary.df_null, summary.df_residual], scipen=99)
    aic = "NA" if summary.aic is pd.NA else format_number(summary.aic, max(4, digits + 1))
    return [
        *("", "Call:", *lines(model.call), ""),
        *residuals,
        *_table_lines(summary, digits, options),
        "",
        f"(Dispersion parameter for {model.family.family} family taken to be "
        f"{format_number(summary.dispersion)})",
        "",
        f"    Null deviance: {deviances[0]}  on {freedoms[0]}  degrees of freedom",
        f"Residual deviance: {deviances[1]}  on {freedoms[1]}  degrees of freedom",
        *omission_lines(model),
        f"AIC: {aic}",
        *("", f"Number of Fisher Scoring iterations: {summary.iter}", ""),
        *_correlation_lines(summary, digits),
    ]


def _residual_lines(summary: LmSummary, digits: int) -> list[str]:
    model = summary.model
    weights = model.frame.numbers("weights")
    weighted = "Weighted " if weights is not None and np.ptp(weights) else ""
    residuals = [f"ALL {model.rank} residuals are 0: no residual degrees of freedom!"]
    if model.df_residual:
        residuals = lines(_summarise_residuals(summary.residuals, model, digits), digits=digits)
    return [f"{weighted}Residuals:", *residuals, ""]


@lines.register
def _lm_summary_lines(summary: LmSummary, digits: int | None = None, **options: Any) -> list[str]:
    model, digits = summary.model, model_digits(digits)
    correlations = _correlation_lines(summary, digits)
    return [
        *("", "Call:", *lines(model.call), ""),
        *(if_saved(lambda: _residual_lines(summary, digits)) or ()),
        *_table_lines(summary, digits, options),
        "",
        f"Residual standard error: {_format_significant(summary.sigma, digits)} "
        f"on {model.df_residual} degrees of freedom",
        *omission_lines(model),
        *_goodness_lines(summary, digits),
        "",
        *correlations,
    ]


def _goodness_lines(summary: LmSummary, digits: int) -> list[str]:
    if summary.fstatistic is None:
        return []
    value, numerator, denominator = summary.fstatistic
    plain, adjusted, f = (
        with_decimal_mark(f"{number:.{digits}g}")
        .replace("nan", "NaN")
        .replace("inf", "Inf")
        .rjust(digits + 1)
        for number in (summary.r_squared, summary.adj_r_squared, value)
    )
    p = format_p_values(np.array([fdtrc(numerator, denominator, value)]), digits)[0]
    return [
        f"Multiple R-squared:  {plain},\tAdjusted R-squared:  {adjusted} ",
        f"F-statistic: {f} on {numerator:.0f} and {denominator:.0f} DF,  p-value: {p}",
    ]
