"""R's `read.table` and its kin."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.argument_types import TextLike
from pyglmr.base.factors import factor
from pyglmr.base.io.columns import Column, as_class, convert_column, is_text, text_column
from pyglmr.base.io.guessing import SEPARATORS
from pyglmr.base.io.records import Dialect
from pyglmr.base.io.repairs import repair_numbers
from pyglmr.base.io.sources import text_of
from pyglmr.base.io.table_parser import ParsedTable, Request
from pyglmr.base.strings.make_names import make_names
from pyglmr.base.vectors.coercion import as_axis, recycle_vector, size, strings, texts
from pyglmr.base.vectors.containers import map_columns
from pyglmr.core.argument_types import FrameLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, suggestion, warn
from pyglmr.core.departures import FILE_DIALECT
from pyglmr.core.values import is_frame, named, unpack
from pyglmr.core.vector import row_numbers

Reader = Callable[..., pd.DataFrame]

# read.table's arguments, in R's order. `...` marks those where R asks whether they were given.
_DEFAULTS: dict[str, Any] = {
    "file": None,
    "header": ...,
    "sep": "",
    "quote": "\"'",
    "dec": ".",
    "row_names": ...,
    "col_names": None,
    "as_is": None,
    "na_strings": "NA",
    "colClasses": None,
    "nrows": -1,
    "skip": 0,
    "check_names": True,
    "fill": None,
    "strip_white": False,
    "blank_lines_skip": True,
    "comment_char": "#",
    "stringsAsFactors": False,
    "fileEncoding": "",
    "encoding": "unknown",
    "text": None,
}
# For `help`: the type of each default, unless the argument takes more.
_TYPES = {name: type(default).__name__ for name, default in _DEFAULTS.items()} | {
    "file": "FileLike | None",
    "header": "bool | EllipsisType",
    "row_names": "Subscript",
    "col_names": "TextLike | None",
    "as_is": "VectorLike",
    "na_strings": "TextLike",
    "colClasses": "TextLike | dict[str, str] | None",
    "fill": "bool | None",
    "text": "TextLike | None",
}
_HELP = """Read a delimited text file, an address or `text` into a frame with R's column types.

By default, {layout}.
The separator, the decimal mark and the encoding, where they are left out, are checked against the
file. One that R would misread is read correctly, with a warning, or refused if it is ambiguous.
"""


def _describe_layout(defaults: dict[str, Any]) -> str:
    header = "a header comes first, " if defaults["header"] is True else ""
    separators = SEPARATORS[defaults["sep"]]
    return f"{header}{separators} separate the fields, and the decimal mark is {defaults['dec']!r}"


def _reader(r_name: str, **own: Any) -> Reader:
    """A reader whose `own` defaults come first. It can tell a default from the same value given."""
    defaults = _DEFAULTS | own
    leading = ["file", *own] if own else list(defaults)[:5]
    kinds = inspect.Parameter.KEYWORD_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD
    signature = inspect.Signature(
        [
            inspect.Parameter(
                name, kinds[name in leading], default=defaults[name], annotation=_TYPES[name]
            )
            for name in dict.fromkeys([*leading, *defaults])
        ]
    )

    def reader(*args: Any, **kwargs: Any) -> pd.DataFrame:
        given = signature.bind(*args, **kwargs).arguments
        return _read(defaults | given, frozenset(defaults) - set(given))

    reader.__name__ = reader.__qualname__ = r_name.replace(".", "_")
    reader.__doc__ = _HELP.format(layout=_describe_layout(defaults))
    reader.__signature__ = signature  # type: ignore[attr-defined]
    return mirrors("utils", r_name, hints=("new frame",))(reader)


def _with_header(sep: str, dec: str) -> dict[str, Any]:
    return {"header": True, "sep": sep, "quote": '"', "dec": dec, "fill": True, "comment_char": ""}


read_table = _reader("read.table")
read_csv = _reader("read.csv", **_with_header(",", "."))
read_csv2 = _reader("read.csv2", **_with_header(";", ","))
read_delim = _reader("read.delim", **_with_header("\t", "."))
read_delim2 = _reader("read.delim2", **_with_header("\t", ","))


def build_request(given: dict[str, Any], free: frozenset[str]) -> Request:
    """What `read.table`'s arguments ask of a text. Those in `free` may be checked against it."""
    asked = _DEFAULTS | given
    for name, lengths in (("sep", (0, 1)), ("dec", (1,)), ("comment_char", (0, 1))):
        if not isinstance(asked[name], str) or len(asked[name]) not in lengths:
            raise PyglmrError(f"invalid '{name}' value: must be one byte, not {asked[name]!r}")
    quote, skip_blank = "".join(strings(asked["quote"])), bool(asked["blank_lines_skip"])
    dialect = Dialect(asked["sep"], quote, asked["comment_char"], asked["strip_white"], skip_blank)
    return Request(
        dialect=dialect,
        header=None if asked["header"] is ... else bool(asked["header"]),
        dec=asked["dec"],
        na=frozenset(strings(asked["na_strings"])),
        skip=size(asked["skip"], "skip"),
        rows=int(asked["nrows"]) if 1 <= asked["nrows"] < np.inf else None,
        fill=not skip_blank if asked["fill"] is None else asked["fill"],
        names=strings(asked["col_names"]) or None,
        free=free,
    )


