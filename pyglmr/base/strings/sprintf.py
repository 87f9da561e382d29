"""C's formats with R's rules for types and missing values: `sprintf` and `formatC`."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyglmr.base.argument_types import TextLike
from pyglmr.base.strings.characters import characters, objects, shape_like, text_vector
from pyglmr.base.strings.format import add_number_marks
from pyglmr.base.vectors.coercion import coerce, na_mask, on_rows, recycle_vector
from pyglmr.core.argument_types import MatrixLike, RValue
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, Unsupported, warn
from pyglmr.core.options import SETTINGS
from pyglmr.core.values import is_atomic, unpack
from pyglmr.core.vector import Array, Vector
from pyglmr.printing.items import item_texts
from pyglmr.printing.numbers import printf, spell_special
from pyglmr.printing.rounding import to_significant
from pyglmr.printing.text import align_texts

_CONVERSION = re.compile(
    r"%(?:(?P<position>\d+)\$)?(?P<flags>[-+ #0]*)(?P<width>\*|\d*)"
    r"(?:\.(?P<precision>\*|\d*))?(?P<letter>.?)",
    re.S,
)
_WHOLE, _REAL = tuple("dioxX"), tuple("feEgG")
_REMEDIES = {
    "character": "use format %s for character objects",
    "double": "use format %f, %e, %g or %a for numeric objects",
    "logical": "use format %d, %i or %s for logical objects",
}
# R's own limit on the text of one conversion.
_WIDEST = 8192
_C_DIGITS = 6
_FORMAT_C_DIGITS = 4


@dataclass(frozen=True, slots=True)
class Conversion:
    flags: str
    width: int
    precision: int | None
    letter: str

    def __post_init__(self) -> None:
        if max(abs(self.width), self.precision or 0) > _WIDEST:
            raise PyglmrError(f"a width or a precision may not exceed {_WIDEST}")

    def __str__(self) -> str:
        precision = "" if self.precision is None else f".{self.precision}"
        return f"%{self.flags}{self.width or ''}{precision}{self.letter}"

    def padded(self, text: str) -> str:
        return text.join(self._margins(len(text)))

    @property
    def left(self) -> bool:
        return "-" in self.flags or self.width < 0

    def _margins(self, size: int) -> tuple[str, str]:
        room = " " * (abs(self.width) - size)
        return ("", room) if self.left else (room, "")

    def _fitted(self, text: str) -> str:
        # As in C, the width and the precision of a text count bytes.
        cut = text.encode()[: self.precision]
        return cut.decode(errors="ignore").join(self._margins(len(cut)))

    def write(self, vector: Vector) -> list[str]:
        """Each item's text. The vector's type must suit the letter."""
        if self.letter == "s" or (str(self) == "%d" and vector.kind == "integer"):
            texts = item_texts(vector).tolist()
            if self.width or self.precision is not None:
                return list(map(self._fitted, texts))
            return texts
        x = vector.floats()
        finite = np.isfinite(x)
        known = np.where(finite, x, 0)
        if self.letter in "oxX":
            known = known.astype(np.int64) % 2**32
        texts = printf(str(self), known)
        odd = np.flatnonzero(~finite)
        words = spell_special(
            [""] * len(odd), x[odd], None if vector.na is None else vector.na[odd], "NA"
        )
        for position, word in zip(odd.tolist(), words, strict=True):
            sign = " " if " " in self.flags else ""
            if "+" in self.flags and word == "Inf":
                sign = "+"
            texts[position] = self.padded(
                word if word == "-Inf" or self.letter in _WHOLE else sign + word
            )
        return texts


def _coerce_for_conversion(vector: Vector, conversion: Conversion) -> Vector:
    """The argument in a type that the conversion takes."""
    if conversion.letter == "s":
        return vector
    vector = replace(vector, attributes={})  # A date counts as its number.
    if conversion.letter in ("a", "A"):
        raise Unsupported("sprintf has no hexadecimal format %a here")
    if conversion.letter not in _WHOLE + _REAL:
        raise PyglmrError(f"unrecognised format specification '{conversion}'")
    if vector.kind == "factor":
        return coerce(vector, "integer")
    if vector.kind == "double" and conversion.letter in _WHOLE:
        known = vector.data[~na_mask(vector)]
        if ((known == np.floor(known)) & (np.abs(known) < 2**31)).all():
            return coerce(vector, "integer")
    elif vector.kind != "character":
        return vector
    raise PyglmrError(f"invalid format '{conversion}'; {_REMEDIES[vector.kind]}")


def _apply_conversion(match: re.Match[str], stars: Vector | None, vector: Vector) -> list[str]:
    def conversion(star: str) -> Conversion:
        width, precision = (
            part and part.replace("*", star) for part in match.group("width", "precision")
        )
        digits = None if precision is None else int(precision or 0)
        return Conversion(match["flags"], int(width or 0), digits, match["letter"])

    if stars is None:
        return conversion("").write(_coerce_for_conversion(vector, conversion("")))
    texts = np.empty(len(vector), object)
    for star in np.unique(stars.data):
        rows, chosen = stars.data == star, conversion(str(int(star)))
        texts[rows] = chosen.write(_coerce_for_conversion(vector.take(rows), chosen))
    return texts.tolist()


def _fill_template(template: str, arguments: list[Vector], count: int, used: set[int]) -> list[str]:
    following = iter(range(len(arguments) + 1))

    def argument(position: str | None) -> Vector:
        index = int(position) - 1 if position else next(following)
        if not 0 <= index < len(arguments):
            raise PyglmrError(f"too few arguments for the format '{template}'")
        used.add(index)
        return arguments[index]

    pieces, end = [], 0
    for match in _CONVERSION.finditer(template):
        if match.start() > end:
            pieces.append([template[end : match.start()]] * count)
        end = match.end()
        if match["letter"] == "%":
            pieces.append(["%"] * count)
        else:
            stars = argument(None) if "*" in match[0] else None
            pieces.append(_apply_conversion(match, stars, argument(match["position"])))
    if end < len(template) or not pieces:
        pieces.append([template[end:]] * count)
    return pieces[0] if len(pieces) == 1 else list(map("".join, zip(*pieces, strict=True)))


@mirrors("base", "sprintf", "gettextf", in_formula=True, returns="strings", hints=("in order",))
def sprintf(fmt: TextLike, *args: RValue) -> Any:
    """Texts made by putting the arguments' items in a C format, such as "%5.2f". All recycle."""
    templates = unpack(fmt)
    if templates.kind != "character":
        raise PyglmrError("'fmt' is not a character vector")
    vectors = [unpack(arg) if is_atomic(arg) else characters(arg) for arg in args]
    lengths = [len(vector) for vector in (templates, *vectors)]
    if not all(lengths):
        return objects([])
    count = max(lengths)
    if any(count % length for length in lengths):
        raise PyglmrError("arguments cannot be recycled to the same length")
    vectors, used = [recycle_vector(vector, count) for vector in vectors], set[int]()
    if len(templates) == 1:
        texts = objects(_fill_template(templates.data[0], vectors, count, used))
    else:
        texts = np.empty(count, object)
        codes, distinct = pd.factorize(recycle_vector(templates, count).data)
        for template, rows in zip(
            distinct, pd.Series(codes).groupby(codes).indices.values(), strict=True
        ):
            texts[rows] = _fill_template(template, [v.take(rows) for v in vectors], len(rows), used)
    if spare := len(vectors) - len(used):
        subject = "one argument" if spare == 1 else f"{spare} arguments"
        which = f" '{templates.data[0]}'" if len(templates) == 1 else ""
        warn(f"{subject} not used by format{which}")
    return on_rows(text_vector(texts), fmt, *args)


