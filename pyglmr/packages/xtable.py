"""xtable: frames, matrices and the tables of fits, printed as LaTeX or HTML."""

from __future__ import annotations

import html
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.session import date
from pyglmr.base.strings.make_names import make_names
from pyglmr.base.summary import summary
from pyglmr.base.vectors.classes import classes
from pyglmr.base.vectors.coercion import axis, coerce, strings
from pyglmr.base.vectors.containers import build_frame
from pyglmr.core.argument_types import RValue, VectorLike
from pyglmr.core.attributes import SUBCLASS, as_attrs, from_attrs
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg
from pyglmr.core.options import SETTINGS
from pyglmr.core.result import lines
from pyglmr.core.safe_writes import write_text
from pyglmr.core.times import time_class
from pyglmr.core.values import as_frame, is_atomic, is_frame, unpack
from pyglmr.core.vector import Vector, row_numbers
from pyglmr.packages.knitr import table_parts
from pyglmr.printing.items import item_texts, label_texts
from pyglmr.printing.numbers import printf
from pyglmr.stats.aov import AovSummary
from pyglmr.stats.model.classes import Model
from pyglmr.stats.summary_glm import ModelSummary

_CREDIT = "table generated in R 4.5.3 by xtable 1.8-8 package"
_LATEX_SIGNS = {
    **{sign: f"\\{sign}" for sign in "_#%&${}"},
    **{sign: f"${sign}$" for sign in "<>|"},
    "\\": "$\\backslash$",
    "^": "\\verb|^|",
    "~": "\\~{}",
}
_DISPLAYS = {"double": "f", "integer": "d"}
_HTML_SIDES = {"l": "<td>", "r": '<td align="right">', "c": '<td align="center">'}


def _from_matrix(x: Any) -> pd.DataFrame:
    vector = unpack(x)
    if len(vector.dim or ()) == 1:
        title = (vector.names is not None and vector.names.name) or "V1"
        return build_frame(
            [Vector(vector.data, vector.na)], [title], axis(label_texts(vector.names))
        )
    if len(vector.dim or ()) != 2:
        raise PyglmrError("no applicable method for 'xtable': give it a frame, a matrix or a fit")
    columns, names, rows = table_parts(x)
    if rows is not None and len(set(rows)) < len(rows):
        rows = strings(make_names(rows, unique=True))
    if names is None:
        names = ["x"] if len(columns) == 1 else [str(n + 1) for n in range(len(columns))]
    return build_frame(columns, names, row_numbers(len(columns[0])) if rows is None else axis(rows))


def _choose_layout(x: Any) -> tuple[pd.DataFrame, list[str] | None, list[float] | None]:
    """The table, and its columns' alignment and decimals if they are not those of any frame."""
    x = summary(x) if isinstance(x, Model) else x
    if isinstance(x, ModelSummary):
        return _from_matrix(x.coefficients), None, [0, 4, 4, 2, 4]
    x = x[0] if isinstance(x, AovSummary) else x
    if "anova" in classes(x):
        digits = [4 if n.startswith(("Pr(>", "P(>")) else 0 if "Df" in n else 2 for n in x.columns]
        return x, ["l", *"r" * len(digits)], [0, *digits]
    if not is_frame(x) and not is_atomic(x):
        raise Unsupported(f"xtable of an object of class {classes(x)[0]}")
    return as_frame(x) if is_frame(x) else _from_matrix(x), None, None


def _per_column(value: VectorLike, count: int, argument: str) -> Vector:
    if (vector := unpack(value)).dim is not None:
        raise Unsupported(f"a matrix as xtable's '{argument}'")
    if len(vector) not in (1, count):
        raise PyglmrError(f'"{argument}" must have length equal to {count} ( ncol(x) + 1 )')
    return vector.take(np.arange(count) % len(vector))