def _read(asked: dict[str, Any], free: frozenset[str]) -> pd.DataFrame:
    try:
        text = text_of(asked["file"], asked["text"], asked["fileEncoding"] or asked["encoding"])
    except PyglmrError as error:
        # R gives the cause in a warning, which a script may catch before the error.
        if cause := re.match(r"cannot open file '.*': [^;\n]*", error.detail):
            warn(cause[0])
        raise
    table = ParsedTable(text, build_request(asked, free))
    names = table.names
    names = strings(make_names(names, unique=True)) if asked["check_names"] else names
    if table.named_rows:
        names = ["row.names", *names]
    classes = _classes(asked["colClasses"], names)
    if table.named_rows:
        classes[0] = classes[0] or "character"
    columns = table.columns([r_class is not None for r_class in classes])
    open_ = [j for j, r_class in enumerate(classes) if r_class is None]
    if FILE_DIALECT.active:
        mended = repair_numbers({(j, names[j]): columns[j] for j in open_}, table.reading())
        for (j, name), column in mended.items():
            columns[j] = column
            text.note(f"column '{name}' as numbers")
    kept = _choose_text_columns(asked["as_is"], not asked["stringsAsFactors"], names)
    for j, r_class in enumerate(classes):
        if r_class not in (None, "NULL"):
            columns[j] = as_class(columns[j], str(r_class), table.dec, names[j])
        elif r_class is None and is_text(columns[j]) and not kept[j]:
            columns[j] = factor(columns[j])
    wanted = [j for j, r_class in enumerate(classes) if r_class != "NULL"]
    names, columns = [names[j] for j in wanted], [columns[j] for j in wanted]
    given = (1 if table.named_rows else None) if asked["row_names"] is ... else asked["row_names"]
    index = _row_names(given, names, columns)
    text.announce()
    return assemble_frame(names, columns, index)


def assemble_frame(names: list[str], columns: list[Column], index: Any = None) -> pd.DataFrame:
    if index is None:
        index = row_numbers(len(columns[0]) if columns else 0)
    result = pd.DataFrame(dict(enumerate(columns)), index, copy=False)
    result.columns = pd.Index(names, dtype="str")
    return result


def _classes(given: Any, names: list[str]) -> list[str | None]:
    if given is None:
        return [None] * len(names)
    vector = unpack(named(list(given.values()), list(given)) if isinstance(given, dict) else given)
    if vector.names is None:
        return as_axis(recycle_vector(vector, len(names))).tolist()
    by_name = dict(zip(texts(vector.names), as_axis(vector), strict=True))
    if not by_name.keys() <= set(names):
        warn("not all columns named in 'colClasses' exist")
    return [by_name.get(name) for name in names]


def _choose_text_columns(as_is: Any, default: bool, names: list[str]) -> list[bool]:
    vector = unpack(default if as_is is None else as_is)
    if vector.kind == "logical":
        return recycle_vector(vector, len(names)).data.tolist()
    chosen = {_position(column, names, "as_is") for column in vector.data.tolist()}
    return [j in chosen for j in range(len(names))]


def _position(column: Any, names: list[str], argument: str) -> int:
    if column in names:
        return names.index(column)
    if isinstance(column, str) or not 1 <= column <= len(names):
        near = suggestion(str(column), names)
        raise PyglmrError(
            f"invalid '{argument}' specification: there is no column {column!r}{near}"
        )
    return int(column) - 1


def _row_names(given: Any, names: list[str], columns: list[Column]) -> pd.Index | None:
    """The row labels. A column that gives them is taken out of `names` and `columns`."""
    if given is None:
        return None
    vector, count = unpack(given), len(columns[0])
    if len(vector) == 1:
        place = _position(vector.data.item(0), names, "row_names")
        del names[place]
        vector = unpack(columns.pop(place))
    if len(vector) != count:
        raise PyglmrError(f"invalid 'row.names' length: {len(vector)} names for {count} rows")
    if vector.missing.any():
        row = vector.missing.argmax() + 1
        raise PyglmrError(f"missing values in 'row.names' are not allowed: see row {row}")
    index = pd.Index(vector.data) if vector.kind == "integer" else as_axis(vector).astype("str")
    if not index.is_unique:
        raise PyglmrError(
            f"duplicate 'row.names' are not allowed: '{index[index.duplicated()][0]}' is repeated. "
            "Check that the header names every column, or give row_names=None."
        )
    return index


@mirrors("utils", "type.convert")
def type_convert(
    x: VectorLike | FrameLike, na_strings: TextLike = "NA", as_is: bool = True, dec: str = "."
) -> Any:
    """Text, or each column of a frame, in the narrowest type that holds it."""
    if is_frame(x):
        return map_columns(x, lambda column: type_convert(column, na_strings, as_is, dec))
    column = convert_column(text_column(as_axis(x).tolist(), set(strings(na_strings))), dec)
    return column if as_is or not is_text(column) else factor(column)
