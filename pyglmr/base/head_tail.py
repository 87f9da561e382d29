"""The first or last parts of a value."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.vectors.coercion import axis, bare
from pyglmr.base.vectors.containers import entries, is_recursive
from pyglmr.core.argument_types import RValue, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.lists import List
from pyglmr.core.nested import keep_matrices
from pyglmr.core.values import as_frame, is_frame, pack, unpack
from pyglmr.core.vector import Vector, is_unlabelled
from pyglmr.printing.text import align_texts


def _spans(n: Any, extents: tuple[int, ...], last: bool) -> tuple[slice, ...]:
    """What to keep of each dimension. A negative count is what to leave out; NA keeps all."""
    counts = unpack(n)
    if counts.kind not in ("integer", "double") or counts.missing.all():
        raise PyglmrError(f"invalid 'n' - must contain at least one non-missing element, got {n!r}")
    if len(counts) > len(extents):
        raise PyglmrError(f"invalid 'n' - length(n) must be <= {len(extents)}, got {len(counts)}")
    spans = [slice(None)] * len(extents)
    for k, (count, extent) in enumerate(zip(counts.floats().tolist(), extents, strict=False)):
        if not np.isnan(count):
            kept = int(min(count, extent) if count >= 0 else max(extent + count, 0))
            spans[k] = slice(extent - kept, extent) if last else slice(kept)
    return tuple(spans)


def _take_grid_end(
    vector: Vector, dim: tuple[int, ...], spans: tuple[slice, ...], numbered: bool
) -> Any:
    positions = np.arange(len(vector)).reshape(dim, order="F")[spans]
    axes = [
        a if a is None else a[span]
        for a, span in zip(vector.dimnames or [None] * len(dim), spans, strict=True)
    ]
    if numbered and len(dim) > 1:
        for k, span in enumerate(spans):
            if axes[k] is None and (span.start or (k == 0 and span.start is not None)):
                template = ("[{},]", "[,{}]", "{}")[min(k, 2)]
                labels = [template.format(i + 1) for i in range(span.start, span.stop)]
                axes[k] = axis(align_texts(labels, "right") if k < 2 else labels)
    classed = {name: held for name, held in vector.attributes.items() if name == "class"}
    part = vector.take(positions.ravel("F"))
    return pack(
        replace(part, index=None, dim=positions.shape, dimnames=tuple(axes), attributes=classed)
    )


def _take_end(x: Any, n: Any, last: bool, numbered: bool = False) -> Any:
    if x is None:
        return None
    if is_frame(x):
        table = as_frame(x)
        return keep_matrices(table.iloc[_spans(n, table.shape, last)], table)
    if is_recursive(x):
        items = entries(x)
        (span,) = _spans(n, (len(items),), last)
        return List(items[span], items.names and items.names[span])
    if isinstance(x, pd.Series) and not x.attrs:
        part = x.iloc[_spans(n, x.shape, last)[0]]
        # The end of pandas' default axis must not turn into names.
        return part.reset_index(drop=True) if x.name is None and is_unlabelled(x.index) else part
    vector = unpack(x)
    if vector.dim is not None:
        return _take_grid_end(vector, vector.dim, _spans(n, vector.dim, last), numbered)
    (span,) = _spans(n, (len(vector),), last)
    part = vector.take(np.arange(*span.indices(len(vector))))
    return pack(replace(part, attributes=bare(part).attributes))


@mirrors("utils", "head", in_formula=True)
def head(x: RValue, n: VectorLike = 6) -> Any:
    """The first `n` items or rows, or all but the last `-n`. A second count is for columns."""
    return _take_end(x, n, last=False)


@mirrors("utils", "tail", in_formula=True)
def tail(x: RValue, n: VectorLike = 6, keepnums: bool = True) -> Any:
    """The last `n` items or rows. A matrix without labels keeps its rows' numbers."""
    return _take_end(x, n, last=True, numbered=keepnums)
