"""performance's pseudo R-squared."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.result import Result, lines
from pyglmr.core.values import named
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.model.classes import Glm, Model


def _is_binary(model: Model) -> bool:
    is_plain = len(model.frame.variable(0).vector) == model.census.rows
    return model.family.family == "binomial" and is_plain and model.response.isin([0, 1]).all()


def _read_fit(fit: Glm, function: str) -> Glm:
    model = fitted_model(fit, function)
    is_count = model.family.family == "poisson" or model.r_class[0] == "negbin"
    is_weighted = model.frame.numbers("weights") is not None
    if not isinstance(model, Glm) or not (is_count or _is_binary(model)) or is_weighted:
        raise Unsupported(f"{function} takes a glm of binary outcomes or counts, with no weights")
    return model


def _cox_snell(model: Glm) -> float:
    return float(-np.expm1((model.deviance - model.null_deviance) / model.observation_count))


@mirrors("performance", "r2_coxsnell")
def r2_coxsnell(model: Glm) -> pd.Series:
    """Cox and Snell's pseudo R-squared, for a fit of binary outcomes or of counts."""
    return named([_cox_snell(_read_fit(model, "r2_coxsnell"))], ["Cox & Snell's R2"])


@mirrors("performance", "r2_nagelkerke")
def r2_nagelkerke(model: Glm) -> pd.Series:
    """Cox and Snell's pseudo R-squared, divided by the most that it could be."""
    fit = _read_fit(model, "r2_nagelkerke")
    most = -np.expm1(-fit.null_deviance / fit.observation_count)
    return named([_cox_snell(fit) / most], ["Nagelkerke's R2"])


@mirrors("performance", "r2_tjur")
def r2_tjur(model: Glm) -> pd.Series:
    """Tjur's pseudo R-squared: the mean fitted chance of the events, less that of the others."""
    if not _is_binary(fit := _read_fit(model, "r2_tjur")):
        raise PyglmrError("`model` must be binomial.")
    chances, is_event = fit.fitted_values.to_numpy(), fit.response.to_numpy() == 1
    return named([abs(chances[is_event].mean() - chances[~is_event].mean())], ["Tjur's R2"])


@dataclass(repr=False, eq=False)
class PseudoR2(Result):
    """One of its two fields is None."""

    r2_tjur: pd.Series | None = None
    r2_nagelkerke: pd.Series | None = None

    r_class = ("r2_pseudo", "list")

    @property
    def r_fields(self) -> tuple[str, ...]:  # type: ignore[override]
        return ("R2_Nagelkerke" if self.r2_tjur is None else "R2_Tjur",)


@mirrors("performance", "r2")
def performance_r2(model: Glm) -> PseudoR2:
    """Tjur's pseudo R-squared for a logistic regression, and else Nagelkerke's."""
    fit = _read_fit(model, "r2")
    if fit.family.link == "logit":
        return PseudoR2(r2_tjur=r2_tjur(fit))
    return PseudoR2(r2_nagelkerke=r2_nagelkerke(fit))


@lines.register
def _r2_lines(value: PseudoR2) -> list[str]:
    measure = value.field(value.r_fields[0])
    kind = "Generalized Linear" if value.r2_tjur is None else "Logistic"
    return [f"# R2 for {kind} Regression", f"  {measure.index[0]}: {measure.iloc[0]:.3f}"]
