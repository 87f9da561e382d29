"""A model that was read from a file: a `Glm`, an `Lm` or a `glm_nb` that was not fitted here."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyglmr.base.summary import summary
from pyglmr.core.catalogue import snake_case
from pyglmr.core.result import lines
from pyglmr.core.values import is_frame
from pyglmr.core.vector import Array
from pyglmr.fitting.family import Family
from pyglmr.fitting.irls import R_CONTROL, Control, Fit
from pyglmr.fitting.likelihood import Census
from pyglmr.fitting.problem import Point
from pyglmr.fitting.safeguards import Outcome
from pyglmr.fitting.solve import Cholesky
from pyglmr.formula.columns import Layout
from pyglmr.formula.data import Table
from pyglmr.formula.scope import Scope
from pyglmr.printing.numbers import format_number
from pyglmr.stats.glm import LM_CONTROL
from pyglmr.stats.model.call import ModelCall
from pyglmr.stats.model.classes import Model
from pyglmr.stats.model.lookup import find_classes
from pyglmr.stats.model.text import model_digits
from pyglmr.stats.saved.rowless import NO_ROWS, NotSaved, RowlessBlock, RowlessFrame, if_saved

# The R class of the model that each function fits.
R_CLASSES = {"glm": "glm", "lm": "lm", "glm.nb": "negbin"}
OVERRIDDEN = (
    "some coefficients were overridden, so the model has no standard errors, statistics or rows: "
    "ask the model as it was fitted"
)
_WITHOUT_ROWS = frozenset(
    """coefficients rank assign family deviance aic null.deviance iter df.residual df.null converged
    boundary call formula terms contrasts xlevels theta SE.theta twologlik""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Statistics:
    """What a fit found, besides its estimates. None stands for what the file does not say."""

    # The rows of the fit, those among them of positive weight, and those left out as incomplete.
    rows: int | None = None
    used: int | None = None
    omitted: int = 0
    deviance: float | None = None
    null_deviance: float | None = None
    dispersion: float | None = None
    log_likelihood: float | None = None
    # Whether the likelihood is R's even where R's is wrong.
    r_likelihood: bool = False
    # For a linear model, the sum of squares that the terms account for.
    explained: float | None = None
    iterations: int | None = None
    converged: bool | None = None
    boundary: bool | None = None
    epsilon: float = R_CONTROL.epsilon
    maxit: int = R_CONTROL.maxit
    theta: float | None = None
    se_theta: float | None = None
    theta_warning: str | None = None


class Override(NamedTuple):
    """A coefficient that was set by hand: the estimate that it replaces, and why."""

    fitted: float
    reason: str


@dataclass(frozen=True)
class Origin:
    """What the file said."""

    statistics: Statistics
    overrides: Mapping[str, Override] = field(default_factory=dict)
    # For a fit that R saved: its `names`, and the values of those that hold data.
    names: tuple[str, ...] | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)


def _stated(attribute: str, statistic: str) -> Any:
    """An attribute of the model, which is refused unless the file gave its `statistic`."""

    def read(model: SavedModel) -> Any:
        if getattr(model.origin.statistics, statistic) is None:
            lack = f"the model was saved without what its '{attribute}' needs"
            raise NotSaved(OVERRIDDEN if model.origin.overrides else lack)
        return getattr(super(SavedModel, model), attribute)

    return property(read)


