"""readr's readers, as base R's with readr's defaults."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.files import delimited
from pyglmr.base.files.columns import Column, as_class, is_text
from pyglmr.base.files.sources import content, name_of
from pyglmr.base.files.workbooks import unique_names
from pyglmr.base.frames import as_tibble
from pyglmr.base.vectors import factor
from pyglmr.base.vectors.coercion import coerce, strings
from pyglmr.base.vectors.kinds import classes
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.nested import with_marks
from pyglmr.core.values import as_array, unpack
from pyglmr.syntax import backticked

_CLASSES = {
    "c": "character",
    "f": "character",
    "i": "integer",
    "d": "numeric",
    "l": "logical",
    "D": "Date",
    "?": None,
    "_": "NULL",
    "-": "NULL",
}
_COLLECTORS = {
    "numeric": "double()",
    "integer": "integer()",
    "logical": "logical()",
    "character": "character()",
    "factor": "factor(levels = NULL, ordered = FALSE, include_na = FALSE)",
    "Date": 'date(format = "")',
    "POSIXct": 'datetime(format = "")',
}
_GUESSED_ROWS = 1000
_GUESSES = {
    "logical": re.compile("T|F|TRUE|FALSE|True|False|true|false"),
    "Date": re.compile(r"\d{4}-\d\d-\d\d"),
}


def _classes(col_types: Any, first: pd.DataFrame) -> list[str | None]:
    """The classes asked for. readr also keeps as text the codes that start with a zero."""
    if not isinstance(col_types, str | None) or not set(col_types or "") <= set(_CLASSES):
        raise Unsupported(f"col_types takes one letter for each column, among {''.join(_CLASSES)}")
    codes = (col_types or "").ljust(first.shape[1], "?")
    padded = (column.str.match(r"0\d").any() for _, column in first.items())
    pairs = zip(codes, padded, strict=False)
    return [_CLASSES[code] or ("character" if zeros else None) for code, zeros in pairs]


def _retyped(column: Column, code: str) -> Column:
    if code == "f":
        return factor(column, levels=column.dropna().unique())
    if code != "?":
        return column
    if column.dtype.kind == "i":
        return as_array(coerce(unpack(column), "double"))
    for r_class, pattern in _GUESSES.items() if is_text(column) else ():
        if all(map(pattern.fullmatch, column.dropna().unique())):
            try:
                return as_class(column, r_class, ".", "")
            except PyglmrError:
                break
    return column


def _spec(table: pd.DataFrame) -> tuple[str, ...] | None:
    columns = ((backticked(str(name)), classes(column)[0]) for name, column in table.items())
    return tuple(f"{name} = col_{_COLLECTORS[r_class]}" for name, r_class in columns) or None


def _readr(
    r_name: str, base: Callable[..., pd.DataFrame], *aliases: str
) -> Callable[..., pd.DataFrame]:
    def reader(
        file: Any,
        *,
        delim: str | None = None,
        col_names: Any = True,
        col_types: str | None = None,
        na: Any = ("", "NA"),
        comment: str = "",
        trim_ws: bool = r_name != "read_delim",
        escape_double: bool = True,
        skip: int = 0,
        n_max: float = np.inf,
        show_col_types: bool = False,
    ) -> pd.DataFrame:
        data = file.encode() if isinstance(file, str) and "\n" in file else content(file)
        given: dict[str, Any] = {
            name: value for name, value in (("sep", delim), ("skip", skip)) if value
        }
        given |= {"header": col_names is True, "na_strings": na, "comment_char": comment}
        given |= {"strip_white": trim_ws, "check_names": False, "fill": True}
        given["col_names"] = None if isinstance(col_names, bool) else strings(col_names)

        def read(**more: Any) -> pd.DataFrame:
            stream = io.BytesIO(data)
            stream.name = name_of(file)
            return base(stream, **given, **more)

        with warnings.catch_warnings(action="ignore"):
            first = read(colClasses="character", nrows=min(n_max, _GUESSED_ROWS))
        table = read(colClasses=_classes(col_types, first), nrows=n_max)
        names = [f"X{name[1:]}" if col_names is False else name for name in table.columns]
        codes = re.sub("[-_]", "", col_types or "").ljust(len(names), "?")
        columns = [
            _retyped(column.array, code)
            for code, (_, column) in zip(codes, table.items(), strict=False)
        ]
        table = as_tibble(delimited.assembled(unique_names(names), columns))
        return with_marks(table, spec=_spec(table))

    reader.__name__ = reader.__qualname__ = f"readr_{r_name}"
    reader.__doc__ = f"readr's `{r_name}`: numbers are doubles, and names are kept as they are."
    return mirrors("readr", r_name, *aliases)(reader)


readr_read_csv = _readr("read_csv", delimited.read_csv)
readr_read_csv2 = _readr("read_csv2", delimited.read_csv2)
readr_read_tsv = _readr("read_tsv", delimited.read_delim)
readr_read_delim = _readr("read_delim", delimited.read_csv)
readr_read_table = _readr("read_table", delimited.read_table, "read_table2")
