"""Workbooks, as readxl reads them."""

from __future__ import annotations

import datetime
import io
import re
from collections.abc import Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyglmr.base.io import titles
from pyglmr.base.io.columns import Column, as_read, text_column
from pyglmr.base.io.notation import decimal_marks, is_number
from pyglmr.base.io.read_table import assemble_frame
from pyglmr.base.io.repairs import NumberNotation, read_numbers, repair_numbers
from pyglmr.base.io.sources import SourceText, content, name_of
from pyglmr.base.vectors.coercion import coerce, strings
from pyglmr.core.argument_types import FileLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, suggestion, warn
from pyglmr.core.departures import FILE_DIALECT
from pyglmr.core.values import as_array, unpack
from pyglmr.packages.tibble import as_tibble
from pyglmr.packages.vctrs import repair_names

Rows = list[list[Any]]


class _Area(NamedTuple):
    """A rectangle of a sheet's cells, and the row and the column of its first, from 1."""

    rows: Rows
    top: int = 1
    left: int = 1

    def below(self, count: int) -> _Area:
        return _Area(self.rows[count:], self.top + count, self.left)


# From the narrowest to the widest: a column takes the widest type among its cells.
_TYPES = ("logical", "date", "numeric", "text")
_RANGE = re.compile(r"(?:'?(.+?)'?!)?\$?([A-Z]{1,3})\$?([1-9]\d*):\$?([A-Z]{1,3})\$?([1-9]\d*)")
_EPOCH = datetime.datetime(1899, 12, 30)
# Excel takes 1900 for a leap year, so it counts the days before that March from a day later.
_FALSE_LEAP_DAY = 60
_LOGICAL_WORDS = dict.fromkeys(("T", "TRUE", "True", "true"), True)
_LOGICAL_WORDS |= dict.fromkeys(("F", "FALSE", "False", "false"), False)
_GUESSED_ROWS = 1000
_REMEDIES = ('col_types="text" (and gsub, for thousands)', 'col_types="numeric"')
_MOST_CELLS = 10**8


def _workbook(path: Any) -> Any:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        return CalamineWorkbook.from_filelike(io.BytesIO(content(path)))
    except CalamineError as error:
        raise PyglmrError(
            f"'{name_of(path)}' is no workbook ({error}): for text, use read_csv"
        ) from None


@mirrors("readxl", "excel_sheets")
def excel_sheets(path: FileLike) -> Any:
    """List the names of a workbook's sheets."""
    return np.array(_workbook(path).sheet_names, object)


def _cells(path: Any, sheet: Any, area: str | None) -> _Area:
    book, corners = _workbook(path), _RANGE.fullmatch(area or "")
    if area is not None and not corners:
        raise Unsupported(
            f'range takes a rectangle such as "B3:D87" or "Sheet!B3:D87", not {area!r}'
        )
    sheet, names = (corners and corners[1]) or (1 if sheet is None else sheet), book.sheet_names
    if sheet not in (names if isinstance(sheet, str) else range(1, len(names) + 1)):
        raise PyglmrError(f"Sheet '{sheet}' not found among {names}{suggestion(str(sheet), names)}")
    page = book.get_sheet_by_name(
        sheet if isinstance(sheet, str) else names[int(sheet) - 1], load_merged_cells=False
    )
    rows = page.to_python(skip_empty_area=False)
    if not corners:
        return _Area(rows)
    left, right = (
        sum((ord(c) - 64) * 26**k for k, c in enumerate(corners[j][::-1])) for j in (2, 4)
    )
    top, bottom = int(corners[3]), int(corners[5])
    if not 0 < (right - left + 1) * (bottom - top + 1) <= _MOST_CELLS:
        raise PyglmrError(f"range {area!r} must hold 1 to {_MOST_CELLS:,} cells")
    rows += [[]] * (bottom - len(rows))
    rows = [(row + [""] * (right - len(row)))[left - 1 : right] for row in rows[top - 1 : bottom]]
    return _Area(rows, top, left)


def _type_of(cell: Any) -> str:
    if isinstance(cell, bool | str):
        return "text" if isinstance(cell, str) else "logical"
    return "numeric" if isinstance(cell, int | float) else "date"


def _moment(cell: Any) -> datetime.datetime:
    if isinstance(cell, datetime.time):
        return datetime.datetime.combine(datetime.date(1899, 12, 31), cell)
    if isinstance(cell, int | float):
        return _EPOCH + datetime.timedelta(cell + (cell < _FALSE_LEAP_DAY))
    if isinstance(cell, datetime.timedelta):
        return _EPOCH + cell
    return pd.Timestamp(cell).to_pydatetime()


