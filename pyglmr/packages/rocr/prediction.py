"""`prediction`: scores and labels, in one or several runs."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.factors import make_factor
from pyglmr.core.argument_types import FrameLike, ListLike, MatrixLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.collation import collate
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.departures import POSITIVE_LABEL
from pyglmr.core.lists import List
from pyglmr.core.pairing import refuse_reordered
from pyglmr.core.result import Result
from pyglmr.core.values import as_frame, as_list, is_frame, is_list, pack, unpack
from pyglmr.core.vector import Array, Integer, Vector
from pyglmr.printing.items import item_texts
from pyglmr.stats.ranking import Ranking
from pyglmr.stats.tests.checks import (
    check_same_length,
    describe_positions,
    levels_of,
    quote_labels,
    refuse,
)


class Run:
    """One run's confusion counts at each cutoff, from infinity down to the lowest score."""

    def __init__(self, scores: Vector, labels: Vector) -> None:
        self.scores, self.labels = scores, labels
        self.ranking = Ranking(scores.floats(), labels.data == 1)
        self.n_pos, self.n_neg = self.ranking.n_pos, self.ranking.n_neg
        self.n = len(scores)

    @cached_property
    def cutoffs(self) -> Array:
        return np.append(np.inf, self.ranking.values[::-1])

    @cached_property
    def fn(self) -> Array:
        return self.ranking.positives_below[::-1].astype(float)

    @cached_property
    def tn(self) -> Array:
        return self.ranking.negatives_below[::-1].astype(float)

    @cached_property
    def tp(self) -> Array:
        return self.n_pos - self.fn

    @cached_property
    def fp(self) -> Array:
        return self.n_neg - self.tn

    def named_cutoffs(self) -> Any:
        """The cutoffs, each under the name of the last row that has that score, if any."""
        if (names := self.scores.names) is None:
            return self.cutoffs.copy()
        last = np.maximum.reduceat(self.ranking.scores.argsort(), self.ranking.below[:-1])
        labels = np.append(np.array("", object), item_texts(unpack(names[last[::-1]])))
        return pd.Series(self.cutoffs, pd.Index(labels, dtype=object))


def _slot(value: Callable[[Run], Any]) -> cached_property[List]:
    return cached_property(lambda self: List(value(run) for run in self.runs))


class Prediction(Result):
    """Each field is a list with one item per run."""

    r_class = ("prediction",)
    leaves_line_open = True
    s4_package = "ROCR"
    r_fields = (
        *("predictions", "labels", "cutoffs", "fp", "tp", "tn", "fn"),
        *("n.pos", "n.neg", "n.pos.pred", "n.neg.pred"),
    )

    def __init__(self, runs: list[Run], names: list[str] | None) -> None:
        self.runs, self._names = runs, names

    @cached_property
    def predictions(self) -> List:
        return List((pack(run.scores) for run in self.runs), self._names)

    labels = _slot(lambda run: pack(run.labels))
    cutoffs = _slot(Run.named_cutoffs)
    fp = _slot(lambda run: run.fp.copy())
    tp = _slot(lambda run: run.tp.copy())
    tn = _slot(lambda run: run.tn.copy())
    fn = _slot(lambda run: run.fn.copy())
    n_pos = _slot(lambda run: Integer(run.n_pos))
    n_neg = _slot(lambda run: Integer(run.n_neg))
    n_pos_pred = _slot(lambda run: run.tp + run.fp)
    n_neg_pred = _slot(lambda run: run.tn + run.fn)


