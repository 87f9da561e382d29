"""Tables of counts, their margins and their proportions."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyglmr.base.argument_types import Argument, Subscript
from pyglmr.base.arithmetic.reductions import sum_
from pyglmr.base.factors import make_factor, recode_levels
from pyglmr.base.vectors.coercion import axis, coerce, na_mask, numeric, strings, texts
from pyglmr.base.vectors.containers import arguments, as_grid, entries, is_recursive
from pyglmr.core.argument_types import MatrixLike, VectorLike
from pyglmr.core.catalogue import exported, mirrors
from pyglmr.core.conditions import PyglmrError, match_arg, suggestion
from pyglmr.core.pairing import refuse_reordered
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Array, Vector, blank_missing

# A table this large comes from a continuous variable given by mistake, and takes gigabytes.
MOST_CELLS = 2**28


def cross(
    factors: Sequence[Vector], titles: Sequence[str | None], weights: Array | None = None
) -> Vector:
    """The table of factors of one length: counts, or sums of `weights`. Code -1 is left out."""
    axes = [factor.levels.rename(title) for factor, title in zip(factors, titles, strict=True)]  # type: ignore[union-attr]
    dim = tuple(map(len, axes))
    if math.prod(dim) >= MOST_CELLS:
        raise PyglmrError(
            f"attempt to make a table with >= 2^28 elements: the variables have "
            f"{' x '.join(map(str, dim))} distinct values; group them with cut()"
        )
    cells, stride = factors[0].data.astype(np.int64), dim[0]
    for factor, extent in zip(factors[1:], dim[1:], strict=True):
        cells += factor.data * np.int64(stride)
        stride *= extent
    for factor in factors:
        if factor.na is not None:
            cells[factor.na] = stride
    counts = np.bincount(cells, weights, stride + 1)[:stride]
    return Vector(counts, dim=dim, dimnames=tuple(axes), attributes={"class": "table"})


def _categories(value: Any, excluded: Vector | None, use_na: str) -> Vector:
    """A variable as a factor, in which NaN and NA are last levels if they are to be counted."""
    factor = make_factor(value)
    labels = axis(texts(factor.levels))
    dropped = np.zeros(len(factor), bool)
    if excluded is not None:
        kept = ~labels.isin(excluded.data[~excluded.missing])
        dropped = np.append(~kept, excluded.na is not None)[factor.data]
        labels = labels[kept]
        factor = recode_levels(factor, np.where(kept, kept.cumsum() - 1, -1), labels)
    if use_na == "no":
        return replace(factor, levels=labels)
    codes, absent = factor.data.astype(np.int64), factor.missing & ~dropped
    extra: list[str | None] = []
    source = unpack(value) if absent.any() else factor
    nan = absent & ~na_mask(source) if source.kind == "double" else np.zeros(len(factor), bool)
    for label, rows, always in (("NaN", nan, False), (None, absent & ~nan, use_na == "always")):
        if always or rows.any():
            codes[rows] = len(labels) + len(extra)
            extra.append(label)
    return Vector(codes, codes < 0, levels=axis([*labels, *extra]))


@mirrors(
    "base",
    "table",
    in_formula=True,
    returns="table",
    dots="labels",
    hints=("ignores names", "reads condition"),
)
def table(
    *args: Argument,
    exclude: Subscript = ...,
    useNA: str = "no",
    dnn: Subscript = ...,
    **named: VectorLike,
) -> Any:
    """Count each combination of values. Keywords, columns or `dnn` name the dimensions."""
    variables = arguments(args, named)
    if len(variables) == 1 and is_recursive(variables[0]):
        variables = entries(variables[0])
    if not variables:
        raise PyglmrError("nothing to tabulate")
    refuse_reordered({n or f"..{i}": one for i, (n, one) in enumerate(variables.items(), 1)})
    excluded = None if exclude is ... else coerce(unpack(exclude), "character")
    use_na = match_arg(useNA, ("no", "ifany", "always"), "useNA")
    if use_na == "no" and excluded is not None and excluded.na is None:
        use_na = "ifany"
    factors = [_categories(value, excluded, use_na) for value in variables]
    if len(lengths := dict.fromkeys(map(len, factors))) > 1:
        found = ", ".join(map(str, lengths))
        raise PyglmrError(f"all arguments must have the same length: got {found}")
    titles = (variables.names or []) if dnn is ... else strings(dnn)
    if len(titles) > len(factors):
        raise PyglmrError(f"'dnn' has {len(titles)} names for {len(factors)} variables")
    return pack(
        cross(factors, [*titles, *[None if dnn is None else ""] * (len(factors) - len(titles))])
    )


@mirrors("base", "as.table", in_formula=True)
def as_table(x: MatrixLike) -> Any:
    """Numbers as a table. A dimension without labels gets A, B, C..."""
    vector = unpack(x)
    dim = vector.dim or (len(vector),)
    given = vector.dimnames or ((vector.names,) if vector.dim is None else (None,) * len(dim))
    axes = tuple(
        axis([f"{chr(65 + i % 26)}{i // 26 or ''}" for i in range(extent)])
        if labels is None
        else labels
        for extent, labels in zip(dim, given, strict=True)
    )
    return pack(
        Vector(vector.data, vector.na, dim=dim, dimnames=axes, attributes={"class": "table"})
    )


def dimension_titles(grid: Vector) -> list[str]:
    labels = grid.dimnames or [None] * len(grid.dim or ())
    return ["" if each is None or each.name is None else str(each.name) for each in labels]


def dimensions(grid: Vector, margin: Any) -> list[int]:
    """The 0-based dimensions that `margin` gives by number or by name."""
    titles, wanted = dimension_titles(grid), unpack(margin)
    if wanted.kind == "character":
        for name in wanted.data:
            if name not in titles:
                raise PyglmrError(
                    f"not all elements of 'margin' are names of dimensions: '{name}'"
                    + suggestion(name, titles)
                )
        return [titles.index(name) for name in wanted.data]
    if not all(1 <= number <= len(titles) for number in wanted.data):
        raise PyglmrError(f"'margin' does not match dim(x): it must be within 1...{len(titles)}")
    return [int(number) - 1 for number in wanted.data]


def as_numeric_grid(x: Any) -> Vector:
    return numeric(as_grid(x), "invalid 'type' (character) of argument")


def _totals(grid: Vector, kept: list[int]) -> tuple[Array, Array | None]:
    """Sums over the other dimensions, which stay with extent 1, and where they are NA."""
    others = tuple(k for k in range(len(grid.dim or (0,))) if k not in kept)
    na: Any = (
        None if grid.na is None else Vector(grid.na, dim=grid.dim).grid().any(others, keepdims=True)
    )
    return grid.grid().sum(others, keepdims=True), na


@exported("prop_table")
@mirrors("base", "proportions", "prop.table", in_formula=True)
def proportions(x: MatrixLike, margin: VectorLike = None) -> Any:
    """Each cell over the total of the table, or of its row (`margin=1`) or column (2)."""
    grid = as_numeric_grid(x)
    totals, na = _totals(grid, dimensions(grid, margin))
    with np.errstate(invalid="ignore", divide="ignore"):
        shares = grid.grid() / totals
    mask = None if na is None else np.broadcast_to(na, shares.shape).ravel("F")
    return pack(grid.like(shares.ravel("F"), mask))


@exported("margin_table")
@mirrors("base", "marginSums", "margin.table", in_formula=True)
def margin_sums(x: MatrixLike, margin: VectorLike = None) -> Any:
    """The table summed over all its dimensions but `margin`."""
    grid = as_numeric_grid(x)
    if grid.dim is None:
        raise PyglmrError("'x' is not an array")
    if not (kept := dimensions(grid, margin)):
        return sum_(grid)
    totals, na = _totals(grid, kept)
    order = [*kept, *(k for k in range(len(grid.dim)) if k not in kept)]
    mask = None if na is None else na.transpose(order).ravel("F")
    return pack(
        Vector(
            blank_missing(totals.transpose(order).ravel("F"), mask),
            mask,
            dim=tuple(grid.dim[k] for k in kept),
            dimnames=grid.dimnames and tuple(grid.dimnames[k] for k in kept),
            attributes={name: held for name, held in grid.attributes.items() if name == "class"},
        )
    )