def _spell_cell(cell: Any) -> str:
    if cell is None or isinstance(cell, str):
        return cell or ""
    if _type_of(cell) == "date":
        cell = (_moment(cell) - _EPOCH) / datetime.timedelta(1)
    return str(cell).upper() if isinstance(cell, bool) else repr(cell).removesuffix(".0")


def _widest_type(cells: Sequence[Any]) -> str:
    kinds = {_type_of(cell) for cell in cells if cell is not None}
    return max(kinds, key=_TYPES.index, default="logical")


def _guess_type(
    cells: Sequence[Any], guess_max: float | None, name: str, source: SourceText
) -> str:
    """readxl's guess from the first rows, unless it would turn later values into TRUE or NA."""
    count = int(min(_GUESSED_ROWS if guess_max is None else guess_max, len(cells)))
    kind = _widest_type(cells[:count])
    if guess_max is not None or not FILE_DIALECT.active:
        return kind
    if kind == "logical" and (widest := _widest_type(cells[count:])) != kind:
        source.note(f"the type of column '{name}' taken from all its rows")
        return widest
    return kind


def _typed_texts(cells: Sequence[Any]) -> Column | None:
    """The cells of text, if one holds a comma and the other cells are numbers."""
    texts = [cell if isinstance(cell, str) else None for cell in cells]
    if not any("," in text for text in texts if text):
        return None
    kinds = {_type_of(cell) for cell in cells if cell is not None}
    return pd.array(texts, dtype="string") if kinds <= {"text", "numeric"} else None


def _read_typed_numbers(
    cells: dict[str, Sequence[Any]], types: list[str], source: SourceText
) -> None:
    """Put numbers in the place of texts such as 1,5, which a spreadsheet did not recognise."""
    doubtful, numbers = {}, {}
    for j, (name, column) in enumerate(cells.items()):
        if types[j] not in ("guess", "numeric") or (texts := _typed_texts(column)) is None:
            continue
        marks = decimal_marks(text.strip() for text in texts.dropna())
        # In a column that holds fractions, "1,2" is a decimal number rather than a list.
        has_fractions = any(isinstance(cell, float) and cell % 1 for cell in column)
        if marks and (types[j] == "numeric" or (has_fractions and len(marks) == 1)):
            numbers[j, name] = read_numbers(texts, min(marks), ())
        else:
            doubtful[j, name] = texts
    reading = NumberNotation(
        sep="", dec=",", where=lambda row: f"in row {row + 1}", remedies=_REMEDIES
    )
    for (_, name), column in (numbers | repair_numbers(doubtful, reading)).items():
        pairs = zip(cells[name], unpack(column).floats().tolist(), strict=True)
        cells[name] = [value if isinstance(cell, str) else cell for cell, value in pairs]
        source.note(f"column '{name}' as numbers")


def _column(cells: Sequence[Any], kind: str, top: int, column: int) -> Column:
    """`top` and `column` are the sheet's row and column of the first cell."""
    if kind == "text":
        return as_read(text_column([_spell_cell(cell) for cell in cells], ("",)))
    values = list(cells)
    for at, cell in enumerate(cells):
        if cell is not None and _type_of(cell) != kind:
            place = f"{_spell_column(column)}{top + at} / R{top + at}C{column}"
            values[at] = _coerce_cell(cell, kind, place)
    if kind == "date":
        moments = [None if cell is None else _moment(cell) for cell in values]
        return pd.to_datetime(moments, utc=True).array
    return as_array(coerce(unpack(values), "double" if kind == "numeric" else "logical"))


def _spell_column(number: int) -> str:
    """A spreadsheet's letters for a column: 28 is AB."""
    before, last = divmod(number - 1, 26)
    return (_spell_column(before) if before else "") + chr(ord("A") + last)


def _coerce_cell(cell: Any, kind: str, place: str) -> float | bool | None:
    """A cell's value in a column of another type, with readxl's warning."""
    match _type_of(cell), kind:
        case "numeric", "logical":
            return bool(cell)
        case "text", "logical" if cell in _LOGICAL_WORDS:
            return _LOGICAL_WORDS[cell]
        case "logical", "numeric":
            warn(f"Coercing boolean to numeric in {place}")
        case "numeric", "date":
            warn(f"Coercing numeric to date in {place}")
        case "text", "numeric" if is_number(cell) and "," not in cell:
            warn(f"Coercing text to numeric in {place}: '{cell}'")
        case "date", "numeric":
            warn(f"Expecting numeric in {place}: got a date")
            return float(_spell_cell(cell))
        case found, _:
            got = {"date": "a date", "logical": "boolean"}.get(found, f"'{cell}'")
            warn(f"Expecting {kind} in {place}: got {got}")
            return None
    return float(cell)


