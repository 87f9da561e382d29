"""Predictions for a Dask frame, which stay lazy."""

from __future__ import annotations

from typing import Any

import dask.dataframe as dd
import pandas as pd

from pyglmr.core.conditions import Unsupported
from pyglmr.core.lists import List
from pyglmr.core.values import unpack
from pyglmr.fitting.partitions import delay_on_partitions
from pyglmr.stats.model.classes import Glm
from pyglmr.stats.predict import predict_glm


def predict_lazily(model: Glm, newdata: Any, kind: str, dispersion: float | None) -> Any:
    """A Dask Series, NaN where a predictor is missing; with a `dispersion`, R's list."""
    if kind == "terms":
        raise Unsupported('type="terms" on a Dask frame')
    tasks = delay_on_partitions(_predict_partition, newdata.to_delayed(), model, kind, dispersion)
    meta = pd.DataFrame({"fit": [], "se.fit": []}, dtype=float)
    both = dd.from_delayed(tasks, meta=meta, divisions=newdata.divisions, verify_meta=False)
    if dispersion is None:
        return both["fit"]
    return List({"fit": both["fit"], "se.fit": both["se.fit"], "residual.scale": dispersion**0.5})


def _predict_partition(
    partition: pd.DataFrame, model: Glm, kind: str, dispersion: float | None
) -> pd.DataFrame:
    result = pd.DataFrame(index=partition.index, columns=["fit", "se.fit"], dtype=float)
    if len(partition):
        values = predict_glm(model, partition, kind, dispersion is not None, dispersion)
        for name, held in zip(result, [values] if dispersion is None else values, strict=False):
            result[name] = unpack(held).floats()
    return result
