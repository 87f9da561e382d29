"""R's colours: names, numbers in the palette, and the functions that mix them."""

from __future__ import annotations

import colorsys
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from pyglmr.base.vectors.coercion import coerce, cycled, size
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, suggestion, warn
from pyglmr.core.values import matrix, pack, unpack
from pyglmr.core.vector import Array, Vector

TRANSPARENT = "#FFFFFF00"
_PALETTE = ("black", "#DF536B", "#61D04F", "#2297E6", "#28E2E5", "#CD0BBC", "#F5C710", "gray62")
_HEX = re.compile(r"#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})")
_palette = list(_PALETTE)


@cache
def _names() -> dict[str, str]:
    listed = Path(__file__).with_name("colours.txt").read_text(encoding="ascii")
    greys = {
        f"{spelling}{level}": "#" + f"{int(level * 2.55 + 0.5):02X}" * 3
        for spelling in ("gray", "grey")
        for level in range(101)
    }
    named = dict(re.findall(r"(\w+)(#\w{6})", listed))
    return named | greys | {"transparent": TRANSPARENT, "na": TRANSPARENT}


def colour(value: Any) -> str:
    """One R colour as #RRGGBB or #RRGGBBAA."""
    text = str(value).replace(" ", "").lower()
    if re.fullmatch(r"\d+(\.\d*)?", text):
        number = int(float(text))
        return colour(_palette[(number - 1) % len(_palette)]) if number else TRANSPARENT
    if _HEX.fullmatch(text):
        return (text if len(text) > 5 else re.sub(r"(\w)", r"\1\1", text)).upper()
    if text not in _names():
        raise PyglmrError(f"invalid color name '{value}'{suggestion(text, _names())}")
    return _names()[text]


def colours(value: Any, count: int | None = None) -> Array:
    """R colours, recycled to `count`. A factor gives its codes, and NA is transparent."""
    vector = unpack(value)
    vector = vector if vector.kind == "character" else coerce(vector, "double")
    distinct, codes = np.unique(
        np.where(vector.missing, 0, vector.data).astype(str), return_inverse=True
    )
    found = np.array([*map(colour, distinct)] or [TRANSPARENT], object)
    found = found[codes] if len(codes) else found
    return found if count is None else cycled(found, count)


def channels(value: Any) -> Array:
    """Red, green, blue and opacity from 0 to 1, one row for each colour."""
    distinct, codes = np.unique(colours(value), return_inverse=True)
    return np.array([list(bytes.fromhex(f"{text[1:]}FF"[:8])) for text in distinct])[codes] / 255


def _mixed(*levels: Any) -> Any:
    parts = [unpack(level).floats() for level in levels if level is not None]
    count = max(map(len, parts)) if all(map(len, parts)) else 0
    table = np.column_stack([cycled(part, count) for part in parts])
    if (wrong := ~((table >= 0) & (table <= 1))).any():
        raise PyglmrError(f"color intensity {table[wrong][0]:g}, not in [0,1]")
    texts = [f"#{bytes(row).hex().upper()}" for row in (255 * table + 0.5).astype(np.uint8)]
    return pack(Vector(np.array(texts, object), scalar=count == 1))


@mirrors("grDevices", "rgb")
def rgb(red: Any, green: Any, blue: Any, alpha: Any = None, *, maxColorValue: float = 1) -> Any:
    levels = (unpack(level).floats() for level in (red, green, blue, alpha) if level is not None)
    whole = np.trunc if maxColorValue == 255 else np.asarray
    return _mixed(*(whole(level) / maxColorValue for level in levels))


@mirrors("grDevices", "gray", "grey")
def gray(level: Any, alpha: Any = None) -> Any:
    return _mixed(level, level, level, alpha)


@mirrors("grDevices", "gray.colors", "grey.colors")
def gray_colors(n: int, start: float = 0.3, end: float = 0.9, gamma: float = 2.2) -> Any:
    return gray(np.linspace(start**gamma, end**gamma, size(n, "n")) ** (1 / gamma))