def _fixed_significant(x: Array, conversion: Conversion) -> list[str]:
    """The format "fg": significant digits in fixed notation."""
    digits = conversion.precision or _C_DIGITS
    texts = []
    for value, rounded in zip(x.tolist(), to_significant(x, digits).tolist(), strict=True):
        decimals = max(0, digits - 1 - int(np.floor(np.log10(abs(rounded))))) if value else 0
        text = f"{value:{'+' if '+' in conversion.flags else ''}.{decimals}f}"
        trimmed = decimals and "#" not in conversion.flags
        texts.append(
            conversion.padded(text.rstrip("0").rstrip(".") if trimmed else text) if value else "0"
        )
    return texts


@mirrors("base", "formatC", in_formula=True)
def format_c(
    x: MatrixLike,
    digits: int | None = None,
    width: int | None = None,
    format: str | None = None,
    flag: str = "",
    *,
    big_mark: str = "",
    decimal_mark: str | None = None,
    drop0trailing: bool = False,
) -> Any:
    """Each item in one of C's formats, or in "fg"."""
    vector = unpack(x)
    if vector.kind == "factor":
        vector = coerce(vector, "integer")
    letter = format or {"double": "g", "integer": "d"}.get(vector.kind, "s")
    if letter not in (*_WHOLE, *_REAL, "s", "fg"):
        raise PyglmrError('\'format\' must be one of ("f", "e", "E", "g", "G", "fg", "s")')
    if width is None:
        width = 0 if digits is None else digits + 1
    digits = _FORMAT_C_DIGITS if digits is None else int(digits)
    conversion = Conversion(
        flag, int(width), None if digits < 0 or letter in _WHOLE else digits, letter
    )
    if vector.kind == "character" or letter == "s":
        side = "left" if conversion.left else "right"
        return shape_like(
            vector, align_texts(item_texts(vector).tolist(), side, abs(conversion.width))
        )
    vector = coerce(vector, "integer") if letter in _WHOLE else vector
    values = vector.floats()
    finite = np.isfinite(values)
    texts = np.empty(len(values), object)
    if letter == "fg":
        plain = _fixed_significant(values[finite], conversion)
    else:
        plain = conversion.write(Vector(values[finite]))
    texts[finite] = plain
    if big_mark or (decimal_mark or SETTINGS.OutDec) != "." or drop0trailing:
        pretty = add_number_marks(plain, big_mark, decimal_mark, drop0trailing)
        texts[finite] = [conversion.padded(text.strip()) for text in pretty]
    words = spell_special(texts, values, vector.na, "NA")[~finite]
    texts[~finite] = [conversion.padded(word) for word in align_texts(words.tolist(), "right")]
    return shape_like(vector, texts)