@mirrors("xtable", "xtable")
def xtable(
    x: RValue,
    caption: str | None = None,
    label: str | None = None,
    align: VectorLike = None,
    digits: VectorLike = None,
    display: VectorLike = None,
) -> pd.DataFrame:
    r"""Make a frame that prints as a table of LaTeX, or with `show(x, type="html")` of HTML.

    `show` also takes `file`, `append`, `floating`, `table_placement`, `caption_placement`, `size`,
    `include_rownames`, `include_colnames`, `sanitize_text_function`, `booktabs` and `comment`.

    Parameters
    ----------
    x
        A frame, a matrix, a table, an analysis of deviance, or a fit or its summary.
    caption, label
        The table's caption and its anchor, which are written as they are.
    align
        "l", "c" or "r" for the rows' names and then each column, with "|" for a line.
    digits
        The decimals, for all columns or for each. A negative number asks for an exponent.
    display
        "f", "d", "e", "E", "g", "G" or "s", for the rows' names and then each column.

    Returns
    -------
    DataFrame
        The table, with these settings as attributes.

    Examples
    --------
    >>> m = r.glm("am ~ wt", family="binomial", data=r.data("mtcars"))
    >>> table = r.show(r.xtable(m), comment=False, floating=False)
    \begin{tabular}{rrrrr}
      \hline
     & Estimate & Std. Error & z value & Pr($>$$|$z$|$) \\
      \hline
    (Intercept) & 12.0404 & 4.5097 & 2.67 & 0.0076 \\
      wt & -4.0240 & 1.4364 & -2.80 & 0.0051 \\
       \hline
    \end{tabular}
    """
    source, sides, decimals = _choose_layout(x)
    columns = [unpack(column) for _, column in source.items()]
    if any(map(time_class, columns)):
        raise Unsupported("xtable of dates or times: format them first")
    columns = [coerce(one, "character") if one.kind == "logical" else one for one in columns]
    count = len(columns) + 1
    displays = ["s", *(_DISPLAYS.get(one.kind, "s") for one in columns)]
    if sides:
        displays = ["s", *"f" * len(columns)]
    sides = sides or ["r", *("l" if one == "s" else "r" for one in displays[1:])]
    if align is not None:
        sides = list(given[0]) if len(given := strings(align)) == 1 else given
        if sum(side != "|" for side in sides) != count:
            raise PyglmrError(f'"align" must have length equal to {count} ( ncol(x) + 1 )')
    if digits is None:
        digits = decimals or [0, *[2] * len(columns)]
    if display is not None:
        displays = strings(_per_column(display, count, "display"))
    if not set(displays) <= set("dfeEgGs"):
        raise Unsupported("xtable's 'display' takes d, f, e, E, g, G and s")
    settings = {
        "caption": caption,
        "label": label,
        "align": np.array(sides, object),
        "digits": _per_column(digits, count, "digits").floats(),
        "display": np.array(displays, object),
    }
    table = build_frame(columns, source.columns, source.index)
    table.attrs = as_attrs({name: held for name, held in settings.items() if held is not None})
    table.attrs[SUBCLASS] = "xtable"
    return table


def _write_cells(vector: Vector, display: str, digits: int, escape: Callable[[str], str]) -> Any:
    if vector.kind not in _DISPLAYS or display == "s":
        return [escape(text) for text in item_texts(vector, na="")]
    x = vector.floats()
    template = f"%.{-digits}E" if digits < 0 else f"%.{digits}{display}"
    if display == "d" and digits >= 0:
        template = f"%{digits + 1}.0f"
    texts = [text.replace("inf", "Inf") for text in printf(template, x)]
    return np.where(np.isnan(x), "", texts).tolist()


@dataclass(frozen=True, slots=True)
class _Cells:
    heading: list[str] | None
    rows: list[list[str]]
    sides: list[str]


