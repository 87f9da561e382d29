"""The loop of `train`: fit each resample, predict the rows that it held out, and score them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyglmr.core.conditions import PyglmrError, Unsupported, warn
from pyglmr.core.values import frame, nullable, unpack
from pyglmr.core.vector import Array, row_numbers
from pyglmr.packages.caret.learners import LEARNERS, Learner, Sample
from pyglmr.packages.caret.post_resample import count_confusions
from pyglmr.packages.caret.pre_process import PreProcess, pre_process, predict_pre_process
from pyglmr.printing.console import write
from pyglmr.printing.items import item_texts
from pyglmr.stats.rng.sample import draw_positions
from pyglmr.stats.rng.stream import STREAM


class Resampled(NamedTuple):
    """Each frame has rows for every setting. Leaving one out scores no single resample."""

    results: pd.DataFrame
    predictions: pd.DataFrame | None = None
    scores: pd.DataFrame | None = None
    confusions: pd.DataFrame | None = None


def choose_classes(chances: Array, classes: list[str]) -> pd.Categorical:
    """The likelier class, from the probability of the second."""
    return pd.Categorical.from_codes(np.where(np.isnan(chances), -1, chances >= 0.5), classes)


def spell_setting(setting: Any) -> str:
    return str(item_texts(unpack(setting))[0])


def _stack(tables: list[pd.DataFrame]) -> pd.DataFrame:
    stacked = pd.concat(tables, ignore_index=True)
    return stacked.set_axis(row_numbers(len(stacked)))


@dataclass
class Trainer:
    """One call of `train`."""

    method: str
    sample: Sample
    steps: Any  # Of pre-processing, or None.
    options: dict[str, Any]
    settings: list[Any]  # In rising order.
    control: dict[str, Any]

    @property
    def learner(self) -> Learner:
        return LEARNERS[self.method]

    def say(self, line: str) -> None:
        if self.control["verboseIter"]:
            write([line])

    def fit(self, sample: Sample, setting: Any) -> tuple[Any, PreProcess | None]:
        scaling = None if self.steps is None else pre_process(sample.x, self.steps)
        if scaling:
            sample = sample._replace(x=predict_pre_process(scaling, sample.x))
        return self.learner.fit(sample, setting, self.options), scaling

    def score(self, predictions: pd.DataFrame) -> dict[str, float]:
        classes = self.sample.classes
        levels = pd.NA if classes is None else np.array(classes, object)
        scores = unpack(self.control["summaryFunction"](predictions, levels, self.method))
        if scores.names is None:
            raise PyglmrError("the summary function must give numbers with names")
        return dict(zip(map(str, scores.names), scores.floats().tolist(), strict=True))

    def name_scores(self) -> list[str]:
        """caret learns them by scoring a few random rows, which moves the random stream."""
        y, classes, weights = self.sample.y, self.sample.classes, self.sample.weights
        size = min(10, len(y))
        pool = choose_classes(np.arange(size) % 2, classes) if classes else y
        columns = {name: pool[draw_positions(len(pool), size)] for name in ("pred", "obs")}
        if self.control["classProbs"]:
            columns |= {name: STREAM.uniforms(size) for name in classes or ()}
        if weights is not None:
            columns["weights"] = weights[draw_positions(len(y), size)]
        columns["rowIndex"] = draw_positions(len(y), size) + 1
        return list(self.score(frame(columns)))

    def _predict_held_out(self, name: str, rows: Array, held_out: Array) -> list[Array]:
        """The predictions for each setting, from the largest. They are NA if the fit fails."""
        label = f"{name}: {self.learner.parameter}={spell_setting(self.settings[-1])}"
        self.say(f"+ {label} ")
        stage = "model fit"
        try:
            model, scaling = self.fit(self.sample.take(rows), self.settings[-1])
            stage, x = "predictions", self.sample.take(held_out).x
            x = predict_pre_process(scaling, x) if scaling else x
            found = [self.learner.predict(model, x, one) for one in reversed(self.settings)]
        except Unsupported:
            raise
        except PyglmrError as error:
            warn(f"{stage} failed for {label} {error}")
            found = [np.full(len(held_out), np.nan) for _ in self.settings]
        self.say(f"- {label} ")
        return found

    def _tabulate(self, values: Array, held_out: Array) -> pd.DataFrame:
        classes, weights = self.sample.classes, self.sample.weights
        guesses = choose_classes(values, classes) if classes else nullable(values)
        columns = {"pred": guesses, "obs": self.sample.y[held_out]}
        if weights is not None:
            columns["weights"] = weights[held_out]
        if classes and self.control["classProbs"]:
            columns |= {classes[0]: nullable(1 - values), classes[1]: nullable(values)}
        return frame(columns | {"rowIndex": held_out + 1})

    def resample(self) -> Resampled:
        control, parameter = self.control, self.learner.parameter
        tables = []
        plan = zip(control["index"].items(), control["indexOut"], control["seeds"], strict=False)
        for (name, rows), held_out, seed in plan:
            STREAM.seed(seed)
            found = self._predict_held_out(name, rows - 1, held_out - 1)
            for setting, values in zip(reversed(self.settings), found, strict=True):
                labels = {parameter: setting, "Resample": name}
                tables.append((labels, self._tabulate(values, held_out - 1)))
        if control["method"] == "LOOCV":
            return self._score_pooled(tables)
        return self._score_each(tables)

    def _score_pooled(self, tables: list[tuple[dict[str, Any], pd.DataFrame]]) -> Resampled:
        parameter = self.learner.parameter
        pooled = _stack([table.assign(**{parameter: row[parameter]}) for row, table in tables])
        rows = [
            {parameter: setting} | self.score(pooled[pooled[parameter] == setting])
            for setting in self.settings
        ]
        return Resampled(_collect_rows(rows), pooled)

    def _score_each(self, tables: list[tuple[dict[str, Any], pd.DataFrame]]) -> Resampled:
        parameter = self.learner.parameter
        scores = _collect_rows([self.score(table) | labels for labels, table in tables])
        if scores.isna().any(axis=None):
            warn("There were missing values in resampled performance measures.")
        groups = scores.drop(columns="Resample").set_index(parameter).astype(float).groupby(level=0)
        means, deviations = groups.mean(), groups.std()
        results = frame(
            {parameter: means.index.to_numpy()}
            | {name: column.to_numpy() for name, column in means.items()}
            | {f"{name}SD": nullable(column.to_numpy()) for name, column in deviations.items()}
        )
        predictions = confusions = None
        if self.control["savePredictions"] != "none":
            predictions = _stack([table.assign(**labels) for labels, table in tables])
        if self.sample.classes:
            confusions = _collect_rows([_count_cells(table) | labels for labels, table in tables])
        return Resampled(results, predictions, scores, confusions)


def _count_cells(predictions: pd.DataFrame) -> dict[str, float]:
    counts = count_confusions(predictions).ravel("F")
    return {f"cell{number}": count for number, count in enumerate(counts.tolist(), 1)}


def _collect_rows(rows: list[dict[str, Any]]) -> pd.DataFrame:
    columns = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    return frame({name: nullable(x) if x.dtype == float else x for name, x in columns.items()})
