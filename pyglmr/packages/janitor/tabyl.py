"""janitor's `tabyl`, and the totals and percentages that adorn one."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.arithmetic.maths import round_
from pyglmr.base.factors import make_factor
from pyglmr.base.vectors.coercion import bare, pick_items, strings, texts
from pyglmr.core.argument_types import FrameLike, VectorLike
from pyglmr.core.attributes import SUBCLASS, as_attrs, from_attrs
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg
from pyglmr.core.lists import List
from pyglmr.core.result import lines
from pyglmr.core.values import as_frame, frame, is_frame, nullable, pack, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.packages.argument_types import ColumnsLike
from pyglmr.packages.dplyr.columns import pull
from pyglmr.packages.dplyr.verbs import select
from pyglmr.printing.frames import frame_lines
from pyglmr.printing.items import item_texts
from pyglmr.printing.style import Style


def _list_values(column: Vector) -> tuple[Vector, Array]:
    """Each level or distinct value in order, NA being last, and each row's place among them."""
    groups = make_factor(column)
    count = len(texts(groups.levels))
    places = np.where(groups.missing, count, groups.data)
    if column.levels is not None:
        values = Vector(np.arange(count), levels=column.levels, ordered=column.ordered)
    else:
        values = bare(column).take(np.unique(places, return_index=True)[1][:count])
    return pick_items(values, np.r_[:count, [-1] * bool(groups.missing.any())].astype(int)), places


def _mark(columns: dict[str, Any], attributes: dict[str, Any]) -> pd.DataFrame:
    table = frame(columns)
    table.attrs = as_attrs(attributes) | {SUBCLASS: "tabyl"}
    return table


@mirrors("janitor", "tabyl")
def tabyl(dat: FrameLike, /, *variables: ColumnsLike) -> pd.DataFrame:
    """Count the rows of a frame by one column, with their shares, or cross two columns."""
    if not is_frame(dat) or len(variables) not in (1, 2):
        raise Unsupported("tabyl takes a frame, and one or two of its columns")
    names = [str(select(as_frame(dat), one).columns[-1]) for one in variables]
    (values, rows), *others = (_list_values(unpack(pull(dat, name))) for name in names)
    if not others:
        n = np.bincount(rows, minlength=len(values))
        if values.kind == "character":
            # A count by one column is dplyr's, which sorts text by its code points.
            known = np.flatnonzero(~values.missing)
            order = np.r_[known[np.argsort(values.data[known])], np.flatnonzero(values.missing)]
            values, n = values.take(order), n[order]
        counts = {"n": n, "percent": n / n.sum()}
        if values.missing.any():
            counts["valid_percent"] = nullable(np.r_[n[:-1] / n[:-1].sum(), np.nan])
        attributes: dict[str, Any] = {"tabyl_type": "one_way"}
    else:
        ((titles, across),) = others
        labels = [text or "emptystring_" for text in item_texts(titles, na="NA_")]
        cells = np.zeros((len(titles), len(values)))
        np.add.at(cells, (across, rows), 1)
        counts = dict(zip(labels, cells, strict=True))
        attributes = {"tabyl_type": "two_way", "var_names": List(names, ["row", "col"])}
    if names[0] in counts:
        raise Unsupported(f"tabyl of a column named '{names[0]}', as one of the result's is")
    columns = {names[0]: pack(values), **counts}
    return _mark(columns, {"core": frame(columns), **attributes})


def _read_tabyl(dat: pd.DataFrame, function: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The columns and the attributes."""
    attributes = from_attrs(as_frame(dat).attrs)
    if attributes.pop(SUBCLASS, None) != "tabyl" or "core" not in attributes:
        raise Unsupported(f"{function} takes a table that `tabyl` made")
    if len(dat) != len(attributes["core"]) + ("row" in strings(attributes.get("totals"))):
        raise Unsupported(f"{function} of a tabyl whose rows have changed")
    return {str(name): column.array for name, column in dat.items()}, attributes


def _read_numbers(columns: dict[str, Any]) -> Array:
    vectors = [unpack(column) for column in list(columns.values())[1:]]
    if any(one.kind not in ("integer", "double") for one in vectors):
        raise PyglmrError("at least one targeted column must be of class numeric.")
    return np.column_stack([one.floats() for one in vectors])


@mirrors("janitor", "adorn_totals")
def adorn_totals(dat: pd.DataFrame, where: VectorLike = "row") -> pd.DataFrame:
    """Add to a tabyl a "row" of totals, a "col" of them, or "both"."""
    columns, attributes = _read_tabyl(dat, "adorn_totals")
    sides = [match_arg(one, ("row", "col", "both"), "where") for one in strings(where)]
    sides = ["row", "col"] if "both" in sides else sides
    if "totals" in attributes:
        raise Unsupported('adorn_totals twice: ask for "both" at once')
    cells, (first, *names) = _read_numbers(columns), columns
    if "row" in sides:
        labels = unpack(columns[first])
        columns[first] = pd.array([*np.where(labels.missing, None, item_texts(labels)), "Total"])  # type: ignore[call-overload]
        if labels.levels is not None:
            columns[first] = pd.Categorical(columns[first], [*labels.levels, "Total"])
        cells = np.vstack([cells, np.nansum(cells, axis=0)])
        for name, column in zip(names, cells.T, strict=True):
            is_count = unpack(columns[name]).kind == "integer"
            columns[name] = column.astype(int) if is_count else nullable(column)
    if "col" in sides:
        columns["Total"] = np.nansum(cells, axis=1)
    return _mark(columns, attributes | {"totals": np.array(sides, object)})


@mirrors("janitor", "adorn_percentages")
def adorn_percentages(dat: pd.DataFrame, denominator: str = "row") -> pd.DataFrame:
    """Turn the counts of a two-way tabyl into shares of their "row", their "col" or "all"."""
    columns, attributes = _read_tabyl(dat, "adorn_percentages")
    along = {"row": 1, "col": 0, "all": None}[
        match_arg(denominator, ("row", "col", "all"), "denominator")
    ]
    if attributes["tabyl_type"] != "two_way":
        raise Unsupported("adorn_percentages of a one-way tabyl, which has its shares")
    cells, totals = _read_numbers(columns), strings(attributes.get("totals"))
    counted = cells.copy()
    counted[-1] *= along == 1 or "row" not in totals
    counted[:, -1] *= along == 0 or "col" not in totals
    with np.errstate(invalid="ignore"):
        shares = cells / counted.sum(axis=along, keepdims=True)
    return _mark(columns | dict(zip(list(columns)[1:], shares.T, strict=True)), attributes)


@mirrors("janitor", "adorn_pct_formatting")
def adorn_pct_formatting(dat: pd.DataFrame, digits: int = 1) -> pd.DataFrame:
    """Write the shares of a tabyl as percentages with `digits` decimals."""
    columns, attributes = _read_tabyl(dat, "adorn_pct_formatting")
    pairs = list(zip(list(columns)[1:], _read_numbers(columns).T, strict=True))
    for name, shares in pairs[attributes["tabyl_type"] == "one_way" :]:
        percents = unpack(round_(100 * shares, digits)).floats()
        written = ["-" if np.isnan(one) else f"{one:.{int(digits)}f}%" for one in percents]
        columns[name] = np.array(written, object)
    return _mark(columns, attributes)


@lines.register("tabyl")
def _tabyl_lines(table: pd.DataFrame, **options: Any) -> list[str]:
    return frame_lines(table, Style.of({"row_names": False} | options))
