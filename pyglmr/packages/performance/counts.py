"""performance's checks for overdispersion and for an excess of zeros."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, inform
from pyglmr.core.result import Result, lines
from pyglmr.core.values import unpack
from pyglmr.core.vector import Integer
from pyglmr.fitting import rowwise
from pyglmr.printing.console import write
from pyglmr.printing.text import align_texts
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.model.classes import Glm, Model
from pyglmr.stats.rng.stream import STREAM, set_seed
from pyglmr.stats.simulate import draw_successes, find_sampler
from pyglmr.syntax import Symbol

_POISSON = ("poisson", "quasipoisson")
# The simulations are DHARMa's, which always start from this seed.
_SEED, _SIMULATIONS = 123, 250


@dataclass(repr=False, eq=False)
class OverdispersionCheck(Result):
    dispersion_ratio: float
    p_value: float
    # Both are None if the test was made by simulation.
    chisq_statistic: float | None = None
    residual_df: int | None = None

    r_class = ("check_overdisp", "see_check_overdisp")

    @property
    def r_fields(self) -> tuple[str, ...]:  # type: ignore[override]
        if self.chisq_statistic is None:
            return ("dispersion_ratio", "p_value")
        return ("chisq_statistic", "dispersion_ratio", "residual_df", "p_value")


def _simulate_dispersion(model: Model) -> OverdispersionCheck:
    weights = model.per_row(rowwise.prior_weights).to_numpy()
    is_binomial = model.family.family == "binomial"
    sampler = draw_successes if is_binomial else find_sampler(model)
    if sampler is None or not (is_binomial or model.r_class[0] == "negbin"):
        raise Unsupported(f"check_overdispersion for the family '{model.family.family}'")
    if (weights != 1).any():
        raise Unsupported("check_overdispersion with weights, or with several trials in a row")
    mu, y = model.fitted_values.to_numpy(), model.response.to_numpy(float)
    with STREAM.aside():
        set_seed(_SEED)
        drawn = sampler(model, np.tile(mu, _SIMULATIONS), np.tile(weights, _SIMULATIONS))
    simulated = (unpack(drawn).floats().reshape(_SIMULATIONS, -1) - mu).var(axis=1)
    observed = (y - mu).var()
    tail = min(np.mean(simulated <= observed), np.mean(simulated >= observed))
    return OverdispersionCheck(float(observed / simulated.mean()), float(min(2 * tail, 1)))


@mirrors("performance", "check_overdispersion")
def check_overdispersion(x: Glm) -> OverdispersionCheck:
    """Test whether the response varies more than the model's family allows.

    Parameters
    ----------
    x
        A Poisson or quasi-Poisson fit, one of binary outcomes, or one by `glm_nb`.

    Returns
    -------
    OverdispersionCheck
        The `dispersion_ratio` and its `p_value`. For the first two families they come from
        Pearson's statistic. For the others, the variance of the residuals is compared with that of
        250 simulations, which leave the random stream as it was.

    Examples
    --------
    >>> m = r.glm("breaks ~ wool + tension", family="poisson", data=r.data("warpbreaks"))
    >>> round(r.check_overdispersion(m).dispersion_ratio, 3)
    4.262
    """
    model = fitted_model(x, "check_overdispersion")
    if model.family.family not in _POISSON:
        return _simulate_dispersion(model)
    if model.census.used < model.census.rows or model.aliased.any():
        raise Unsupported("check_overdispersion with weights of zero or aliased coefficients")
    pearson = model.per_row(rowwise.pearson_residuals, model.fit.beta)
    statistic, df = float((pearson**2).sum()), model.df_residual
    return OverdispersionCheck(statistic / df, float(chdtrc(df, statistic)), statistic, Integer(df))


@lines.register
def _overdispersion_lines(check: OverdispersionCheck) -> list[str]:
    figures = {"dispersion ratio": f"{check.dispersion_ratio:.3f}"}
    if check.chisq_statistic is not None:
        figures["Pearson's Chi-Squared"] = f"{check.chisq_statistic:.3f}"
    figures["p-value"] = "< 0.001" if check.p_value < 0.001 else f"{round(check.p_value, 3):g}"
    names, values = (align_texts(list(one), "right") for one in (figures, figures.values()))
    direction = "Overdispersion" if check.dispersion_ratio > 1 else "Underdispersion"
    inform(f"{'No overdispersion' if check.p_value > 0.05 else direction} detected.")
    how = " (using simulated residuals)" if check.chisq_statistic is None else ""
    margin = " " if how else "  "
    rows = (f"{margin}{name} = {value}" for name, value in zip(names, values, strict=True))
    return [f"# Overdispersion test{how}", "", *rows, ""]


@dataclass(repr=False, eq=False)
class ZeroInflationCheck(Result):
    predicted_zeros: float
    observed_zeros: int
    ratio: float
    tolerance: float

    r_class = ("check_zi",)
    r_fields = ("predicted.zeros", "observed.zeros", "ratio", "tolerance")


@mirrors("performance", "check_zeroinflation")
def check_zeroinflation(x: Glm, tolerance: float = 0.05) -> ZeroInflationCheck | None:
    """Compare the number of zeros that a Poisson fit predicts with the number observed.

    Their `ratio` passes if it is within `tolerance` of 1. With no zero, the result is None.
    """
    model = fitted_model(x, "check_zeroinflation")
    if model.r_class[0] == "negbin" or not isinstance(model.terms.variables[0], Symbol):
        raise Unsupported("check_zeroinflation of a fit by glm_nb, or of a computed response")
    if model.family.family not in _POISSON:
        raise PyglmrError("Model must be from Poisson-family.")
    if not (observed := int((model.response == 0).sum())):
        write(["Model has no observed zeros in the response variable."])
        return None
    predicted = float(np.rint(np.exp(-model.fitted_values).sum()))
    return ZeroInflationCheck(predicted, Integer(observed), predicted / observed, tolerance)


@lines.register
def _zero_inflation_lines(check: ZeroInflationCheck) -> list[str]:
    if check.ratio < 1 - check.tolerance:
        inform("Model is underfitting zeros (probable zero-inflation).")
    elif check.ratio > 1 + check.tolerance:
        inform("Model is overfitting zeros.")
    else:
        inform(
            "Model seems ok, ratio of observed and predicted zeros is within the tolerance range."
        )
    return [
        *("# Check for zero-inflation", ""),
        f"   Observed zeros: {check.observed_zeros}",
        f"  Predicted zeros: {check.predicted_zeros:.0f}",
        *(f"            Ratio: {check.ratio:.2f}", ""),
    ]