@mirrors("ROCR", "prediction", hints=("ignores names",))
def prediction(
    predictions: MatrixLike | FrameLike | ListLike,
    labels: MatrixLike | FrameLike | ListLike,
    label_ordering: VectorLike = None,
) -> Prediction:
    """Count true and false positives at every cutoff of some scores, for `performance` to use.

    Parameters
    ----------
    predictions
        Numeric scores, higher for the positive class. A matrix, a frame or a list holds one run of
        a cross-validation in each column or item.
    labels
        The true classes, of which there must be two, in the same shape.
    label_ordering
        The negative label, then the positive one. By default the positive one is a factor's second
        level, or else the greater value.

    Returns
    -------
    Prediction
        `cutoffs`, `tp`, `fp`, `tn` and `fn` are lists with an item for each run.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> m = r.glm("am ~ wt", family="binomial", data=mtcars)
    >>> r.prediction(r.fitted(m), mtcars["am"])
    A prediction instance
      with 32 data points
    """
    scores, truths = _split_runs(predictions), _split_runs(labels)
    check_same_length(
        "Number of cross-validation runs must be equal for predictions and labels.",
        predictions=len(scores),
        labels=len(truths),
    )
    for run, truth in zip(scores, truths, strict=True):
        refuse_reordered({"predictions": run, "labels": truth})
        _check_run(run, truth)
    coded = [make_factor(truth) for truth in truths]
    order = _negative_then_positive(truths, coded, label_ordering)
    runs = [
        _build_run(run, _recode_labels(truth, order))
        for run, truth in zip(scores, coded, strict=True)
    ]
    return Prediction(runs, as_list(predictions).names if is_list(predictions) else None)


def _split_runs(value: Any) -> list[Vector]:
    if is_frame(value):
        return [unpack(column) for _, column in as_frame(value).items()]
    if is_list(value):
        return [unpack(run) for run in as_list(value)]
    vector = unpack(value)
    if vector.dim is None or len(vector.dim) != 2:
        return [vector]
    return [vector.take(rows) for rows in np.arange(len(vector)).reshape(vector.dim[::-1])]


def _check_run(scores: Vector, labels: Vector) -> None:
    if scores.kind == "factor":
        raise PyglmrError(
            "Format of predictions is invalid. It couldn't be coerced to a list. "
            "Pass numeric scores, not a factor."
        )
    if scores.missing.any():
        raise PyglmrError(
            f"'predictions' contains NA. It is missing {describe_positions(scores.missing)}."
        )
    check_same_length(
        "Number of predictions in each run must be equal to the number of labels for each run.",
        predictions=len(scores),
        labels=len(labels),
    )
    if scores.kind not in ("double", "integer"):
        raise PyglmrError(
            "Currently, only continuous predictions are supported by ROCR. "
            f"These are {scores.kind}."
        )
    if labels.missing.any():
        raise PyglmrError(
            f"'labels' contains NA. It is missing {describe_positions(labels.missing)}."
        )


def _negative_then_positive(truths: list[Vector], coded: list[Vector], asked: Any) -> list[str]:
    found = list(dict.fromkeys(level for truth in coded for level in levels_of(truth)))
    kinds = {("double" if t.kind == "integer" else t.kind, t.ordered) for t in truths}
    if len(kinds) > 1:
        raise PyglmrError("Inconsistent label data type across different cross-validation runs.")
    if len(found) != 2:
        raise PyglmrError(
            "Number of classes is not equal to 2.\nROCR currently supports only evaluation of "
            f"binary classification tasks. The labels have {len(found)}: {quote_labels(found)}."
        )
    kind, ordered = kinds.pop()
    if asked is not None:
        if ordered:
            raise PyglmrError(
                "'labels' is already ordered. No additional 'label.ordering' must be supplied."
            )
        order = item_texts(unpack(asked)).tolist()
        if sorted(order) != sorted(found):
            raise PyglmrError(
                f"Label ordering does not match class labels. They are {quote_labels(found)}."
            )
        return order
    if kind == "double":
        return sorted(found, key=float)
    if ordered:
        return found
    if kind == "factor" and POSITIVE_LABEL.active and found != collate(found):
        POSITIVE_LABEL.announce(
            f"The positive label is '{found[1]}', the factor's second level; "
            f"ROCR takes '{found[0]}'"
        )
        return found
    return collate(found)


def _recode_labels(labels: Vector, order: list[str]) -> Vector:
    levels = levels_of(labels)
    codes = (
        labels.data if levels == order else np.array([order.index(x) for x in levels])[labels.data]
    )
    return Vector(codes.copy(), index=labels.names, levels=pd.Index(order), ordered=True)


def _build_run(scores: Vector, labels: Vector) -> Run:
    # ROCR leaves out the rows whose score is infinite.
    if not (finite := np.isfinite(scores.data)).all():
        refuse(
            f"'predictions' is infinite {describe_positions(~finite)}: give probabilities, "
            "or bound the scores"
        )
        return Run(scores.take(finite), labels.take(finite))
    return Run(Vector(scores.data.copy(), index=scores.names), labels)
