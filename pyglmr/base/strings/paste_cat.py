"""Joining texts, and writing them out."""

from __future__ import annotations

import itertools
import sys
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from pyglmr.base.argument_types import TextLike
from pyglmr.base.strings.characters import characters, text_vector
from pyglmr.base.vectors.coercion import coerce, on_rows, strings
from pyglmr.base.vectors.containers import entries, is_recursive
from pyglmr.core.argument_types import FileLike, MatrixLike, RValue
from pyglmr.core.attributes import SUBCLASS
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, inform
from pyglmr.core.options import SETTINGS
from pyglmr.core.result import lines
from pyglmr.core.safe_writes import write_text
from pyglmr.core.streams import write_to
from pyglmr.core.values import is_atomic, pack, unpack
from pyglmr.core.vector import Integer, Vector
from pyglmr.printing.items import item_texts
from pyglmr.printing.style import marked
from pyglmr.printing.text import display_width, wrap


def _texts(value: Any) -> list[str]:
    """`as.character`, with "NA" for NA."""
    if type(value) is str or type(value) is Integer:
        return [str(value)]
    return item_texts(unpack(value) if is_atomic(value) else characters(value)).tolist()


@mirrors("base", "paste", in_formula="rowwise", returns="strings", hints=("cannot fail",))
def paste(
    *args: RValue, sep: str = " ", collapse: str | None = None, recycle0: bool = False
) -> Any:
    """Join vectors item by item, and with `collapse` into one text."""
    if not isinstance(sep, str):
        raise PyglmrError(f"invalid separator: {sep!r} is not one text")
    parts = [_texts(arg) for arg in args]
    count = 0 if recycle0 and not all(parts) else max(map(len, parts), default=0)
    columns = [part if len(part) == count else itertools.cycle(part or [""]) for part in parts]
    if len(parts) == 1:
        joined = parts[0]
    else:
        joined = list(map(sep.join, itertools.islice(zip(*columns, strict=False), count)))
    return on_rows(text_vector(joined), *args) if collapse is None else collapse.join(joined)


@mirrors("base", "paste0", in_formula="rowwise", returns="strings", hints=("cannot fail",))
def paste0(*args: RValue, collapse: str | None = None, recycle0: bool = False) -> Any:
    """Join vectors item by item with nothing between, and with `collapse` into one text."""
    return paste(*args, sep="", collapse=collapse, recycle0=recycle0)


@mirrors("base", "toString", in_formula=True, returns="string")
def to_string(x: RValue, width: int | None = None, collapse: str = ", ") -> str:
    """The items in one text, cut to `width`."""
    text = paste(x, collapse=collapse)
    if width and display_width(text) > (room := max(6, int(width))):
        return f"{text[: room - 4]}...."
    return text


@mirrors("base", "strwrap", in_formula=True)
def strwrap(
    x: RValue, width: float | None = None, indent: int = 0, exdent: int = 0, prefix: str = ""
) -> Any:
    """Paragraphs as lines shorter than `width`."""
    shape = (width, int(indent), int(exdent), prefix)
    return text_vector([line for text in _texts(x) for line in wrap(text, *shape)])


def _words(value: Any, position: int) -> list[str]:
    """What `cat` writes for one argument: a factor's codes, a date's number."""
    if type(value) is str:
        return [value]
    if value is None or is_atomic(value):
        vector = unpack(value)
        vector = coerce(vector, "integer") if vector.kind == "factor" else vector
        return item_texts(Vector(vector.data, vector.na), digits=SETTINGS.digits).tolist()
    if is_recursive(value) and not entries(value):
        return []
    raise PyglmrError(f"argument {position} (type 'list') cannot be handled by 'cat'; see unlist()")


def _fill_lines(words: list[str], separators: Iterator[str], width: int) -> str:
    """The words in lines of at most `width` bytes, each ended."""
    rows = [""]
    for position, (word, separator) in enumerate(zip(words, separators, strict=False), 1):
        if rows[-1] and len((rows[-1] + word + separator).encode()) > width:
            rows.append("")
        rows[-1] += word + separator if position < len(words) else word
    return "".join(f"{row}\n" for row in rows)


def _emit(text: str, file: Any, append: bool = False) -> None:
    if hasattr(file, "write") or not file:
        write_to(file or sys.stdout, text)
    else:
        write_text(text, file, append)


@mirrors("base", "cat", invisible=True, effect="console")
def cat(
    *args: RValue,
    file: FileLike = "",
    sep: TextLike = " ",
    fill: bool | int = False,
    append: bool = False,
    **named: RValue,
) -> None:
    """Write values one after the other, numbers to `digits` significant digits."""
    if named.keys() & {"labels"}:
        raise Unsupported("cat has no argument 'labels' here")
    words: list[str] = []
    for position, value in enumerate([*args, *named.values()], 1):
        more = _words(value, position)
        # An empty vector still takes its separator, unless it is a NULL after the first.
        words += more if more or (value is None and position > 1) else [""]
    separators = [sep] if type(sep) is str else strings(sep)
    if fill:
        text = _fill_lines(
            words, itertools.cycle(separators), SETTINGS.width if fill is True else fill
        )
    else:
        if len(separators) == 1:
            text = separators[0].join(words)
        else:
            pairs = zip(words, itertools.cycle(separators))
            text = "".join(list(itertools.chain.from_iterable(pairs))[:-1])
        if any("\n" in separator for separator in separators):
            text += "\n"
    _emit(text, file, append)


@mirrors("base", "writeLines", invisible=True, effect="file")
def write_lines(text: TextLike, con: FileLike | None = None, sep: str = "\n") -> None:
    """Write each text on its line, to standard output or to the file `con`."""
    vector = unpack(text)
    if vector.kind != "character":
        raise PyglmrError(f"can only write character objects, not {vector.kind} ones")
    _emit(sep.join([*item_texts(vector).tolist(), ""]), con)


@mirrors("base", "message", in_formula=True, invisible=True, effect="console")
def message(*args: RValue, appendLF: bool = True) -> None:
    """Write the arguments, joined with nothing between them, to standard error."""
    text = "".join(word for arg in args for word in _texts(arg))
    if appendLF:
        inform(text)
    else:
        sys.stderr.write(text)


@mirrors("base", "noquote", in_formula=True)
def noquote(obj: MatrixLike) -> Any:
    """The same text, marked to print without quotes."""
    vector = unpack(obj)
    return marked(pack(replace(vector, attributes=vector.attributes | {SUBCLASS: "noquote"})))


@lines.register("noquote")
def _unquoted_lines(value: Any, **options: Any) -> list[str]:
    vector = unpack(value)
    kept = {name: held for name, held in vector.attributes.items() if name != SUBCLASS}
    return lines(replace(vector, attributes=kept), **{"quote": False} | options)


@mirrors("utils", "View", in_formula=True, invisible=True, effect="console")
def view(x: RValue, title: str | None = None) -> None:
    """Do nothing: R opens a window here, which is no part of a script's results."""


@mirrors("base", "write", invisible=True, effect="file")
def write(
    x: MatrixLike,
    file: FileLike = "data",
    ncolumns: int | None = None,
    append: bool = False,
    sep: str = " ",
) -> None:
    """Write the items of `x`, `ncolumns` to a line: by default five numbers, or one text."""
    count = int(ncolumns or (1 if unpack(x).kind == "character" else 5))
    cat(x, file=file, sep=[*[sep] * (count - 1), "\n"], append=append)
