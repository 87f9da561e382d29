"""Numbers sorted into intervals."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

import numpy as np

from pyglmr.base.dates.calendars import calendar_breaks, date_vector, local_days
from pyglmr.base.dates.dates import as_class_of
from pyglmr.base.factors import set_levels
from pyglmr.base.vectors.as_is import strip_attributes
from pyglmr.base.vectors.coercion import axis, numeric, refuse_null, size
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.values import pack, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.printing.items import is_duration, is_time, item_texts
from pyglmr.printing.numbers import with_decimal_mark

# Up to this many breaks, comparing with each beats a binary search.
_FEW_BREAKS = 20


def _count_breaks_below(breaks: Array, x: Array, reaching: bool) -> Array:
    """How many breaks lie below each number, or at it if `reaching` counts."""
    if len(breaks) > _FEW_BREAKS:
        return np.searchsorted(breaks, x, "right" if reaching else "left")
    counts = np.zeros(len(x), np.int8)
    for limit in breaks:
        counts += x >= limit if reaching else x > limit
    return counts


def _even_breaks(x: Array, count: int) -> Array:
    """R moves the outer breaks out by a thousandth of the range."""
    if count < 2:
        raise PyglmrError("invalid number of intervals")
    if not np.isfinite(known := x[~np.isnan(x)]).all() or not len(known):
        raise PyglmrError("'from' must be a finite number: give the breaks themselves")
    low, high = known.min(), known.max()
    margin = (high - low or abs(low) or 1) / 1000
    if low == high:
        return np.linspace(low - margin, high + margin, count + 1)
    breaks = np.linspace(low, high, count + 1)
    breaks[[0, -1]] = low - margin, high + margin
    return breaks


def _interval_labels(breaks: Array, digits: int, right: bool, include_lowest: bool) -> list[str]:
    # R pads Inf with a space when -Inf is a limit too.
    special = {np.inf: " Inf" if breaks[0] == -np.inf else "Inf", -np.inf: "-Inf"}
    for precision in range(digits, max(12, digits) + 1):
        ends = [
            special.get(end) or with_decimal_mark(f"{end + 0.0:.{precision}g}") for end in breaks
        ]
        if len(set(ends)) == len(ends):
            break
    else:
        return [f"Range_{number}" for number in range(1, len(breaks))]
    labels = [f"({a},{b}]" if right else f"[{a},{b})" for a, b in pairwise(ends)]
    if include_lowest:
        closed = 0 if right else -1
        labels[closed] = f"[{labels[closed][1:-1]}]"
    return labels


def _date_breaks(
    vector: Vector, breaks: Vector, right: bool, start_on_monday: bool
) -> tuple[Vector, Array, Array]:
    """The dates to cut, the limits of the intervals, and their labels, which are their starts."""
    if len(breaks) == 1 and breaks.kind == "character":
        if right:
            raise Unsupported("right = TRUE in a cut of dates by a period")
        vector = vector.like(local_days(vector), vector.na)
        breaks = date_vector(calendar_breaks(vector.data, breaks.data[0], start_on_monday))
    elif not is_time(breaks):
        raise Unsupported("a cut of dates into a number of intervals: give dates, or a period")
    else:
        breaks = as_class_of(vector, breaks)
    limits = np.sort(breaks.data[~breaks.missing])
    return vector, limits, item_texts(Vector(limits[:-1], attributes=breaks.attributes))


@mirrors("base", "cut", in_formula="levels", elementwise="classed", hints=("in order",))
def cut(
    x: VectorLike,
    breaks: VectorLike,
    labels: VectorLike = None,
    include_lowest: bool = False,
    right: bool | None = None,
    dig_lab: int = 3,
    ordered_result: bool = False,
    *,
    start_on_monday: bool = True,
) -> Any:
    """The factor of the interval in which each number falls. `breaks` may be a count of them.

    Dates are cut at other dates, or by a period such as "month" or "2 weeks". Intervals are
    closed on the `right` for numbers, and on the left for dates.
    """
    if (vector := numeric(x, "'x' must be numeric")).kind == "logical" or is_duration(vector):
        raise PyglmrError("'x' must be numeric: convert logicals and durations with as_numeric()")
    if is_time(vector):
        vector, breaks, starts = _date_breaks(vector, unpack(breaks), bool(right), start_on_monday)
        labels = starts if labels is None else labels
    elif right is None:
        right = True
    data, limits = vector.floats(), numeric(breaks, "'breaks' must be numeric").floats()
    if len(limits) < 2:
        limits = _even_breaks(data, size(breaks, "breaks"))
    limits = np.sort(limits[~np.isnan(limits)])
    if len(repeated := limits[1:][limits[1:] == limits[:-1]]):
        raise PyglmrError(f"'breaks' are not unique: {repeated[0]:g} comes twice")
    count = len(limits) - 1
    codes = _count_breaks_below(limits, data, not right) - 1
    if include_lowest:
        codes[data == limits[0 if right else -1]] = 0 if right else count - 1
    codes[codes == count] = -1
    result = strip_attributes(vector.like(codes))
    result.na = lost if (lost := codes < 0).any() else None
    if labels is False:
        return pack(result.like(codes.astype(np.int64) + 1, result.na))
    if labels is not None and len(unpack(labels)) != count:
        raise PyglmrError(
            f"number of intervals and length of 'labels' differ: {count} and {len(unpack(labels))}"
        )
    result.levels = axis(_interval_labels(limits, int(dig_lab), bool(right), include_lowest))
    result.ordered = ordered_result
    return pack(result) if labels is None else set_levels(result, labels)


@mirrors("base", "findInterval", in_formula=True)
def find_interval(
    x: VectorLike,
    vec: VectorLike,
    rightmost_closed: bool = False,
    all_inside: bool = False,
    left_open: bool = False,
) -> Any:
    """For each number of `x`, how many of the sorted limits `vec` lie at or below it.

    `left_open` counts only those below, `rightmost_closed` keeps the last limit in the last
    interval, and `all_inside` puts the numbers beyond the limits in the outer intervals.
    """
    vector, limits = (
        numeric(x, "'x' must be numeric"),
        numeric(vec, "'vec' must be numeric").floats(),
    )
    if np.isnan(limits).any() or (limits[1:] < limits[:-1]).any():
        raise PyglmrError("'vec' must be sorted non-decreasingly and not contain NAs")
    data = vector.floats()
    found = _count_breaks_below(limits, data, not left_open).astype(np.int64)
    if rightmost_closed and len(limits):
        found[data == limits[0 if left_open else -1]] = 1 if left_open else len(limits) - 1
    if all_inside:
        found = found.clip(1, len(limits) - 1)
    return pack(strip_attributes(vector.like(found, vector.missing)))


@mirrors("base", "tabulate", in_formula=True)
def tabulate(bin: VectorLike, nbins: int | None = None) -> Any:
    """How often each whole number from 1 to `nbins` occurs."""
    refuse_null(bin, "'bin' must be numeric or a factor")
    vector = unpack(bin)
    numbers = vector.data.astype(np.int64) + 1 if vector.levels is not None else vector.floats()
    numbers = numbers[numbers >= 1].astype(np.int64)
    count = int(numbers.max(initial=1)) if nbins is None else size(nbins, "nbins")
    if nbins is None and vector.levels is not None:
        count = len(vector.levels)
    return np.bincount(numbers[numbers <= count] - 1, minlength=count)
