"""Covariances that allow for unequal variances or for clusters (Zeileis 2004, 2006 and 2020)."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.apply.tapply import find_members
from pyglmr.base.factors import drop_unused_levels, make_factor
from pyglmr.core.argument_types import FormulaLike, FrameLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg
from pyglmr.core.departures import EMPTY_CLUSTERS
from pyglmr.core.pairing import refuse_reordered
from pyglmr.core.values import as_frame, as_list, is_frame, is_list, matrix, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.fitting import rowwise
from pyglmr.fitting.problem import Block
from pyglmr.formula.data import Table
from pyglmr.formula.evaluator import Evaluator
from pyglmr.formula.notation import Formula, home_of, to_formula
from pyglmr.formula.scope import Scope
from pyglmr.formula.terms import expand
from pyglmr.stats.accessors import fitted_model
from pyglmr.stats.model.classes import Glm, Model

# What multiplies a row's squared residual, given its leverage and that over the mean leverage.
_INFLATIONS: dict[str, Callable[[Array, Array], Any]] = {
    "HC3": lambda hat, _: (1 - hat) ** -2.0,
    "HC": lambda *_: 1.0,
    "HC0": lambda *_: 1.0,
    "HC1": lambda hat, _: 1 / (1 - hat.mean()),
    "HC2": lambda hat, _: 1 / (1 - hat),
    "HC4": lambda hat, ratio: (1 - hat) ** -np.minimum(ratio, 4),
    "HC4m": lambda hat, ratio: (1 - hat) ** -(np.minimum(ratio, 1) + np.minimum(ratio, 1.5)),
    "HC5": lambda hat, ratio: (1 - hat) ** -(np.minimum(ratio, max(4, 0.7 * ratio.max())) / 2),
}


@mirrors("sandwich", "vcovHC", in_formula=True)
def vcov_hc(x: Model, type: str = "HC3") -> pd.DataFrame:
    """Estimate the coefficients' covariance without trusting the model's variance function.

    Parameters
    ----------
    x
        A fitted model.
    type
        "HC0" is White's estimate, and "HC1" scales it by n / (n - p). "HC2", "HC3", "HC4", "HC4m"
        and "HC5" inflate each residual according to its row's leverage.

    Returns
    -------
    DataFrame
        The covariance matrix, with no row for an aliased coefficient.

    Examples
    --------
    >>> warpbreaks = r.data("warpbreaks")
    >>> r.vcov_hc(r.glm("breaks ~ wool", family="poisson", data=warpbreaks))
                 (Intercept)     woolB
    (Intercept)     0.010032 -0.010032
    woolB          -0.010032  0.015247
    """
    model = fitted_model(x, "vcov_hc")
    block, fit = model.problem, model.fit
    if type == "const" or not isinstance(block, Block) or model.census.used < model.census.rows:
        raise Unsupported('vcov_hc of type "const", of a Dask fit, or with weights of zero')
    inflation = _INFLATIONS[match_arg(type, list(_INFLATIONS), "type")]
    hat = rowwise.leverages(block, fit.weights_at, fit.cholesky.inverse_root)
    scores = _scores(block, model)
    with np.errstate(all="ignore"):
        roots = scores * np.sqrt(inflation(hat, hat / hat.mean()))
    return _assemble_sandwich(model, block.design.gram(roots, roots)[:-1, :-1])


def _scores(block: Block, model: Model) -> Array:
    """What multiplies each row of X in the score."""
    weights = rowwise.working_weights(block, model.fit.weights_at)
    return weights * rowwise.working_residuals(block, model.fit.beta)


def _assemble_sandwich(model: Model, meat: Array) -> pd.DataFrame:
    bread, names = model.fit.cholesky.covariance[~model.aliased], model.column_names[~model.aliased]
    return matrix(bread @ meat @ bread.T, names, names)


@mirrors("sandwich", "sandwich", in_formula=True)
def sandwich(x: Model, *, adjust: bool = False) -> pd.DataFrame:
    """Compute White's sandwich estimate of the coefficients' covariance.

    Parameters
    ----------
    x
        A fitted model.
    adjust
        Whether to scale it by n / (n - p), for n rows and p coefficients.

    Returns
    -------
    DataFrame
        The matrix that `vcov_hc` gives for type "HC0" or, with `adjust`, "HC1".

    Examples
    --------
    >>> warpbreaks = r.data("warpbreaks")
    >>> r.sandwich(r.glm("breaks ~ wool", family="poisson", data=warpbreaks))
                 (Intercept)     woolB
    (Intercept)     0.009303 -0.009303
    woolB          -0.009303  0.014139
    """
    return vcov_hc(x, "HC1" if adjust else "HC0")


@mirrors("sandwich", "vcovCL", in_formula=True)
def vcov_cl(
    x: Model,
    cluster: FormulaLike | VectorLike | FrameLike = None,
    type: str | None = None,
    *,
    fix: bool = False,
    cadjust: bool = True,
    multi0: bool = False,
) -> pd.DataFrame:
    """Estimate the coefficients' covariance where the rows of one cluster may be correlated.

    Parameters
    ----------
    x
        A fitted model.
    cluster
        A formula such as "~ site", a vector, or a frame. Several variables cluster in several ways
        (Cameron, Gelbach and Miller 2011). By default each row is a cluster.
    type
        "HC0" (the default for a glm), or "HC1" (the default for a linear model), which scales by
        (n - 1) / (n - p). "HC2" and "HC3" correct each cluster's residuals for its leverage.
    fix
        Whether to set to zero the negative eigenvalues that clustering in several ways can give.
    cadjust
        Whether to scale by G / (G - 1), for G clusters.
    multi0
        With several ways, whether the crossing of them all is replaced by plain "HC0".

    Returns
    -------
    DataFrame
        The covariance matrix, with no row for an aliased coefficient.

    Examples
    --------
    >>> infert = r.data("infert")
    >>> m = r.glm("case ~ spontaneous", family="binomial", data=infert)
    >>> r.vcov_cl(m, cluster="~ stratum")
                 (Intercept)  spontaneous
    (Intercept)     0.022140    -0.029958
    spontaneous    -0.029958     0.047418
    """
    model = fitted_model(x, "vcov_cl")
    block, count = model.problem, model.census.rows
    if not isinstance(block, Block) or model.census.used < count:
        raise Unsupported("vcov_cl of a Dask fit, or with weights of zero")
    if multi0 and type in ("HC2", "HC3"):
        raise Unsupported('vcov_cl takes multi0 with the types "HC0" and "HC1" only')
    default = "HC0" if isinstance(model, Glm) else "HC1"
    kind = match_arg(type or default, ("HC", "HC0", "HC1", "HC2", "HC3"), "type")
    ways = [make_factor(np.arange(count))] if cluster is None else _read_clusters(model, cluster)
    scores, meat = _scores(block, model), np.zeros((block.width, block.width))
    for size in range(1, len(ways) + 1):
        for crossed in combinations(ways, size):
            if multi0 and size == len(ways) > 1:
                sums, factor = _sum_by_cluster(block, scores, np.arange(count)), 1.0
            else:
                sums, factor = _weigh_clusters(model, block, scores, crossed, kind, cadjust)
            meat -= (-1) ** size * factor * (sums.T @ sums)
    covariance = _assemble_sandwich(model, meat)
    if fix and (spectrum := np.linalg.eigh(covariance.to_numpy())).eigenvalues.min() < 0:
        values, vectors = spectrum
        return matrix(vectors * values.clip(0) @ vectors.T, covariance.index, covariance.columns)
    return covariance


def _sum_by_cluster(block: Block, scores: Array, codes: Array) -> Array:
    sums = np.zeros((int(codes.max()) + 1, block.width))
    for rows in block.design.blocks():
        np.add.at(sums, codes[rows], block.design.take(rows).expanded() * scores[rows, None])
    return sums


def _weigh_clusters(
    model: Model, block: Block, scores: Array, crossed: tuple[Vector, ...], kind: str, cadjust: bool
) -> tuple[Array, float]:
    """Each cluster's sum of scores, and the factor of their cross product."""
    codes = np.unique([way.data for way in crossed], axis=1, return_inverse=True)[1]
    groups = _count_clusters(crossed, int(codes.max()) + 1) if cadjust else int(codes.max()) + 1
    if groups < 2:
        raise PyglmrError("'cluster' must have at least two clusters")
    factor = groups / (groups - 1) if cadjust else 1
    if kind == "HC1":
        factor *= (len(scores) - 1) / model.df_residual
    elif kind in ("HC2", "HC3"):
        factor *= (groups - 1) / groups
        scores = _inflate_by_leverage(model, block, scores, codes, 0.5 if kind == "HC2" else 1)
    return _sum_by_cluster(block, scores, codes), factor


