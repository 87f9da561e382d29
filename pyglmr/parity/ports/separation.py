"""What "unstable in R" excuses in a port: the estimates that are infinite on both sides.

Each library leaves such an estimate wherever it stops iterating. All else in the fit, its fitted
values included, is held to the port's tolerance.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy.special import ndtr

from pyglmr.core.vector import Array, Mask
from pyglmr.parity.compare import tolerance
from pyglmr.parity.compare.instability import ERRORS as R_ERRORS
from pyglmr.parity.compare.instability import Memory, is_suspect
from pyglmr.parity.foreign.values import ERRORS, ESTIMATES, P_VALUES
from pyglmr.parity.ports.names import pair_names
from pyglmr.parity.values import Value

# An estimate on its way to infinity is under this share of its standard error.
_VANISHING_Z = 0.1
# A column in other units changes an estimate and leaves its z. More iterations change both.
_LEAST_CHANGE_OF_Z = 1e-2
# In a separated fit, a mean under this stands for 0.
_VANISHING_MEAN = 1e-4


def excuse_infinite_estimates(r: Value, python: Value) -> Memory:
    """The numbers of Python's fit that may stand for R's: estimates, errors, z and p."""
    memory, r_estimates, estimates = Memory(), r.part(ESTIMATES), python.part(ESTIMATES)
    if not is_suspect(r):
        return memory
    theirs = np.array(_read_estimates(r, R_ERRORS))
    ours = np.array(_read_estimates(python, ERRORS))
    if not (r_estimates and estimates and theirs.size and ours.size):
        return memory
    pairs = pair_names(r_estimates.names, estimates.names)
    if not any(estimates.names) and theirs.shape == ours.shape:
        pairs = {at: at for at in range(theirs.shape[1])}
    places = np.array(list(pairs.values()), int)
    theirs, ours = theirs[:, list(pairs)], ours[:, places]
    with np.errstate(all="ignore"):
        r_z, z = theirs[0] / theirs[1], ours[0] / ours[1]
    is_infinite = _are_infinite(r_z, z)
    for r_numbers, numbers in zip((*theirs, r_z), (*ours, z), strict=True):
        memory.note(r_numbers[is_infinite], numbers[is_infinite])
    if len(p_values := python.numbers(P_VALUES)):
        memory.note(2 * ndtr(-np.abs(r_z[is_infinite])), p_values[places[is_infinite]])
    return memory


def _read_estimates(fit: Value, errors: str) -> tuple[Array, ...]:
    both = fit.numbers(ESTIMATES), fit.numbers(errors)
    return both if len(both[0]) == len(both[1]) else ()


def _are_infinite(r_z: Array, z: Array) -> Mask:
    is_vanishing = np.maximum(np.abs(r_z), np.abs(z)) < _VANISHING_Z
    has_moved = tolerance.errors(r_z, z) > _LEAST_CHANGE_OF_Z
    return np.asarray(is_vanishing & has_moved & (np.sign(r_z) == np.sign(z)))


def floor_vanishing_means(fit: Value, means: Value) -> Value:
    """R's fitted values, of which those that tend to 0 are measured against 1."""
    if means.fingerprint or not is_suspect(fit):
        return means
    return replace(means, floor=np.fmax(means.floor, np.abs(means.floats()) < _VANISHING_MEAN))
