"""R's `summary` of plain values. A model's folder registers its own."""

from __future__ import annotations

import math
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.arithmetic.quantile_types import quantiles
from pyglmr.base.arithmetic.reductions import average, drop_missing
from pyglmr.base.strings.characters import objects
from pyglmr.base.summary_text import TableSummary, summary_cells
from pyglmr.base.vectors.as_is import mode
from pyglmr.base.vectors.classes import classes
from pyglmr.base.vectors.coercion import axis, bare, texts
from pyglmr.base.vectors.containers import entries, is_recursive
from pyglmr.base.vectors.names_dims import length
from pyglmr.core.argument_types import RValue
from pyglmr.core.attributes import SUBCLASS
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported
from pyglmr.core.generics import generic
from pyglmr.core.result import Result
from pyglmr.core.times import time_class
from pyglmr.core.values import as_frame, is_atomic, is_frame, pack, unpack
from pyglmr.core.vector import Integer, Vector
from pyglmr.printing.frames import is_list_column
from pyglmr.printing.items import label_texts
from pyglmr.printing.rounding import to_significant
from pyglmr.printing.style import marked
from pyglmr.printing.text import align_texts, display_width, justify_texts

_STATISTICS = ["Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max."]
_QUARTERS = np.linspace(0, 1, 5)
_DESCRIPTION = ["Length", "Class", "Mode"]
_SUMMARY = {"class": "summaryDefault"}
# A frame's summary first rounds to this many digits, which hides the noise in a mean.
_FRAME_DIGITS = 12


@mirrors("base", "summary", in_formula=True)
@generic
def summary(
    object: RValue,
    maxsum: int | None = None,
    digits: int | None = None,
    quantile_type: int = 7,
    *,
    dispersion: float | None = None,
    correlation: bool = False,
) -> Any:
    """Summarise a model, a vector, a frame or a table, as R does.

    Parameters
    ----------
    object
        The value to summarise.
    maxsum
        The most levels of a factor to list.
    digits
        The significant digits of the numbers.
    quantile_type
        The rule for the quartiles: see `quantile`.
    dispersion
        For a glm, a known dispersion to use in place of the family's.
    correlation
        For a glm or a linear model, whether to give the correlations of the estimates.

    Returns
    -------
    Result, Series or DataFrame
        A value that prints R's text. A model's has R's fields, such as `coefficients` (estimates,
        errors and tests), `dispersion` or `r_squared`. A vector's is indexed by name, as in
        `summary(x)["Mean"]`.

    Examples
    --------
    >>> m = r.glm("am ~ wt", "binomial", r.data("mtcars"))
    >>> r.summary(m).coefficients.round(3)
                 Estimate  Std. Error  z value  Pr(>|z|)
    (Intercept)    12.040       4.510    2.670     0.008
    wt             -4.024       1.436   -2.801     0.005
    """
    if dispersion is not None or correlation:
        raise Unsupported("'dispersion' and 'correlation' are for the summary of a model")
    if is_frame(object):
        table = as_frame(object)
        columns = [column for _, column in table.items()]
        return _summarise_columns(
            columns, label_texts(table.columns), maxsum, digits, quantile_type
        )
    if getattr(object, "s4_package", None):
        return marked(pack(_describe_vector(1, classes(object)[0], "S4")))
    if is_recursive(object):
        return _summarise_list(object)
    if object is None:
        return marked(pack(_describe_vector(0, "NULL", "NULL")))
    vector = unpack(object)
    if vector.attributes.get("class") in ("table", "xtabs"):
        return _summarise_table(vector)
    if vector.dim is not None and len(vector.dim) == 2:
        height, breadth = vector.dim
        labels = vector.dimnames and vector.dimnames[1]
        names = [f"V{j + 1}" for j in range(breadth)] if labels is None else label_texts(labels)
        parts = [bare(vector).take(np.arange(j * height, (j + 1) * height)) for j in range(breadth)]
        return _summarise_columns(parts, names, maxsum, digits, quantile_type)
    result = _summarise_vector(vector, maxsum or 100, digits, quantile_type)
    # Its attributes are set apart, so that a date's quartiles keep their fractions of a day.
    return marked(pack(Vector(result.data, result.na, result.index)), **result.attributes)


def _describe_vector(count: int, r_class: str, r_mode: str) -> Vector:
    return Vector(
        objects([str(count), r_class, r_mode]), index=axis(_DESCRIPTION), attributes=_SUMMARY
    )


