"""R's `write.table` and its kin."""

from __future__ import annotations

import sys
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.typing import NAType

from pyglmr.base.frames.data_frame import data_frame
from pyglmr.base.io.sources import codec, location
from pyglmr.base.io.spreadsheets import would_run
from pyglmr.base.vectors.coercion import label_vector, strings
from pyglmr.base.vectors.containers import frame_columns
from pyglmr.core.argument_types import FileLike, RValue, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, match_arg, warn
from pyglmr.core.departures import SPREADSHEET_TEXT
from pyglmr.core.options import SETTINGS
from pyglmr.core.safe_writes import expand_path, write_text
from pyglmr.core.streams import write_to
from pyglmr.core.times import time_class
from pyglmr.core.values import as_frame, is_atomic, is_frame, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.printing.items import item_texts


def _deliver(text: str, file: Any, encoding: str, append: bool) -> None:
    if hasattr(file, "write") or location(file) == "":
        write_to(file if hasattr(file, "write") else sys.stdout, text)
        return
    try:
        write_text(text, location(file), append, codec(encoding or "utf-8"))
    except UnicodeEncodeError as error:
        line = error.object.count("\n", 0, error.start) + 1
        raise PyglmrError(
            f"'{error.object[error.start]}', on line {line}, has no code in {encoding}"
        ) from None


@dataclass
class SpreadsheetGuard:
    """Puts an apostrophe before any text that a spreadsheet would run, and then says so."""

    is_active: bool
    guarded: list[str] = field(default_factory=list)

    def __call__(self, text: str) -> str:
        if not (self.is_active and would_run(text)):
            return text
        self.guarded.append(text)
        return f"'{text}"

    def announce(self) -> None:
        if self.guarded:
            SPREADSHEET_TEXT.announce(
                f"A spreadsheet would run {self.guarded[0]!r}: "
                "such text now starts with an apostrophe"
            )


@dataclass
class _Cells:
    """How values are spelled in the file."""

    na: str
    dec: str
    escaped_quote: str
    guard: SpreadsheetGuard

    def of(self, vector: Vector, quoted: bool) -> Array:
        texts = item_texts(vector)
        if vector.kind in ("character", "factor"):
            codes, distinct = pd.factorize(texts)
            texts = np.array([self._text(text, quoted) for text in distinct], object)[codes]
        elif self.dec != SETTINGS.OutDec and vector.kind == "double" and not time_class(vector):
            texts = np.array([text.replace(SETTINGS.OutDec, self.dec) for text in texts], object)
        return np.where(vector.missing, np.array(self.na, object), texts)

    def _text(self, text: str, quoted: bool) -> str:
        text = self.guard(text)
        return '"' + text.replace('"', self.escaped_quote) + '"' if quoted else text


def _parts(x: Any) -> tuple[Vector, Vector, list[Vector]]:
    """The row names, column names and columns that R makes of `x`."""
    if is_atomic(x) and len(dim := (grid := unpack(x)).dim or ()) == 2:
        rows, names = grid.dimnames or (None, None)
        cells = np.arange(len(grid)).reshape(dim, order="F")
        return (
            label_vector(range(1, dim[0] + 1) if rows is None else rows),
            label_vector([f"V{j + 1}" for j in range(dim[1])] if names is None else names),
            [grid.take(column) for column in cells.T],
        )
    if is_frame(x):
        table = as_frame(x)
    elif is_atomic(x) and not dim:
        table = data_frame(x=x)
    elif is_atomic(x) and len(dim) == 1 and "class" not in grid.attributes:
        table = data_frame(x=grid.take(np.arange(len(grid))))
    else:
        table = data_frame(x)
    return label_vector(table.index), label_vector(table.columns), frame_columns(table)


def _choose_names(given: Any, own: Vector, argument: str) -> Vector | None:
    if given is True or given is False:
        return own if given else None
    if len(names := label_vector(given)) != len(own):
        raise PyglmrError(f"invalid '{argument}' specification: {len(own)} names are needed")
    return names


def _spell_names(names: Vector) -> list[str]:
    """The argument `na` stands for missing data, and never for a missing name."""
    return list(np.where(names.missing, "NA", np.array(strings(names), object)).tolist())


@mirrors("utils", "write.table", invisible=True, effect="file")
def write_table(
    x: RValue,
    file: FileLike = "",
    append: bool = False,
    quote: VectorLike = True,
    sep: str = " ",
    eol: str = "\n",
    na: str = "NA",
    dec: str = ".",
    row_names: VectorLike = True,
    col_names: VectorLike | NAType = True,
    qmethod: str = "escape",
    fileEncoding: str = "",
) -> None:
    """Write a table as R does. `col_names=pd.NA` leaves an empty name above the row names."""
    doubled = match_arg(qmethod, ("escape", "double"), "qmethod") == "double"
    guard = SpreadsheetGuard(SPREADSHEET_TEXT.active and sep != " ")
    cells = _Cells(na, dec, '""' if doubled else '\\"', guard)
    rows, names, columns = _parts(x)
    labels = _choose_names(row_names, rows, "row.names")
    if (corner := col_names is pd.NA) and labels is None:
        raise PyglmrError("'col.names = NA' makes no sense when 'row.names = FALSE'")
    header = _choose_names(corner or col_names, names, "col.names")
    quoted: Container[int]
    if isinstance(quote, bool):
        quoted = range(1, len(columns) + 1) if quote else ()
    else:
        quoted = unpack(quote).data
    body = [cells.of(column, j in quoted) for j, column in enumerate(columns, 1)]
    body = body or [np.full(len(rows), "", object)]
    if labels is not None:
        labels = label_vector(_spell_names(labels)) if labels.missing.any() else labels
        body.insert(0, cells.of(labels, quote is not False))
    lines = list(map(sep.join, zip(*(column.tolist() for column in body), strict=True)))
    if header is not None:
        titles = ["", *_spell_names(header)] if corner else _spell_names(header)
        words = cells.of(label_vector(titles or [""]), quote is not False)
        lines.insert(0, sep.join(words))
        if append:
            warn("appending column names to file")
    _deliver(eol.join([*lines, ""]), file, fileEncoding, append)
    guard.announce()


def _csv_writer(r_name: str, sep: str, dec: str) -> Callable[..., None]:
    def writer(
        x: RValue,
        file: FileLike = "",
        *,
        quote: VectorLike = True,
        eol: str = "\n",
        na: str = "NA",
        row_names: VectorLike = True,
        fileEncoding: str = "",
        **fixed: VectorLike,
    ) -> None:
        for name in fixed:
            if name not in ("append", "col_names", "sep", "dec", "qmethod"):
                raise PyglmrError(f"unused argument ({name})")
            warn(f"attempt to set '{name.replace('_', '.')}' ignored")
        if fixed.get("append") and expand_path(location(file)).is_file():
            raise PyglmrError(f"{r_name} cannot append, and would erase '{file}': use write_table")
        names = True if row_names is False else pd.NA
        write_table(
            x, file, False, quote, sep, eol, na, dec, row_names, names, "double", fileEncoding
        )

    writer.__name__ = writer.__qualname__ = r_name.replace(".", "_")
    writer.__doc__ = (
        f"Write a table as R does, with {sep!r} between fields and the decimal mark {dec!r}.\n\n"
        "The row names make a first column, unless `row_names` is False."
    )
    return mirrors("utils", r_name, invisible=True, effect="file")(writer)


write_csv = _csv_writer("write.csv", ",", ".")
write_csv2 = _csv_writer("write.csv2", ";", ",")