def _from_hsv(hues: Array, saturations: Any, value: float, alpha: Any) -> Any:
    pairs = np.broadcast(hues, saturations)
    levels = np.array([colorsys.hsv_to_rgb(hue, saturation, value) for hue, saturation in pairs])
    return _mixed(*levels.reshape(-1, 3).T, alpha)


@mirrors("grDevices", "rainbow")
def rainbow(
    n: int, s: float = 1, v: float = 1, start: float = 0, end: Any = None, alpha: Any = None
) -> Any:
    count = size(n, "n")
    end = max(1, count - 1) / max(1, count) if end is None else end
    return _from_hsv(np.linspace(start, end + (start > end), count) % 1, s, v, alpha)


@mirrors("grDevices", "heat.colors")
def heat_colors(n: int, alpha: Any = None) -> Any:
    pale = size(n, "n") // 4
    vivid = size(n, "n") - pale
    hues = np.r_[np.linspace(0, 1 / 6, vivid), np.full(pale, 1 / 6)]
    fading: Any = np.linspace(1 - 1 / (2 * pale), 1 / (2 * pale), pale) if pale else []
    return _from_hsv(hues, np.r_[np.ones(vivid), fading], 1, alpha)


@mirrors("grDevices", "adjustcolor")
def adjustcolor(col: Any, alpha_f: float = 1) -> Any:
    return _mixed(*np.minimum(channels(col) * (1, 1, 1, alpha_f), 1).T)


@mirrors("grDevices", "colorRampPalette", returns="function")
def color_ramp_palette(colors: Any) -> Callable[[int], Any]:
    """A function that gives `n` colours along a ramp through `colors`."""
    stops = channels(colors)[:, :3]

    def ramp(n: int) -> Any:
        places, knots = np.linspace(0, 1, size(n, "n")), np.linspace(0, 1, len(stops))
        red, green, blue = (np.interp(places, knots, np.round(255 * level)) for level in stops.T)
        return rgb(red, green, blue, maxColorValue=255)

    return ramp


@mirrors("grDevices", "col2rgb")
def col2rgb(col: Any, alpha: bool = False) -> Any:
    rows = ["red", "green", "blue", "alpha"][: 3 + bool(alpha)]
    levels = np.round(255 * channels(col)).astype(np.int64).T[: len(rows)]
    return matrix(levels, rows, unpack(col).names)


@mirrors("grDevices", "palette")
def palette(value: Any = None) -> Array:
    """The colours that numbers stood for before the call."""
    previous = np.array(_palette, object)
    if value is not None:
        chosen = _PALETTE if isinstance(value, str) and value == "default" else unpack(value).data
        colours(list(chosen))
        _palette[:] = chosen
    return previous


@mirrors("gplots", "col2hex")
def col2hex(cname: Any) -> Any:
    """R's colours as matplotlib and plotnine take them. One that is not opaque stays so."""
    return pack(Vector(colours(cname), scalar=len(unpack(cname)) == 1))


@mirrors("RColorBrewer", "brewer.pal")
def brewer_pal(n: int, name: str) -> Array:
    listed = Path(__file__).with_name("brewer.txt").read_text(encoding="ascii").splitlines()
    sets = [line.split()[1:] for line in listed if line.startswith(f"{name} ")]
    if not sets or name == "#":
        raise PyglmrError(f"{name} is not a valid palette name for brewer.pal")
    if n < 3:
        warn("minimal value for n is 3, returning requested palette with 3 different levels")
    if n > (most := len(sets[-1])):
        warn(
            f"n too large, allowed maximum for palette {name} is {most}\n"
            "Returning the palette you asked for with that many colors"
        )
    count = min(max(int(n), 3), most)
    chosen = next(codes for codes in sets if len(codes) >= count)
    return np.array([f"#{code}" for code in chosen[:count]], object)
