"""The files of SPSS, Stata and SAS as tibbles. pyreadstat decodes them."""

from __future__ import annotations

import re
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.io.sources import content, name_of
from pyglmr.base.vectors.coercion import axis
from pyglmr.base.vectors.containers import build_frame
from pyglmr.core.argument_types import FileLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.classed_arrays import LABELLED
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.nested import describe_columns, descriptions_of, with_marks
from pyglmr.core.times import DAY
from pyglmr.core.values import named
from pyglmr.core.vector import Integer, Vector
from pyglmr.packages.argument_types import ColumnsLike
from pyglmr.packages.dplyr.verbs import select
from pyglmr.packages.tibble import as_tibble
from pyglmr.packages.tidyselect import selected

# The width that SPSS gives a column on screen, unless it is told otherwise.
_USUAL_WIDTH = 8


@dataclass(frozen=True, slots=True)
class _Program:
    """How a program's files hold dates: what it counts, from when, and under which formats."""

    name: str
    # Its first day, counted from 1970.
    origin: int
    per_day: int
    per_second: int
    # Regular expressions for the start of a format.
    times: str
    dates: str
    clocks: str


_SPSS = _Program("SPSS", -141428, DAY, 1, "DATETIME", "[AEJS]?DATE", "D?TIME")
_STATA = _Program("Stata", -3653, 1, 1000, "%t[cC]", "%t?d", "(?!)")
_SAS = _Program(
    "SAS",
    -3653,
    1,
    1,
    "DATETIME|(IS|E|B)8601DT",
    "DATE|WEEKDATE|MMDDYY|DDMMYY|YYMMDD|(IS|E|B)8601DA",
    "TIME|HHMM|(IS|E|B)8601TM",
)
# How each kind of file starts, and its reader.
_SIGNATURES = {
    "read_sav": re.compile(rb"\$FL[23]"),
    "read_dta": re.compile(rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01"),
    "read_sas": re.compile(rb"\0{12}\xc2\xea\x81\x60"),
    "read_xpt": re.compile(rb"HEADER RECORD\*{7}LIB"),
}


def _decode(reader: str, program: _Program, file: Any, **options: Any) -> tuple[Any, Any]:
    """pyreadstat's frame and its description of the file. It reads only files on disk."""
    try:
        import pyreadstat
    except ImportError:
        raise PyglmrError(
            f"reading the files of {program.name} needs pyreadstat: pip install 'pyglmr[haven]'"
        ) from None
    data, catalogue = content(file), options.pop("catalog_file", None)
    with tempfile.TemporaryDirectory(prefix="pyglmr-") as folder:
        (path := Path(folder, "data")).write_bytes(data)
        try:
            table, about = getattr(pyreadstat, reader)(
                str(path), disable_datetime_conversion=True, **options
            )
            if catalogue is not None:
                file = catalogue
                path.write_bytes(data := content(catalogue))
                about.value_labels = pyreadstat.read_sas7bcat(str(path))[1].value_labels
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
            raise _explain(error, name_of(file), data, program) from None
    return table, about


def _explain(error: Exception, name: str, data: bytes, program: _Program) -> PyglmrError:
    kind = next((one for one, start in _SIGNATURES.items() if start.match(data)), None)
    if isinstance(error, UnicodeError) or "encoding" in str(error):
        advice = "Name its encoding, as in encoding='latin1'."
    elif not data:
        advice = "It is empty."
    elif kind:
        advice = f"It starts like a file for {kind}: if that is the reader, it is cut or damaged."
    else:
        advice = f"It does not start as a file of {program.name} does."
    return PyglmrError(f"Failed to parse {name}: {error}. {advice}")


def _read_values(column: pd.Series, is_text: bool, format: str, program: _Program) -> Vector:
    if is_text:
        return Vector(column.to_numpy(object, na_value=""))
    numbers = column.to_numpy(np.float64, na_value=np.nan)
    marks: dict[str, Any] = {}
    if re.match(program.times, format):
        numbers = numbers / program.per_second + program.origin * DAY
        marks = {"class": "POSIXct", "tzone": "UTC"}
    elif re.match(program.dates, format):
        numbers, marks = numbers / program.per_day + program.origin, {"class": "Date"}
    elif re.match(program.clocks, format):
        marks = {"class": "difftime", "units": "secs"}
    return Vector(numbers, np.isnan(numbers), attributes=marks)


def _value_labels(labels: dict[Any, str], is_text: bool) -> pd.Series:
    """Among numbers, a letter stands for one of Stata's or SAS's kinds of missing value."""
    values = [value if is_text or not isinstance(value, str) else np.nan for value in labels]
    return named(np.array(values, object if is_text else np.float64), axis(list(labels.values())))


def _read_column(column: pd.Series, about: Any, program: _Program) -> Vector:
    name = column.name
    is_text = about.readstat_variable_types[name] == "string"
    format = about.original_variable_types.get(name) or ""
    format = "" if format == "NULL" else format
    labels = about.value_labels.get(about.variable_to_label.get(name))
    if program is _SAS:
        format = re.sub(r"[\d.]*$", "", format)
        labels = labels or about.value_labels.get(format)
    vector = _read_values(column, is_text, format, program)
    marks = {
        "label": about.column_names_to_labels.get(name),
        f"format.{program.name.lower()}": format,
    }
    width = about.variable_display_width.get(name)
    if program is _SPSS and width not in (None, _USUAL_WIDTH):
        marks["display_width"] = Integer(width)
    marks = {key: held for key, held in marks.items() if held not in (None, "")}
    if labels and not vector.attributes:
        marks |= {"labels": _value_labels(labels, is_text), "class": LABELLED}
    return replace(vector, attributes=marks | vector.attributes)


def _read(
    reader: str,
    program: _Program,
    file: Any,
    col_select: Any,
    skip: int,
    n_max: float,
    **options: Any,
) -> pd.DataFrame:
    raw, about = _decode(reader, program, file, **options)
    raw = raw.iloc[int(skip) :]
    raw = raw.iloc[: int(n_max)] if 0 <= n_max < len(raw) else raw
    columns = {name: _read_column(column, about, program) for name, column in raw.items()}
    table = as_tibble(build_frame(list(columns.values()), list(columns)))
    table = describe_columns(table, {name: descriptions_of(one) for name, one in columns.items()})
    if col_select is not None:
        table = select(table, np.sort(selected(table, [col_select])) + 1)
    saved: dict[str, Any] = {"label": about.file_label} if about.file_label else {}
    if about.notes:
        saved["notes"] = np.array(about.notes, object)
    return with_marks(table, saved=saved or None)


@mirrors("haven", "read_sav", "read_spss", returns="frame", hints=("new frame",))
def read_sav(
    file: FileLike,
    encoding: str | None = None,
    user_na: bool = False,
    col_select: ColumnsLike = None,
    skip: int = 0,
    n_max: float = np.inf,
) -> pd.DataFrame:
    """Read an SPSS file, `.sav` or `.zsav`, as a tibble.

    Values that have labels keep them: see `haven_as_factor` and `zap_labels`. Those that SPSS
    declares missing are NA.
    """
    if user_na:
        raise Unsupported("user_na: the values that SPSS declares missing are always read as NA")
    return _read("read_sav", _SPSS, file, col_select, skip, n_max, encoding=encoding)


@mirrors("haven", "read_dta", "read_stata", returns="frame", hints=("new frame",))
def read_dta(
    file: FileLike,
    encoding: str | None = None,
    col_select: ColumnsLike = None,
    skip: int = 0,
    n_max: float = np.inf,
) -> pd.DataFrame:
    """Read a Stata file as a tibble. Values that have labels keep them: see `haven_as_factor`."""
    return _read("read_dta", _STATA, file, col_select, skip, n_max, encoding=encoding)


@mirrors("haven", "read_sas", returns="frame", hints=("new frame",))
def read_sas(
    data_file: FileLike,
    catalog_file: FileLike | None = None,
    encoding: str | None = None,
    *,
    col_select: ColumnsLike = None,
    skip: int = 0,
    n_max: float = np.inf,
) -> pd.DataFrame:
    """Read a `.sas7bdat` file as a tibble. The values' labels are in a `.sas7bcat` catalogue."""
    options = {"encoding": encoding, "catalog_file": catalog_file}
    return _read("read_sas7bdat", _SAS, data_file, col_select, skip, n_max, **options)


@mirrors("haven", "read_xpt", returns="frame", hints=("new frame",))
def read_xpt(
    file: FileLike, col_select: ColumnsLike = None, skip: int = 0, n_max: float = np.inf
) -> pd.DataFrame:
    """Read a SAS transport file as a tibble."""
    return _read("read_xport", _SAS, file, col_select, skip, n_max)
