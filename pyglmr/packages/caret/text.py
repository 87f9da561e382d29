"""R's text for a confusion matrix."""

from __future__ import annotations

import numpy as np

from pyglmr.core.conditions import match_arg
from pyglmr.core.options import SETTINGS
from pyglmr.core.result import lines
from pyglmr.core.values import unpack
from pyglmr.packages.caret.confusion_matrix import MODES, ConfusionMatrix
from pyglmr.printing.numbers import format_each, format_numbers, format_p_values
from pyglmr.printing.rounding import to_decimals

_LEFT_OUT = {
    "sens_spec": ["Precision", "Recall", "F1"],
    "prec_recall": ["Sensitivity", "Specificity", "Pos Pred Value", "Neg Pred Value"],
    "everything": [],
}
Rows = list[tuple[str, str]]


@lines.register
def _confusion_lines(
    value: ConfusionMatrix, mode: str | None = None, digits: int | None = None
) -> list[str]:
    digits = max(3, SETTINGS.digits - 3) if digits is None else digits
    left_out = _LEFT_OUT[match_arg(mode or value.mode, MODES, "mode")]
    text = ["Confusion Matrix and Statistics", "", *lines(value.table)]
    rows = _overall_rows(value, digits)
    if value.by_class.ndim == 2:
        by_class = value.by_class.drop(columns=left_out).T
        by_class.attrs = {"class": "matrix"}
        text += ["", "Overall Statistics", *align_rows(rows), "", "Statistics by Class:", ""]
        return text + lines(by_class, digits=digits)
    shown = value.by_class.drop(left_out)
    rates = unpack(shown)
    rows += [("", ""), *zip(shown.index, format_numbers(rates.data, rates.na, digits), strict=True)]
    return text + align_rows([*rows, ("", ""), ("'Positive' Class", str(value.positive)), ("", "")])


def _overall_rows(value: ConfusionMatrix, digits: int) -> Rows:
    figures = value.overall.to_numpy()
    accuracy, kappa, lower, upper, null = format_each(to_decimals(figures[:5], digits), digits=15)
    better, symmetric = format_p_values(figures[5:], digits)
    return [
        ("Accuracy", accuracy),
        ("95% CI", f"({lower}, {upper})"),
        ("No Information Rate", null),
        ("P-Value [Acc > NIR]", better),
        ("", ""),
        ("Kappa", kappa),
        ("", ""),
        ("Mcnemar's Test P-Value", symmetric),
    ]


def align_rows(rows: Rows) -> list[str]:
    cells = [("", ""), *((f"{name} :" if name else "", text) for name, text in rows)]
    left, right = np.max([[len(part) for part in pair] for pair in cells], axis=0)
    return [f" {name:>{left}} {text:<{right}}" for name, text in cells]
