"""Tables of coefficients and of tests: R's `printCoefmat` and `print.anova`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.options import SETTINGS
from pyglmr.core.result import lines
from pyglmr.core.values import as_frame, is_frame, unpack
from pyglmr.core.vector import EPSILON, Array, Mask
from pyglmr.printing.items import label_texts
from pyglmr.printing.layout import matrix_lines, row_positions
from pyglmr.printing.numbers import format_numbers, format_p_values, with_decimal_mark
from pyglmr.printing.rounding import to_decimals, zap_small
from pyglmr.printing.style import marked
from pyglmr.printing.text import align_texts, escape_texts, with_plain_quotes, wrap

_LEGEND = "0 ‘***’ {} ‘**’ {} ‘*’ {} ‘.’ {} ‘ ’ 1"
_LEGEND_TITLE = "Signif. codes:  "
_THRESHOLDS = (0.001, 0.01, 0.05, 0.1)
_STARS = np.array(["***", "**", "*", ".", " "])


def stars(p: Array) -> list[str]:
    """The mark of each p-value's significance; none for a missing one."""
    return np.where(np.isnan(p), "", _STARS[np.searchsorted(_THRESHOLDS, p)]).tolist()


def legend_lines() -> list[str]:
    codes = with_plain_quotes(_LEGEND).format(*(with_decimal_mark(str(p)) for p in _THRESHOLDS))
    if len(_LEGEND_TITLE + codes) <= SETTINGS.width:
        return ["---", _LEGEND_TITLE + codes]
    narrow = len(codes) > SETTINGS.width
    legend = wrap(codes, SETTINGS.width - 2, prefix="  ") if narrow else [codes]
    return ["---", _LEGEND_TITLE, *legend]


def _read_numbers(x: Any) -> tuple[Array, Mask, list[str], list[str] | None]:
    """A matrix or a frame as its values, its NAs, and its row and column labels."""
    if is_frame(x):
        x = as_frame(x)
        columns = [unpack(column) for _, column in x.items()]
        values = np.column_stack([column.floats() for column in columns])
        na = np.column_stack([np.zeros(len(x), bool) if c.na is None else c.na for c in columns])
        # R turns the frame into a matrix, which loses automatic row names.
        numbered = isinstance(x.index, pd.RangeIndex)
        rows = row_positions(len(x)) if numbered else label_texts(x.index)
        return values, na, rows, label_texts(x.columns)
    vector = unpack(x)
    if vector.dim is None or len(vector.dim) != 2:
        raise PyglmrError("'x' must be coefficient matrix/data frame")
    flags = np.zeros(len(vector), bool) if vector.na is None else vector.na
    values, na = (flat.reshape(vector.dim, order="F") for flat in (vector.floats(), flags))
    labels = [None if axis is None else label_texts(axis) for axis in vector.dimnames or [None] * 2]
    return values.copy(), na, labels[0] or row_positions(len(values)), labels[1]


def _check_positions(indices: Any, count: int, argument: str) -> list[int]:
    positions = [int(index) - 1 for index in unpack(indices).data]
    if not all(0 <= position < count for position in positions):
        raise PyglmrError(f"wrong k / {argument}: the columns are numbered from 1 to {count}")
    return positions


def _round_estimates(values: Array, digits: int) -> Array:
    """Estimates and their errors, to the decimals that give the smallest `digits` digits."""
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    places = 1 + np.floor(np.log10(sizes.min())) if len(sizes) else 1
    return to_decimals(values, max(1, digits - places))


def _number_cells(
    values: Array, na: Mask, estimates: list[int], tests: list[int], digits: int, dig_tst: int
) -> Array:
    cells = np.empty(values.shape, object)
    rounded = values.copy()
    rounded[:, estimates] = _round_estimates(values[:, estimates], digits)
    rounded[:, tests] = to_decimals(values[:, tests], dig_tst)
    alone = [[j] for j in range(values.shape[1]) if j not in estimates + tests]
    for group in (estimates, tests, *alone):
        texts = format_numbers(rounded[:, group], na[:, group].ravel("F"), digits)
        cells[:, group] = np.array(texts, object).reshape((len(values), len(group)), order="F")
    return cells


