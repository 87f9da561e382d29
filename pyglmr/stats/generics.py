"""The protocol of a fitted model, on which the defaults of the model functions are built.

A new kind of model is a `Specification` that fits it, and a `FittedModel` that gives its
`coefficients`, `covariance`, `log_likelihood`, `parameter_count` and `observation_count`. It then
has `coef`, `vcov`, `log_lik`, `nobs`, `deviance`, `df_residual`, `aic`, `bic`, `extract_aic`,
`confint`, `terms`, `model_frame`, `update`, `drop1`, `add1`, `dropterm`, `addterm`, `step` and
`step_aic`, and it pickles. It registers its own `predict`, `summary`, `anova` and text.
packages/mass/polr.py is an example.
"""

from __future__ import annotations

from copy import copy
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from pyglmr.base.summary import summary
from pyglmr.core.argument_types import FormulaLike
from pyglmr.core.catalogue import snake_case
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.lists import List
from pyglmr.core.values import is_atomic, named
from pyglmr.formula.columns import Layout
from pyglmr.formula.labelled import label_model_frame
from pyglmr.formula.model_frame import ModelFrame
from pyglmr.formula.notation import Formula, to_formula
from pyglmr.formula.scope import Scope
from pyglmr.formula.terms import Terms
from pyglmr.stats.model.call import DataLike, ModelCall
from pyglmr.stats.model.edited import EditedModel
from pyglmr.stats.model.fields import ReadOnlyResult
from pyglmr.stats.model.hints import HINTS

# Python's methods. R's models have no such fields, and a script may add them.
METHODS = ("predict", "summary")


@dataclass(repr=False, eq=False)
class FittedModel(ReadOnlyResult):
    """A model fitted from a formula. A subclass's own dataclass fields go into its pickles."""

    call: ModelCall
    frame: ModelFrame
    layout: Layout

    # The attributes of its `logLik`, in R's order.
    log_lik_attributes: ClassVar[tuple[str, ...]] = ("df", "nobs")
    # Whether it estimates more than the coefficients of one IRLS fit, such as a theta or cut
    # points. Trying another term then takes the whole call again, and not just other columns.
    has_extra_parameters: ClassVar[bool] = True

    @property
    def coefficients(self) -> pd.Series:
        raise NotImplementedError

    @property
    def covariance(self) -> pd.DataFrame:
        """That of the coefficients, perhaps followed by other parameters."""
        raise NotImplementedError

    @property
    def log_likelihood(self) -> float:
        raise NotImplementedError

    @property
    def parameter_count(self) -> int:
        """What AIC counts."""
        raise NotImplementedError

    @property
    def observation_count(self) -> float:
        """R's `nobs`."""
        raise NotImplementedError

    @property
    def likelihood_count(self) -> float:
        """The number of observations that BIC counts."""
        return self.observation_count

    @property
    def deviance(self) -> float:
        return -2 * self.log_likelihood

    @property
    def df_residual(self) -> float:
        return self.observation_count - self.parameter_count

    @property
    def step_df(self) -> float:
        """The degrees of freedom that `step` penalises."""
        return self.parameter_count

    def step_criterion(self, scale: float, k: float) -> float:
        """What `step` compares, with a penalty of `k` for each degree of freedom."""
        return k * self.step_df - 2 * self.log_likelihood

    def predict(self, newdata: DataLike = None, **options: Any) -> Any:
        """Give `predict(model, newdata, ...)`. For a glm's means, pass `type="response"`."""
        # That module needs this class.
        from pyglmr.stats.predict import predict

        return predict(self, newdata, **options)

    def summary(self, **options: Any) -> Any:
        """Give `summary(model, ...)`."""
        return summary(self, **options)

    def field(self, r_name: str) -> Any:
        if r_name in METHODS and r_name not in self.added:
            raise Unsupported(f"pyglmr's {self.r_class[0]} has no field '{r_name}'")
        return super().field(r_name)

    # A type checker would take it to mean that every attribute exists.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name in HINTS:
                raise AttributeError(f"a pyglmr model has no '{name}': {HINTS[name]}")
            return object.__getattribute__(self, name)

    def changed_call(self, **changes: Any) -> ModelCall:
        """The model's call on the very same data; None removes an argument."""
        return replace(self.call.with_arguments(**changes), table=self.frame.table)

    def refit(self, formula: FormulaLike, **changes: Any) -> Self:
        """The same call on the same data, with another formula."""
        call = self.changed_call(formula=to_formula(formula).without_home(), **changes)
        scope = Scope(call.remembered)
        scope.homes |= self.frame.learned.homes
        return call.fit(scope)

    def with_attributes(self, **attributes: Any) -> Self:
        """A copy that shares all but these with the model, such as the path of a search."""
        model = copy(self)
        vars(model).update(attributes)
        return model

    @property
    def terms(self) -> Terms:
        return self.frame.terms

    @property
    def formula(self) -> Formula:
        return self.call.formula

    @property
    def model(self) -> pd.DataFrame | None:
        return label_model_frame(self.frame) if self.call.spec.model else None

    @property
    def xlevels(self) -> List | None:
        frame, terms = self.frame, self.terms
        if len(terms.variables) < 2:
            return None
        levels = {terms.names[i]: held.vector.levels for i, held in frame.factors.items() if i}
        return List({name.strip("`"): np.asarray(held) for name, held in levels.items()})

    @property
    def contrasts(self) -> List | None:
        return self.layout.shown_contrasts()

    @property
    def omitted_count(self) -> int:
        return self.frame.omitted_count

    @property
    def na_action(self) -> pd.Series | None:
        """The positions, from 1, of the rows left out for their missing values."""
        frame = self.frame
        if frame.omitted is None or frame.all_rows is None:
            return None
        positions = named(np.flatnonzero(frame.omitted) + 1, frame.all_rows[frame.omitted])
        positions.attrs["class"] = frame.na_action
        return positions

    def padded(self, value: Any) -> Any:
        """A value for each fitted row, with NA in the rows that `na.exclude` left out."""
        return self.frame.padded(value)

    def present(self, names: str) -> tuple[str, ...]:
        """Those of R's `names` that this fit has. R leaves out one marked `?` when it is NULL."""
        listed = (name for name in names.split() if name[-1] != "?" or self._has(name[:-1]))
        return (*(name.rstrip("?") for name in listed), *self.added)

    def _has(self, name: str) -> bool:
        if name in ("model", "x", "y"):
            return bool(getattr(self.call.spec, name))
        return getattr(self, snake_case(name), None) is not None

    def __reduce__(self) -> tuple[Any, ...]:
        from pyglmr.stats.pickles import reduce_model

        return reduce_model(self)


# What a model function takes. Most of them refuse an edited model, and say why.
ModelLike: TypeAlias = FittedModel | EditedModel
ModelT = TypeVar("ModelT", bound=FittedModel)


def require_model(value: object, function: str) -> FittedModel:
    """`value`, once it is known to be a fitted model of any kind."""
    if isinstance(value, EditedModel):
        value.refuse(function)
    if not isinstance(value, FittedModel):
        in_r = " ($ operator is invalid for atomic vectors)" if is_atomic(value) else ""
        raise PyglmrError(f"{function} needs a fitted model, not {type(value).__name__}{in_r}")
    return value


def missing_method(value: object, function: str) -> Exception:
    """The error of a function that has no method for this kind of model, or for this value."""
    if isinstance(value, FittedModel):
        return Unsupported(f"{function} has no method for a {value.r_class[0]} model")
    return PyglmrError(f"{function} needs a fitted model, not {type(value).__name__}")
