"""The fields of R's fit that have one value for each row, given to a model that has no design."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.catalogue import snake_case
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array
from pyglmr.formula.model_frame import ModelFrame
from pyglmr.stats.model.classes import Glm
from pyglmr.stats.saved.model import SavedModel
from pyglmr.stats.saved.rowless import RowlessBlock, RowlessFrame

ROW_FIELDS = (
    *("residuals", "fitted.values", "linear.predictors"),
    *("y", "weights", "prior.weights", "offset"),
)


def read_numbers(fields: Mapping[str, Any]) -> dict[str, Array]:
    """The fields that have a number for each row. Stripping may have left others empty."""
    held = {name: unpack(fields[name]) for name in ROW_FIELDS if name in fields}
    return {name: vector.floats() for name, vector in held.items() if len(vector)}


def attach_fields(model: SavedModel, names: tuple[str, ...], fields: Mapping[str, Any]) -> None:
    """Let the model answer with R's own fields, and with the residuals that follow from them."""
    model.origin = replace(model.origin, names=names, fields=fields)
    frame, block, numbers = model.frame, model.problem, read_numbers(fields)
    if not numbers or not isinstance(frame, RowlessFrame) or not isinstance(block, RowlessBlock):
        return
    first = next(iter(numbers))
    index = frame.known["index"] = pd.Series(fields[first]).index
    mark_omitted(frame, fields.get("na.action"))
    for name in numbers.keys() - {"y", "offset"}:
        vars(model)[f"_{snake_case(name)}"] = pd.Series(numbers[name], index)
    prior = "prior.weights" if isinstance(model, Glm) else "weights"
    if prior in numbers:
        frame.known["weights"] = block.known["weights"] = numbers[prior]
    elif not isinstance(model, Glm) and "weights" not in frame.extras:
        block.known["weights"] = None
    if "offset" in numbers:
        frame.known["offset"] = block.offset = numbers["offset"]
    if "y" in numbers:
        block.known["y"] = numbers["y"]
    eta = numbers.get("linear.predictors" if isinstance(model, Glm) else "fitted.values")
    if eta is None:
        return
    block.known["product"] = eta - numbers.get("offset", 0)
    if "y" not in numbers and "residuals" in numbers:
        with np.errstate(all="ignore"):
            mu, slope = model.family.link_function.inverse(eta)
        block.known["y"] = mu + numbers["residuals"] * slope


def mark_omitted(frame: ModelFrame, na_action: pd.Series | None) -> None:
    """Note the rows that R's field `na.action` lists, so that `na.exclude` keeps their places."""
    if na_action is None:
        return
    omitted = np.zeros(len(frame.index) + len(na_action), bool)
    omitted[na_action.to_numpy(np.int64) - 1] = True
    labels = np.empty(len(omitted), object)
    labels[~omitted], labels[omitted] = frame.index, na_action.index
    frame.omitted, frame.all_rows = omitted, to_row_labels(pd.Index(labels))
    frame.omitted_count, frame.na_action = len(na_action), na_action.attrs.get("class", "omit")


def to_row_labels(labels: pd.Index) -> pd.Index:
    """R's row names as a frame has them here: integers, if that is what they all spell."""
    texts = labels.astype(str)
    return texts.astype(np.int64) if texts.str.fullmatch(r"0|[1-9]\d{0,8}").all() else texts