def _inflate_by_leverage(
    model: Model, block: Block, scores: Array, codes: Array, power: float
) -> Array:
    """Each cluster's scores times (I - H) ** -power, for its own block H of the hat matrix."""
    z = block.design.expanded() @ model.fit.cholesky.inverse_root
    weights = np.broadcast_to(rowwise.working_weights(block, model.fit.weights_at), len(z))
    inflated = scores.copy()
    for rows in find_members(codes, int(codes.max()) + 1):
        weighted = z[rows].T * weights[rows]
        values, vectors = np.linalg.eigh(weighted @ z[rows])
        if values.max() > 1 - 1e-8:
            raise Unsupported('"HC2" and "HC3" where one cluster alone determines a coefficient')
        values = values.clip(1e-30)
        gains = np.expm1(-power * np.log1p(-values)) / values
        inflated[rows] += z[rows] @ (vectors * gains) @ (vectors.T @ (weighted @ scores[rows]))
    return inflated


def _count_clusters(crossed: tuple[Vector, ...], filled: int) -> int:
    levels = crossed[0].levels
    if len(crossed) > 1 or levels is None or len(levels) == filled:
        return filled
    if not EMPTY_CLUSTERS.active:
        return len(levels)
    EMPTY_CLUSTERS.announce(f"there are {filled} clusters, and R counts {len(levels)}")
    return filled


