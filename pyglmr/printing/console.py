"""R's `print` for any value, and the lines of lists and attributes."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import Any

from pyglmr.core.argument_types import RValue
from pyglmr.core.attributes import marked_classes
from pyglmr.core.catalogue import exported, mirrors
from pyglmr.core.classed_arrays import GLUE, LABELLED, column_class
from pyglmr.core.result import Result, lines
from pyglmr.core.streams import write_to
from pyglmr.core.values import as_frame, as_list, is_atomic, is_frame, is_list, unpack
from pyglmr.printing.atomic import atomic_lines
from pyglmr.printing.frames import frame_lines
from pyglmr.printing.items import item_texts
from pyglmr.printing.labelled import labelled_lines
from pyglmr.printing.layout import omission_line
from pyglmr.printing.style import Style, with_full_names
from pyglmr.syntax import backticked

# Classes whose print method shows no attribute.
_SILENT = ("difftime", "table", "xtabs", "Date", "POSIXct")


@exported("print")
@mirrors(
    "base",
    "print",
    "print.default",
    "print.data.frame",
    "print.table",
    invisible=True,
    effect="console",
    hints=("keeps arguments",),
)
@mirrors("methods", "show", invisible=True, effect="console")
def show(x: RValue, digits: int | None = None, **options: Any) -> Any:
    """Write `x` as R's `print` does, and return it.

    Plain values take `quote`, `right`, `row_names`, `na_print`, `zero_print`, `print_gap`,
    `max`, `max_levels` and `width`; a result takes the arguments of its R method.
    """
    if digits is not None:
        options["digits"] = digits
    text = lines(x, **with_full_names(options))
    if isinstance(x, Result) and x.leaves_line_open:
        write_to(sys.stdout, "\n".join(text))
    else:
        write(text)
    return x


def write(text: Iterable[str]) -> None:
    """Send lines to standard output."""
    write_to(sys.stdout, "".join(f"{line}\n" for line in text))


@lines.register(object)
def _plain_lines(value: Any, **options: Any) -> list[str]:
    return _tagged_lines(value, "", options)


def _tagged_lines(value: Any, tag: str, options: dict[str, Any]) -> list[str]:
    """`tag` is the way to `value` from the list being printed, such as `$a[[2]]`."""
    if value is None:
        return ["NULL"]
    if is_frame(value):
        return frame_lines(as_frame(value), Style.of(options))
    if is_list(value):
        return _list_lines(value, tag, options)
    if not is_atomic(value):
        return str(value).split("\n")
    vector = unpack(value)
    if column_class(vector) == GLUE:
        return item_texts(vector).tolist()
    if column_class(vector) == LABELLED:
        return labelled_lines(vector)
    text = atomic_lines(vector, Style.of(options))
    if vector.levels is None and vector.attributes.get("class") not in _SILENT:
        for name, attribute in vector.attributes.items():
            inner = f'{tag if tag.endswith(")") else ""}attr(,"{name}")'
            # The items of an attribute that has a class are printed without a prefix.
            prefix = "" if marked_classes(attribute) else inner
            text += [inner, *_item_lines(attribute, prefix, options)]
    return text


def _item_lines(value: Any, tag: str, options: dict[str, Any]) -> list[str]:
    method = lines.find_method(value)
    if method is _plain_lines:
        return _tagged_lines(value, tag, options)
    if not marked_classes(value):
        # Of the list's arguments, a fit or a test takes only `digits`.
        options = {name: held for name, held in options.items() if name == "digits"}
    return method(value, **options)


def _list_lines(value: Any, tag: str, options: dict[str, Any]) -> list[str]:
    items = as_list(value)
    if not items:
        return ["list()" if items.names is None else "named list()"]
    count = Style.of(options).shown(len(items))
    text: list[str] = []
    for position, (name, item) in zip(range(1, count + 1), items.items(), strict=False):
        written = name if name == "<NA>" else backticked(name)
        inner = tag + (f"${written}" if name else f"[[{position}]]")
        text += [inner, *_item_lines(item, inner, options), ""]
    if count < len(items):
        text.append(omission_line(f"{len(items) - count} entries"))
    return text
