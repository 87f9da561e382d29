"""From a model frame to the numbers that are fitted, refusing what the family cannot take."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import NoReturn

import numpy as np

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.vector import Array
from pyglmr.fitting.deviances import is_whole
from pyglmr.fitting.families import Family
from pyglmr.fitting.problem import Block
from pyglmr.formula.design import Design
from pyglmr.formula.model_frame import ModelFrame

Notify = Callable[[str], None]


def build_block(frame: ModelFrame, design: Design, family: Family, notify: Notify) -> Block:
    """The rows of `frame`, ready to fit. `notify` takes R's warnings."""
    weights = frame.numbers("weights")
    if weights is not None and (weights < 0).any():
        _refuse(frame, "negative weights not allowed", "the weight", weights, weights < 0)
    y = _read_response(frame, family)
    block = Block(
        design, family, y, weights, frame.offset(), eta_start=_read_eta_start(frame, family)
    )
    if y.ndim == 2:
        return _convert_counts(block, frame, notify)
    if family.is_binomial and weights is not None:
        y[weights == 0] = 0
    block.binary = family.is_binomial and not np.count_nonzero(y * (1 - y))
    if (
        not block.binary
        and family.distribution.refuses
        and (refused := family.distribution.refuses(y)).any()
    ):
        _refuse(frame, family.distribution.complaint, frame.terms.names[0], y, refused)
    if family.family == "binomial" and not (block.binary and weights is None):
        successes = y if weights is None else y * weights
        if are_fractional(successes):
            notify("non-integer #successes in a binomial glm!")
    return block


def are_fractional(counts: Array) -> bool:
    """Whether R's binomial family warns that these are not whole numbers."""
    return bool((np.abs(counts - np.rint(counts)) > 0.001).any())


def fractional_counts(block: Block) -> list[str]:
    """R's warnings when the Poisson likelihood is asked of a response that is no count."""
    if block.family.family != "poisson" or not np.count_nonzero(block.y - np.rint(block.y)):
        return []
    # R keeps its first 50 warnings.
    return [f"non-integer x = {y:f}" for y in block.y[~is_whole(block.y)][:50]]


def _refuse(frame: ModelFrame, complaint: str, name: str, values: Array, bad: Array) -> NoReturn:
    row = bad.argmax()
    raise PyglmrError(complaint, detail=f"{name} is {values[row]:.7g} in row {frame.index[row]}")


def _read_response(frame: ModelFrame, family: Family) -> Array:
    if not frame.terms.response:
        raise PyglmrError("the formula has no response: write it before the '~'")
    variable = frame.variable(0)
    vector, name = variable.vector, variable.name
    if vector.levels is not None:
        if family.is_binomial and not variable.text:
            return (vector.data != 0).astype(np.float64)
        variable.refuse_stray_text()
        holds = f"{name} holds {'text' if variable.text else 'levels'} such as '{vector.levels[0]}'"
        if family.is_binomial:
            raise PyglmrError(
                family.distribution.complaint,
                detail=f"{holds}. Write factor({name}), whose first level is failure",
            )
        raise PyglmrError(
            "NA/NaN/Inf in 'y'",
            detail=f"{holds}, and the {family.family} family needs numbers. "
            'For two classes, use family="binomial"',
        )
    y = vector.data.astype(np.float64)
    if len(y) == variable.height:
        return y
    if not family.is_binomial or len(y) != 2 * variable.height:
        raise PyglmrError(
            f"the response {name} has {len(y) // variable.height} columns: only the binomial "
            "families take a matrix, of successes and failures"
        )
    return y.reshape(2, -1)


def _convert_counts(block: Block, frame: ModelFrame, notify: Notify) -> Block:
    counts = block.y
    if (negative := np.minimum(counts[0], counts[1]) < 0).any():
        _refuse(frame, "negative counts not allowed", "a count", counts.min(axis=0), negative)
    if block.family.family == "binomial" and are_fractional(counts):
        notify("non-integer counts in a binomial glm!")
    trials = counts.sum(axis=0)
    y = counts[0] / np.where(trials > 0, trials, 1)
    weights = trials if block.weights is None else trials * block.weights
    return replace(block, y=y, weights=weights, trials=trials)


def _read_eta_start(frame: ModelFrame, family: Family) -> Array | None:
    if (eta := frame.numbers("etastart")) is not None or (mu := frame.numbers("mustart")) is None:
        return eta
    with np.errstate(all="ignore"):
        return family.link_function.forward(mu)