def _current_table(model: Model, scope: Scope) -> Table:
    """As in R, a column that was added to the data since the fit can be read."""
    own, source = model.frame.table, model.call.source("data")
    current = scope.current(source) if source else None
    same_rows = isinstance(current, pd.DataFrame) and current.index.equals(own.index)
    return Table(current) if same_rows else own


def _read_clusters(model: Model, cluster: Any) -> list[Vector]:
    """Each way of clustering, as a factor on the rows that were fitted."""
    frame = model.frame
    if isinstance(cluster, Formula | str):
        scope = Scope(home=home_of(cluster))
        evaluator = Evaluator(_current_table(model, scope), scope)
        given = [evaluator.value(node) for node in expand(to_formula(cluster)).variables]
    elif is_frame(cluster):
        given = [column for _, column in as_frame(cluster).items()]
    elif is_list(cluster):
        given = list(as_list(cluster))
    else:
        given = [cluster]
    ways = []
    for values in given:
        way = make_factor(values)
        is_whole = len(way) != len(frame.index) or isinstance(cluster, Formula | str)
        if frame.rows is not None and is_whole and len(way) == frame.held[0].height:
            refuse_reordered({"data": frame.table.snapshot, "cluster": way})
            way = way.take(frame.rows)
        else:
            refuse_reordered({"the model": model.fitted_values, "cluster": way})
        if len(way) != len(frame.index):
            raise PyglmrError(
                f"number of observations in 'cluster' and 'estfun()' do not match: {len(way)} "
                f"and {len(frame.index)}"
            )
        if way.na is not None:
            raise PyglmrError(f"cannot handle NAs in 'cluster': row {frame.index[way.na.argmax()]}")
        ways.append(way if unpack(values).kind == "factor" else drop_unused_levels(way))
    return ways
