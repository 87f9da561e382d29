"""What a written file holds, as a value: a table's columns, saved objects, or lines of text."""

from __future__ import annotations

import bz2
import csv
import gzip
import hashlib
import io
import lzma
import re
import tempfile
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path, PurePosixPath

import numpy as np

import pyglmr
from pyglmr.parity.compare.kept_printouts import comparable_lines
from pyglmr.parity.files.view import FILE, Change
from pyglmr.parity.recorder.capture import capture
from pyglmr.parity.values import Value, atomic, listed
from pyglmr.stats.saved.model import SavedModel

# The class of a file that is known by its digest alone.
BYTES = "bytes"
# The `text` of saved objects of which the reader left something out.
PARTLY_READ = "partly read"
PICTURE = "picture"
_ERRORS = "saved.errors"
# Of a saved fit's QR decomposition, what is compared is the standard errors that it gives.
_DECOMPOSITION = ("qr", "R", "effects")
_PICTURES = (
    ".png",
    ".jpg",
    ".jpeg",
    ".bmp",
    ".tif",
    ".tiff",
    ".svg",
    ".pdf",
    ".ps",
    ".eps",
    ".wmf",
)
_COMPRESSED: dict[bytes, Callable[[bytes], bytes]] = {
    b"\x1f\x8b": gzip.decompress,
    b"BZh9": bz2.decompress,
    b"\xfd7zXZ": lzma.decompress,
}
_SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}
# A leading zero or plus sign makes a code, such as a department's or a telephone's.
_NUMBER = r"-?(?:(?:0|[1-9]\d{0,14})(?:%s\d+)?(?:e[-+]?\d+)?|[Ii]nf)"
# A whole column, each field ending in a NUL, by its decimal mark.
_NUMBERS = {mark: re.compile(rf"(?:(?:{_NUMBER % re.escape(mark)}|NA|NaN|)\0)*+") for mark in ".,"}
_MISSING = frozenset({"", "NA", "NaN"})


def file_value(change: Change) -> Value:
    if change.state != FILE:
        return Value("omitted", text=change.state)
    suffix = PurePosixPath(change.name).suffix.lower()
    if suffix in _PICTURES and change.content:
        return Value("omitted", text=PICTURE)
    content = change.content
    try:
        for start, decompress in _COMPRESSED.items():
            content = decompress(content) if content.startswith(start) else content
        if content.startswith((b"X\n\0", b"RDX")):
            return _saved_objects(content)
        if suffix == ".xlsx":
            return _workbook(content)
        if b"\0" not in content:
            return _text(content.decode(errors="backslashreplace").replace("\r\n", "\n"))
    except (pyglmr.PyglmrError, pyglmr.Unsupported, OSError, EOFError, lzma.LZMAError):
        pass
    digest = np.array([hashlib.sha256(content).hexdigest()], object)
    return Value("character", digest, classes=(BYTES,))


def _saved_objects(content: bytes) -> Value:
    read = pyglmr.load if content.startswith(b"RDX") else pyglmr.read_rds
    with tempfile.TemporaryDirectory(prefix="pyglmr-") as folder:
        (path := Path(folder, "saved")).write_bytes(content)
        with warnings.catch_warnings(record=True, action="always") as skipped:
            objects = read(path)
    value = capture(objects, _list_fit_fields(objects))
    for part in value.walk():
        # As for a fit in memory, a coefficient near zero is judged against its standard error.
        if part.is_result and (errors := part.part(_ERRORS)) is not None and errors.is_numeric:
            part.attributes["standard errors"] = errors
    if skipped:
        value.text = PARTLY_READ
    return value


def _list_fit_fields(objects: object) -> dict[str, list[str]]:
    """By class, all the fields of data that the fits among some saved objects have."""
    found: dict[str, list[str]] = {}
    waiting = [objects]
    while waiting:
        if isinstance(one := waiting.pop(), pyglmr.List):
            waiting += one
        elif isinstance(one, SavedModel):
            held = [name for name in one.origin.fields if name not in _DECOMPOSITION]
            found.setdefault(one.r_class[0], ["terms", _ERRORS, "saved.names"]).extend(held)
    return found


def _workbook(content: bytes) -> Value:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    except CalamineError as error:
        raise pyglmr.PyglmrError(str(error)) from None
    sheets = (book.get_sheet_by_name(name).to_python() for name in book.sheet_names)
    tables = (_table([[str(cell) for cell in row] for row in rows], ".") for rows in sheets)
    return listed(tables, book.sheet_names)


def _text(text: str) -> Value:
    for separator, name in _SEPARATORS.items():
        if separator in text and (rows := _rows(text, separator)):
            return _table_with_layout(rows, name)
    if rows := _rows(text, "\0", least_width=1):
        table = _table_with_layout(rows, "none")
        if table.parts[0].is_numeric:
            return table
    return atomic("character", np.array(comparable_lines(text), object))


def _rows(text: str, separator: str, least_width: int = 2) -> list[list[str]]:
    """The fields of each line, or nothing unless they make a table."""
    rows: list[list[str]] = []
    try:
        for row in csv.reader(io.StringIO(text), delimiter=separator, strict=True):
            if len(row) < least_width or (len(rows) > 1 and len(row) != len(rows[1])):
                return []
            rows.append(row)
    except csv.Error:
        return []
    # `write.table` gives the row names no heading.
    is_table = rows and len(rows[-1]) - len(rows[0]) in (0, 1)
    return rows if is_table else []


def _table_with_layout(rows: list[list[str]], separator: str) -> Value:
    """Another program would misread a file with another separator or decimal mark."""
    with_comma = (field for row in rows for field in row if "," in field)
    has_commas = separator != "comma" and any(_is_numeric([one], ",") for one in with_comma)
    mark = "," if has_commas else "."
    layout = [separator, mark, "short heading" if len(rows[0]) < len(rows[-1]) else ""]
    rows[0][:0] = [""] * (len(rows[-1]) - len(rows[0]))
    table = _table(rows, mark)
    table.attributes["layout"] = atomic("character", np.array([" ".join(layout).strip()], object))
    return table


def _table(rows: Sequence[Sequence[str]], mark: str) -> Value:
    columns = list(zip(*rows, strict=True))
    heads = [_is_numeric(column[:1], mark) for column in columns]
    bodies = [_is_numeric(column[1:], mark) for column in columns]
    # A word above a column of numbers is a heading. With no such sign, the first row may be data.
    has_heading = any(
        body and not head and not _MISSING.issuperset(column[1:])
        for column, head, body in zip(columns, heads, bodies, strict=True)
    )
    names = [column[0] for column in columns] if has_heading else None
    parts = (
        _numbers(column[has_heading:], mark)
        if body and (has_heading or head)
        else atomic("character", np.array(column[has_heading:], object))
        for column, head, body in zip(columns, heads, bodies, strict=True)
    )
    return listed(parts, names, classes=("data.frame",))


def _is_numeric(fields: Sequence[str], mark: str) -> bool:
    return bool(_NUMBERS[mark].fullmatch("\0".join([*fields, ""])))


def _numbers(fields: Sequence[str], mark: str) -> Value:
    texts = "\0".join(fields).replace(mark, ".").replace("NA", "nan").split("\0")
    return atomic("double", np.array([text or "nan" for text in texts] if fields else [], float))
