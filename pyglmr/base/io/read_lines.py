"""Lines and loose values from a text file."""

from __future__ import annotations

from itertools import islice, takewhile
from typing import Any

import numpy as np

from pyglmr.base.argument_types import TextLike
from pyglmr.base.io.columns import as_class, text_column
from pyglmr.base.io.records import Dialect, Records
from pyglmr.base.io.sources import text_of
from pyglmr.base.vectors.coercion import strings
from pyglmr.core.argument_types import FileLike, VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import Unsupported, inform
from pyglmr.core.conditions import warn as _warn
from pyglmr.core.lists import List
from pyglmr.core.values import as_array, as_list, is_list, unpack
from pyglmr.core.vector import Array


def _limit(count: float) -> int | None:
    return int(count) if count >= 0 else None


@mirrors("base", "readLines")
def read_lines(
    con: FileLike, n: int = -1, *, warn: bool = True, encoding: str = "unknown"
) -> Array:
    """The lines of a text file, without their ends: the first `n`, or all of them by default."""
    text = text_of(con, None, encoding)
    lines = list(islice(text.lines(), _limit(n)))
    if warn and text.data[-1:] not in (b"", b"\n") and len(lines) > text.data.count(b"\n"):
        _warn(f"incomplete final line found on '{text.name}'")
    text.announce()
    return np.array(lines, object)


@mirrors("base", "scan")
def scan(
    file: FileLike | None = None,
    what: VectorLike = 0.0,
    *,
    n: int = -1,
    sep: str = "",
    quote: str | None = None,
    dec: str = ".",
    skip: int = 0,
    nlines: int = 0,
    na_strings: TextLike = "NA",
    strip_white: bool = False,
    quiet: bool = False,
    comment_char: str = "",
    fileEncoding: str = "",
    text: TextLike | None = None,
) -> Any:
    """Every field of a file or a text, in one vector of the type of `what`.

    If `what` is a list, the fields are dealt in turn to one vector for each of its items.
    """
    kinds = as_list(what) if is_list(what) else List([what])
    if not kinds or any(one is None for one in kinds):
        raise Unsupported("scan cannot skip a field: use read_table")
    source = text_of(file, text, fileEncoding)
    quotes = ("" if sep == "\n" else "\"'") if quote is None else quote
    records = Records(source, Dialect(sep, quotes, comment_char, strip_white), int(skip))
    wanted = takewhile(lambda record: nlines <= 0 or record.line <= skip + nlines, records)
    fields = list(islice((field for record in wanted for field in record.fields), _limit(n or -1)))
    count, left_over = divmod(len(fields), len(kinds))
    if left_over:
        raise Unsupported("scan cannot fill a last record that lacks some fields")
    columns = []
    for at, one in enumerate(kinds):
        texts = text_column(fields[at :: len(kinds)], strings(na_strings))
        columns.append(as_array(unpack(as_class(texts, unpack(one).kind, dec, source.name))))
    if not quiet:
        inform(f"Read {count} {'record' if is_list(what) else 'item'}{'' if count == 1 else 's'}")
    source.announce()
    return List(columns, kinds.names) if is_list(what) else columns[0]
