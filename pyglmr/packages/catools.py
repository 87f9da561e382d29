"""caTools' `sample.split`: a stratified choice of training rows."""

from __future__ import annotations

import numpy as np
import pandas as pd

from pyglmr.base.apply.tapply import find_members
from pyglmr.base.vectors.containers import entries, is_recursive
from pyglmr.base.vectors.keys import identities
from pyglmr.core.argument_types import FrameLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array, Mask
from pyglmr.stats.rng.sample import sample
from pyglmr.stats.rng.stream import STREAM


def _draw_positions(count: int, wanted: float) -> Array:
    """The positions of the `wanted` lowest of `count` uniforms. As in caTools, at least one."""
    wanted, uniforms = min(max(int(wanted + 1e-10), 1), count), STREAM.uniforms(count)
    edge = np.partition(uniforms, wanted - 1)[wanted - 1]
    return np.r_[np.flatnonzero(uniforms < edge), np.flatnonzero(uniforms == edge)][:wanted]


@mirrors(
    "caTools",
    "sample.split",
    in_formula=True,
    effect="random",
    returns="flags",
    hints=("in order",),
)
def sample_split(Y: VectorLike | FrameLike, SplitRatio: float = 2 / 3) -> Mask:
    """Choose training rows at random, keeping the proportions of the labels.

    Parameters
    ----------
    Y
        Each row's label. As in R, the items of a data frame are its columns: pass the response.
    SplitRatio
        The share of rows to choose or, from 1 up, their number.

    Returns
    -------
    ndarray
        True for the training rows.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> r.set_seed(1)
    >>> training = r.sample_split(mtcars["am"], SplitRatio=0.75)
    >>> r.table(am=mtcars["am"], training=training)
    training  FALSE  TRUE
    am
    0             5    14
    1             3    10
    """
    if is_recursive(Y):
        codes = np.arange(len(entries(Y)))
        missing = np.zeros(len(codes), bool)
    else:
        codes, missing = pd.factorize(identities(unpack(Y)))[0], unpack(Y).missing
    count, ratio = len(codes), abs(SplitRatio)
    if ratio >= count:
        raise PyglmrError(
            "Error in sample.split: 'SplitRatio' parameter has to be i [0, 1] range or "
            f"[1, length(Y)] range: it is {ratio}, for {count} items"
        )
    chosen, labels = np.zeros(count, bool), int(codes.max()) + 1
    if 2 * labels > count or labels == 1:
        chosen[_draw_positions(count, ratio if ratio >= 1 else ratio * count)] = True
        return chosen
    share = ratio / count if ratio >= 1 else ratio
    for rows in filter(len, find_members(np.where(missing, -1, codes), labels)):
        chosen[rows[_draw_positions(len(rows), round(len(rows) * share))]] = True
    if ratio >= 1 and (excess := chosen.sum() - ratio):
        flipped = sample(np.flatnonzero(chosen == (excess > 0)) + 1, abs(excess))
        chosen[unpack(flipped).data - 1] = excess < 0
    return chosen
