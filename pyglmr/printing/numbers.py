"""R's text for numbers: how many digits to show, and whether in fixed or scientific notation."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from pyglmr.core.conditions import PyglmrError
from pyglmr.core.options import SETTINGS
from pyglmr.core.vector import EPSILON, Array, Mask

# The decimal digits that a double always holds, and that `as.character` shows.
FULL_DIGITS = 15
MOST_DIGITS = 22

# R rounds in extended precision, which decides a near tie such as 0.15 to one digit.
with np.errstate(over="ignore"):
    _POWERS = np.longdouble(10) ** np.arange(345)
# R holds these few powers of ten only as doubles, which can change a fifteenth digit.
_POWERS[23:28] = [1e23, 1e24, 1e25, 1e26, 1e27]
_TENS = 10.0 ** np.arange(FULL_DIGITS)
_BLOCK = 1 << 13


@dataclass(frozen=True, slots=True)
class Notation:
    """One way to write all the numbers of a vector."""

    width: int
    decimals: int
    scientific: bool = False

    def write(self, x: Array, na: Mask | None = None, na_text: str = "NA") -> list[str]:
        """The text of each number, padded on the left to `width`."""
        template = f"%{self.width or ''}.{self.decimals}{'e' if self.scientific else 'f'}"
        # Adding zero drops the sign of -0.0.
        return spell_special(_printf_with_mark(template, x + 0.0), x, na, na_text, self.width)


def printf(template: str, values: Array) -> list[str]:
    """`template % value` for each number, in one call into C."""
    return (f"{template}\0" * len(values) % tuple(values.tolist())).split("\0")[:-1]


def with_decimal_mark(text: str) -> str:
    """Numbers written with points, under the mark that the option `OutDec` asks for."""
    return text.replace(".", SETTINGS.OutDec)


def with_decimal_points(texts: list[str]) -> list[str]:
    """Numbers written under the option `OutDec`, with points again."""
    mark = SETTINGS.OutDec
    return texts if mark == "." else [text.replace(mark, ".") for text in texts]


def _printf_with_mark(template: str, values: Array) -> list[str]:
    texts = printf(template, values)
    return texts if SETTINGS.OutDec == "." else list(map(with_decimal_mark, texts))


def spell_special(texts: Any, x: Array, na: Mask | None, na_text: str, width: int = 0) -> Any:
    """`texts`, with R's words wherever `x` is not finite."""
    for position in (~np.isfinite(x)).ravel().nonzero()[0].tolist():
        if na is not None and na[position]:
            word = na_text
        else:
            word = "Inf" if x[position] > 0 else "-Inf" if x[position] < 0 else "NaN"
        texts[position] = word.rjust(width)
    return texts


def check_digits(digits: Any) -> int:
    """`digits`, or the option of that name for None."""
    if digits is None:
        return max(SETTINGS.digits, 1)
    if not 1 <= digits <= MOST_DIGITS:
        raise PyglmrError(f"invalid digits argument: {digits} is not within 1...{MOST_DIGITS}")
    return int(digits)


def _round_exactly(size: Array, digits: int) -> tuple[Array, Array]:
    parts = [text.split("e") for text in printf(f"%.{digits - 1}e", size)]
    counts = [len(mantissa.replace(".", "").rstrip("0")) for mantissa, _ in parts]
    return np.array([int(power) for _, power in parts], int), np.array(counts, int)


def _round_to_digits(size: Array, digits: int) -> tuple[Array, Array]:
    """Positive numbers rounded to `digits`: their powers of ten, and the digits that count."""
    if digits > FULL_DIGITS or _POWERS[-1] == np.inf:
        return _round_exactly(size, digits)
    power = np.floor(np.log10(size)).astype(np.int64)
    shift = digits - 1 - power
    scaled = size * _POWERS[np.maximum(shift, 0)]
    if shift.min() < 0:
        scaled /= _POWERS[np.maximum(-shift, 0)]
    if np.count_nonzero(low := scaled < _POWERS[digits - 1]):
        scaled[low] *= 10
        power -= low
    whole = np.rint(scaled).astype(np.float64)
    power += whole == 10.0**digits
    count = np.full(len(size), digits)
    tenths = whole / 10
    if len(ending := (tenths == np.floor(tenths)).nonzero()[0]):
        parts = whole[ending] / _TENS[1:digits, None]
        count[ending] -= (parts == np.floor(parts)).sum(0)
    return power, count


def _measure_numbers(x: Array, digits: int) -> tuple[Array, Array, Array, Array]:
    """For finite numbers: power of ten, significant digits, and places each side of the point."""
    size = np.abs(x) + (x == 0)
    blocks = [
        _round_to_digits(size[at : at + _BLOCK], digits) for at in range(0, len(size), _BLOCK)
    ]
    power, count = blocks[0] if len(blocks) == 1 else map(np.concatenate, zip(*blocks, strict=True))
    left = np.maximum(power + 1, 1)
    # 9996 to three digits is 1e+04, and yet it takes only four places in fixed notation.
    carried = ((count == 1) & (power > 0)).nonzero()[0]
    if len(carried) and digits <= FULL_DIGITS:
        carried = carried[power[carried] <= MOST_DIGITS]
        margin = 0.5 / _POWERS[np.maximum(digits - power[carried], 0)]
        left[carried] -= size[carried] < _POWERS[power[carried]] - margin
    return power, count, left + (x < 0), np.maximum(count - power - 1, 0)


