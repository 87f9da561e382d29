"""logistf's searches. They stop about 1e-6 short, so its numbers are those of these very steps."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from pyglmr.core.argument_types import ListLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.lists import List
from pyglmr.core.values import as_list
from pyglmr.core.vector import Array, Mask
from pyglmr.fitting.penalised_likelihood import Height, PenalisedLikelihood


class Limits(NamedTuple):
    maxit: int
    maxstep: float
    lconv: float
    xconv: float
    gconv: float = np.inf

    @classmethod
    def read(cls, control: ListLike) -> Limits:
        given = dict(as_list(control).items())
        if given.get("maxhs"):
            raise Unsupported("logistf with 'maxhs' above 0")
        if not all(given.get(name, 0) > 0 for name in cls._fields[:-1]):
            raise PyglmrError("a control needs a positive 'maxit', 'maxstep', 'lconv' and 'xconv'")
        return cls(**{name: given[name] for name in cls._fields if name in given})

    def shorten(self, step: Array) -> Array:
        return step / max(np.abs(step).max(initial=0) / self.maxstep, 1)


@mirrors("logistf", "logistf.control", returns="list")
def logistf_control(
    maxit: int = 25,
    maxhs: int = 0,
    maxstep: float = 5,
    lconv: float = 1e-5,
    gconv: float = 1e-5,
    xconv: float = 1e-5,
) -> List:
    """Say when a fit of `logistf` stops.

    It takes at most `maxit` steps, each at most `maxstep` long in any coefficient. It has converged
    once the change in log-likelihood is within `lconv`, the score within `gconv`, and the step
    within `xconv`. `maxhs` must be 0.
    """
    if maxhs:
        raise Unsupported("logistf with 'maxhs' above 0")
    limits = {"maxit": maxit, "maxhs": maxhs, "maxstep": maxstep}
    limits |= {"lconv": lconv, "gconv": gconv, "xconv": xconv}
    return List(limits | {"collapse": True, "fit": "NR", "call": None})


@mirrors("logistf", "logistpl.control", returns="list")
def logistpl_control(
    maxit: int = 100, maxhs: int = 0, maxstep: float = 5, lconv: float = 1e-5, xconv: float = 1e-5
) -> List:
    """Say when the search of `logistf` for a limit of an interval stops: see `logistf_control`."""
    if maxhs:
        raise Unsupported("logistf with 'maxhs' above 0")
    limits = {"maxit": maxit, "maxhs": maxhs, "maxstep": maxstep, "lconv": lconv, "xconv": xconv}
    return List(limits | {"ortho": False, "pr": False, "call": None})


def find_start(likelihood: PenalisedLikelihood) -> Height:
    """All coefficients at zero, with the score of logistf's first step.

    In that score the weights multiply the responses, and not their means. Equal rows count as one
    weighted row where no column has ten different values.
    """
    point, x = likelihood.at(np.zeros(len(likelihood.x))), likelihood.x
    offset = np.broadcast_to(likelihood.offset, len(likelihood.y))
    is_counted = np.ones(len(offset), bool)
    if all(len(pd.unique(column)) < 10 for column in x):
        is_counted = ~pd.DataFrame(np.vstack([x, likelihood.y, offset]).T).duplicated().to_numpy()
    excess = x @ ((likelihood.weights - is_counted) * expit(offset))
    return point._replace(score=point.score + excess)


def climb(
    likelihood: PenalisedLikelihood, point: Height, free: Mask, limits: Limits
) -> tuple[Height, int]:
    """The maximum in the `free` coefficients, and the number of steps after the first.

    Its information is that with which the last step was taken.
    """
    if not free.any():
        return point, 0
    for count in range(int(limits.maxit) + 1):
        step = limits.shorten(point.step_among(free))
        previous, point = point, likelihood.at(point.beta + step)
        is_flat = np.abs(point.score[free]).max() < limits.gconv
        is_still = np.abs(step).max() <= limits.xconv
        if is_flat and is_still and point.value - previous.value < limits.lconv:
            return point._replace(information=previous.information), count
    return point._replace(information=previous.information), int(limits.maxit)


def seek_bound(
    likelihood: PenalisedLikelihood, top: Height, j: int, root: float, limits: Limits
) -> tuple[float, int]:
    """A limit of a profile interval by Venzon and Moolgavkar's (1988) steps, and their number."""
    point, target = likelihood.at(top.beta), top.value - root**2 / 2
    for count in range(1, int(limits.maxit) + 1):
        covariance = np.linalg.inv(point.information)
        uphill = covariance @ point.score
        room = max(2 * (point.value - target) + point.score @ uphill, 0)
        step = limits.shorten(
            uphill + np.sign(root) * np.sqrt(room / covariance[j, j]) * covariance[j]
        )
        point = likelihood.at(point.beta + step)
        if abs(point.value - target) <= limits.lconv and np.abs(step).max() < limits.xconv:
            return float(point.beta[j]), count
    return float(point.beta[j]), int(limits.maxit)
