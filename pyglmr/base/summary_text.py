"""The text of the summaries of plain values."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from pyglmr.base.strings.characters import objects
from pyglmr.base.vectors.coercion import axis
from pyglmr.core.options import SETTINGS
from pyglmr.core.result import Result, lines
from pyglmr.core.times import time_class
from pyglmr.core.values import unpack
from pyglmr.core.vector import Vector
from pyglmr.printing.atomic import table_lines
from pyglmr.printing.items import format_items, is_duration, is_time, label_texts
from pyglmr.printing.numbers import FULL_DIGITS, format_each, format_number, format_p_values
from pyglmr.printing.rounding import to_decimals, zap_small
from pyglmr.printing.style import Style
from pyglmr.printing.text import align_texts


@dataclass(frozen=True, repr=False)
class TableSummary(Result):
    """A table's size and, from two dimensions, the test that they are independent."""

    r_class = ("summary.table",)

    n_vars: int
    n_cases: float
    statistic: float | None = None
    parameter: float | None = None
    approx_ok: bool | None = None
    p_value: float | None = None
    call: Any = None

    @property
    def r_fields(self) -> tuple[str, ...]:  # type: ignore[override]
        test = ("statistic", "parameter", "approx.ok", "p.value")
        return ("n.vars", "n.cases", *(test if self.n_vars > 1 else ()))


@lines.register
def _table_summary_lines(x: TableSummary, digits: int | None = None) -> list[str]:
    digits = digits or max(1, SETTINGS.digits - 3)
    text = [
        *([f"Call: {x.call}"] if x.call else []),
        f"Number of cases in table: {format_number(x.n_cases)} ",
        f"Number of factors: {x.n_vars} ",
    ]
    if x.statistic is None:
        return text
    places = max(0, digits - np.log10(x.statistic)) if x.statistic > 0 else 0
    statistic = format_number(float(to_decimals(x.statistic, places)))
    p = format_p_values([x.p_value], digits, eps=0)[0]
    return [
        *text,
        "Test for independence of all factors:",
        f"\tChisq = {statistic}, df = {format_number(x.parameter)}, p-value = {p}",
        *([] if x.approx_ok else ["\tChi-squared approximation may be incorrect"]),
    ]


def summary_cells(
    summary: Vector, digits: int | None, zdigits: int = 4
) -> tuple[list[str], list[str]]:
    """The names and the texts of one vector's summary."""
    names = label_texts(summary.names) if summary.names is not None else []
    if summary.kind != "double":
        return names, align_texts(format_items(summary))
    digits = digits or max(3, SETTINGS.digits - 3)
    statistics = summary.take(np.flatnonzero(np.array(names) != "NA's"))
    if time_class(summary):
        absent = summary.attributes.get("NAs")
    else:
        absent = summary.data[-1] if "NA's" in names else None
        # The count of NAs takes part, so it can wipe out tiny statistics.
        finite = np.isfinite(summary.data)
        small = zap_small(np.where(finite, summary.data, 0), digits + zdigits)
        statistics.data = np.where(finite, small, summary.data)[: len(statistics)]
    cells = format_items(statistics, digits)
    if absent is None:
        return names, cells
    return [*names[: len(cells)], "NA's"], [*cells, format_each([absent], digits=FULL_DIGITS)[0]]


@lines.register("summaryDefault")
def _summary_lines(
    x: Any, digits: int | None = None, zdigits: int = 4, **options: Any
) -> list[str]:
    vector, style = unpack(x), Style.of(options)
    heading = []
    if vector.kind == "double" and vector.dim is None:
        names, cells = summary_cells(vector, digits, zdigits)
        if is_duration(vector):
            heading = [f"Time differences in {vector.attributes['units']}"]
            cells = [cell.removesuffix(f" {vector.attributes['units']}") for cell in cells]
        # With a count of NAs, R spells the missing statistics out.
        blank = np.append(vector.missing, False)[: len(cells)] & (
            "NA's" not in names or is_time(vector)
        )
        style = style.preferring(quote=is_time(vector))
        vector = Vector(objects(cells), blank, axis(names))
    return heading + table_lines(vector, style)
