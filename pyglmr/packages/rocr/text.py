"""What R shows of ROCR's objects."""

from __future__ import annotations

import numpy as np

from pyglmr.core.result import lines
from pyglmr.packages.rocr.performance import Performance
from pyglmr.packages.rocr.prediction import Prediction


@lines.register
def _prediction_lines(value: Prediction) -> list[str]:
    runs = value.runs
    # ROCR speaks of equal lengths whatever they are.
    several = f"{len(runs)} cross validation runs (equal lengths)"
    size = f"{runs[0].n} data points" if len(runs) == 1 else several
    return ["A prediction instance", f"  with {size}"]


@lines.register
def _performance_lines(value: Performance) -> list[str]:
    runs, points = len(value.y_values), np.size(value.y_values[0])
    curve = f"'{value.x_name}' vs. '{value.y_name}' (alpha: '{value.alpha_name}')"
    text = ["A performance instance", f"  {curve}" if points > 1 else f"  '{value.y_name}'"]
    if runs > 1:
        return [*text, f"  for {runs} cross validation runs "]
    return [*text, f"  with {points} data points"] if points > 1 else text
