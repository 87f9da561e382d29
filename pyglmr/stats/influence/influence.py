"""What each row does to a fit: leverages, scaled residuals and the effects of leaving it out.

They are the one-step approximations of Pregibon (1981) and Williams (1987), exact for `lm`.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, match_arg, warn
from pyglmr.core.departures import INFLUENCE_ROWS
from pyglmr.core.lists import List
from pyglmr.core.vector import Array, Mask
from pyglmr.fitting import rowwise
from pyglmr.fitting.problem import Block
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.influence.leverage import cooks, exact_ones, finite, is_lazy, lazily, standardised
from pyglmr.stats.model.classes import Glm, Model
from pyglmr.stats.summary_glm import estimated_dispersion


class Cases:
    """A model's rows of positive weight, and those that `na.exclude` keeps a place for."""

    def __init__(self, model: Any, function: str) -> None:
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
        return _series(values, self.index, self.excluded if blank else None)

    def in_places(self, values: Array) -> pd.Series:
        """`series`, for what R takes from weighted residuals: excluded rows lose their labels."""
        index, excluded = self.places
        if excluded is not None and (self.is_glm or "weights" in self.model.frame.extras):
            index = index.astype(object).where(~excluded, pd.NA)
        return _series(values, index, excluded)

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
        norms = self.rows(_squared_norms, self.model.fit.cholesky.inverse_root.T)
        return exact_ones(self.weights * norms, self.model.fit.cholesky)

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
        changes = self.rows(_times, directions)
        with np.errstate(all="ignore"):
            factors = np.sqrt(self.weights) * self.deleted
            changes *= factors / self.sigma if standardised else factors
        return changes

    @np.errstate(all="ignore")
    def dffits(self, residuals: Array) -> Array:
        return finite(residuals * np.sqrt(self.hat) / (self.sigma * (1 - self.hat)))

    def standardised(self, residuals: Array, dispersion: Any) -> Array:
        return standardised(residuals, self.hat, dispersion)

    def cooks_distances(self) -> Array:
        residuals = self.pearson if self.is_glm else self.placed_residuals()
        return cooks(residuals, self.hat, estimated_dispersion(self.model) * self.model.rank)


def _series(values: Array, index: pd.Index, blank: Mask | None) -> pd.Series:
    if blank is None:
        return pd.Series(values, index, copy=False)
    return pd.Series(pd.arrays.FloatingArray(np.where(blank, np.nan, values), blank.copy()), index)


def _times(block: Block, directions: Array) -> Array:
    return block.design.times(directions)


def _squared_norms(block: Block, transform: Array) -> Array:
    return block.design.squared_norms(transform)


def _influence(cases: Cases, do_coef: bool, name: str) -> dict[str, Any]:
    fields = {"hat": cases.of_deviance(cases.hat, blank=False)}
    if do_coef:
        fields["coefficients"] = cases.by_coefficient(cases.coefficient_changes())
    fields["sigma"] = cases.of_deviance(cases.sigma, blank=False)
    return fields | {name: cases.of_deviance(cases.residuals)}


@mirrors("stats", "influence", in_formula=True, returns="list")
def influence(model: Model, do_coef: bool = True) -> List:
    """Give what the measures of influence are computed from.

    Parameters
    ----------
    model
        A glm or a linear model.
    do_coef
        Whether to compute `coefficients`, the changes that `dfbeta` gives.

    Returns
    -------
    List
        `hat`, `coefficients`, `sigma` without each row, and residuals: `dev_res` and `pear_res` for
        a glm, `wt_res` for a linear model. Rows of weight zero are left out.

    Examples
    --------
    >>> m = r.lm("mpg ~ wt", r.data("mtcars"))
    >>> r.influence(m).sigma.iloc[:2].round(3).tolist()
    [3.067, 3.093]
    """
    cases = Cases(model, "influence")
    if not cases.is_glm:
        return List(_influence(cases, do_coef, "wt.res"))
    return List(_influence(cases, do_coef, "dev.res") | {"pear.res": cases.series(cases.pearson)})


@mirrors("stats", "lm.influence", in_formula=True, returns="list")
def lm_influence(model: Model, do_coef: bool = True) -> List:
    """Give what the measures of influence are computed from, under a linear model's names.

    Parameters
    ----------
    model
        A glm or a linear model.
    do_coef
        Whether to compute `coefficients`, the changes that `dfbeta` gives.

    Returns
    -------
    List
        `hat`, `coefficients`, `sigma` without each row, and `wt_res`. Rows of weight zero are left
        out.

    Examples
    --------
    >>> m = r.lm("mpg ~ wt", r.data("mtcars"))
    >>> r.lm_influence(m).hat.iloc[:2].round(3).tolist()
    [0.043, 0.035]
    """
    return List(_influence(Cases(model, "lm_influence"), do_coef, "wt.res"))


@mirrors("stats", "hatvalues", in_formula=True, returns="doubles")
def hatvalues(model: Model) -> pd.Series:
    """Give each row's leverage: how much its own response weighs in its fitted value.

    Parameters
    ----------
    model
        A glm or a linear model.

    Returns
    -------
    Series
        They lie between 0 and 1, and add up to the rank. Rows of weight zero are left out.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.hatvalues(m).iloc[:2].round(4).tolist()
    [0.1258, 0.1082]
    """
    if is_lazy(model):
        return lazily(model)
    cases = Cases(model, "hatvalues")
    return cases.of_deviance(cases.hat, blank=False)


