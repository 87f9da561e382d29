"""The summary of a `multinom`, and R's text for both."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from pyglmr.base.summary import summary
from pyglmr.core.options import SETTINGS
from pyglmr.core.result import Result, lines
from pyglmr.core.values import matrix
from pyglmr.packages.nnet.multinom import FIELDS, Multinom
from pyglmr.printing.numbers import format_number
from pyglmr.stats.accessors import coef


@dataclass(repr=False, eq=False)
class MultinomSummary(Result):
    """It has the model's own fields too."""

    fit: Multinom
    is_binomial: bool
    digits: int
    coefficients: Any
    standard_errors: Any
    wald_ratios: Any

    r_class = ("summary.multinom",)
    r_fields = (*FIELDS, "is.binomial", "digits", "coefficients", "standard.errors", "Wald.ratios")

    def __getattr__(self, name: str) -> Any:
        if "fit" not in vars(self) or name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.fit, name)


@summary.register(Multinom)
def _summary_multinom(
    object: Multinom, *, digits: int | None = None, Wald_ratios: bool = False
) -> MultinomSummary:
    errors, label = object.std_errors, object.label_like_coefficients
    ratios = label(object.beta / errors) if Wald_ratios else None
    parts = (object.coefficients, label(errors), ratios)
    return MultinomSummary(object, object.classes.is_binary, digits or SETTINGS.digits, *parts)


@coef.register(MultinomSummary)
def _coef_multinom_summary(object: MultinomSummary) -> Any:
    return object.coefficients


def _frame_lines(model: Multinom, tables: list[str]) -> list[str]:
    return [
        *("Call:", *lines(model.call), "", "Coefficients:", *tables, ""),
        f"Residual Deviance: {format_number(model.deviance)} ",
        f"AIC: {format_number(model.aic)} ",
    ]


@lines.register(Multinom)
def _multinom_lines(model: Multinom, **options: Any) -> list[str]:
    return _frame_lines(model, lines(model.coefficients, **options))


@lines.register(MultinomSummary)
def _multinom_summary_lines(value: MultinomSummary, digits: int | None = None) -> list[str]:
    digits, ratios = digits or value.digits, value.wald_ratios
    if value.is_binomial:
        columns = {"Values": value.coefficients, "Std. Err.": value.standard_errors}
        if ratios is not None:
            columns["Value/SE"] = ratios
        table = matrix(np.column_stack([*columns.values()]), value.coefficients.index, [*columns])
        return _frame_lines(value.fit, lines(table, digits=digits))
    text = lines(value.coefficients, digits=digits)
    text += ["", "Std. Errors:", *lines(value.standard_errors, digits=digits)]
    if ratios is not None:
        text += ["", "Value/SE (Wald statistics):", *lines(ratios, digits=digits)]
    return _frame_lines(value.fit, text)
