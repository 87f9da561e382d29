"""What the twin of a notebook needs of knitr. docs/notebooks.md is the guide."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar

from pyglmr.base.arithmetic.maths import round_
from pyglmr.base.strings.characters import characters
from pyglmr.core.argument_types import RValue
from pyglmr.core.attributes import marked_classes
from pyglmr.core.catalogue import exported
from pyglmr.core.conditions import PyglmrError, Unsupported
from pyglmr.core.options import SETTINGS
from pyglmr.core.values import as_frame, as_list, is_atomic, is_frame, is_list, unpack
from pyglmr.core.vector import Vector
from pyglmr.printing.numbers import format_number

# From this power of ten up, and from its inverse down, knitr writes the power apart.
_LEAST_POWER = 4
_TIMES = {"Date", "POSIXct", "difftime"}


class InlineText(str):
    """Text that Quarto puts in a document's prose as Markdown, as knitr does."""

    __slots__ = ()
    # A document that is being rendered takes the value, and has no use for a printed line.
    is_printed: ClassVar[bool] = True

    def _repr_markdown_(self) -> str:
        # Given no text, Quarto would leave the code in the prose.
        return str(self) or "<!-- -->"


@exported()
def inline(x: RValue) -> str:
    """Print `x` as knitr writes it in a notebook's prose, and return that text."""
    separator = "\n" if "knitr_kable" in marked_classes(x) else ", "
    text = InlineText(separator.join(_item_texts(x)).strip("\n"))
    if text and text.is_printed:
        sys.stdout.write(f"{text}\n")
    return text


def _item_texts(x: RValue) -> list[str]:
    if x is None:
        return []
    if is_frame(x) or is_list(x):
        parts = [column for _, column in as_frame(x).items()] if is_frame(x) else list(as_list(x))
        texts = [_item_texts(part) for part in parts]
        if any(len(text) != 1 for text in texts):
            raise Unsupported("inline code shows a list only if each of its items is one value")
        return [text for (text,) in texts]
    vector = unpack(x)
    missing = [False] * len(vector) if vector.na is None else vector.na.tolist()
    if vector.data.dtype.kind == "f" and _is_numeric(vector):
        items = list(map(_number_text, vector.data.tolist()))
    else:
        items = characters(x).data.tolist()
    return ["NA" if is_missing else text for text, is_missing in zip(items, missing, strict=True)]


def _is_numeric(vector: Vector) -> bool:
    classes = vector.attributes.get("class", ())
    is_time = not _TIMES.isdisjoint([classes] if isinstance(classes, str) else classes)
    return vector.data.dtype.kind in "if" and vector.levels is None and not is_time


def _number_text(x: float) -> str:
    if math.isnan(x):
        return "NaN"
    if math.isinf(x):
        return r"\infty{}" if x > 0 else r"-\infty{}"
    power = math.floor(math.log10(abs(x))) if x else 0
    if not x or abs(power) < _LEAST_POWER + SETTINGS.scipen:
        return _rounded_text(x)
    mantissa = _rounded_text(x / 10.0**power)
    start = {"1": "", "-1": "-"}.get(mantissa, rf"{mantissa}\times ")
    return f"{start}10^{{{power}}}"


def _rounded_text(x: float) -> str:
    """knitr takes the option `digits` for a number of decimals."""
    return format_number(round_(x, SETTINGS.digits), digits=15)


@exported()
def chunk_eval(x: RValue) -> bool:
    """Whether knitr runs a chunk whose option `eval` is `x`: only a single FALSE stops it."""
    if x is None or not is_atomic(x):
        return True
    vector = unpack(x)
    if _is_numeric(vector):
        raise Unsupported("a chunk's computed `eval` is a number, which picks some of its lines")
    is_flag = vector.data.dtype.kind == "b" and len(vector) == 1 and vector.na is None
    return not is_flag or bool(vector.data[0])


@exported()
@contextmanager
def may_fail() -> Iterator[None]:
    """Show an error of the block and go on, as knitr does in a chunk with `error=TRUE`."""
    try:
        yield
    except Unsupported:
        raise
    except Exception as error:
        text = str(error) if isinstance(error, PyglmrError) else f"{type(error).__name__}: {error}"
        sys.stderr.write(f"Error: {text}\n")