@mirrors("stats", "cooks.distance", in_formula=True, returns="doubles")
def cooks_distance(model: Model) -> pd.Series:
    """Give Cook's distances: how far the coefficients move when each row is left out.

    Parameters
    ----------
    model
        A glm or a linear model.

    Returns
    -------
    Series
        One for each row. Rows of weight zero are left out.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.cooks_distance(m).iloc[:2].round(4).tolist()
    [0.0184, 0.0424]
    """
    if is_lazy(model):
        scale = estimated_dispersion(model) * model.rank
        return lazily(model, cooks, rowwise.pearson_residuals, scale)
    cases = Cases(model, "cooks_distance")
    return (cases.series if cases.is_glm else cases.in_places)(cases.cooks_distances())


@mirrors("stats", "rstandard", in_formula=True, returns="doubles")
def rstandard(model: Model, *, type: str | None = None) -> pd.Series:
    """Give the residuals, scaled to a variance of 1.

    Parameters
    ----------
    model
        A glm or a linear model.
    type
        For a glm, "deviance" or "pearson". For a linear model, "sd.1", or "predictive" for the
        errors of leave-one-out prediction.

    Returns
    -------
    Series
        One for each row. Rows of weight zero are left out.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.rstandard(m).iloc[:2].round(4).tolist()
    [0.6796, 1.0428]
    """
    kinds = ("deviance", "pearson") if isinstance(model, Glm) else ("sd.1", "predictive")
    kind = match_arg(type or kinds[0], kinds, "type")
    if is_lazy(model) and kind != "predictive":
        raw = rowwise.deviance_residuals if kind == "deviance" else rowwise.pearson_residuals
        return lazily(model, standardised, raw, estimated_dispersion(model))
    cases = Cases(model, "rstandard")
    if kind == "predictive":
        return cases.series(np.where(cases.hat < 1, cases.deleted, np.nan))
    if kind == "pearson":
        return cases.series(cases.standardised(cases.pearson, estimated_dispersion(model)))
    cases.warn_of_negative_variances()
    return cases.of_deviance(cases.standardised(cases.residuals, estimated_dispersion(model)))


@mirrors("stats", "rstudent", in_formula=True, returns="doubles")
def rstudent(model: Model) -> pd.Series:
    """Give the residuals, each scaled by the dispersion of the other rows.

    Parameters
    ----------
    model
        A glm or a linear model.

    Returns
    -------
    Series
        One for each row. Rows of weight zero are left out.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.rstudent(m).iloc[:2].round(4).tolist()
    [0.6602, 1.0225]
    """
    cases = Cases(model, "rstudent")
    e, hat = cases.residuals, cases.hat
    if not cases.is_glm:
        return cases.series(cases.standardised(e, cases.sigma**2))
    with np.errstate(all="ignore"):
        likelihood = finite(np.sign(e) * np.sqrt(e * e + hat * cases.pearson**2 / (1 - hat)))
        fixed = model.family.family in ("binomial", "poisson")
        return cases.series(likelihood if fixed else likelihood / cases.sigma)


@mirrors("stats", "dfbeta", in_formula=True)
def dfbeta(model: Model) -> pd.DataFrame:
    """Give each coefficient less its estimate without each row.

    Parameters
    ----------
    model
        A glm or a linear model.

    Returns
    -------
    DataFrame
        A column for each coefficient. Rows of weight zero are left out.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.dfbeta(m).iloc[0].round(4).to_dict()
    {'(Intercept)': 0.9855, 'wt': -0.2859}
    """
    cases = Cases(model, "dfbeta")
    return cases.by_coefficient(cases.coefficient_changes())


@mirrors("stats", "dfbetas", in_formula=True)
def dfbetas(model: Model) -> pd.DataFrame:
    """Give how many standard errors each coefficient moves when each row is left out.

    Parameters
    ----------
    model
        A glm or a linear model.

    Returns
    -------
    DataFrame
        A column for each coefficient. Rows of weight zero are left out.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.dfbetas(m).iloc[0].round(4).to_dict()
    {'(Intercept)': 0.272, 'wt': -0.2477}
    """
    cases = Cases(model, "dfbetas")
    return cases.by_coefficient(cases.coefficient_changes(standardised=True))


@mirrors("stats", "dffits", in_formula=True)
def dffits(model: Model) -> pd.Series:
    """Give how many standard errors each fitted value moves when its row is left out.

    Parameters
    ----------
    model
        A glm or a linear model.

    Returns
    -------
    Series
        One for each row. Rows of weight zero are left out.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.dffits(m).iloc[:2].round(4).tolist()
    [0.3209, 0.4598]
    """
    cases = Cases(model, "dffits")
    return cases.in_places(cases.dffits(cases.placed_residuals()))


@mirrors("stats", "covratio", in_formula=True)
def covratio(model: Model) -> pd.Series:
    """Give the determinant of the coefficients' covariance without each row, over that with it.

    Parameters
    ----------
    model
        A glm or a linear model.

    Returns
    -------
    Series
        One for each row. Rows of weight zero are left out.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.covratio(m).iloc[:2].round(4).tolist()
    [1.1659, 1.0677]
    """
    cases = Cases(model, "covratio")
    df, t = model.df_residual, cases.standardised(cases.placed_residuals(), cases.sigma**2)
    with np.errstate(all="ignore"):
        ratios = 1 / ((1 - cases.hat) * ((df - 1 + t * t) / df) ** model.rank)
    return _series(ratios, cases.index, cases.places[1])