def _special_width(x: Array, na: Mask | None, na_text: str) -> int:
    odd = ~np.isfinite(x)
    other = x[odd if na is None else odd & ~na]
    width = 4 if (other == -np.inf).any() else 3 if len(other) else 0
    return max(width, len(na_text)) if na is not None and na.any() else width


def notation(
    x: Array,
    na: Mask | None = None,
    digits: int | None = None,
    nsmall: int = 0,
    scipen: int | None = None,
    na_text: str = "NA",
) -> Notation:
    """The narrowest notation that shows every number to `digits` significant digits."""
    finite = x[np.isfinite(x)]
    least = _special_width(x, na, na_text) if len(finite) < len(x) else 0
    if not len(finite):
        return Notation(least, 0)
    power, count, left, right = _measure_numbers(finite, check_digits(digits))
    places, decimals, mantissa = int(left.max()), int(right.max()), int(count.max()) - 1
    long_power = np.abs(power).max() >= 100
    scientific = int(finite.min() < 0) + (mantissa > 0) + mantissa + 5 + int(long_power)
    penalty = SETTINGS.scipen if scipen is None else scipen
    if places + decimals + (decimals > 0) > scientific + penalty:
        return Notation(max(scientific, least), mantissa, scientific=True)
    decimals = max(decimals, nsmall)
    return Notation(max(places + decimals + (decimals > 0), least), decimals)


def format_numbers(
    x: Any,
    na: Mask | None = None,
    digits: int | None = None,
    nsmall: int = 0,
    scipen: int | None = None,
    na_text: str = "NA",
) -> list[str]:
    """R's `format` of doubles: one notation and one width for all. NaN is NA only under `na`."""
    x = np.asarray(x, np.float64).ravel("F")
    return notation(x, na, digits, nsmall, scipen, na_text).write(x, na, na_text)


def format_each(
    x: Any, na: Mask | None = None, digits: int | None = None, scipen: int | None = None
) -> Array:
    """Each double in its own shortest notation, as `cat` and `as.character` write them."""
    x = np.asarray(x, np.float64).ravel("F")
    if not len(x):
        return np.empty(0, object)
    finite = np.where(np.isfinite(x), x + 0.0, 0.0)
    power, count, left, right = _measure_numbers(finite, check_digits(digits))
    scientific = (finite < 0) + count + (count > 1) + 4 + (np.abs(power) >= 100)
    fixed = left + right + (right > 0) <= scientific + (
        SETTINGS.scipen if scipen is None else scipen
    )
    # Fixed notations are numbered from 0 up by their decimals, scientific ones from -1 down.
    styles = np.where(fixed, right, -count)
    texts = np.empty(len(x), object)
    lowest = int(styles.min())
    for style in (np.flatnonzero(np.bincount(styles - lowest)) + lowest).tolist():
        chosen = styles == style
        template = f"%.{style}f" if style >= 0 else f"%.{-style - 1}e"
        texts[chosen] = _printf_with_mark(template, finite[chosen])
    # Only at such powers can a rounded mantissa still end in a zero, which R drops.
    if lowest <= -FULL_DIGITS:
        at_risk = (styles == -FULL_DIGITS) & (np.abs(np.abs(power - 14) - 25) <= 3)
        texts[at_risk] = _printf_with_mark("%.15g", finite[at_risk])
    return spell_special(texts, x, na, "NA")


def format_number(x: Any, digits: int | None = None, nsmall: int = 0) -> str:
    """R's `format` of one number, which may be `pd.NA`."""
    if not isinstance(x, int | float | np.number):
        return "NA"
    return format_numbers([x], digits=digits, nsmall=nsmall)[0]


def format_p_values(
    p: Any, digits: int | None = None, eps: float = EPSILON, na_form: str = "NA", **style: Any
) -> list[str]:
    """R's `format.pval`: large and small values apart, and a bound for those below `eps`."""
    p = np.asarray(p, np.float64).ravel("F")
    digits = max(1, SETTINGS.digits - 2) if digits is None else digits
    texts = np.full(len(p), na_form, object)
    tiny, shown = p < eps, p >= eps
    with np.errstate(divide="ignore", invalid="ignore"):
        large = np.floor(np.log10(p)) >= (-4 if digits > 1 else -3)
    for group in (shown & large, shown & ~large):
        texts[group] = format_numbers(p[group], digits=digits, **style)
    if tiny.any():
        digits, room = max(1, digits - 2), max(map(len, texts[shown]), default=0)
        if room and digits + 6 > room:
            digits = max(1, room - 7)
        space = "" if digits == 1 and room <= 6 else " "
        texts[tiny] = f"<{space}{format_number(eps, digits)}"
    return texts.tolist()
