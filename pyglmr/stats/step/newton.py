"""One Newton step from the current fit to each candidate, from one information matrix."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from pyglmr.core.vector import Array, Mask
from pyglmr.fitting.solve import STEP_SHARE, root_and_shares


class Steps(NamedTuple):
    sign: int
    # The step that the current model has still to take, which every candidate's includes.
    own: Array
    steps: Array
    # The change in deviance that the quadratic model foresees, which is exact in least squares.
    changes: Array
    # False where the step cannot be trusted, because the candidate's rank is in doubt.
    sure: Mask


@np.errstate(all="ignore")
def newton_steps(gram: Array, beta: Array, kept: Mask, terms: Mask, sign: int) -> Steps:
    """The steps that drop (`sign` -1) or add the columns in each line of `terms`.

    `gram` is the information bordered by the score, and `kept` marks the current columns.
    """
    information, score = gram[:-1, :-1], gram[-1, :-1]
    count, inside = len(terms), np.flatnonzero(kept)
    result = Steps(
        sign, np.zeros(len(beta)), np.zeros(terms.shape), np.zeros(count), np.zeros(count, bool)
    )
    if (covariance := _invert_gram(information[np.ix_(inside, inside)])) is None:
        return result
    result.own[inside] = own = covariance @ score[inside]
    widths = terms.sum(axis=1)
    for width in np.unique(widths[widths > 0]):
        group = np.flatnonzero(widths == width)
        columns = terms[group].nonzero()[1].reshape(-1, width)
        if sign < 0:
            places = np.searchsorted(inside, columns)
            links, sizes = covariance[places], covariance.diagonal()[places]
            blocks = covariance[places[..., None], places[:, None]]
            targets = (beta + result.own)[columns]
        else:
            crossed, sizes = information[:, inside][columns], information.diagonal()[columns]
            links = (crossed.reshape(-1, len(inside)) @ covariance).reshape(crossed.shape)
            blocks = information[columns[..., None], columns[:, None]] - links @ crossed.mT
            targets = score[columns] - crossed @ own
        solved, result.sure[group] = _solve_steps(blocks, targets, sizes)
        result.steps[np.ix_(group, inside)] = own - (solved[:, None] @ links)[:, 0]
        result.steps[group[:, None], columns] = solved if sign > 0 else -beta[columns]
        result.changes[group] = -sign * np.vecdot(solved, targets)
    return result


def _invert_gram(information: Array) -> Array | None:
    if not len(information):
        return None
    root, shares = root_and_shares(information)
    if not shares.min() > STEP_SHARE:
        return None
    half = lapack.dtrtri(root)[0]
    return half @ half.T


def _solve_steps(blocks: Array, targets: Array, sizes: Array) -> tuple[Array, Mask]:
    """Each system's solution, and whether it is far enough from singular on the scale `sizes`."""
    scales = 1 / np.sqrt(sizes)
    unit = np.nan_to_num(blocks * scales[:, None] * scales[..., None], posinf=0, neginf=0)
    sure = np.linalg.eigvalsh(unit)[:, 0] > STEP_SHARE
    unit[~sure] = np.eye(unit.shape[-1])
    solved = scales * np.linalg.solve(unit, (scales * targets)[..., None])[..., 0]
    return np.where(sure[:, None], solved, 0), sure
