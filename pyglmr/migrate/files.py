"""What a data file tells the translator: the names of its columns, and nothing of their values."""

from __future__ import annotations

import ast
import contextlib
import io
import warnings
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.values import is_frame
from pyglmr.migrate.code import Code
from pyglmr.migrate.kinds import Kind, Mode, Shape
from pyglmr.migrate.library import Entry, Matched, signature_of
from pyglmr.migrate.translator import Translator

_DELIMITED = frozenset({"read.csv", "read.csv2", "read.table", "read.delim", "read.delim2"})
READERS = _DELIMITED | {
    "read_csv",
    "read_csv2",
    "read_tsv",
    "read_delim",
    "read_excel",
    "read_xlsx",
}
_MAKING_FACTORS = frozenset({"stringsAsFactors", "colClasses", "as_is"})
_ROW_LIMITS = ("nrows", "n_max")
_ROWS = 20


def read_kind(t: Translator, entry: Entry, given: Sequence[tuple[Matched, Code | None]]) -> Kind:
    """The frame that a reader will return."""
    plain = entry.r_name in _DELIMITED and all(
        code
        and (one.parameter not in _MAKING_FACTORS or code.text == "False")
        and one.parameter != "as_is"
        for one, code in given
    )
    kind = Kind(Shape.FRAME, Mode.READ if plain else Mode.UNKNOWN, owned=True)
    if (table := _first_rows(t, entry, given)) is None:
        return kind
    return replace(kind, columns={name: kind.column(name) for name in table.columns}, complete=True)


def _first_rows(
    t: Translator, entry: Entry, given: Sequence[tuple[Matched, Code | None]]
) -> pd.DataFrame | None:
    signature = signature_of(entry.function)
    try:
        arguments = {
            str(one.parameter): code.kind.text or ast.literal_eval(code.text)
            for one, code in given
            if code
        }
    except (ValueError, SyntaxError):
        return None
    name = arguments.pop(signature.leading[0], None)
    limit = next(
        (one for one in _ROW_LIMITS if one in signature.leading + signature.trailing), None
    )
    if t.surroundings.files_changed or not isinstance(name, str) or not limit:
        return None
    if not (path := t.surroundings.file(name)) or "None" in arguments:
        return None
    with warnings.catch_warnings(action="ignore"), contextlib.redirect_stderr(io.StringIO()):
        try:
            table = entry.function(str(path), **arguments | {limit: _ROWS})
        except (PyglmrError, Unsupported):
            return None
    return table if is_frame(table) else None
