"""R's text for the result of `train`, and for its confusion matrix."""

from __future__ import annotations

from textwrap import wrap

import numpy as np
import pandas as pd

from pyglmr.base.arithmetic.maths import round_
from pyglmr.core.options import SETTINGS
from pyglmr.core.result import lines
from pyglmr.core.values import unpack
from pyglmr.packages.caret.pre_process import STEP_WORDS
from pyglmr.packages.caret.resampling import spell_setting
from pyglmr.packages.caret.text import align_rows
from pyglmr.packages.caret.train import Train
from pyglmr.packages.caret.train_control import describe_scheme
from pyglmr.packages.caret.train_methods import ResampledConfusion
from pyglmr.printing.layout import matrix_lines
from pyglmr.printing.numbers import format_number, format_numbers
from pyglmr.printing.rounding import to_decimals
from pyglmr.stats.model.text import model_digits

_ENTRIES = {
    "none": "un-normalized aggregated counts",
    "overall": "percentual average cell counts across resamples",
    "average": "average cell counts across resamples",
}


def _data_lines(fit: Train) -> list[str]:
    rows, columns = fit.training_data.shape
    counts = {"samples": rows, "predictor": columns - 1}
    if fit.classes:
        quoted = ", ".join(f"'{one}'" for one in fit.classes)
        counts[f"classes: {quoted} "] = len(fit.classes)
    width = len(str(max(counts.values())))
    return [f"{count:>{width}} {noun}" for noun, count in counts.items()]


def _pre_processing_lines(fit: Train) -> list[str]:
    if fit.pre_process is None:
        return ["No pre-processing"]
    words = STEP_WORDS | {"ignore": "ignore"}
    steps = [f"{words[step]} ({len(held)})" for step, held in fit.pre_process.method.items()]
    return [f"Pre-processing: {', '.join(step for step in steps if not step.endswith('(0)'))} "]


def _format_column(column: pd.Series, digits: int | None) -> list[str]:
    vector = unpack(column.array)
    return list(format_numbers(vector.floats(), vector.na, digits))


def _score_lines(fit: Train, digits: int | None, with_deviations: bool) -> list[str]:
    results, is_tuned = fit.results, len(fit.results) > 1
    names = [fit.learner.parameter, *fit.perf_names] if is_tuned else list(fit.perf_names)
    columns = {name: _format_column(results[name], digits) for name in names}
    title = "Resampling results across tuning parameters" if is_tuned else "Resampling results"
    if with_deviations and f"{fit.metric}SD" in results:
        title += " (values below are 'mean (sd)')"
        for name in fit.perf_names:
            pairs = zip(columns[name], _format_column(results[f"{name}SD"], digits), strict=True)
            columns[name] = [f"{mean} ({deviation})" for mean, deviation in pairs]
    table = matrix_lines(list(columns.values()), [""] * len(results), names, right=False, gap=2)
    return [f"{title}:", "", *table, ""]


def _choice_lines(fit: Train) -> list[str]:
    parameter, setting = fit.learner.parameter, spell_setting(fit.best_tune.iloc[0, 0])
    if parameter == "parameter":
        return []
    if len(fit.results) == 1:
        return [f"Tuning parameter '{parameter}' was held constant at a value of {setting}"]
    extreme = "largest" if fit.maximize else "smallest"
    rule = f"{fit.metric} was used to select the optimal model using the {extreme} value."
    return [
        *wrap(rule, SETTINGS.width),
        f"The final value used for the model was {parameter} = {setting}.",
    ]


@lines.register(Train)
def _train_lines(fit: Train, digits: int | None = None, showSD: bool = False) -> list[str]:
    text = [f"{fit.learner.label} ", "", *_data_lines(fit), "", *_pre_processing_lines(fit)]
    text.append(f"Resampling: {describe_scheme(fit.control)} ")
    if fit.control["method"] == "none":
        return text
    sizes = [str(len(rows)) for rows in fit.control["index"]]
    shown = [*sizes[:6], "..."] if len(sizes) > 5 else sizes
    text.append(f"Summary of sample sizes: {', '.join(shown)} ")
    return text + _score_lines(fit, digits, showSD) + _choice_lines(fit)


@lines.register(ResampledConfusion)
def _resampled_confusion_lines(value: ResampledConfusion, digits: int = 1) -> list[str]:
    counts = unpack(value.table).grid()
    accuracy = to_decimals(np.trace(counts) / counts.sum(), model_digits(None))
    return [
        *(f"{value.text} ", "", f"(entries are {_ENTRIES[value.norm]})", " "),
        *lines(round_(value.table, digits)),
        *align_rows([("Accuracy (average)", format_number(float(accuracy)))]),
        "",
    ]
