"""What can be asked of a `logistf`, and R's text for it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtri, expit

from pyglmr.base.strings.paste_cat import cat
from pyglmr.base.summary import summary
from pyglmr.core.argument_types import FrameLike, VectorLike
from pyglmr.core.classed import NamedNumber
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg
from pyglmr.core.result import Result, lines
from pyglmr.core.values import frame, matrix, named, nullable
from pyglmr.formula.newdata import new_frame
from pyglmr.formula.notation import Formula
from pyglmr.formula.scope import Scope
from pyglmr.packages.logistf.logistf import Logistf, subtract_tail
from pyglmr.printing.console import write
from pyglmr.printing.numbers import format_number
from pyglmr.stats.aic import extract_aic
from pyglmr.stats.anova.anova import anova, require_same_size
from pyglmr.stats.anova.drop1_add1 import drop1
from pyglmr.stats.confint.confint import confint
from pyglmr.stats.predict import predict
from pyglmr.stats.wald import wald_statistic


@predict.register(Logistf)
def predict_logistf(object: Logistf, newdata: FrameLike | None = None, type: str = "link") -> Any:
    if type == "terms":
        raise Unsupported('predict on a logistf has the types "link" and "response"')
    eta = object.linear_predictors
    if newdata is not None:
        if object.terms.offsets:
            raise Unsupported("predict with 'newdata' on a logistf with an offset")
        rows = new_frame(object.frame, newdata, Scope(object.call.remembered), None, "pass")
        eta = object.layout.design(rows).times_by_row(object.beta)
        if (missing := rows.missing()) is not None:
            eta[missing] = np.nan
    return nullable(eta if match_arg(type, ("link", "response"), "type") == "link" else expit(eta))


@confint.register(Logistf)
def _confint_logistf(object: Logistf) -> pd.DataFrame:
    """The intervals are those of the fit, at its own `alpha`."""
    sides = [f"{side} {format_number(100 * object.conflev)}%" for side in ("Lower", "Upper")]
    return matrix(object.bounds.T.copy(), object.layout.names, sides)


@extract_aic.register(Logistf)
def _extract_aic_logistf(fit: Logistf, scale: float = 0, k: float = 2) -> pd.Series:
    return named(np.array([fit.df, fit.ratio + k * fit.df]), ["", "null"])


@drop1.register(Logistf)
def _drop1_logistf(object: Logistf, scope: VectorLike = None, *, test: str = "PLR") -> pd.DataFrame:
    match_arg(test, ("PLR",), "test")
    if scope is not None:
        raise Unsupported("drop1 on a logistf tests every term, and takes no scope")
    labels = object.terms.term_labels
    choices = [object.layout.assign != number for number in range(1, len(labels) + 1)]
    statistics = np.array([object.test_columns(free) for free in choices])
    df = np.array([(~free).sum() for free in choices])
    table = np.column_stack([statistics, df, subtract_tail(statistics, df)])
    return matrix(table, labels, ["ChiSq", "df", "P-value"])


@dataclass(repr=False, eq=False)
class PenalisedComparison(Result):
    """The test of one `logistf` against a smaller one."""

    chisq: float
    df: int
    pval: float
    model1: str
    model2: Formula
    plr1: float
    plr2: float

    r_class = ("anova.logistf",)
    r_fields = ("chisq", "df", "pval", "method", "model1", "model2", "PLR1", "PLR2")
    method = "nested"


@anova.register(Logistf)
def _anova_logistf(object: Logistf, fit2: Logistf, *, method: str = "nested") -> Any:
    if method != "nested":
        raise Unsupported('anova compares logistf models by the method "nested" only')
    if not isinstance(fit2, Logistf):
        raise PyglmrError("anova compares a logistf with another")
    small, large = sorted((fit2, object), key=lambda model: model.df)
    require_same_size([len(small.frame.index), len(large.frame.index)])
    free = np.isin(large.layout.names, small.layout.names)
    if free.sum() != len(small.beta) or free.all():
        raise PyglmrError("Models are not nested: the columns of one must be some of the other's")
    statistic, df = large.test_columns(free), large.df - small.df
    chisq, p, whole, part = (
        NamedNumber(float(value), {"names": "null"})
        for value in (statistic, subtract_tail(statistic, df), large.ratio, large.ratio - statistic)
    )
    larger = large.terms.formula.deparsed(500)[0]
    return PenalisedComparison(chisq, df, p, larger, small.terms.formula, whole, part)


@lines.register(PenalisedComparison)
def _comparison_lines(value: PenalisedComparison) -> list[str]:
    formulas = np.array([value.model1, value.model2.deparsed(500)[0]], object)
    table = frame({"Formula": formulas, "ChiSquared": np.array([value.plr1, value.plr2])})
    chisq, p = format_number(float(value.chisq)), format_number(float(value.pval))
    return [
        *("Comparison of logistf models:", *(f"{line} " for line in lines(table))),
        *("", "Method:  nested "),
        f"Chi-Squared:  {chisq}   df= {value.df}   P= {p} ",
    ]


def _describe_ratio(model: Logistf) -> str:
    statistic, p, rows = map(
        format_number, (model.ratio, float(subtract_tail(model.ratio, model.df)), model.n)
    )
    return f"Likelihood ratio test={statistic} on {model.df} df, p={p}, n={rows}"


@lines.register(Logistf)
def _logistf_lines(model: Logistf) -> list[str]:
    return [
        *(*lines(model.call), f"Model fitted by {model.method}"),
        f"Confidence intervals and p-values by {model.method_ci[0]} ",
        *("", "Coefficients:", *lines(model.coefficients), "", _describe_ratio(model), ""),
    ]


@summary.register(Logistf)
def _summary_logistf(object: Logistf) -> Logistf:
    """As in R, it prints, and gives the model back."""
    level = format_number(object.conflev)
    columns = {
        "coef": object.beta,
        "se(coef)": np.sqrt(object.var.diagonal()),
        f"lower {level}": object.bounds[0],
        f"upper {level}": object.bounds[1],
        "Chisq": chdtri(1, object.chances),
        "p": object.chances,
        "method": np.full(len(object.beta), 2 if object.spec.pl else 1),
    }
    table = matrix(np.column_stack([*columns.values()]), object.layout.names, [*columns])
    wald = wald_statistic(object.beta, object.var)
    p = format_number(float(subtract_tail(wald, object.df)))
    write([*lines(object.call), "", f"Model fitted by {object.method}", "Coefficients:"])
    write([*lines(table), "", "Method: 1-Wald, 2-Profile penalized log-likelihood, 3-None", ""])
    write([_describe_ratio(object)])
    cat(f"Wald test = {format_number(wald)} on {object.df} df, p = {p}")
    return object
