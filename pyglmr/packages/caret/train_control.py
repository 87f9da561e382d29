"""`trainControl`, and the resamples that it asks for."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.argument_types import ListLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, warn
from pyglmr.core.lists import List
from pyglmr.core.values import as_list, is_list, unpack
from pyglmr.core.vector import Array
from pyglmr.packages.caret.create_data_partition import create_data_partition
from pyglmr.packages.caret.create_folds import (
    create_folds,
    create_multi_folds,
    create_resample,
    number_labels,
)
from pyglmr.packages.caret.post_resample import default_summary
from pyglmr.printing.numbers import format_number
from pyglmr.stats.rng.sample import draw_positions
from pyglmr.stats.rng.stream import STREAM

_SCHEMES = ("boot", "cv", "repeatedcv", "loocv", "lgocv", "none")
# The settings of schemes and of transformations that pyglmr lacks, at caret's defaults.
_PRE_PROCESSING = {"thresh": 0.95, "ICAcomp": 3.0, "k": 5.0, "freqCut": 19.0, "uniqueCut": 10.0}
_ADAPTIVE = {"min": 5.0, "alpha": 0.05, "method": "gls", "complete": True}


@mirrors("caret", "trainControl", returns="list", calls="summaryFunction")
def train_control(
    method: str = "boot",
    number: int | None = None,
    repeats: int | None = None,
    p: float = 0.75,
    search: str = "grid",
    *,
    verboseIter: bool = False,
    returnData: bool = True,
    returnResamp: str = "final",
    savePredictions: bool | str = False,
    classProbs: bool = False,
    summaryFunction: Callable[..., VectorLike] | None = None,
    selectionFunction: str = "best",
    index: ListLike | None = None,
    indexOut: ListLike | None = None,
    allowParallel: bool = True,
) -> List:
    """Say how `train` resamples, and what it scores and keeps.

    Parameters
    ----------
    method
        "boot", "cv", "repeatedcv", "LOOCV", "LGOCV" (repeated splits) or "none".
    number, repeats, p
        The number of folds (10) or of resamples (25), the repeats of "repeatedcv" (1), and the
        share of the rows that "LGOCV" trains on.
    search, returnData, selectionFunction
        Only their defaults are supported.
    verboseIter
        Whether to print a line before and after each fit.
    returnResamp, savePredictions
        Keep each resample's scores, and its predictions, for "all" settings, for the "final" one
        or for "none". `savePredictions` also takes True and False.
    classProbs
        Whether to compute the probability of each class, which `two_class_summary` needs.
    summaryFunction
        What scores the rows held out: `default_summary`, `two_class_summary`, or your own function
        of the same three arguments.
    index, indexOut
        Your own resamples: lists of the rows, from 1, to train on and to hold out.
    allowParallel
        It changes no result.

    Returns
    -------
    List
        The settings, for the `trControl` of `train`.

    Examples
    --------
    >>> r.train_control("repeatedcv", repeats=3).number
    10
    """
    if method.lower() not in _SCHEMES:
        raise Unsupported(f'pyglmr has no resampling method "{method}"')
    if search != "grid" or selectionFunction != "best" or not returnData:
        raise Unsupported("'search', 'selectionFunction' and 'returnData' must keep their defaults")
    if returnResamp not in ("all", "final", "none"):
        raise PyglmrError('incorrect value of returnResamp: it is "all", "final" or "none"')
    if savePredictions not in (True, False, "all", "final", "none"):
        raise PyglmrError('`savePredictions` should be either logical or "all", "final" or "none"')
    if method.lower() == "repeatedcv":
        repeats = 1 if repeats is None else repeats
    elif repeats is not None:
        warn("`repeats` has no meaning for this resampling method.")
    if number is None:
        number = 10 if "cv" in method else 25
    settings = {
        "method": method, "number": number, "repeats": pd.NA if repeats is None else repeats,
        "search": search, "p": p, "initialWindow": None, "horizon": 1.0, "fixedWindow": True,
        "skip": 0.0, "verboseIter": verboseIter, "returnData": returnData,
        "returnResamp": returnResamp, "savePredictions": savePredictions, "classProbs": classProbs,
        "summaryFunction": summaryFunction or default_summary,
        "selectionFunction": selectionFunction,
        "preProcOptions": List(_PRE_PROCESSING | {"cutoff": 0.9}), "sampling": None,
        "index": index, "indexOut": indexOut, "indexFinal": None, "timingSamps": 0.0,
        "predictionBounds": np.zeros(2, bool), "seeds": pd.NA, "adaptive": List(_ADAPTIVE),
        "trim": False, "allowParallel": allowParallel,
    }  # fmt: skip
    return List(settings)


def read_control(given: ListLike | None) -> dict[str, Any]:
    """The settings of a control, which may have been edited since `train_control` made it."""
    defaults = dict(train_control().items())
    if given is None:
        return defaults | {"savePredictions": "none"}
    if not is_list(given) or "method" not in (control := dict(as_list(given).items())):
        raise PyglmrError("'trControl' must be what train_control gives")
    for name in ("sampling", "indexFinal", "seeds"):
        if control.get(name) is not None and control[name] is not pd.NA:
            raise Unsupported(f"pyglmr's trainControl has no '{name}'")
    control = defaults | control
    checked = ("search", "selectionFunction", "returnData", "returnResamp", "savePredictions")
    train_control(control["method"], **{name: control[name] for name in checked})
    if not isinstance(saved := control["savePredictions"], str):
        control["savePredictions"] = "all" if saved else "none"
    return control


def _draw_training_rows(y: Any, control: dict[str, Any]) -> List:
    count, number = len(y), control["number"]
    match control["method"].lower():
        case "boot":
            return create_resample(y, number)
        case "cv":
            return create_folds(y, number, returnTrain=True)
        case "repeatedcv":
            return create_multi_folds(y, number, control["repeats"])
        case "loocv":
            return create_folds(y, count, returnTrain=True)
        case "lgocv":
            return create_data_partition(y, number, control["p"])
    return List({"Resample1": np.arange(1, count + 1)})


def _read_rows(given: ListLike, count: int, argument: str) -> List:
    listed = as_list(given)
    sets = [unpack(rows).floats() for rows in listed]
    if not sets or not all(np.isin(rows, np.arange(1, count + 1)).all() for rows in sets):
        raise PyglmrError(f"`{argument}` should be lists of integers, from 1 to {count}")
    names = listed.names or number_labels("Resample", len(sets))
    return List([rows.astype(np.int64) for rows in sets], names)


def _list_other_rows(rows: Array, count: int) -> Array:
    return np.flatnonzero(np.bincount(rows - 1, minlength=count) == 0) + 1


def draw_seed() -> int:
    """The seed from which caret draws its resamples, on a stream of their own."""
    return int(draw_positions(2**31 - 1, 1)[0]) + 1


def draw_resamples(y: Any, control: dict[str, Any], seed: int) -> dict[str, Any]:
    """The control with its `index`, `indexOut` and `seeds`, drawn as caret draws them."""
    if control["index"] is None:
        with STREAM.aside():
            STREAM.seed(seed)
            index = _draw_training_rows(y, control)
    else:
        index = _read_rows(control["index"], len(y), "index")
    if control["indexOut"] is None:
        others = [_list_other_rows(rows, len(y)) for rows in index]
        held_out = List(others, number_labels("Resample", len(index)))
    elif len(held_out := _read_rows(control["indexOut"], len(y), "indexOut")) != len(index):
        raise PyglmrError("`index` and `indexOut` must list as many resamples as each other")
    drawn = {"index": index, "indexOut": held_out}
    if control["method"] != "none":
        drawn["seeds"] = List((draw_positions(1_000_000, len(index) + 1) + 1).tolist())
    return control | drawn


def describe_scheme(control: List) -> str:
    """The resampling in words."""
    number, count = format_number(control["number"]), len(control["index"])
    match control["method"].lower():
        case "boot":
            return f"Bootstrapped ({count} reps)"
        case "cv":
            return f"Cross-Validated ({number} fold)"
        case "repeatedcv":
            repeats = format_number(control["repeats"])
            return f"Cross-Validated ({number} fold, repeated {repeats} times)"
        case "loocv":
            return "Leave-One-Out Cross-Validation"
        case "lgocv":
            share = format_number(round(control["p"] * 100, 1))
            return f"Repeated Train/Test Splits Estimated ({count} reps, {share}%)"
    return "None"
