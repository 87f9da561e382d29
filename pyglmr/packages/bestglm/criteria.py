"""The criteria of `bestglm`: penalties on the likelihood, and cross-validation."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtri, comb, expit, logit

from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.values import as_list, matrix
from pyglmr.core.vector import Array, Mask
from pyglmr.printing.numbers import format_number
from pyglmr.stats.rng.sample import draw_positions

PENALTIES = ("AIC", "BIC", "BICg", "BICq")


@dataclass(frozen=True)
class Penalty:
    name: str
    t: float | None

    @property
    def tuning(self) -> float:
        return (1 if self.name == "BICg" else 0.25) if self.t is None else self.t

    @property
    def title(self) -> str:
        if self.name in ("AIC", "BIC"):
            return self.name
        return f"{self.name}({self.name[-1]} = {format_number(self.tuning, 15)})"

    def charge(self, df: Array, rows: int, total: int) -> Array:
        """The penalty for `df` coefficients beside the intercept, out of `total`."""
        if self.name == "AIC":
            return 2 * df
        if self.name == "BICg":
            return df * np.log(rows) + 2 * self.tuning * np.log(comb(total, df))
        if self.name == "BICq" and not 0 < self.tuning < 1:
            raise PyglmrError(f"BICq needs a 't' between 0 and 1, not {self.tuning}")
        return df * (np.log(rows) - 2 * logit(self.tuning if self.name == "BICq" else 0.5))


def tabulate_q(likelihoods: Array, rows: int, level: float) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The range of q for which BICq chooses each size, and the two ranges that `level` favours.

    See Xu and McLeod (2009), Bayesian information criterion with Bernoulli prior.
    """
    sizes = np.arange(len(likelihoods))
    with np.errstate(invalid="ignore"):
        gains = 2 * (likelihoods - likelihoods[:, None]) / (sizes - sizes[:, None])
    # A size is chosen by any penalty for each coefficient that lies between these two.
    most = gains.min(axis=1, where=sizes < sizes[:, None], initial=np.inf)
    least = gains.max(axis=1, where=sizes > sizes[:, None], initial=-np.inf)
    # bestglm subtracts from 1, which shows in the digits of a small q.
    limits = 1 - expit((np.array([most, least]) - np.log(rows)) / 2)
    table, is_chosen = np.column_stack([likelihoods, *limits, sizes]), limits[0] < limits[1]
    first = np.flatnonzero(is_chosen & (most >= chdtri(1, 1 - level)))[-1]
    widest = first + (most - np.maximum(least, 0))[first:].argmax()
    return (
        matrix(table[is_chosen], None, ["LogL", "q1", "q2", "k"]),
        matrix(table[[first, widest], 1:], ["BICq1", "BICq2"], ["q1", "q2", "selected k"]),
    )


def _measure_error(x: Array, y: Array, held_out: Mask) -> float:
    beta, _, rank, _ = np.linalg.lstsq(x[~held_out], y[~held_out])
    if rank < x.shape[1]:
        raise Unsupported("the rows that cross-validation trains on leave a coefficient aliased")
    return float(np.mean((y[held_out] - x[held_out] @ beta) ** 2))


@dataclass(frozen=True)
class Validation:
    """Leaving one row out ("LOOCV"), `size` rows out ("d"), or each of `size` folds ("HTF")."""

    method: str
    size: int = 1
    repeats: int = 1

    @classmethod
    def read(cls, name: str, t: float | None, given: Any, rows: int) -> Validation:
        if name == "LOOCV":
            return cls(name)
        if given is None:
            size = int(np.ceil(rows * (1 - 1 / (np.log(rows) - 1))))
            return cls("d", size, 1000 if t is None else int(t))
        parts = dict(as_list(given).items())
        if sorted(parts) != ["K", "Method", "REP"]:
            raise PyglmrError("CVArgs must be a list of Method, K and REP")
        if not (0 < parts["K"] <= rows and parts["REP"] >= 1):
            raise PyglmrError(f"CVArgs needs a K from 1 to {rows}, and a REP of 1 or more")
        if parts["Method"] not in ("d", "HTF"):
            raise Unsupported(f'bestglm has no cross-validation by "{parts["Method"]}"')
        return cls(parts["Method"], int(parts["K"]), int(parts["REP"]))

    @property
    def title(self) -> str:
        opening = {"d": "CVd(d", "HTF": "CV(K"}.get(self.method)
        return f"{opening} = {self.size}, REP = {self.repeats})" if opening else self.method

    def score(self, x: Array, y: Array) -> dict[str, float]:
        """The mean squared error of least squares, and for folds its standard error."""
        rows = np.arange(len(y))
        if self.method == "LOOCV":
            basis = np.linalg.qr(x).Q
            errors = (y - basis @ (y @ basis)) / (1 - np.sum(basis**2, axis=1))
            return {"LOOCV": float(np.mean(errors**2))}
        if self.method == "d":
            draws = (np.isin(rows, draw_positions(len(y), self.size)) for _ in range(self.repeats))
            return {"CV": float(np.mean([_measure_error(x, y, held_out) for held_out in draws]))}
        deals = (draw_positions(len(y)) % self.size for _ in range(self.repeats))
        shares = np.bincount(rows % self.size) / len(y)
        errors = np.array(
            [[_measure_error(x, y, folds == k) for k in range(self.size)] for folds in deals]
        )
        spread = np.sqrt(errors.var(axis=1, ddof=1).mean() / self.size)
        return {"CV": float(errors.mean(axis=0) @ shares), "sdCV": float(spread)}
