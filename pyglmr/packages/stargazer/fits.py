"""What stargazer reads from each kind of fit."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, field

import numpy as np
from scipy.special import fdtrc, ndtr

from pyglmr.base.summary import summary
from pyglmr.core.conditions import Unsupported
from pyglmr.core.departures import TABLE_LIKELIHOOD
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array
from pyglmr.packages.mass.glm_nb import NegativeBinomial
from pyglmr.packages.mass.polr import Polr
from pyglmr.packages.nnet.multinom import Multinom
from pyglmr.packages.stargazer.layout import Words, from_numbers
from pyglmr.packages.stargazer.numbers import NumberStyle
from pyglmr.stats.anova.tables import response_name
from pyglmr.stats.generics import FittedModel
from pyglmr.stats.model.classes import Glm, Lm

_GLM_NAMES = {
    ("gaussian", "identity"): "normal",
    ("binomial", "logit"): "logistic",
    ("binomial", "probit"): "probit",
    ("poisson", "log"): "Poisson",
    ("Gamma", "inverse"): "gamma",
}


@dataclass(slots=True)
class FitColumn:
    """One column of the table. A multinomial fit has one for each outcome but the first."""

    response: str
    # The name of the kind of model, on two lines.
    kind: tuple[str, str]
    terms: list[str]
    estimates: Array
    errors: Array
    # None if they are those of the normal distribution.
    p_values: Array | None = None
    # By the codes that `keep_stat` takes.
    statistics: dict[str, Words] = field(default_factory=dict)

    def find_p_values(self) -> Array:
        if self.p_values is not None:
            return self.p_values
        return 2 * ndtr(-np.abs(self.estimates / self.errors))


def shorten_name(name: str) -> str:
    """stargazer keeps what follows the last `$`, and drops a final TRUE."""
    return re.sub(r"TRUE$", "", name.rpartition("$")[2])


def _count(number: float, style: NumberStyle) -> Words:
    return from_numbers(style.write(number, 0))


def _read_coefficients(fit: Glm | Lm, kind: tuple[str, str], style: NumberStyle) -> FitColumn:
    estimates, errors, _, p = summary(fit).table.T
    estimates, errors, p = (np.where(fit.aliased, np.nan, one) for one in (estimates, errors, p))
    terms = [shorten_name(name) for name in fit.column_names]
    count = {"n": _count(fit.observation_count, style)}
    return FitColumn(shorten_name(response_name(fit)), kind, terms, estimates, errors, p, count)


def _read_lm(fit: Lm, style: NumberStyle) -> FitColumn:
    column, summarised = _read_coefficients(fit, ("OLS", ""), style), summary(fit)
    df = fit.df_residual
    column.statistics |= {
        "rsq": from_numbers(style.write(summarised.r_squared)),
        "adj.rsq": from_numbers(style.write(summarised.adj_r_squared)),
        "ser": from_numbers(f"{style.write(summarised.sigma)} (df = {df})"),
    }
    if summarised.explaining:
        f = unpack(summarised.fstatistic).floats()[0]
        stars = style.stars(fdtrc(summarised.explaining, df, f))
        after = f" (df = {summarised.explaining}; {df})"
        column.statistics["f"] = from_numbers(style.write(f), stars, after)
    return column


def _log_likelihood(fit: Glm) -> float:
    if fit.parameter_count == fit.rank or not TABLE_LIKELIHOOD.active:
        return fit.rank - unpack(fit.aic).floats()[0] / 2
    TABLE_LIKELIHOOD.announce("stargazer would show a log-likelihood that is too low by 1")
    return fit.log_likelihood


def _read_glm(fit: Glm, style: NumberStyle) -> FitColumn:
    family, link = fit.family.family, fit.family.link
    kind = (f"glm: {family}", f"link = {link}")
    if isinstance(fit, NegativeBinomial):
        kind = ("negative", "binomial")
    elif (family, link) in _GLM_NAMES:
        kind = (_GLM_NAMES[family, link], "")
    column = _read_coefficients(fit, kind, style)
    if not math.isnan(aic := unpack(fit.aic).floats()[0]):
        column.statistics["ll"] = from_numbers(style.write(_log_likelihood(fit)))
        column.statistics["aic"] = from_numbers(style.write(aic))
    if isinstance(fit, NegativeBinomial):
        stars = style.stars(2 * ndtr(-fit.theta / fit.se_theta))
        error = f"  ({style.write(fit.se_theta)})"
        column.statistics["theta"] = from_numbers(style.write(fit.theta), stars, error)
    return column


def _read_polr(fit: Polr, style: NumberStyle) -> FitColumn:
    if fit.method not in ("logistic", "probit"):
        raise Unsupported(f"stargazer of an ordinal model whose method is {fit.method}")
    terms = [shorten_name(name) for name in fit.coefficients.index]
    errors = np.sqrt(np.diag(fit.covariance))[: len(terms)]
    count = {"n": _count(fit.observation_count, style)}
    response = shorten_name(response_name(fit))
    return FitColumn(response, ("ordered", fit.method), terms, fit.beta, errors, None, count)


def _read_multinom(fit: Multinom, style: NumberStyle) -> list[FitColumn]:
    kind = ("multinomial log-linear", "(neural networks)")
    terms = [shorten_name(name) for name in fit.layout.names]
    outcomes = [response_name(fit)] if fit.classes.is_binary else list(fit.coefficients.index)
    estimates, errors = (np.reshape(one, (len(outcomes), -1)) for one in (fit.beta, fit.std_errors))
    aic = {"aic": from_numbers(style.write(fit.aic))}
    return [
        FitColumn(shorten_name(str(outcome)), kind, terms, beta, error, None, aic)
        for outcome, beta, error in zip(outcomes, estimates, errors, strict=True)
    ]


def read_fit(fit: FittedModel, style: NumberStyle) -> list[FitColumn]:
    if isinstance(fit, Multinom):
        return _read_multinom(fit, style)
    if isinstance(fit, Polr):
        return [_read_polr(fit, style)]
    if isinstance(fit, Glm):
        return [_read_glm(fit, style)]
    if type(fit) is Lm:
        return [_read_lm(fit, style)]
    raise Unsupported(f"stargazer of a {fit.r_class[0]} model")