def _trim_margins(area: _Area) -> _Area:
    """The smallest rectangle that holds every value."""
    rows, skipped = area.rows, []
    for _ in range(2):
        used = [j for j, row in enumerate(rows) if any(cell != "" for cell in row)]
        if not used:
            return _Area([])
        rows = [list(line) for line in zip(*rows[used[0] : used[-1] + 1], strict=True)]
        skipped.append(used[0])
    return _Area(rows, area.top + skipped[0], area.left + skipped[1])


def _drop_title(area: _Area, source: SourceText) -> _Area:
    head = [[_spell_cell(cell) for cell in row] for row in area.rows[:100]]
    if not (count := titles.count_title_rows(head)):
        return area
    lines = [area.top + place for place, _ in enumerate(head)]
    titles.refuse_data_in_title(head, lines, count, source.name)
    source.note("the title above its header left out")
    return _trim_margins(area.below(count))


@mirrors("readxl", "read_excel", "read_xlsx", "read_xls", hints=("new frame",))
def read_excel(
    path: FileLike,
    sheet: str | int | None = None,
    range: str | None = None,
    col_names: VectorLike = True,
    col_types: VectorLike = None,
    na: VectorLike = "",
    trim_ws: bool = True,
    skip: int | None = None,
    n_max: float = np.inf,
    guess_max: float | None = None,
) -> pd.DataFrame:
    """Read a sheet of an Excel or OpenDocument workbook as a tibble, with readxl's types and names.

    `sheet` is a name or a position from 1, and `range` a rectangle such as "B3:D87". `col_types`
    has "guess", "logical", "numeric", "date", "text" or "skip", for all the columns or for each.
    """
    source, missing = SourceText(name_of(path), b"", []), {"", *strings(na)}
    area, names = _cells(path, sheet, range), []
    area = area if range else _trim_margins(area.below(int(skip or 0)))
    if area.rows and col_names is True:
        if skip is None and not range and FILE_DIALECT.active:
            area = _drop_title(area, source)
        area, names = area.below(1), [_spell_cell(cell).strip() for cell in area.rows[0]]
    rows = area.rows[: int(min(n_max, len(area.rows)))]
    width = len(rows[0]) if rows else len(names)
    names = names or ([""] * width if isinstance(col_names, bool) else strings(col_names))
    types = strings(col_types) or ["guess"]
    types = types * width if len(types) == 1 else types
    if not len(names) == len(types) == width or not {*_TYPES, "guess", "skip"}.issuperset(types):
        raise PyglmrError(f"the sheet has {width} columns: col_names and col_types must fit them")
    numeric_na = any(map(is_number, missing))

    def clean_cell(cell: Any) -> Any:
        cell = cell.strip(" \t") if trim_ws and isinstance(cell, str) else cell
        return None if (_spell_cell(cell) if numeric_na else cell) in missing else cell

    cells = (
        list(zip(*([clean_cell(cell) for cell in row] for row in rows), strict=True))
        or [()] * width
    )
    if FILE_DIALECT.active and len(rows) > 1 and width > 1:
        titles.warn_of_total(rows[-1][0], source.name)
        if not range and (empty := [""] * width) in rows:
            titles.warn_of_empty_row(f"row {rows.index(empty) + 1} of the data in '{source.name}'")
    is_read = [kind != "skip" for kind in types]
    names, types = repair_names(list(compress(names, is_read))), list(compress(types, is_read))
    by_name: dict[str, Sequence[Any]] = dict(zip(names, compress(cells, is_read), strict=True))
    if FILE_DIALECT.active:
        _read_typed_numbers(by_name, types, source)
    columns = {}
    places = (area.left + at for at, is_kept in enumerate(is_read) if is_kept)
    for (name, column), kind, place in zip(by_name.items(), types, places, strict=True):
        if kind == "guess":
            kind = _guess_type(column, guess_max, name, source)
        columns[name] = _column(column, kind, area.top, place)
    source.announce()
    return as_tibble(assemble_frame(list(columns), list(columns.values())))
