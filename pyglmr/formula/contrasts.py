"""How a factor's levels become columns."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pyglmr.base.factors import make_factor
from pyglmr.core.argument_types import FunctionLike, MatrixLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.options import SETTINGS
from pyglmr.core.values import matrix, pack, unpack
from pyglmr.core.vector import Array, OwnContrasts, Vector, own_contrasts
from pyglmr.formula.poly import orthogonal_polynomials

# A contrast matrix, a function that builds one from the levels, or a name such as "contr.sum".
ContrastsLike: TypeAlias = "MatrixLike | FunctionLike"


@dataclass(frozen=True, eq=False)
class Coding:
    """A factor's columns: the suffix of each one's name, and its value at each level.

    Indicators need no matrix, only the level that each one `picks`.
    """

    count: int
    suffixes: Sequence[str]
    picks: Sequence[int] = ()
    matrix: Array | None = None
    # Whether the suffixes only count the columns of a matrix that has no names for them.
    is_numbered: bool = False

    def values(self) -> Array:
        """One row for each level."""
        if self.matrix is not None:
            return self.matrix
        return (np.arange(self.count)[:, None] == np.asarray(self.picks)).astype(float)


def indicators(levels: Sequence[str]) -> Coding:
    return Coding(len(levels), levels, range(len(levels)))


def _treatment(levels: Sequence[str], base: int = 0) -> Coding:
    picks = [*range(base), *range(base + 1, len(levels))]
    return Coding(len(levels), [levels[i] for i in picks], picks)


def _number_columns(values: Array) -> Coding:
    suffixes = [str(j + 1) for j in range(values.shape[1])]
    return Coding(len(values), suffixes, matrix=values, is_numbered=True)


def _sum(levels: Sequence[str]) -> Coding:
    return _number_columns(np.vstack([np.eye(len(levels) - 1), np.full(len(levels) - 1, -1.0)]))


def _helmert(levels: Sequence[str]) -> Coding:
    level, column = np.ogrid[: len(levels), 1 : len(levels)]
    return _number_columns(np.where(level == column, column, np.where(level < column, -1.0, 0.0)))


def _polynomial(levels: Sequence[str], scores: Array | None = None) -> Coding:
    count = len(levels)
    if count > 95:
        raise PyglmrError(
            "orthogonal polynomials cannot be represented accurately enough for "
            f"{count - 1} degrees of freedom"
        )
    points = np.arange(1.0, count + 1) if scores is None else scores
    suffixes = [".L", ".Q", ".C", *(f"^{degree}" for degree in range(4, count))][: count - 1]
    return Coding(count, suffixes, matrix=orthogonal_polynomials(points, count - 1)[0])


_BY_NAME: dict[str, Callable[[Sequence[str]], Coding]] = {
    "contr.treatment": _treatment,
    "contr.SAS": lambda levels: _treatment(levels, len(levels) - 1),
    "contr.sum": _sum,
    "contr.helmert": _helmert,
    "contr.poly": _polynomial,
}


def coding(levels: Sequence[str], choice: Any, name: str = "the factor") -> Coding:
    """The coding that `choice` asks for: the name of a contrast function, one, or a matrix."""
    if len(levels) < 2:
        held = f"only '{levels[0]}'" if levels else "no level"
        raise PyglmrError(
            "contrasts can be applied only to factors with 2 or more levels",
            detail=f"{name} has {held}",
        )
    if isinstance(choice, str):
        if (build := _BY_NAME.get(choice.replace("_", "."))) is None:
            raise PyglmrError(f"unknown contrasts '{choice}': use one of {', '.join(_BY_NAME)}")
        return build(levels)
    given = unpack(choice(list(levels)) if callable(choice) else choice)
    values = given.floats().reshape((given.dim or [len(given)])[0], -1, order="F")
    if len(values) != len(levels):
        raise PyglmrError(
            f"wrong number of contrast matrix rows: {len(values)}, "
            f"and {name} has {len(levels)} levels"
        )
    result = _number_columns(_complete_contrasts(values[:, : len(levels) - 1]))
    if given.dimnames and (labels := given.dimnames[-1]) is not None:
        suffixes = [*map(str, labels), *[""] * len(levels)][: len(levels) - 1]
        return replace(result, suffixes=suffixes, is_numbered=False)
    return result


def _complete_contrasts(values: Array) -> Array:
    """Too few contrasts, followed by orthonormal ones that make up the number."""
    count, given = values.shape
    if given == count - 1:
        return values
    spanned = np.column_stack([np.ones(count), values])
    if np.linalg.matrix_rank(spanned) <= given:
        raise PyglmrError("singular contrast matrix")
    return np.column_stack([values, np.linalg.qr(spanned, mode="complete").Q[:, given + 1 :]])


def choice_of(factor: Vector) -> Any:
    """The contrasts set on a factor, or else those that `options` gives for its kind."""
    own = own_contrasts(factor)
    return SETTINGS.contrasts[factor.ordered] if own is None else own


def _read_levels(n: Any) -> list[str]:
    given = unpack(n)
    is_count = len(given) == 1 and given.kind != "character"
    if not (given.data[0] if is_count else len(given)) > 1:
        raise PyglmrError("not enough degrees of freedom to define contrasts")
    if is_count:
        return [str(i + 1) for i in range(int(given.data[0]))]
    return [f"{level:g}" if isinstance(level, float) else str(level) for level in given.data]


def _as_matrix(result: Coding, levels: Sequence[str]) -> Any:
    """R labels the rows of all but polynomial contrasts, and columns that are not numbered."""
    rows = None if result.suffixes[0] == ".L" else levels
    return matrix(result.values(), rows, None if result.is_numbered else result.suffixes)


@mirrors("stats", "contr.treatment", in_formula=True)
def contr_treatment(n: VectorLike, base: int = 1) -> Any:
    """Contrasts that compare each level with a baseline: the default for unordered factors.

    Parameters
    ----------
    n
        The levels, or how many there are.
    base
        The position of the baseline, from 1.

    Returns
    -------
    DataFrame
        One row for each level, and one column fewer.

    Examples
    --------
    >>> r.contr_treatment(["a", "b", "c"], base=2)
         a    c
    a  1.0  0.0
    b  0.0  0.0
    c  0.0  1.0
    """
    levels = _read_levels(n)
    if not 1 <= base <= len(levels):
        raise PyglmrError(f"baseline group number out of range: {base}, of {len(levels)} levels")
    return _as_matrix(_treatment(levels, int(base) - 1), levels)


@mirrors("stats", "contr.SAS", in_formula=True)
def contr_sas(n: VectorLike) -> Any:
    """Contrasts that compare each of the levels `n`, or of that many, with the last."""
    return contr_treatment(n, len(_read_levels(n)))


@mirrors("stats", "contr.sum", in_formula=True)
def contr_sum(n: VectorLike) -> Any:
    """Contrasts that compare each level but the last with the mean of all levels.

    Parameters
    ----------
    n
        The levels, or how many there are.

    Returns
    -------
    DataFrame
        One row for each level, and one column fewer.

    Examples
    --------
    >>> r.contr_sum(3)
         0    1
    1  1.0  0.0
    2  0.0  1.0
    3 -1.0 -1.0
    """
    return _as_matrix(_sum(levels := _read_levels(n)), levels)


@mirrors("stats", "contr.helmert", in_formula=True)
def contr_helmert(n: VectorLike) -> Any:
    """Contrasts that compare each level with the mean of those before it.

    Parameters
    ----------
    n
        The levels, or how many there are.

    Returns
    -------
    DataFrame
        One row for each level, and one column fewer.

    Examples
    --------
    >>> r.contr_helmert(3)
         0    1
    1 -1.0 -1.0
    2  1.0 -1.0
    3  0.0  2.0
    """
    return _as_matrix(_helmert(levels := _read_levels(n)), levels)


@mirrors("stats", "contr.poly", in_formula=True)
def contr_poly(n: VectorLike, scores: VectorLike = None) -> Any:
    """Contrasts for a linear trend, a quadratic one and so on: the default for ordered factors.

    Parameters
    ----------
    n
        The levels, or how many there are.
    scores
        The number that each level stands for. By default they are evenly spaced.

    Returns
    -------
    DataFrame
        One row for each level, and orthonormal columns named .L, .Q, .C, ^4...

    Examples
    --------
    >>> r.contr_poly(4)
             .L   .Q        .C
    0 -0.670820  0.5 -0.223607
    1 -0.223607 -0.5  0.670820
    2  0.223607 -0.5 -0.670820
    3  0.670820  0.5  0.223607
    """
    levels = _read_levels(n)
    points = None if scores is None else unpack(scores).floats()
    if points is not None and len(points) != len(levels):
        raise PyglmrError("'scores' argument is of the wrong length")
    return _as_matrix(_polynomial(levels, points), levels)


def _require_factor(x: Any) -> tuple[Vector, pd.Index]:
    vector = as_logical_factor(unpack(x))
    if vector.levels is None:
        raise PyglmrError("contrasts apply only to factors")
    return vector, vector.levels


def as_logical_factor(vector: Vector) -> Vector:
    """A logical vector as the factor that a model makes of it; any other, unchanged."""
    if vector.kind != "logical":
        return vector
    codes = np.where(vector.missing, -1, vector.data)
    return replace(vector, data=codes, levels=_LOGICAL_LEVELS)


_LOGICAL_LEVELS = pd.Index(["FALSE", "TRUE"], dtype=object)


@mirrors("stats", "contrasts", in_formula=True)
def contrasts(x: VectorLike) -> Any:
    """Get the contrasts with which a model would code a factor.

    Parameters
    ----------
    x
        A factor, or logicals.

    Returns
    -------
    DataFrame
        The contrasts set on `x`, or else the default ones, with one row for each level.

    Examples
    --------
    >>> r.contrasts(r.factor(["low", "mid", "high"]))
          low  mid
    high  0.0  0.0
    low   1.0  0.0
    mid   0.0  1.0
    """
    vector, levels = _require_factor(x)
    choice = choice_of(vector)
    if isinstance(choice, str):
        return _as_matrix(coding(levels.tolist(), choice), levels.tolist())
    return as_kept(levels.tolist(), choice)


def as_kept(levels: Sequence[str], choice: ContrastsLike) -> Any:
    """Contrasts as a factor or a fit keeps them: a name, or a matrix whose rows are the levels."""
    result = coding(levels, choice)
    if isinstance(choice, str):
        return choice
    if result.suffixes[0] != ".L":
        return _as_matrix(result, levels)
    return matrix(result.values(), levels, result.suffixes)


@mirrors("stats", "contrasts<-", in_formula=True)
def set_contrasts(x: VectorLike, value: ContrastsLike) -> Any:
    """Give a factor its own contrasts, as `contrasts(x) <- value` does in R.

    Parameters
    ----------
    x
        A factor, or logicals. It is not modified.
    value
        A matrix with one row for each level, a function such as `contr_sum`, or a name such as
        "contr.sum". Too few columns are completed. None restores the default.

    Returns
    -------
    factor
        A copy of `x`, which models code with these contrasts.

    Examples
    --------
    >>> group = r.set_contrasts(r.factor(["a", "b", "c"]), "contr.sum")
    >>> r.contrasts(group)
         0    1
    a  1.0  0.0
    b  0.0  1.0
    c -1.0 -1.0
    """
    vector, levels = _require_factor(x)
    if value is not None:
        value = as_kept(levels.tolist(), value)
    return pack(
        replace(vector, levels=levels.rename(None if value is None else OwnContrasts(value)))
    )


_TAKING_ARGUMENTS: dict[str, Callable[..., Any]] = {
    "contr.treatment": contr_treatment,
    "contr.poly": contr_poly,
}


@mirrors("stats", "C", in_formula="levels")
def C(object: VectorLike, contr: ContrastsLike = None, **arguments: VectorLike) -> Any:
    """Choose a factor's contrasts inside a formula, as in `C(g, sum)`.

    Parameters
    ----------
    object
        A factor, or values to make one from.
    contr
        What `set_contrasts` takes. In a formula, also the bare words `treatment`, `sum`, `helmert`,
        `poly` and `SAS`.
    **arguments
        For the contrast function, as in `C(g, contr.treatment, base = 2)`.

    Returns
    -------
    factor
        `object`, with these contrasts.

    Examples
    --------
    >>> r.coef(r.lm("mpg ~ C(factor(am), sum)", data=r.data("mtcars")))
    (Intercept)            20.769838
    C(factor(am), sum)1    -3.622470
    dtype: float64
    """
    object = pack(make_factor(object))
    vector, levels = _require_factor(object)
    contr = SETTINGS.contrasts[vector.ordered] if contr is None else contr
    if arguments:
        if isinstance(contr, str):
            contr = _TAKING_ARGUMENTS.get(contr, contr)
        if not callable(contr):
            raise Unsupported(f"C() takes no '{next(iter(arguments))}' with these contrasts")
        contr = contr(levels.tolist(), **arguments)
    return set_contrasts(object, contr)
