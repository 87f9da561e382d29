"""PresenceAbsence's `DATA`: an identifier, the observed value, then one column per model."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pyglmr.core.conditions import PyglmrError, suggestion, warn
from pyglmr.core.values import as_frame, is_atomic, unpack
from pyglmr.core.vector import Array, Mask, Vector
from pyglmr.printing.items import item_texts
from pyglmr.stats.ranking import Ranking
from pyglmr.stats.tests.checks import check_probabilities, describe_positions, numbers, refuse

MOST_THRESHOLDS = 1_000_000


@dataclass(frozen=True)
class Predictions:
    """One model's column of `DATA`, beside the observed presences."""

    name: str
    scores: Array
    present: Mask

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking(self.scores, self.present)

    @property
    def prevalence(self) -> float:
        return np.count_nonzero(self.present) / len(self.present)

    def tables(self, thresholds: Array) -> Array:
        """The confusion matrix at each threshold: predicted by observed, presences first."""
        if len(thresholds) == 1:
            # One count costs less than a sort.
            predicted = self.scores > thresholds[0] if thresholds[0] else np.ones_like(self.present)
            tp = np.array([np.count_nonzero(predicted & self.present)])
            fp = np.count_nonzero(predicted) - tp
        else:
            tp, fp = self.ranking.above(thresholds, inclusive=thresholds == 0)
        present = np.count_nonzero(self.present)
        cells = [tp, fp, present - tp, len(self.present) - present - fp]
        return np.stack(cells, axis=-1).reshape(-1, 2, 2).astype(float)


def read_models(
    data: Any,
    which_model: Any,
    na_rm: bool,
    model_names: Any = None,
    *,
    single: bool = False,
    both_classes: bool = True,
    probabilities: bool = True,
) -> list[Predictions]:
    """The chosen models, or none where R answers NA, which only `strict_r` lets through."""
    titles, columns = _columns(data)
    chosen = _positions(which_model, titles[2:])
    if single and len(chosen) != 1:
        raise PyglmrError(
            "this function will only work for a single model, 'which.model' must be of length one"
        )
    gaps = {
        title: column.missing
        for title, column in zip(titles, columns, strict=True)
        if column.missing.any()
    }
    if gaps and not na_rm:
        title, missing = next(iter(gaps.items()))
        refuse(
            f"column '{title}' is missing {describe_positions(missing)}; na_rm=True drops such rows"
        )
        return []
    if gaps:
        complete = ~np.any(list(gaps.values()), axis=0)
        warn(f"{len(complete) - complete.sum()} rows ignored due to NA values")
        columns = [column.take(complete) for column in columns]
    present = numbers(columns[1], titles[1]) > 0
    if not len(present):
        raise PyglmrError("'DATA' has no complete row")
    if both_classes and (present.all() or not present.any()):
        kind = "presences" if present[0] else "absences"
        refuse(f"column '{titles[1]}' has one class only: it holds nothing but {kind}")
    names = _names(model_names, titles[2:], chosen)
    models = [
        Predictions(name, numbers(columns[at + 2], titles[at + 2]), present)
        for name, at in zip(names, chosen, strict=True)
    ]
    if probabilities:
        for model in models:
            check_probabilities(model.scores, f"column '{model.name}'")
    return models


def _columns(data: Any) -> tuple[list[str], list[Vector]]:
    if is_atomic(data) and len((vector := unpack(data)).dim or ()) == 2:
        columns = [
            Vector(column) for column in numbers(vector, "DATA").reshape(vector.grid().T.shape)
        ]
        titles = ["ID", "observed", *(f"Model {j + 1}" for j in range(len(columns) - 2))]
    else:
        table = as_frame(data, "DATA")
        titles, columns = list(map(str, table.columns)), [unpack(x) for _, x in table.items()]
    if len(columns) < 3:
        raise PyglmrError(
            "'DATA' needs a column of identifiers, one of observed values and one of predictions "
            f"for each model, but has {len(columns)} in all"
        )
    return titles, columns


def _positions(which_model: Any, titles: list[str]) -> list[int]:
    if which_model is None:
        return list(range(len(titles)))
    if (wanted := unpack(which_model)).kind == "character":
        if unknown := [name for name in wanted.data if name not in titles]:
            raise PyglmrError(f"'DATA' has no model '{unknown[0]}'{suggestion(unknown[0], titles)}")
        return [titles.index(name) for name in wanted.data]
    positions = numbers(wanted, "which.model")
    if not len(positions) or not ((positions >= 1) & (positions == positions.round())).all():
        raise PyglmrError("values in 'which.model' must be positive integers: the first model is 1")
    if positions.max() > len(titles):
        raise PyglmrError(
            "values in 'which.model' must not be greater than number of models in 'DATA', "
            f"which is {len(titles)}"
        )
    return [int(position) - 1 for position in positions]


def _names(model_names: Any, titles: list[str], chosen: list[int]) -> list[str]:
    names = titles if model_names is None else item_texts(unpack(model_names)).tolist()
    if len(names) == len(titles):
        return [names[at] for at in chosen]
    if len(names) != len(chosen):
        raise PyglmrError("'model.names' must have a name for each model, or for each one chosen")
    return names


def read_thresholds(threshold: Any) -> Array:
    """Thresholds as given, or as many evenly spaced ones as a whole number above 1 asks for."""
    values = numbers(threshold, "threshold")
    if not len(values) or not (values >= 0).all():
        raise PyglmrError("'threshold' can not be negative, missing or empty")
    if values.max() <= 1:
        return values
    if len(values) > 1 or not values[0].is_integer():
        raise PyglmrError("'threshold is a non-integer greater than 1: give values within 0 to 1")
    if values[0] > MOST_THRESHOLDS:
        raise PyglmrError(f"'threshold' may ask for at most {MOST_THRESHOLDS:,} thresholds")
    return np.linspace(0, 1, int(values[0]))
