"""R's `structure`, which is how `dput` writes data into a script."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.argument_types import TextLike
from pyglmr.base.vectors.attributes import set_attr
from pyglmr.base.vectors.classes import classes, set_class
from pyglmr.base.vectors.coercion import as_axis, coerce, strings
from pyglmr.base.vectors.containers import build_frame, entries
from pyglmr.core.argument_types import RValue
from pyglmr.core.attributes import SUBCLASS
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.times import UNITS
from pyglmr.core.values import is_atomic, is_frame, pack, unpack
from pyglmr.core.vector import row_numbers

# The names that `dput` gave these attributes before R 4.0.
_OLD_NAMES = {".Names": "names", ".Label": "levels", ".Dim": "dim", ".Dimnames": "dimnames"}
_FRAMES = (["data.frame"], ["tbl_df", "tbl", "data.frame"])
_FACTORS = (["factor"], ["ordered", "factor"])
_TIMES = (["Date"], ["POSIXct", "POSIXt"], ["difftime"])
_CLASSES: tuple[list[str], ...] = (
    *_FRAMES,
    *_FACTORS,
    *_TIMES,
    ["table"],
    ["numeric"],
    ["character"],
    [],
)


@mirrors("base", "structure", dots="labels", hints=("keeps arguments",))
def structure(data: RValue, /, *, class_: TextLike | None = None, **attributes: RValue) -> Any:
    """Give `data` attributes, such as `names`, `dim` or `levels`.

    `class_` may make it a data frame, a tibble, a factor, a table, a date, a time or a duration.
    """
    wanted = strings(class_)
    if wanted not in _CLASSES:
        raise Unsupported(f"classes of one's own, such as {wanted[0]!r}")
    given = {_OLD_NAMES.get(name, name): value for name, value in attributes.items()}
    if wanted in _FRAMES:
        frame = _make_frame(data, given.pop("names", None), given.pop("row.names", None))
        frame.attrs = {SUBCLASS: "tbl_df"} if "tbl_df" in wanted else {}
        data = frame
    elif wanted in _FACTORS:
        data = _make_factor(data, given.pop("levels", None), "ordered" in wanted)
    elif wanted in _TIMES:
        data = _make_times(data, wanted[0], given.pop("tzone", None), given.pop("units", None))
    for name in sorted(given, key=lambda name: name != "dim"):
        if name != "names" and not (is_atomic(data) or is_frame(data)):
            raise Unsupported(f"the attribute '{name}' of a list")
        data = set_attr(data, name, given[name])
    if wanted == ["table"]:
        return pack(replace(unpack(data), attributes={"class": "table"}))
    return set_class(data, wanted) if wanted and tuple(wanted) != classes(data) else data


def _make_frame(data: Any, names: Any, row_names: Any) -> pd.DataFrame:
    items = entries(data)
    if not all(is_atomic(one) and unpack(one).dim is None for one in items):
        raise Unsupported("a list or a matrix as one column of a frame")
    columns, rows = [unpack(one) for one in items], unpack(row_names)
    # `c(NA, -5L)` stands for five rows with no names.
    if len(rows) == 2 and rows.kind != "character" and rows.missing[0]:
        index = row_numbers(abs(int(rows.data[1])))
    elif rows.kind == "character":
        index = as_axis(rows)
    else:
        index = pd.Index(coerce(rows, "integer").data)
    return build_frame(columns, strings(names) or items.names or [], index)


def _make_factor(data: Any, levels: Any, ordered: bool) -> Any:
    if unpack(data).kind == "character" or levels is None:
        raise PyglmrError('adding class "factor" to an invalid object: give codes and `levels`')
    codes, labels = coerce(unpack(data), "integer"), as_axis(levels)
    places = np.where(codes.missing, -1, codes.data - 1)
    if len(strays := codes.data[~codes.missing & ((places < 0) | (places >= len(labels)))]):
        raise PyglmrError(f"malformed factor: the code {strays[0]} has no level")
    return pack(replace(codes, data=places, levels=labels, ordered=ordered))


def _make_times(data: Any, r_class: str, zone: Any, units: Any) -> Any:
    marks = {"class": r_class}
    if r_class == "POSIXct" and any(strings(zone)):
        marks["tzone"] = strings(zone)[0]
    if r_class == "difftime":
        if units not in UNITS:
            raise PyglmrError(f"invalid units specified: give one of {', '.join(UNITS)}")
        marks["units"] = units
    return pack(replace(coerce(unpack(data), "double"), attributes=marks))