class SavedModel(Model):
    """What such a model adds to its own class, which `assemble_model` joins it to."""

    origin: Origin

    deviance = _stated("deviance", "deviance")
    df_residual = _stated("df_residual", "used")
    observation_count = _stated("observation_count", "used")
    df_null = _stated("df_null", "used")
    iter = _stated("iter", "iterations")
    converged = _stated("converged", "converged")
    boundary = _stated("boundary", "boundary")

    @property
    def fitted_class(self) -> type[Model]:
        """The class that the model would have, had it been fitted here."""
        return type(self).__bases__[1]

    @property
    def has_rows(self) -> bool:
        return not isinstance(self.frame, RowlessFrame)

    @property
    def r_names(self) -> tuple[str, ...]:
        if self.origin.names is not None:
            return tuple(dict.fromkeys([*self.origin.names, *self.added]))
        listed = (*self.fitted_class.r_fields, "call", "terms", "contrasts")
        kept = (name for name in listed if name in _WITHOUT_ROWS)
        return (*(name for name in kept if self._is_stated(name)), *self.added)

    def _is_stated(self, r_name: str) -> bool:
        return if_saved(lambda: getattr(self, snake_case(r_name))) is not None

    @property
    def r_fields(self) -> tuple[str, ...]:  # type: ignore[override]
        names = self.r_names
        return tuple(name for name in self.fitted_class.r_fields if name in names)

    def field(self, r_name: str) -> Any:
        """R's own value, where the file has it. A field that was removed in R is NULL."""
        if r_name in self.origin.fields and r_name not in self.added:
            return self.origin.fields[r_name]
        if self.origin.names is None or r_name in self.r_names or r_name.startswith("saved."):
            return super().field(r_name)
        return None

    @property
    def saved_names(self) -> Array:
        """For `verify`: which fields the file kept, and whether omitted rows keep their places."""
        omitted = self.origin.fields.get("na.action")
        policy = [] if omitted is None else [str(omitted.attrs.get("class"))]
        return np.array([*sorted(self.r_names), *policy], object)

    @property
    def saved_errors(self) -> pd.Series | None:
        """For `verify`: the standard errors, if the file gives them."""
        return if_saved(lambda: self.std_errors)

    @property
    def effects(self) -> pd.Series:
        held = self.origin.fields.get("effects")
        return super().effects if held is None else held.copy()

    def changed_call(self, **changes: Any) -> ModelCall:
        """Where the file has no data, they are looked for under their name, as in R."""
        call = super().changed_call(**changes)
        if self.frame.table.given is not None:
            return call
        if not is_frame(data := Scope().current(self.call.source("data") or "")):
            raise NotSaved(
                "this fits the model again, and it was saved without its data: "
                "give them with update(model, data=...)"
            )
        return replace(call.with_arguments(data=data), table=Table(data))

    def __reduce__(self) -> tuple[Any, ...]:
        from pyglmr.stats.pickles import Stored, reduce_model
        from pyglmr.stats.saved.description import describe_model

        if self.has_rows:
            plain = object.__new__(self.fitted_class)
            vars(plain).update({key: held for key, held in vars(self).items() if key != "origin"})
            return reduce_model(plain)
        added = {snake_case(name): getattr(self, snake_case(name)) for name in self.added}
        state = {
            "description": describe_model(self),
            "names": self.origin.names,
            "fields": dict(self.origin.fields),
            "attributes": added | {"added": self.added},
        }
        return Stored("model without rows", state).__reduce__()


@cache
def _join_classes(function: str) -> Any:
    fitted = find_classes(function, R_CLASSES[function])[1]
    return type(fitted.__name__, (SavedModel, fitted), {"__module__": __name__})


def assemble_model(
    call: ModelCall,
    frame: RowlessFrame,
    layout: Layout,
    family: Family,
    estimates: tuple[Array, Cholesky],
    origin: Origin,
) -> SavedModel:
    """The model without its rows. `estimates` has zeros for the aliased coefficients."""
    (beta, cholesky), found = estimates, origin.statistics
    frame.lack, frame.omitted_count = OVERRIDDEN if origin.overrides else NO_ROWS, found.omitted
    point = Point(beta, _or_nan(found.deviance), True)
    ending = found.iterations or 0, bool(found.converged), bool(found.boundary)
    used, rows = found.used or 0, found.rows or 0
    model = _join_classes(call.function)(
        call,
        frame,
        layout,
        RowlessBlock(family, beta, frame.lack),
        Outcome(Fit(point, cholesky, beta, point, *ending), []),
        Census(rows, used, np.nan, 0, 0, 0),
        LM_CONTROL if call.function == "lm" else Control(found.epsilon, found.maxit),
        found.r_likelihood,
    )
    stated: dict[str, Any] = {
        "null_deviance": found.null_deviance,
        "dispersion": found.dispersion,
        "log_likelihood": found.log_likelihood,
        "explained_squares": found.explained,
    }
    if call.function == "glm.nb":
        stated |= {"theta": found.theta, "se_theta": found.se_theta, "th_warn": found.theta_warning}
        stated["twologlik"] = 2 * _or_nan(found.log_likelihood)
    vars(model).update({key: held for key, held in stated.items() if held is not None})
    model.origin = origin
    return model


def _or_nan(number: float | None) -> float:
    return math.nan if number is None else number


@summary.register
def _summarise_saved(object: SavedModel, *arguments: Any, **options: Any) -> Any:
    # Without a covariance, the error comes now and not when the summary is printed.
    _ = object.fit.cholesky.root
    return summary.dispatch(object.fitted_class)(object, *arguments, **options)


@lines.register
def _saved_lines(model: SavedModel, digits: int | None = None) -> list[str]:
    """A model that lacks its statistics still shows its call and its coefficients."""
    shown = if_saved(lambda: lines.dispatch(model.fitted_class)(model, digits))
    if shown is None:
        estimates = lines(pd.Series(model.coefficients), digits=model_digits(digits))
        shown = ["", "Call:", *lines(model.call), "", "Coefficients:", *estimates, ""]
    if model.origin.overrides:
        shown.append("Overridden by hand:")
    for name, (fitted, reason) in model.origin.overrides.items():
        shown.append(f"  {name}, fitted as {format_number(fitted, model_digits(digits))}: {reason}")
    return shown
