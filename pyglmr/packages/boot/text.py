"""R's text for a cross-validation, a bootstrap and its intervals."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from pyglmr.base.arithmetic.reductions import mean
from pyglmr.base.vectors.containers import entries
from pyglmr.core.result import lines
from pyglmr.core.values import matrix, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.packages.boot.boot import Boot
from pyglmr.packages.boot.boot_ci import BootIntervals
from pyglmr.packages.boot.cv_glm import CrossValidation
from pyglmr.printing.items import item_texts
from pyglmr.printing.numbers import format_numbers
from pyglmr.printing.rounding import to_decimals
from pyglmr.stats.moments import sd

# Each field's name in a sentence, and above its limits.
_INTERVALS = {
    "normal": ("normal", "     Normal        "),
    "basic": ("basic", "     Basic         "),
    "student": ("studentized", "   Studentized     "),
    "percent": ("percentile", "    Percentile     "),
    "bca": ("BCa", "      BCa          "),
}


@lines.register
def _cross_validation_lines(value: CrossValidation, **options: Any) -> list[str]:
    return lines(entries(value), **options)


@lines.register
def _boot_lines(value: Boot, digits: int | None = None) -> list[str]:
    title = "STRATIFIED" if value.groups.any() else "ORDINARY NONPARAMETRIC"
    text = ["", f"{title} BOOTSTRAP", "", "", "Call:", *lines(value.call)]
    text += ["", "", "Bootstrap Statistics :"]
    estimates, replicates = unpack(value.t0), unpack(value.t).grid()
    known = np.flatnonzero(~np.isnan(replicates).all(axis=0))
    if len(known):
        table = np.array([_moments(estimates.floats()[j], replicates[:, j]) for j in known])
        titles = ["original", " bias  ", " std. error"]
        shown = matrix(table, [f"t{j + 1}*" for j in known], titles, np.isnan(table))
        text += lines(shown, digits=digits)
    absent = np.setdiff1d(np.arange(len(estimates)), known)
    return text + [f"WARNING: All values of t{j + 1}* are NA" for j in absent]


def _moments(estimate: float, replicates: Array) -> tuple[float, float, float]:
    known = replicates[~np.isnan(replicates)]
    # R's own mean and variance, which are exact for a statistic that never changes.
    return estimate, mean(known) - estimate, sd(known) if len(known) > 1 else math.nan


@lines.register
def _interval_lines(value: BootIntervals) -> list[str]:
    tables = {
        name: unpack(held).grid()
        for name in _INTERVALS
        if (held := getattr(value, name)) is not None
    }
    text = [
        "BOOTSTRAP CONFIDENCE INTERVAL CALCULATIONS",
        f"Based on {value.r} bootstrap replicates",
    ]
    text += ["", "CALL : ", *lines(value.call), "", "Intervals : "]
    if not tables:
        return text
    text += _limit_lines(tables, unpack(value.t0).floats()[0])
    text.append(
        {
            (False, False): "Calculations and Intervals on Original Scale",
            (True, False): "Calculations on Transformed Scale;  Intervals on Original Scale",
            (True, True): "Calculations and Intervals on  Transformed Scale",
        }[value.transformed]
    )
    for name, table in tables.items():
        if name != "normal":
            word, low, high = _INTERVALS[name][0], table[:, 1:3].min(), table[:, 1:3].max()
            if low <= 1 or high >= value.r:
                text.append(
                    f"Warning : {word[0].upper()}{word[1:]} Intervals used Extreme Quantiles"
                )
            if low <= 10 or high >= value.r - 9:
                text.append(f"Some {word} intervals may be unstable")
    return text


def _limit_lines(tables: dict[str, Array], estimate: float) -> list[str]:
    names = list(tables)
    limits = np.array([table[:, -2:] for table in tables.values()])
    percents = 100 * tables[names[0]][:, 0]
    # The estimate decides the decimals, and the levels count towards the common width.
    digits = min(max(4 - math.ceil(math.log10(abs(estimate) or 1)), 0), 4)
    texts = format_numbers(to_decimals(np.r_[limits.ravel(), percents], digits))
    cells = np.reshape(texts[: limits.size], limits.shape)
    first = 2 if len(names) == 4 else 3
    text: list[str] = []
    for group in filter(None, (range(len(names))[:first], range(len(names))[first:])):
        if text:
            text.append("")
        text.append("Level " + " ".join(_INTERVALS[names[i]][1] for i in group))
        for row, level in enumerate(item_texts(Vector(percents))):
            pairs = (f"({cells[i, row, 0]}, {cells[i, row, 1]} )  " for i in group)
            text.append(
                " ".join([f"{level}%  ", *pairs]) + (" " if row < len(percents) - 1 else "")
            )
    return text
