"""What leaving out each row does to a fit, from which every measure of influence is built."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.conditions import PyglmrError, Unsupported, warn
from pyglmr.core.departures import INFLUENCE_ROWS
from pyglmr.core.lists import List
from pyglmr.core.mixed_doubles import masked_doubles
from pyglmr.core.values import as_list, is_list, unpack
from pyglmr.core.vector import Array, Mask
from pyglmr.fitting import rowwise
from pyglmr.fitting.problem import Block
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.influence.leverage import (
    blank_infinite,
    compute_cooks,
    is_lazy,
    restore_exact_ones,
    standardised,
)
from pyglmr.stats.model.classes import Glm, Model
from pyglmr.stats.summary_glm import estimated_dispersion


class Cases:
    """A model's rows of positive weight, and those that `na.exclude` keeps a place for."""

    def __init__(self, model: Model, function: str, infl: List | None = None) -> None:
        self.model: Model = fitted_model(model, function)
        self.is_glm = isinstance(model, Glm)
        frame, census = self.model.frame, self.model.census
        self.index = frame.index
        if is_lazy(model):
            self.index = self.model.per_row(rowwise.responses).index.compute()
        self._used: Mask | None = None
        # The places that hold no fitted row.
        self.excluded: Mask | None = None
        # Which of the rows of `fitted(model)` have a place here; None for all.
        self.shown: Mask | None = None
        if census.used < census.rows:
            self.shown = self._used = self._joined(rowwise.prior_weights) > 0
            self.index = self.index[self._used]
        if frame.na_action == "exclude" and frame.omitted is not None:
            shown = frame.omitted.copy()
            shown[~frame.omitted] = True if self._used is None else self._used
            self.index, self.excluded = frame.all_rows[shown], frame.omitted[shown]  # type: ignore[index]
            self.shown = None if self._used is None else shown
        # Some of R's measures take their residuals from rows laid out rightly.
        self.places = self.index, self.excluded
        if self.shown is not None and self.excluded is not None:
            self._place_as_r()
        if infl is not None:
            self._check_influence(infl)

    def _check_influence(self, infl: List) -> None:
        """R would compute from whatever it is given, so anything else must not be ignored."""
        given = dict(as_list(infl).items()) if is_list(infl) else {}
        own = {"hat": self.hat, "sigma": self.sigma}
        own |= {name: self.residuals for name in ("wt.res", "dev.res") if name in given}
        if "pear.res" in given:
            own["pear.res"] = self.pearson
        if "coefficients" in given:
            own["coefficients"] = self.coefficient_changes().ravel()
        for name, values in own.items():
            theirs = np.nan_to_num(unpack(given.get(name)).floats())
            if not np.array_equal(theirs, np.nan_to_num(values)):
                raise Unsupported(f"'infl' must be the model's own influence: its '{name}' is not")

    def _place_as_r(self) -> None:
        """R puts the excluded rows back by position, as if no other row had been left out."""
        assert self.model.frame.omitted is not None
        assert self.excluded is not None
        theirs = self.model.frame.omitted[: len(self.index)]
        if (theirs == self.excluded).all():
            return
        if INFLUENCE_ROWS.active:
            INFLUENCE_ROWS.announce("the rows with missing values keep their places")
            return
        if theirs.sum() < self.excluded.sum():
            last = np.flatnonzero(self.model.frame.omitted)[-1] + 1
            raise PyglmrError(
                f"'names' attribute [{last}] must be the same length as the vector "
                f"[{len(theirs)}]: R cannot mix zero weights and na.exclude; use na.omit"
            )
        order = np.empty(len(theirs), int)
        order[theirs], order[~theirs] = (
            np.flatnonzero(self.excluded),
            np.flatnonzero(~self.excluded),
        )
        self.index, self.excluded = self.index[order], theirs

    def placed_residuals(self) -> Array:
        """`residuals` in their right `places`."""
        excluded = self.places[1]
        if excluded is None or self.excluded is None or excluded is self.excluded:
            return self.residuals
        placed = np.zeros(len(excluded))
        placed[~excluded] = self.residuals[~self.excluded]
        return placed

    def _joined(self, function: Callable[..., Array], *arguments: Any) -> Array:
        parts = list(self.model.problem.map(function, *arguments))
        return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=-1)

    def rows(self, function: Callable[..., Array], *arguments: Any) -> Array:
        """`function(block, *arguments)` along its last axis, with 0 in the excluded places."""
        values = self._joined(function, *arguments)
        if self._used is not None:
            values = values[..., self._used]
        if self.excluded is None:
            return values
        padded = np.zeros((*values.shape[:-1], len(self.excluded)))
        padded[..., ~self.excluded] = values
        return padded

    def series(self, values: Array, blank: bool = True) -> pd.Series:
        """With `blank`, the excluded rows are NA."""
        return label_rows(values, self.index, self.excluded if blank else None)

    def in_places(self, values: Array) -> pd.Series:
        """`series`, for what R takes from weighted residuals: excluded rows lose their labels."""
        index, excluded = self.places
        if excluded is not None and (self.is_glm or "weights" in self.model.frame.extras):
            index = index.astype(object).where(~excluded, pd.NA)
        return label_rows(values, index, excluded)

    def of_deviance(self, values: Array, blank: bool = True) -> pd.Series:
        """`series`, but as in R a saturated glm's deviance residuals have no names."""
        result = self.series(values, blank)
        saturated = self.is_glm and self.model.df_residual <= 0
        return result.reset_index(drop=True) if saturated else result

    def by_coefficient(self, values: Array) -> pd.DataFrame:
        names = self.model.column_names[~self.model.aliased]
        table = pd.DataFrame(values.T, self.index, names, copy=False)
        table.attrs["class"] = "matrix"
        return table

    @cached_property
    def weights(self) -> Array:
        return self.rows(rowwise.working_weights, self.model.fit.weights_at)

    @cached_property
    def hat(self) -> Array:
        norms = self.rows(_compute_norms, self.model.fit.cholesky.inverse_root.T)
        return restore_exact_ones(self.weights * norms, self.model.fit.cholesky)

    def warn_of_negative_variances(self) -> None:
        """The mean of a row of weight zero may be out of range. R then takes a root too many."""
        beta = self.model.fit.beta
        if self._used is not None and np.isnan(self._joined(rowwise.pearson_residuals, beta)).any():
            warn("NaNs produced")

    @cached_property
    def pearson(self) -> Array:
        self.warn_of_negative_variances()
        return self.rows(rowwise.pearson_residuals, self.model.fit.beta)

    @cached_property
    def residuals(self) -> Array:
        """Those whose squares add up to the deviance."""
        if self.model.df_residual <= 0:
            return np.zeros(len(self.index))
        if not self.is_glm:
            return self.pearson
        return self.rows(rowwise.deviance_residuals, self.model.fit.beta)

    @cached_property
    @np.errstate(all="ignore")
    def deleted(self) -> Array:
        """Each residual from the fit without its row; 0 where nothing else predicts that row."""
        return np.where(self.hat < 1, self.residuals / (1 - self.hat), 0)

    @property
    @np.errstate(all="ignore")
    def scale(self) -> np.float64:
        df = self.model.df_residual
        return np.sqrt(np.float64(self.model.deviance if df else 0) / df)

    @cached_property
    @np.errstate(all="ignore")
    def sigma(self) -> Array:
        """The root mean deviance without each row."""
        e = self.residuals
        sigma = np.sqrt((e @ e - e * self.deleted) / (self.model.df_residual - 1))
        if self.excluded is not None:
            sigma[self.excluded | np.isnan(sigma)] = self.scale
        return sigma

    def coefficient_changes(self, standardised: bool = False) -> Array:
        """One row for each coefficient: its estimate less that without each row."""
        fit, kept = self.model.fit, ~self.model.aliased
        directions = fit.cholesky.covariance[kept]
        if standardised:
            directions = directions / np.sqrt(fit.cholesky.variances[kept, None])
        changes = self.rows(_multiply_rows, directions)
        with np.errstate(all="ignore"):
            factors = np.sqrt(self.weights) * self.deleted
            changes *= factors / self.sigma if standardised else factors
        return changes

    @np.errstate(all="ignore")
    def dffits(self, residuals: Array) -> Array:
        return blank_infinite(residuals * np.sqrt(self.hat) / (self.sigma * (1 - self.hat)))

    def standardised(self, residuals: Array, dispersion: Any) -> Array:
        return standardised(residuals, self.hat, dispersion)

    def cooks_distances(self) -> Array:
        residuals = self.pearson if self.is_glm else self.placed_residuals()
        return compute_cooks(
            residuals, self.hat, estimated_dispersion(self.model) * self.model.rank
        )


def label_rows(values: Array, index: pd.Index, blank: Mask | None) -> pd.Series:
    if blank is None:
        return pd.Series(values, index, copy=False)
    return pd.Series(masked_doubles(np.where(blank, np.nan, values), blank.copy()), index)


def _multiply_rows(block: Block, directions: Array) -> Array:
    return block.design.times(directions)


def _compute_norms(block: Block, transform: Array) -> Array:
    return block.design.squared_norms(transform)
