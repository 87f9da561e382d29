"""New values in the form that they had in training, and the comparison of the two."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from pyglmr.base.factors import drop_unused_levels, make_factor, recode_levels
from pyglmr.base.vectors.coercion import coerce
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.times import seconds_in_unit, time_attributes, time_class
from pyglmr.core.vector import Vector

# From this size on, R may write a double otherwise than an integer: 1e+05 and 100000.
_LEAST_SCIENTIFIC = 100_000


def in_trained_unit(new: Vector, trained: Vector) -> Vector:
    """Times in the unit of training. New times that all fall at midnight would count in days."""
    has, had = time_class(new), time_class(trained)
    if has is None or had is None or (has == "difftime") != (had == "difftime"):
        return new
    zones = {vector.attributes.get("tzone") or None for vector in (new, trained)}
    if None in zones and (zone := zones - {None, "UTC"}):
        raise PyglmrError(
            f"either the training times or the new ones are in the zone {zone.pop()}, and the "
            "others have none: give them one with .dt.tz_localize()"
        )
    if seconds_in_unit(new) == seconds_in_unit(trained):
        return new
    data = new.floats() * seconds_in_unit(new) / seconds_in_unit(trained)
    return replace(new, data=data, attributes=time_attributes(trained))


def with_trained_levels(new: Vector, trained: Vector) -> Vector:
    """A factor has its training levels first, and then any new ones. Text stays text."""
    if trained.kind == "character" and new.kind == "factor":
        return coerce(new, "character")
    if trained.levels is None or new.kind not in ("factor", "character"):
        return new
    if new.levels is not None and new.levels.equals(trained.levels):
        return new if new.ordered == trained.ordered else replace(new, ordered=trained.ordered)
    used = drop_unused_levels(make_factor(new))
    assert used.levels is not None
    levels = trained.levels.append(used.levels[~used.levels.isin(trained.levels)])
    return recode_levels(used, levels.get_indexer(used.levels), levels, trained.ordered)


def in_trained_notation(new: Vector, trained: Vector) -> Vector:
    """Whole numbers of the type that they had, so that they give the same labels."""
    if {new.kind, trained.kind} != {"integer", "double"} or new.attributes:
        return new
    known = new.floats()[~new.missing]
    if not (np.abs(known) >= _LEAST_SCIENTIFIC).any() or not np.isfinite(known).all():
        return new
    if trained.kind == "double":
        return new.like(new.floats(), new.na)
    if (known % 1).any():
        return new
    return new.like(np.nan_to_num(new.data).astype(np.int64), new.missing)


def stack_rows(top: Vector, bottom: Vector) -> Vector:
    """The rows of one vector or matrix, then those of another of its kind."""
    if "character" in (top.kind, bottom.kind) or "factor" in (top.kind, bottom.kind):
        top = coerce(top, "character")
        stacked = _concatenate_rows(top, coerce(bottom, "character"))
        return stacked if bottom.levels is None else with_trained_levels(stacked, bottom)
    if top.kind != bottom.kind:
        top, bottom = (one.like(one.floats(), one.na) for one in (top, bottom))
    return _concatenate_rows(top, bottom)


def _concatenate_rows(top: Vector, bottom: Vector) -> Vector:
    grid = np.concatenate([top.grid(), bottom.grid()])
    na = None
    if top.na is not None or bottom.na is not None:
        masks = [one.missing.reshape(one.dim or -1, order="F") for one in (top, bottom)]
        na = np.concatenate(masks).ravel("F")
    dim = grid.shape if bottom.dim else None
    dimnames = bottom.dimnames and (None, *bottom.dimnames[1:])
    return Vector(grid.ravel("F"), na, dim=dim, dimnames=dimnames, attributes=bottom.attributes)


def same_items(ours: Vector, theirs: Vector) -> bool:
    """Whether two vectors hold the same labels, or the same numbers but for rounding."""
    if len(ours) != len(theirs):
        return False
    if {ours.kind, theirs.kind} & {"character", "factor"}:
        ours, theirs = coerce(ours, "character"), coerce(theirs, "character")
        return bool((ours.data == theirs.data).all() and (ours.missing == theirs.missing).all())
    numbers = in_trained_unit(ours, theirs).floats()
    floor = 1e-14 * np.abs(numbers[np.isfinite(numbers)]).max(initial=0)
    return bool(np.allclose(numbers, theirs.floats(), rtol=1e-12, atol=floor, equal_nan=True))