def coefficient_lines(
    x: Any,
    digits: int | None = None,
    signif_stars: bool | None = None,
    signif_legend: bool | None = None,
    dig_tst: int | None = None,
    cs_ind: Any = ...,
    tst_ind: Any = ...,
    zap_ind: Any = (),
    P_values: bool | None = None,
    has_Pvalue: bool | None = None,
    eps_Pvalue: float = EPSILON,
    na_print: str = "NA",
) -> list[str]:
    """The lines of R's `printCoefmat`, whose arguments these are. Columns count from 1.

    A NaN prints as `NaN`; only an NA prints as `na_print`.
    """
    values, na, rows, names = _read_numbers(x)
    count = values.shape[1]
    digits = max(3, SETTINGS.digits - 2) if digits is None else digits
    dig_tst = max(1, min(5, digits - 1)) if dig_tst is None else dig_tst
    if has_Pvalue is None:
        has_Pvalue = count >= 4 and names is not None and names[-1].startswith(("Pr(", "p-v"))
    if P_values and not has_Pvalue:
        raise PyglmrError("'P.values' is TRUE, but 'has.Pvalue' is not")
    with_p = has_Pvalue if P_values is None else P_values
    leading = count - has_Pvalue - (1 if tst_ind is ... else len(unpack(tst_ind)))
    plain = count - has_Pvalue
    estimates = _check_positions(
        range(1, leading + 1) if cs_ind is ... else cs_ind, plain, "cs.ind"
    )
    tests = _check_positions(leading + 1 if tst_ind is ... else tst_ind, plain, "tst.ind")
    for j in _check_positions(zap_ind, count, "zap.ind"):
        values[:, j] = zap_small(values[:, j], digits)
    cells = _number_cells(values[:, :plain], na[:, :plain], estimates, tests, digits, dig_tst)
    cells[np.isnan(values[:, :plain])] = "NaN"
    cells[na[:, :plain]] = na_print
    columns, legend = cells.T.tolist(), []
    names = names and names[: plain + with_p]
    if with_p:
        p = values[:, -1]
        columns.append(
            np.where(na[:, -1], na_print, format_p_values(p, dig_tst, eps_Pvalue, "NaN")).tolist()
        )
        if (SETTINGS.show_signif_stars if signif_stars is None else signif_stars) and (
            p < 0.1
        ).any():
            columns.append(align_texts(stars(p)))
            names = None if names is None else [*names, ""]
            legend = legend_lines() if signif_legend is None or signif_legend else []
    return matrix_lines(columns, escape_texts(rows), names and escape_texts(names)) + legend


def anova_table(table: pd.DataFrame, heading: str | Sequence[str] = ()) -> pd.DataFrame:
    """R's class `anova`: a data frame whose `attrs` hold that class and its `"heading"`.

    Each item of `heading` is written on its own line, and may hold newlines. Cells to be left
    blank must be NA, not NaN. Rows need labels as text: a RangeIndex prints as `[1,]`.
    """
    heading = [heading] if isinstance(heading, str) else list(heading)
    return marked(table, r_class="anova", heading=heading)


@lines.register("anova")
def anova_lines(table: pd.DataFrame, digits: int | None = None, **options: Any) -> list[str]:
    """R's `print.anova`, where the names of the columns decide how each is rounded."""
    names = label_texts(table.columns)
    has_p = names[-1].startswith(("P(", "Pr("))
    numbered = list(enumerate(names[: len(names) - has_p], 1))
    tests = [j for j, name in numbered if name[1:7] == " value" or name in ("F", "Cp", "Chisq")]
    zaps = [j for j, name in numbered if j not in tests and not name.endswith("Df")]
    heading = table.attrs.get("heading", ())
    heading = [heading] if isinstance(heading, str) else heading
    return [line for text in heading for line in text.split("\n")] + coefficient_lines(
        table,
        digits,
        cs_ind=(),
        tst_ind=tests,
        zap_ind=zaps,
        has_Pvalue=has_p,
        na_print="",
        **options,
    )
