"""pander: frames, tables and fits printed as Pandoc's Markdown tables."""

from __future__ import annotations

import itertools
import re
from typing import Any

import numpy as np

from pyglmr.base.summary import summary
from pyglmr.base.vectors.classes import classes
from pyglmr.base.vectors.coercion import bare, strings
from pyglmr.core.argument_types import RValue
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported
from pyglmr.core.result import Result
from pyglmr.core.values import as_frame, is_atomic, is_frame, matrix, unpack
from pyglmr.core.vector import Vector
from pyglmr.packages.knitr import table_parts
from pyglmr.printing.console import write
from pyglmr.printing.items import item_texts, label_texts
from pyglmr.printing.numbers import format_number, format_numbers
from pyglmr.printing.text import align_texts, display_width, widest

_WIDEST_CELL, _WIDEST_TABLE = 30, 80
_DIGITS = 4
# A column's heading, if the table has any, then its cells.
Column = list[str]


def _wrap(text: str) -> list[str]:
    lines = [""]
    for gap, word in re.findall(r"( *)([^ ]+)", text):
        if lines[-1] and display_width(lines[-1] + gap + word) > _WIDEST_CELL:
            lines.append(word)
        else:
            lines[-1] += gap + word if lines[-1] else word
    return lines


def _width(column: Column) -> int:
    return widest([line for cell in column for line in _wrap(cell)]) + 2


def _lay_out(columns: list[Column], has_heading: bool) -> list[str]:
    widths = list(map(_width, columns))
    rule = " ".join("-" * width for width in widths)
    border = "-" * len(rule) if has_heading else rule
    text = ["", border]
    for number, row in enumerate(zip(*columns, strict=True)):
        if number:
            text.append(rule if has_heading and number == 1 else "")
        for parts in itertools.zip_longest(*map(_wrap, row), fillvalue=""):
            pairs = zip(parts, widths, strict=True)
            text.append(" ".join(align_texts([part], "centre", width)[0] for part, width in pairs))
    return [*text, border, ""]


def _split_columns(columns: list[Column], labels: list[Column]) -> list[list[Column]]:
    """pander counts the gaps between columns when it cuts a table, but not when it decides to."""
    pieces = []
    while len(columns) > 1 and sum(map(_width, [*labels, *columns])) >= _WIDEST_TABLE:
        ends = np.cumsum([_width(column) + 1 for column in (*labels, *columns)])[len(labels) :]
        count = int(np.clip((ends - 1 <= _WIDEST_TABLE).sum(), 1, len(columns) - 1))
        pieces.append([*labels, *columns[:count]])
        columns = columns[count:]
    return [*pieces, [*labels, *columns]]


def _table_lines(
    columns: list[Column], labels: Column | None, caption: str | None, has_heading: bool = True
) -> list[str]:
    """A table that is too wide is cut in pieces, each of which has the rows' labels."""
    pieces = _split_columns(columns, [] if labels is None else [labels])
    text: list[str] = []
    for piece in pieces[:-1]:
        title = f"{caption} (continued below)" if caption else "Table continues below"
        text += [*_lay_out(piece, has_heading), f"Table: {title}", ""]
        caption = None
    for piece in pieces[-1:]:
        text += _lay_out(piece, has_heading)
    text = [" " if at and line == text[at - 1] == "" else line for at, line in enumerate(text)]
    return [*text, f"Table: {caption}", ""] if caption else text


def _cells(vector: Vector, digits: int) -> list[str]:
    return item_texts(bare(vector), digits=digits).tolist()


def _data_lines(x: Any, caption: str | None, digits: int) -> list[str]:
    if is_atomic(x) and len((vector := unpack(x)).dim or ()) < 2:
        if vector.names is None:
            raise Unsupported("pander of a vector that has no names")
        cells = _cells(vector, _DIGITS if vector.dim is None else digits)
        pairs = zip(label_texts(vector.names, "NA"), cells, strict=True)
        return _table_lines([list(pair) for pair in pairs], None, caption)
    vectors, names, rows = table_parts(x)
    heads = [[name] for name in names] if names else [[] for _ in vectors]
    columns = [head + _cells(one, digits) for head, one in zip(heads, vectors, strict=True)]
    labels = None
    if rows is not None and rows != [str(number + 1) for number in range(len(rows))]:
        labels = [*(["&nbsp;"] if names else []), *(f"**{row}**" for row in rows)]
    return _table_lines(columns, labels, caption, bool(names))


def _glm_footer(fit: Any) -> list[str]:
    deviances = unpack([fit.null_deviance, fit.deviance])
    counts = align_texts([str(int(one)) for one in (fit.df_null, fit.df_residual)], "right")
    texts = format_numbers(deviances.data, digits=_DIGITS)
    cells = [f"{one}  on {df}  degrees of freedom" for one, df in zip(texts, counts, strict=True)]
    family, dispersion = fit.family.family, format_number(fit.dispersion)
    return [
        *("", f"(Dispersion parameter for  {family}  family taken to be  {dispersion} )", ""),
        *_table_lines([["Null deviance:", "Residual deviance:"], cells], None, None, False),
    ]


def _fit_lines(x: Any, caption: str | None, digits: int) -> list[str]:
    r_class = classes(x)[0]
    if r_class not in ("glm", "lm", "summary.glm", "summary.lm"):
        raise Unsupported(f"pander of an object of class {r_class}")
    fit = x if r_class.startswith("summary") else summary(x)
    if r_class == "summary.glm":
        return _data_lines(fit.coefficients, caption, digits) + _glm_footer(fit)
    kind = f"generalized ({fit.family.family}/{fit.family.link}) " if r_class == "glm" else ""
    caption = caption or f"Fitting {kind}linear model: {' '.join(x.call.formula.deparsed(500))}"
    if r_class != "summary.lm":
        return _data_lines(fit.coefficients, caption, digits)
    figures = [len(fit.residuals), fit.sigma, fit.r_squared, fit.adj_r_squared]
    titles = ["Observations", "Residual Std. Error", "$R^2$", "Adjusted $R^2$"]
    footer = _data_lines(matrix(np.array([figures], float), None, titles), caption, digits)
    return _data_lines(fit.coefficients, None, digits) + footer


@mirrors("pander", "pander", invisible=True, effect="console")
def pander(x: RValue, *, caption: str | None = None, digits: int = _DIGITS) -> None:
    """Print a frame, a matrix, a table, a named vector, a fit or its summary as a Markdown table.

    Each number has `digits` significant digits. As in R, a plain vector always gets four.
    """
    if isinstance(x, Result):
        write(_fit_lines(x, caption, int(digits)))
    elif is_frame(x) or is_atomic(x):
        if "anova" in classes(x) and caption is None:
            caption = strings(as_frame(x).attrs.get("heading"))[0].split("\n")[0]
        write(_data_lines(x, caption, int(digits)))
    else:
        raise Unsupported("pander of a list")
