"""readr's writers: no row names, UTF-8, and quotes only where they are needed."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.argument_types import PathLike
from pyglmr.base.io.read_rds import read_rds
from pyglmr.base.io.save_rds import save_rds
from pyglmr.base.io.sources import location
from pyglmr.base.io.spreadsheets import would_run
from pyglmr.base.io.write_table import SpreadsheetGuard
from pyglmr.base.strings.characters import map_texts
from pyglmr.core.argument_types import FrameLike, RValue
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, match_arg
from pyglmr.core.departures import SPREADSHEET_TEXT
from pyglmr.core.safe_writes import Gzipped, write_bytes
from pyglmr.core.times import time_class
from pyglmr.core.values import as_frame, is_frame, is_list, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.printing.items import item_texts, label_texts
from pyglmr.printing.numbers import FULL_DIGITS, format_numbers, with_decimal_points
from pyglmr.printing.times import format_times

# From this size on, and below the other, a number is written with an exponent.
_LARGE, _SMALL = 1e15, 1e-3


def _with_exponent(number: float) -> str:
    if not np.isfinite(number):
        return "Inf" if number > 0 else "-Inf"
    return np.format_float_scientific(number, trim="-", exp_digits=1).replace("+", "")


def _shortest(numbers: Array) -> Array:
    """For each double, the fewest digits that give it back."""
    codes, distinct = pd.factorize(numbers, use_na_sentinel=False)
    sizes, texts = np.abs(distinct), np.empty(len(distinct), object)
    is_whole = (distinct == np.floor(distinct)) & (sizes < _LARGE)
    is_plain = ~is_whole & (sizes >= _SMALL) & (sizes < _LARGE)
    texts[is_whole] = [*map(str, distinct[is_whole].astype(np.int64).tolist())]
    texts[is_plain] = [*map(repr, distinct[is_plain].tolist())]
    texts[~is_whole & ~is_plain] = [*map(_with_exponent, distinct[~is_whole & ~is_plain].tolist())]
    return texts[codes]


def _spell_values(vector: Vector, dec: str, for_excel: bool) -> tuple[Array, bool]:
    """A column's cells, and whether they are text, which may need quotes."""
    r_class = time_class(vector)
    if r_class == "POSIXct":
        if for_excel:
            return format_times(vector, "%Y/%m/%d %H:%M:%S"), True
        return format_times(replace(vector, attributes={"class": r_class}), "%FT%TZ"), True
    if vector.kind != "double" or r_class == "Date":
        return item_texts(vector), vector.kind not in ("integer", "logical")
    if dec == "." or r_class:
        return _shortest(vector.data), False
    texts = with_decimal_points(format_numbers(vector.data, vector.na, FULL_DIGITS))
    return np.array([text.strip().replace(".", dec) for text in texts], object), True


def _write(
    table: pd.DataFrame, delim: str, dec: str, na: str, header: bool, quote: str, for_excel: bool
) -> list[str]:
    needs_quotes = re.compile(f'["\r\n]|{re.escape(delim)}').search
    guard = SpreadsheetGuard(SPREADSHEET_TEXT.active and delim != " ")

    def protect(text: str) -> str:
        doubled = text.replace('"', '""')
        if quote != "none":
            return f'"{doubled}"' if quote == "all" or needs_quotes(text) else text
        if needs_quotes(text.replace('"', "")):
            raise PyglmrError(f"{text!r} would be cut in two: write it with quote='needed'")
        return doubled

    columns = []
    for name, column in table.items():
        if is_list(column):
            raise PyglmrError(f"`x` must not contain list or matrix columns, such as '{name}'")
        vector = unpack(column.array)
        cells, is_text = _spell_values(vector, dec, for_excel)
        if vector.kind in ("character", "factor") and guard.is_active:
            cells, risky = cells.copy(), map_texts(would_run, cells, bool)
            cells[risky] = map_texts(guard, cells[risky])
        if is_text and (quote == "all" or needs_quotes("".join(cells.tolist()))):
            cells = map_texts(protect, cells)
        columns.append(np.where(vector.missing, np.array(na, object), cells).tolist())
    rows = list(map(delim.join, zip(*columns, strict=True)))
    if header:
        rows.insert(0, delim.join(protect(guard(name)) for name in label_texts(table.columns)))
    guard.announce()
    return rows


def _make_writer(r_name: str, separator: str, dec: str, quoting: str) -> Callable[..., Any]:
    for_excel = "excel" in r_name

    def writer(
        x: FrameLike,
        file: PathLike,
        *,
        delim: str = separator,
        na: str = "NA",
        append: bool = False,
        col_names: bool | None = None,
        quote: str = quoting,
        eol: str = "\n",
    ) -> Any:
        if not is_frame(x):
            raise PyglmrError(f"is.data.frame(x) is not TRUE: {r_name} writes a frame")
        quote = match_arg(quote, ("needed", "all", "none"), "quote")
        header = not append if col_names is None else col_names
        rows = _write(as_frame(x), delim, dec, na, header, quote, for_excel)
        # Excel takes a file for UTF-8 only if it starts with this mark.
        text = eol.join([*rows, ""]).encode("utf-8-sig" if for_excel and not append else "utf-8")
        name = location(file)
        if name.endswith((".bz2", ".xz", ".zip")):
            raise Unsupported(f"packing '{name}': readr's writers pack a name that ends in .gz")
        write_bytes(text, Gzipped(name) if name.endswith(".gz") else name, append)
        return x

    writer.__name__ = writer.__qualname__ = f"readr_{r_name}"
    writer.__doc__ = (
        f"Write a frame in UTF-8, with {separator!r} between fields and the decimal mark {dec!r}."
        "\n\nRow names are left out. The result is `x`, so that a pipeline can go on."
    )
    return mirrors("readr", r_name, invisible=True, effect="file", hints=("keeps arguments",))(
        writer
    )


readr_write_csv = _make_writer("write_csv", ",", ".", "needed")
readr_write_csv2 = _make_writer("write_csv2", ";", ",", "needed")
readr_write_tsv = _make_writer("write_tsv", "\t", ".", "none")
readr_write_delim = _make_writer("write_delim", " ", ".", "needed")
readr_write_excel_csv = _make_writer("write_excel_csv", ",", ".", "all")
readr_write_excel_csv2 = _make_writer("write_excel_csv2", ";", ",", "all")


@mirrors("readr", "write_rds", invisible=True, effect="file", hints=("keeps arguments",))
def readr_write_rds(x: RValue, file: PathLike) -> Any:
    """Save one object as `save_rds` does, and give it back."""
    save_rds(x, file)
    return x


@mirrors("readr", "read_rds")
def readr_read_rds(file: PathLike) -> Any:
    """Read one object as `read_rds` does."""
    return read_rds(file)
