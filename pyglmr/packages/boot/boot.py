"""`boot`: ordinary resampling, with R's indices."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from pyglmr.base.factors import make_factor
from pyglmr.base.vectors.coercion import size
from pyglmr.core.argument_types import FrameLike, FunctionLike, MatrixLike, RValue, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg
from pyglmr.core.result import Result
from pyglmr.core.values import collect_lazy, is_atomic, is_frame, matrix, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.packages.boot.echo import EchoedCall
from pyglmr.stats.rng.sample import draw_positions
from pyglmr.stats.rng.stream import STREAM
from pyglmr.stats.workers import each_warning_once, map_on_workers

# R draws every index at once, replicate by replicate for each row in turn, so all are held.
MOST_DRAWS = 500_000_000


@dataclass(repr=False, eq=False)
class Boot(Result):
    """`t0` is the statistic on the data, and `t` has a row for each replicate."""

    t0: Any
    t: Any
    r: int
    data: Any
    seed: Array
    statistic: Callable[..., Any]
    call: EchoedCall
    stype: str
    strata: Any
    # The rows of each replicate, from 0, and each row's stratum.
    drawn: Array
    groups: Array

    sim = "ordinary"
    r_class = ("boot",)
    r_fields = ("t0", "t", "R", "seed", "sim", "call", "stype", "strata")

    @property
    def R(self) -> int:
        return self.r

    def frequencies(self) -> Array:
        return np.array([np.bincount(rows, minlength=len(self.groups)) for rows in self.drawn])

    def on(self, rows: Array) -> Vector:
        """The statistic on some rows, from 0."""
        return unpack(_evaluate_statistic(self.statistic, self.data, self.stype, self.groups, rows))


@mirrors("boot", "boot", effect="random")
def boot(
    data: FrameLike | MatrixLike,
    statistic: Callable[..., Any],
    R: int,
    sim: str = "ordinary",
    stype: str = "i",
    strata: VectorLike = None,
    *,
    n_jobs: int | None = None,
    **arguments: RValue | FunctionLike,
) -> Boot:
    """Compute a statistic on resamples of the rows, drawn with replacement.

    After the same `set_seed`, the resamples are those that R draws.

    Parameters
    ----------
    data
        A vector, a matrix or a frame.
    statistic
        A function `statistic(data, rows)` that gives one or more numbers. `rows` count from 1.
    R
        The number of resamples.
    sim
        Only "ordinary" is supported.
    stype
        What `statistic` gets after the data: the rows drawn ("i"), or each row's frequency ("f") or
        weight ("w").
    strata
        Each row's stratum. Rows are then resampled within their strata.
    n_jobs
        How many processes share the resamples. The result does not depend on it.
    **arguments
        Passed on to `statistic`.

    Returns
    -------
    Boot
        `t0` is the statistic on the data, and `t` a matrix with a row for each resample.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> r.set_seed(1)
    >>> b = r.boot(mtcars["mpg"], lambda x, rows: r.mean(r.at(x, rows)), R=200)
    >>> print(round(r.sd(b.t), 4))
    0.993
    """
    call = EchoedCall("boot", ("data", "statistic", "R", "sim", "stype", "strata"))
    others = {"L", "m", "weights", "ran_gen", "mle", "simple", "parallel", "ncpus", "cl"}
    if sim != "ordinary" or (others := others & arguments.keys()):
        what = f"sim='{sim}'" if sim != "ordinary" else f"'{min(others)}'"
        raise Unsupported(f"boot does ordinary resampling, spread by n_jobs: it has no {what}")
    stype, replicates = match_arg(stype, ("i", "f", "w"), "stype"), size(R, "R")
    data = collect_lazy(data)
    count = len(data) if is_frame(data) else ((vector := unpack(data)).dim or [len(vector)])[0]
    groups = _read_strata(strata, count)
    if count * replicates > MOST_DRAWS:
        raise PyglmrError(
            f"{replicates} resamples of {count} rows: the limit is {MOST_DRAWS} draws"
        )
    seed, drawn = STREAM.state(), _draw_resamples(groups, replicates)
    statistic = partial(statistic, **arguments) if arguments else statistic
    evaluated = partial(_evaluate_statistic, statistic, data, stype, groups)
    with each_warning_once():
        ahead = STREAM.peek(4).copy()
        t0 = evaluated(np.arange(count))
        # A statistic that draws random numbers runs in order, so that its draws are R's.
        n_jobs = n_jobs if np.array_equal(ahead, STREAM.peek(4)) else 1
        t = _stack_replicates(t0, map_on_workers(evaluated, drawn, n_jobs, "Bootstrap"))  # type: ignore[arg-type]
    strata = np.ones(count) if strata is None else strata
    return Boot(t0, t, replicates, data, seed, statistic, call, stype, strata, drawn, groups)


def _read_strata(strata: Any, count: int) -> Array:
    if not count:
        raise PyglmrError("no data in call to 'boot'")
    if strata is None:
        return np.zeros(count, np.intp)
    labels = make_factor(unpack(strata))
    if len(labels) != count or labels.na is not None:
        raise PyglmrError(f"'strata' must give a stratum to each of the {count} rows")
    return np.unique(labels.data, return_inverse=True)[1]


def _draw_resamples(groups: Array, replicates: int) -> Array:
    drawn = np.empty((replicates, len(groups)), np.int32)
    for group in range(groups.max() + 1):
        rows = np.flatnonzero(groups == group)
        if len(rows) == 1 < len(groups):
            drawn[:, rows] = rows
            continue
        # A few columns at a time, so that the draws never take more room than `drawn` does.
        for part in np.array_split(rows, 1 + len(rows) * replicates // 1_000_000):
            picks = draw_positions(len(rows), len(part) * replicates, replace=True)
            drawn[:, part] = rows[picks].reshape(len(part), replicates).T
    return drawn


def _evaluate_statistic(
    statistic: Callable[..., Any], data: Any, stype: str, groups: Array, rows: Array
) -> Any:
    if stype == "i":
        return statistic(data, rows + np.int64(1))
    counts = np.bincount(rows, minlength=len(groups))
    return statistic(data, counts if stype == "f" else counts / np.bincount(groups, counts)[groups])


def _stack_replicates(t0: Any, replicates: list[Any]) -> Any:
    if not is_atomic(t0) or unpack(t0).kind in ("character", "factor"):
        raise PyglmrError(f"'statistic' must give numbers, not {type(t0).__name__}")
    t = np.empty((len(replicates), len(unpack(t0))))
    na = np.zeros(t.shape, bool)
    for i, vector in enumerate(map(unpack, replicates)):
        if len(vector) not in (1, t.shape[1]):
            raise PyglmrError(
                "number of items to replace is not a multiple of replacement length: 'statistic' "
                f"gives {t.shape[1]} numbers on the data, and {len(vector)} on resample {i + 1}"
            )
        t[i] = vector.floats()
        if vector.na is not None:
            na[i] = vector.na
    return matrix(t, na=na)


@mirrors("boot", "boot.array")
def boot_array(boot_out: Boot, indices: bool = False) -> Array:
    """Tell which rows each bootstrap resample was made of.

    Parameters
    ----------
    boot_out
        The result of `boot`.
    indices
        Whether to give the rows drawn, from 1, in place of how often each was drawn.

    Returns
    -------
    ndarray
        A matrix with a row for each resample and a column for each row of the data.

    Examples
    --------
    >>> women = r.data("women")
    >>> r.set_seed(1)
    >>> b = r.boot(women["height"].head(5), lambda x, rows: r.mean(r.at(x, rows)), R=2)
    >>> r.boot_array(b)
    array([[2, 1, 1, 0, 1],
           [1, 1, 2, 1, 0]])
    """
    return boot_out.drawn + np.int64(1) if indices else boot_out.frequencies()
