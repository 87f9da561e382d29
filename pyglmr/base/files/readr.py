"""readr's readers, as base R's with readr's defaults."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.files import delimited
from pyglmr.base.files.columns import Column, as_class, is_text
from pyglmr.base.files.workbooks import unique_names
from pyglmr.base.vectors.coercion import coerce, strings
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import as_array, unpack

_GUESSES = {
    "logical": re.compile("T|F|TRUE|FALSE|True|False|true|false"),
    "Date": re.compile(r"\d{4}-\d\d-\d\d"),
}


def _retyped(column: Column) -> Column:
    if column.dtype.kind == "i":
        return as_array(coerce(unpack(column), "double"))
    for r_class, pattern in _GUESSES.items() if is_text(column) else ():
        if all(map(pattern.fullmatch, column.dropna().unique())):
            try:
                return as_class(column, r_class, ".", "")
            except PyglmrError:
                break
    return column


def _readr(r_name: str, base: Callable[..., pd.DataFrame]) -> Callable[..., pd.DataFrame]:
    def reader(
        file: Any,
        col_names: Any = True,
        *,
        delim: str | None = None,
        na: Any = ("", "NA"),
        comment: str = "",
        trim_ws: bool = r_name != "read_delim",
        escape_double: bool = True,
        skip: int = 0,
        n_max: float = np.inf,
        show_col_types: bool = False,
    ) -> pd.DataFrame:
        chosen = {"sep": delim, "skip": skip, "text": file if "\n" in str(file) else None}
        table = base(
            file,
            header=col_names is True,
            col_names=None if isinstance(col_names, bool) else strings(col_names),
            na_strings=na,
            comment_char=comment,
            strip_white=trim_ws,
            nrows=n_max,
            check_names=False,
            **{name: value for name, value in chosen.items() if value},
        )
        names = [f"X{name[1:]}" if col_names is False else name for name in table.columns]
        columns = [_retyped(column.array) for _, column in table.items()]
        return delimited.assembled(unique_names(names), columns)

    reader.__name__ = reader.__qualname__ = f"readr_{r_name}"
    reader.__doc__ = f"readr's `{r_name}`: numbers are doubles, and names are kept as they are."
    return mirrors("readr", r_name)(reader)


readr_read_csv = _readr("read_csv", delimited.read_csv)
readr_read_csv2 = _readr("read_csv2", delimited.read_csv2)
readr_read_tsv = _readr("read_tsv", delimited.read_delim)
readr_read_delim = _readr("read_delim", delimited.read_csv)
