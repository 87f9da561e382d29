"""`stargazer`: its arguments, and what it prints and writes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from pyglmr.base.session import sys_time
from pyglmr.base.vectors.classes import classes
from pyglmr.base.vectors.coercion import size, strings
from pyglmr.core.argument_types import ListLike, RValue, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg
from pyglmr.core.safe_writes import write_text
from pyglmr.core.values import as_frame, as_list, is_frame, is_list, unpack
from pyglmr.core.vector import Array
from pyglmr.packages.stargazer.data_table import direct_table, summary_table
from pyglmr.packages.stargazer.fits import FitColumn, read_fit, shorten_name
from pyglmr.packages.stargazer.layout import (
    Table,
    Words,
    from_label,
    html_table,
    latex_tabular,
    text_table,
)
from pyglmr.packages.stargazer.model_table import STATISTICS, ModelTable
from pyglmr.packages.stargazer.numbers import NumberStyle
from pyglmr.printing.console import write
from pyglmr.stats.generics import FittedModel

_CREDIT = (
    "% Table created by stargazer v.5.2.3 by Marek Hlavac, Social Policy Institute. "
    "E-mail: marek.hlavac at gmail.com"
)
_TYPES_OF_FILES = {".tex": "latex", ".txt": "text", ".htm": "html", ".html": "html"}


@mirrors("stargazer", "stargazer", invisible=True, effect="file")
def stargazer(
    *objects: RValue,
    type: str = "latex",
    title: str = "",
    summary: bool | None = None,
    out: str | None = None,
    column_labels: VectorLike = None,
    covariate_labels: VectorLike = None,
    dep_var_caption: str = "Dependent variable:",
    dep_var_labels: VectorLike = None,
    dep_var_labels_include: bool = True,
    coef: ListLike | None = None,
    se: ListLike | None = None,
    p: ListLike | None = None,
    t_auto: bool = True,
    p_auto: bool = True,
    ci: bool = False,
    ci_level: float = 0.95,
    add_lines: ListLike = (),
    apply_coef: Callable[[float], float] | None = None,
    column_sep_width: str = "5pt",
    digits: int = 3,
    digits_extra: int = 2,
    float: bool = True,
    font_size: str | None = None,
    header: bool = True,
    intercept_bottom: bool = True,
    keep: VectorLike = None,
    keep_stat: VectorLike = None,
    label: str = "",
    model_names: bool | None = None,
    model_numbers: bool | None = None,
    no_space: bool | None = None,
    notes: VectorLike = None,
    omit: VectorLike = None,
    omit_stat: VectorLike = None,
    rownames: bool | None = None,
    single_row: bool = False,
    star_cutoffs: VectorLike = (0.1, 0.05, 0.01),
    table_placement: str = "!htbp",
    median: bool = False,
    iqr: bool = False,
) -> Array:
    """Print fits side by side, or a frame's statistics, as LaTeX, HTML or plain text.

    Parameters
    ----------
    *objects
        Fits of `glm`, `lm`, `glm_nb`, `polr` and `multinom`, or lists of them. Or else one frame
        or matrix.
    type
        "latex", "html" or "text".
    title, label, float, font_size, table_placement, column_sep_width, header
        The caption; then, for LaTeX, the table's surroundings and the comment above it.
    summary, median, iqr, rownames
        Whether a frame is summarised, and with which quantiles; or else shown with its row names.
    out
        A file to write too. A name that ends in .tex, .html or .txt chooses its type.
    column_labels, covariate_labels, dep_var_caption, dep_var_labels, notes, add_lines
        Labels and further rows, in LaTeX. The other types take plain words only.
    dep_var_labels_include, model_names, model_numbers
        Which rows of the heading to show.
    coef, se, p, apply_coef
        For each fit, numbers to show in place of its own; and a function of each estimate.
    t_auto, p_auto
        Whether to test such estimates and errors afresh, against the normal distribution. Set
        `p_auto=False` to show odds ratios with the fit's own stars.
    ci, ci_level
        Whether to show the estimate plus and minus its margin of error, and at what level.
    digits, digits_extra
        The decimals, and how many more a number may take so as not to read as zero.
    keep, omit, intercept_bottom
        Regular expressions that choose terms, and the place of the intercept.
    keep_stat, omit_stat
        Among "n", "rsq", "adj.rsq", "ll", "theta", "aic", "ser" and "f".
    no_space, single_row, star_cutoffs
        The spacing of the terms, and the p-values that earn each star.

    Returns
    -------
    array of str
        The lines that were printed.

    Examples
    --------
    >>> m = r.glm("am ~ wt", family="binomial", data=r.data("mtcars"))
    >>> text = r.stargazer(m, type="text", single_row=True, keep_stat="n")
    <BLANKLINE>
    ========================================
                     Dependent variable:
                 ---------------------------
                             am
    ----------------------------------------
    wt                -4.024*** (1.436)
    Constant          12.040*** (4.510)
    ----------------------------------------
    Observations             32
    ========================================
    Note:        *p<0.1; **p<0.05; ***p<0.01
    """
    type = match_arg(str(type).lower(), ("latex", "html", "text"), "type")
    file_type = _TYPES_OF_FILES.get(Path(out).suffix.lower(), type) if out else type
    strictest = file_type if type == "latex" else type
    cutoffs = unpack(star_cutoffs).floats()
    if np.isnan(cutoffs).any():
        raise Unsupported("NA among stargazer's 'star_cutoffs'")
    style = NumberStyle(
        size(digits, "digits"), size(digits_extra, "digits_extra"), cutoffs.tolist()
    )

    def labels(texts: VectorLike) -> list[Words]:
        if unpack(texts).missing.any():
            raise Unsupported("NA among the labels of stargazer")
        return [from_label(text, strictest) for text in strings(texts)]

    given = list(_flatten(objects))
    if given and all(isinstance(one, FittedModel) for one in given):
        columns = [column for fit in given for column in read_fit(fit, style)]
        _replace_numbers(columns, coef, se, p, apply_coef, t_auto and p_auto)
        table = ModelTable(
            columns=columns,
            style=style,
            caption=from_label(dep_var_caption, strictest),
            response_labels=labels(dep_var_labels) if dep_var_labels_include else None,
            column_labels=labels(column_labels),
            term_labels=labels(covariate_labels),
            model_names=model_names,
            model_numbers=model_numbers,
            keep=_patterns(keep),
            omit=_patterns(omit),
            intercept_bottom=intercept_bottom,
            level=ci_level if ci else None,
            single_row=single_row,
            no_space=single_row if no_space is None else no_space,
            added_lines=[labels(line) for line in as_list(add_lines)],
            statistics=_choose_statistics(keep_stat, omit_stat),
            notes=labels(notes),
        ).build()
    elif len(given) != 1 or keep is not None or omit is not None or notes is not None:
        raise Unsupported("stargazer takes fits, or else one frame or matrix, whole, with no notes")
    elif "tbl_df" in classes(given[0]):
        raise Unsupported("stargazer of a tibble, which it misreads in R: use as_data_frame")
    elif is_frame(given[0]) and summary is not False:
        table = summary_table(as_frame(given[0]), style, labels(covariate_labels), median, iqr)
    elif summary or covariate_labels is not None or "table" in classes(given[0]):
        raise Unsupported("stargazer's summary of a matrix, a table, or new labels for columns")
    else:
        table = direct_table(given[0], style, rownames)

    caption = from_label(title, strictest)
    opening = [_CREDIT, f"% Date and time: {sys_time():%a, %b %d, %Y - %X}"] if header else []
    if float:
        opening += [f"\\begin{{table}}[{table_placement}] \\centering "]
        opening += [f"  \\caption{{{title}}} ", f"  \\label{{{label}}} "]
    elif font_size:
        opening += ["\\begingroup "]
    opening += [f"\\{font_size} "] if font_size else []
    closing = ["\\end{table} "] if float else ["\\endgroup "] if font_size else []

    def render(table: Table, type: str) -> list[str]:
        if type == "latex":
            return ["", *opening, *latex_tabular(table, column_sep_width), *closing]
        return ["", *(html_table if type == "html" else text_table)(table, caption.text)]

    write(text := render(table, type))
    if out:
        write_text("".join(f"{line}\n" for line in render(table, file_type)), out)
    return np.array(text, object)


def _flatten(objects: Iterable[Any]) -> Iterator[Any]:
    for one in objects:
        yield from _flatten(as_list(one)) if is_list(one) else [one]


def _patterns(value: VectorLike) -> list[str]:
    if value is not None and unpack(value).kind != "character":
        raise Unsupported("stargazer's 'keep' and 'omit' take names, not positions")
    return strings(value)


def _choose_statistics(keep: VectorLike, omit: VectorLike) -> list[str]:
    kept, omitted = ([code.lower() for code in strings(codes)] for codes in (keep, omit))
    if "all" in omitted:
        return []
    is_whole = not kept or "all" in kept
    return [code for code in STATISTICS if (is_whole or code in kept) and code not in omitted]


def _replace_numbers(
    columns: list[FitColumn],
    coef: ListLike | None,
    se: ListLike | None,
    p: ListLike | None,
    apply_coef: Callable[[float], float] | None,
    tests_again: bool,
) -> None:
    for place, column in enumerate(columns):
        estimates, errors, p_values = (_given_for(one, place, column) for one in (coef, se, p))
        own = column.find_p_values()
        column.estimates = column.estimates if estimates is None else estimates
        column.errors = column.errors if errors is None else errors
        if apply_coef:
            column.estimates = np.array([apply_coef(x) for x in column.estimates], np.float64)
        is_changed = apply_coef or estimates is not None or errors is not None
        column.p_values = None if is_changed and tests_again else own
        column.p_values = column.p_values if p_values is None else p_values


def _given_for(given: ListLike | None, place: int, column: FitColumn) -> Array | None:
    """The numbers that the caller gave for one column, by the terms' names if they have any."""
    if given is not None and not is_list(given):
        raise PyglmrError("'coef', 'se' and 'p' must be lists, with one vector for each fit")
    items = as_list(given or [])
    if place >= len(items) or items[place] is None:
        return None
    vector = unpack(items[place])
    names = column.terms if vector.names is None else list(map(shorten_name, vector.names))
    if vector.dim is not None or sorted(names) != sorted(column.terms) or len(vector) != len(names):
        raise Unsupported("stargazer's 'coef', 'se' and 'p' need one number for each term of a fit")
    return vector.floats()[[names.index(term) for term in column.terms]]
