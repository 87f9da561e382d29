"""caret's `preProcess`, for centring and scaling."""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.frames.data_frame import as_data_frame
from pyglmr.core.argument_types import MatrixLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, warn
from pyglmr.core.lists import List
from pyglmr.core.result import Result, lines
from pyglmr.core.values import as_frame, is_frame, named, nullable, unpack
from pyglmr.core.vector import Array
from pyglmr.stats.predict import predict

STEP_WORDS = {"center": "centered", "ignore": "ignored", "scale": "scaled"}


@dataclass(repr=False, eq=False)
class PreProcess(Result):
    """The result of `pre_process`. `method` lists the columns of each step."""

    dim: Array
    mean: pd.Series | None
    std: pd.Series | None
    method: List

    r_class = ("preProcess",)
    r_fields = ("dim", "mean", "std", "method")


def require_steps(method: Any) -> None:
    """Refuse a transformation other than centring and scaling."""
    for step in [method] if isinstance(method, str) else list(method):
        if step not in ("center", "scale"):
            raise Unsupported(f'pyglmr pre-processes by "center" and "scale", not by "{step}"')


@mirrors("caret", "preProcess")
def pre_process(x: MatrixLike, method: VectorLike = ("center", "scale")) -> PreProcess:
    """Learn the means and standard deviations of a frame's numeric columns.

    `method` is "center", "scale" or both. `predict(result, newdata)` then transforms any rows.
    """
    require_steps(method)
    table, steps = as_data_frame(x), unpack(method).data.tolist()
    columns = {str(name): unpack(column.array) for name, column in table.items()}
    names = [name for name, held in columns.items() if held.kind in ("integer", "double")]
    if not names:
        raise PyglmrError("there is no numeric column to center or scale")
    numbers = pd.DataFrame({name: columns[name].floats() for name in names})
    means = named(numbers.mean().to_numpy(), names) if "center" in steps else None
    deviations = None
    if "scale" in steps:
        is_constant = (numbers.max() == numbers.min()).to_numpy()
        if is_constant.any():
            warn(f"These variables have zero variances: {', '.join(numbers.columns[is_constant])}")
        deviations = named(np.where(is_constant, 1, numbers.std()), names)
    treated = dict.fromkeys(steps, np.array(names, object))
    treated["ignore"] = np.array([name for name in columns if name not in names], object)
    complete = int(table.notna().all(axis=1).sum())
    dim = np.array([complete, table.shape[1]])
    return PreProcess(dim, means, deviations, List(treated))


@predict.register(PreProcess)
def predict_pre_process(object: PreProcess, newdata: MatrixLike) -> pd.DataFrame:
    table: Any = copy(as_frame(newdata) if is_frame(newdata) else newdata)
    for name in object.method[0]:
        if name not in getattr(table, "columns", ()):
            raise PyglmrError(f"undefined columns selected: 'newdata' has no column '{name}'")
        values = unpack(table[name].array).floats()
        if object.mean is not None:
            values = values - object.mean[name]
        if object.std is not None:
            values = values / object.std[name]
        table[name] = nullable(values)
    return table


@lines.register(PreProcess)
def _pre_process_lines(value: PreProcess) -> list[str]:
    steps = sorted(value.method.items(), key=lambda pair: pair[0])
    return [
        f"Created from {value.dim[0]} samples and {value.dim[1]} variables",
        *("", "Pre-processing:"),
        *(f"  - {STEP_WORDS[step]} ({len(names)})" for step, names in steps),
        "",
    ]
