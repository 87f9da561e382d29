"""`boot.ci`: the five intervals of Davison and Hinkley (1997, chapter 5)."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import lstsq
from scipy.special import ndtr, ndtri

from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, warn
from pyglmr.core.result import Result
from pyglmr.core.values import matrix, pack, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.packages.boot.boot import Boot
from pyglmr.packages.boot.echo import EchoedCall
from pyglmr.printing.console import show
from pyglmr.printing.items import item_texts

Transform = Callable[[Any], Any] | None
Limits = tuple[Array, Array]

# Each type, and the field that holds its intervals.
FIELDS = {"norm": "normal", "basic": "basic", "stud": "student", "perc": "percent", "bca": "bca"}


@dataclass(repr=False, eq=False)
class BootIntervals(Result):
    """Each interval is a matrix: the level, the ranks of the replicates used, and the limits."""

    r: int
    t0: Any
    call: EchoedCall
    # Whether the calculations, and whether the limits, are on a transformed scale.
    transformed: tuple[bool, bool]
    normal: Any = None
    basic: Any = None
    student: Any = None
    percent: Any = None
    bca: Any = None

    r_class = ("bootci",)
    r_fields = ("R", "t0", "call", *FIELDS.values())

    @property
    def R(self) -> int:
        return self.r


@mirrors("boot", "boot.ci")
def boot_ci(
    boot_out: Boot,
    conf: VectorLike = 0.95,
    type: str | Sequence[str] = "all",
    index: VectorLike = None,
    var_t0: VectorLike = None,
    var_t: VectorLike = None,
    t0: VectorLike = None,
    t: VectorLike = None,
    L: VectorLike = None,
    h: Transform = None,
    hdot: Transform = None,
    hinv: Transform = None,
) -> BootIntervals | None:
    """Compute confidence intervals from bootstrap replicates.

    Parameters
    ----------
    boot_out
        The result of `boot`.
    conf
        One or more confidence levels.
    type
        "all", or some of "norm", "basic", "stud", "perc" and "bca".
    index
        The statistic's position, from 1, or its name. A second one points to its variance.
    var_t0, var_t
        The statistic's variance on the data and on each resample, which "stud" needs.
    t0, t
        A statistic on the data and on each resample, to use in place of those in `boot_out`.
    L
        Each row's empirical influence, for "bca". By default it is estimated from the replicates.
    h, hdot, hinv
        A transformation on whose scale the intervals are computed, its derivative, and its inverse,
        which brings the limits back.

    Returns
    -------
    BootIntervals or None
        The fields `normal`, `basic`, `student`, `percent` and `bca` are matrices whose last two
        columns are the limits. None if the replicates are all equal.

    Examples
    --------
    >>> mtcars = r.data("mtcars")
    >>> r.set_seed(1)
    >>> b = r.boot(mtcars["mpg"], lambda x, rows: r.mean(r.at(x, rows)), R=999)
    >>> r.boot_ci(b, type="perc").percent.iloc[0, -2:].tolist()
    [18.03125, 22.09375]
    """
    call = EchoedCall("boot.ci", tuple(locals()))
    if not isinstance(boot_out, Boot):
        raise PyglmrError("boot_ci needs the result of boot")
    if (t is None) != (t0 is None):
        raise PyglmrError("'t' and 't0' must be supplied together")
    levels, types, columns = _read_levels(conf), _read_types(type), _read_index(boot_out, index)
    estimates, replicates = unpack(boot_out.t0), unpack(boot_out.t).grid()
    # Only a variance that the caller gave replaces the bootstrap's in the normal interval.
    normal_variance = var_t0
    if t is None:
        t0, t = pack(estimates.take(columns[:1])), replicates[:, columns[0]]
        if len(columns) > 1:
            var_t0 = estimates.floats()[columns[1]] if var_t0 is None else var_t0
            var_t = replicates[:, columns[1]] if var_t is None else var_t
    if len(_floats(t)) != boot_out.r:
        raise PyglmrError(f"'t' must of length {boot_out.r}")
    if _is_constant(_floats(t)):
        return None
    if "stud" in types and (len(columns) < 2 or var_t0 is None or var_t is None):
        warn("bootstrap variances needed for studentized intervals")
        types.remove("stud")
    if "bca" in types and L is None:
        L = _estimate_influence(boot_out, columns[0], _floats(t))
    given = _Replicates(_floats(t0), _floats(t), h, hdot, normal_variance, var_t0, var_t, L)
    scales = (h is not None or hinv is not None, h is not None and hinv is None)
    result = BootIntervals(
        int(given.finite.sum()), _apply_transform(hinv, _apply_transform(h, t0)), call, scales
    )
    for kind in types:
        ranks, limits = getattr(given, FIELDS[kind])(np.column_stack([1 - levels, 1 + levels]) / 2)
        limits = _floats(_apply_transform(hinv, limits.ravel())).reshape(-1, 2)
        table = np.column_stack([levels, ranks, limits])
        names = pd.Index(["conf", *[""] * (table.shape[1] - 1)], dtype=object)
        rows = unpack(result.t0).names if kind == "norm" and len(levels) == 1 else None
        setattr(result, FIELDS[kind], matrix(table, rows, names))
    return result


@dataclass
class _Replicates:
    """Each interval takes pairs of tail shares, and gives ranks, and limits on the scale of h."""

    t0: Array
    t: Array
    h: Transform
    hdot: Transform
    normal_variance: Any
    var_t0: Any
    var_t: Any
    influence: Any

    def __post_init__(self) -> None:
        self.finite = np.isfinite(self.t if self.var_t is None else self.t + _floats(self.var_t))
        self.centre = _floats(_apply_transform(self.h, self.t0))[0]
        self.values = _floats(_apply_transform(self.h, self.t))[self.finite]

    def _error(self, variance: Any, at: Array) -> Array:
        slope = 1 if self.hdot is None else _floats(self.hdot(at))
        return np.sqrt(_floats(variance)) * np.abs(slope)

    def normal(self, tails: Array) -> Limits:
        given = self.normal_variance
        error = self.values.std(ddof=1) if given is None else self._error(given, self.t0)
        return tails[:, :0], 2 * self.centre - self.values.mean() + error * ndtri(tails)

    def basic(self, tails: Array) -> Limits:
        ranks, quantiles = _quantiles(self.values, tails[:, ::-1])
        return ranks, 2 * self.centre - quantiles

    def student(self, tails: Array) -> Limits:
        pivots = (self.values - self.centre) / self._error(self.var_t, self.t)[self.finite]
        ranks, quantiles = _quantiles(pivots, tails[:, ::-1])
        return ranks, self.centre - self._error(self.var_t0, self.t0) * quantiles

    def percent(self, tails: Array) -> Limits:
        return _quantiles(self.values, tails)

    def bca(self, tails: Array) -> Limits:
        shares = _adjust_tails(tails, self.values, self.centre, _floats(self.influence))
        ranks, quantiles = _quantiles(self.t[self.finite], shares)
        return ranks, _floats(_apply_transform(self.h, quantiles.ravel()))


def _floats(value: Any) -> Array:
    return unpack(value).floats()


def _apply_transform(function: Transform, value: Any) -> Any:
    return value if function is None else function(value)


def _read_levels(conf: Any) -> Array:
    levels = _floats(conf)
    if not (len(levels) and ((levels > 0) & (levels < 1)).all()):
        raise PyglmrError(f"'conf' must be between 0 and 1, as 0.95 is: got {conf}")
    return levels


def _read_types(asked: Any) -> list[str]:
    """R passes over a type that it does not know."""
    names = unpack(asked).data.tolist()
    types = [kind for kind in FIELDS if kind in names or "all" in names]
    if not types:
        raise PyglmrError(f"'type' should be \"all\", or some of {', '.join(FIELDS)}: got {asked}")
    return types


def _read_index(result: Boot, index: Any) -> Array:
    estimates = unpack(result.t0)
    if index is None:
        return np.arange(min(2, len(estimates)))
    names = [] if estimates.names is None else estimates.names.tolist()
    given = [names.index(i) + 1 if i in names else i for i in unpack(index).data.tolist()]
    if not given or not all(not isinstance(i, str) and 1 <= i <= len(estimates) for i in given):
        raise PyglmrError(
            f"subscript out of bounds: 'index' is {index}, and the statistics are numbered "
            f"from 1 to {len(estimates)}"
        )
    if len(given) > 2:
        warn("only first 2 elements of 'index' used")
    return np.array(given[:2], np.intp) - 1


def _is_constant(values: Array) -> bool:
    known = values[~np.isnan(values)]
    if not len(known):
        raise PyglmrError("the statistic is missing in every resample")
    if not (np.abs(known - known.mean()) < min(1e-8, known.mean() / 1e6)).all():
        return False
    mean = item_texts(Vector(known.mean(keepdims=True)))[0]
    show(f"All values of t are equal to  {mean} \n Cannot calculate confidence intervals")
    return True


def _quantiles(values: Array, shares: Array) -> Limits:
    """Order statistics at the ranks (R + 1) * shares, interpolated on the normal scale (5.8)."""
    count = len(values)
    ranks = (count + 1) * shares
    if not ((ranks > 1) & (ranks < count)).all():
        warn("extreme order statistics used as endpoints")
    scores = ndtri(np.arange(1, count + 1) / (count + 1))
    return ranks.round(2), np.interp(ndtri(shares), scores, np.sort(values))


@np.errstate(all="ignore")
def _adjust_tails(tails: Array, values: Array, centre: float, influence: Array) -> Array:
    """The tails that correct for bias and for skewness (5.21)."""
    bias = ndtri((values < centre).mean())
    skewness = (influence**3).sum() / (6 * (influence**2).sum() ** 1.5)
    if not np.isfinite(bias):
        raise PyglmrError("estimated adjustment 'w' is infinite: no replicate is on the other side")
    if not np.isfinite(skewness):
        raise PyglmrError("estimated adjustment 'a' is NA: draw more resamples than there are rows")
    z = bias + ndtri(tails)
    return ndtr(bias + z / (1 - skewness * z))


def _estimate_influence(result: Boot, column: int, values: Array) -> Array:
    """Each row's empirical influence: by regression, or by the jackknife if replicates are few."""
    groups, finite = result.groups, np.isfinite(values)
    sizes = np.bincount(groups)[groups]
    if result.r < len(groups):
        rows = np.arange(len(groups))
        without = [result.on(np.delete(rows, row)).floats()[column] for row in rows]
        return (sizes - 1) * (unpack(result.t0).floats()[column] - np.array(without))
    # Frequencies add up to a constant in each stratum, whose first row is therefore the baseline.
    free = np.ones(len(groups), bool)
    free[np.unique(groups, return_index=True)[1]] = False
    shares = (result.frequencies()[finite] / sizes)[:, free]
    slopes, _, rank, _ = lstsq(
        shares - shares.mean(axis=0), values[finite], 1e-9, lapack_driver="gelsy"
    )
    influence = np.zeros(len(groups))
    influence[free] = slopes if rank == free.sum() else np.nan
    return influence - (np.bincount(groups, influence) / np.bincount(groups))[groups]