def _read_cells(
    table: pd.DataFrame, escape: Callable[[str], str], has_row_names: bool, has_heading: bool
) -> _Cells:
    settings = from_attrs(table.attrs)
    sides, digits, displays = (settings[name].tolist() for name in ("align", "digits", "display"))
    if len(digits) != table.shape[1] + 1:
        raise PyglmrError("the table's columns have changed since `xtable` made it: call it again")
    columns = [
        _write_cells(unpack(column), display, int(decimals), escape)
        for (_, column), display, decimals in zip(
            table.items(), displays[1:], digits[1:], strict=True
        )
    ]
    heading = [escape(name) for name in label_texts(table.columns)]
    if has_row_names:
        columns.insert(0, [escape(name) for name in label_texts(table.index)])
        heading.insert(0, "")
    else:
        sides = sides[next(place for place, side in enumerate(sides) if side != "|") + 1 :]
    rows = [list(row) for row in zip(*columns, strict=True)]
    return _Cells(heading if has_heading else None, rows, sides)


def _escape_latex(text: str) -> str:
    return "".join(_LATEX_SIGNS.get(sign, sign) for sign in text)


def _latex_tabular(cells: _Cells, booktabs: bool) -> list[str]:
    top, middle, bottom = ("toprule", "midrule", "bottomrule") if booktabs else ("hline",) * 3
    text = [f"\\begin{{tabular}}{{{''.join(cells.sides)}}}", f"  \\{top}"]
    if cells.heading is not None:
        text.append(f"{' & '.join(cells.heading)} \\\\ ")
    text.append(f"  \\{middle}")
    text += [f"{'  ' * bool(n)}{' & '.join(row)} \\\\ " for n, row in enumerate(cells.rows)]
    return [*text, f"   \\{bottom}", "\\end{tabular}"]


def _html_rows(cells: _Cells) -> list[str]:
    starts = [_HTML_SIDES.get(side, "<td>") for side in cells.sides if side != "|"]
    text = []
    if cells.heading is not None:
        text.append(f"<tr> {''.join(f'<th> {name} </th> ' for name in cells.heading)} </tr>")
    for row in cells.rows:
        items = (f"{start} {cell} </td> " for start, cell in zip(starts, row, strict=True))
        text.append(f"  <tr> {''.join(items)}</tr>")
    return text


@lines.register("xtable")
def _xtable_lines(
    table: pd.DataFrame,
    type: str = "latex",
    file: str = "",
    append: bool = False,
    floating: bool = True,
    table_placement: str | None = "ht",
    caption_placement: str = "bottom",
    size: str | None = None,
    include_rownames: bool = True,
    include_colnames: bool = True,
    sanitize_text_function: Callable[[str], VectorLike] | None = None,
    booktabs: bool = False,
    comment: bool | None = None,
) -> list[str]:
    comment = SETTINGS.xtable_comment if comment is None else comment
    is_latex = match_arg(str(type).lower(), ("latex", "html"), "type") == "latex"
    is_above = match_arg(caption_placement, ("bottom", "top"), "caption_placement") == "top"

    def escape(text: str) -> str:
        if sanitize_text_function:
            return strings(sanitize_text_function(text))[0]
        return _escape_latex(text) if is_latex else html.escape(text, quote=False)

    cells = _read_cells(table, escape, include_rownames, include_colnames)
    caption, label = table.attrs.get("caption"), table.attrs.get("label")
    if is_latex:
        text = _latex_tabular(cells, booktabs)
        if size:
            text = ["\\begingroup\\" + size.removeprefix("\\"), *text, "\\endgroup"]
        if floating:
            names = [] if caption is None else [f"\\caption{{{caption}}} "]
            names += [] if label is None else [f"\\label{{{label}}}"]
            start = "\\begin{table}" + (f"[{table_placement}]" if table_placement else "")
            body = [*names, *text] if is_above else [*text, *names]
            text = [start, "\\centering", *body, "\\end{table}"]
        text = [f"% latex {_CREDIT}", f"% {date()}", *text] if comment else text
    else:
        text = [f"<!-- html {_CREDIT} -->", f"<!-- {date()} -->"] if comment else []
        text.append("<table border=1>")
        if caption is not None:
            text.append(f'<caption align="{caption_placement}"> {caption} </caption>')
        ending = ["   </table>"] if label is None else [f"   <a name={label}></a>", "</table>"]
        text += [*_html_rows(cells), *ending]
    if file:
        write_text("".join(f"{line}\n" for line in text), file, append)
    return [] if file else text