def _summarise_vector(
    vector: Vector, maxsum: int, digits: int | None, quantile_type: int
) -> Vector:
    if vector.kind == "factor":
        return _summarise_factor(vector, int(maxsum))
    if vector.kind == "character":
        return _describe_vector(len(vector), "character", "character")
    known = drop_missing(vector)
    absent = len(vector) - len(known)
    if vector.kind == "logical":
        true = np.count_nonzero(known.data)
        counts = {"FALSE": len(known) - true, "TRUE": true, "NA's": absent}
        cells = {"Mode": "logical"} | {name: str(count) for name, count in counts.items() if count}
        return Vector(objects(list(cells.values())), index=axis(list(cells)), attributes=_SUMMARY)
    numbers = known.floats()
    quartiles = quantiles(numbers, _QUARTERS, quantile_type) if len(known) else np.full(5, np.nan)
    values = np.insert(quartiles, 3, average(numbers))
    values = values if digits is None else to_significant(values, digits)
    na = (np.arange(7) != 3) & (np.arange(7) < 6) & (len(known) == 0)
    if time_class(vector):
        marks = vector.attributes | {SUBCLASS: "summaryDefault"}
        marks |= {"NAs": Integer(absent)} if absent else {}
        return Vector(values, na[:6], axis(_STATISTICS), attributes=marks)
    count = 7 if absent else 6
    names = axis([*_STATISTICS, "NA's"][:count])
    return Vector(np.append(values, absent)[:count], na[:count], names, attributes=_SUMMARY)


def _summarise_factor(vector: Vector, maxsum: int) -> Vector:
    labels = texts(vector.levels)
    every = np.bincount(np.add(vector.data, 1, dtype=np.int64), minlength=len(labels) + 1)
    absent, counts = every[0], every[1:]
    if len(labels) > (room := maxsum - bool(absent)):
        kept = np.argsort(-counts, kind="stable")[: max(room - 1, 0)]
        labels = np.append(labels[kept], "(Other)")
        counts = np.append(counts[kept], counts.sum() - counts[kept].sum())
    if absent:
        labels, counts = np.append(labels, "NA's"), np.append(counts, absent)
    return Vector(counts, index=axis(labels))


def _summarise_columns(
    columns: list[Any], names: list[str], maxsum: int | None, digits: int | None, quantile_type: int
) -> Any:
    blocks, heads = [], []
    for column, name in zip(columns, names, strict=True):
        if isinstance(column, pd.Series) and is_list_column(column):
            raise Unsupported(f"summary of the column '{name}', which holds lists")
        result = _summarise_vector(unpack(column), maxsum or 7, _FRAME_DIGITS, quantile_type)
        labels, cells = summary_cells(result, digits)
        labels = justify_texts(labels)
        blocks.append([f"{label}:{cell}  " for label, cell in zip(labels, cells, strict=True)])
        margin = display_width(labels[0]) if labels else 0
        heads.append(" " * math.floor(margin - display_width(name) / 2) + name)
    height = max(map(len, blocks), default=0)
    data = objects([cell for block in blocks for cell in block + [""] * (height - len(block))])
    axes = (axis([""] * height), axis(heads))
    grid = Vector(
        data, data == "", dim=(height, len(blocks)), dimnames=axes, attributes={"class": "table"}
    )
    return marked(pack(grid))


def _summarise_list(value: Any) -> Any:
    items = entries(value)
    sizes = align_texts([str(length(item)) for item in items], "right")
    kinds = [classes(item)[0] if _is_classed(item) else "-none-" for item in items]
    data = objects([*sizes, *kinds, *map(mode, items)])
    axes = (None if items.names is None else axis(items.names), axis(_DESCRIPTION))
    return marked(pack(Vector(data, dim=(len(items), 3), dimnames=axes, attributes=_SUMMARY)))


def _is_classed(value: Any) -> bool:
    if is_atomic(value):
        vector = unpack(value)
        return vector.levels is not None or "class" in vector.attributes
    return is_frame(value) or isinstance(value, Result)


def _summarise_table(vector: Vector) -> TableSummary:
    from scipy.special import chdtrc

    counts = vector.floats().reshape(vector.dim or -1, order="F")
    every, cases = range(counts.ndim), counts.sum()
    sizes = Integer(counts.ndim), Integer(cases) if vector.kind == "integer" else float(cases)
    call = vector.attributes.get("call")
    if counts.ndim == 1:
        return TableSummary(*sizes, call=call)
    margins = [counts.sum(tuple(j for j in every if j != k), keepdims=True) / cases for k in every]
    expected = cases * reduce(np.multiply, margins)
    with np.errstate(invalid="ignore"):
        statistic = float(((counts - expected) ** 2 / expected).sum())
    df = float(counts.size - 1 - sum(extent - 1 for extent in counts.shape))
    return TableSummary(
        *sizes,
        statistic,
        df,
        bool((expected >= 5).all()),
        float(chdtrc(df, statistic)) if df else float(statistic == 0),
        call,
    )
