"""R's colours: names, numbers in the palette, and the functions that mix them."""

from __future__ import annotations

import colorsys
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from pyglmr.base.vectors.coercion import coerce, cycle_array, size
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, suggestion
from pyglmr.core.values import matrix, pack, unpack
from pyglmr.core.vector import Array, Vector

# Colours by R's name, as "#RRGGBB" or "#RRGGBBAA", or by their number in the palette.
ColourLike: TypeAlias = VectorLike

TRANSPARENT = "#FFFFFF00"
_PALETTE = ("black", "#DF536B", "#61D04F", "#2297E6", "#28E2E5", "#CD0BBC", "#F5C710", "gray62")
_HEX = re.compile(r"#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})")
_palette = list(_PALETTE)


@cache
def _load_colour_names() -> dict[str, str]:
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
    if text not in _load_colour_names():
        raise PyglmrError(f"invalid color name '{value}'{suggestion(text, _load_colour_names())}")
    return _load_colour_names()[text]


def colours(value: Any, count: int | None = None) -> Array:
    """R colours, recycled to `count`. A factor gives its codes, and NA is transparent."""
    vector = unpack(value)
    vector = vector if vector.kind == "character" else coerce(vector, "double")
    distinct, codes = np.unique(
        np.where(vector.missing, 0, vector.data).astype(str), return_inverse=True
    )
    found = np.array([*map(colour, distinct)] or [TRANSPARENT], object)
    found = found[codes] if len(codes) else found
    return found if count is None else cycle_array(found, count)


def channels(value: Any) -> Array:
    """Red, green, blue and opacity from 0 to 1, one row for each colour."""
    distinct, codes = np.unique(colours(value), return_inverse=True)
    return np.array([list(bytes.fromhex(f"{text[1:]}FF"[:8])) for text in distinct])[codes] / 255


def _mix_channels(*levels: Any) -> Any:
    parts = [unpack(level).floats() for level in levels if level is not None]
    count = max(map(len, parts)) if all(map(len, parts)) else 0
    table = np.column_stack([cycle_array(part, count) for part in parts])
    if (wrong := ~((table >= 0) & (table <= 1))).any():
        raise PyglmrError(f"color intensity {table[wrong][0]:g}, not in [0,1]")
    texts = [f"#{bytes(row).hex().upper()}" for row in (255 * table + 0.5).astype(np.uint8)]
    return pack(Vector(np.array(texts, object), scalar=count == 1))


@mirrors("grDevices", "rgb")
def rgb(
    red: VectorLike,
    green: VectorLike,
    blue: VectorLike,
    alpha: VectorLike = None,
    *,
    maxColorValue: float = 1,
) -> Any:
    """Colours such as "#FF8000", from levels of red, green, blue and opacity (`alpha`).

    The levels run from 0 to `maxColorValue`.
    """
    levels = (unpack(level).floats() for level in (red, green, blue, alpha) if level is not None)
    whole = np.trunc if maxColorValue == 255 else np.asarray
    return _mix_channels(*(whole(level) / maxColorValue for level in levels))


@mirrors("grDevices", "gray", "grey")
def gray(level: VectorLike, alpha: VectorLike = None) -> Any:
    """Greys such as "#808080", for levels from 0 (black) to 1 (white). `alpha` is the opacity."""
    return _mix_channels(level, level, level, alpha)


@mirrors("grDevices", "gray.colors", "grey.colors")
def gray_colors(n: int, start: float = 0.3, end: float = 0.9, gamma: float = 2.2) -> Any:
    """`n` greys from the level `start` to the level `end`, evenly spaced in `level**gamma`."""
    return gray(np.linspace(start**gamma, end**gamma, size(n, "n")) ** (1 / gamma))


def _from_hsv(hues: Array, saturations: Any, values: Any, alpha: Any) -> Any:
    levels = np.array(
        [colorsys.hsv_to_rgb(*one) for one in np.broadcast(hues, saturations, values)]
    )
    return _mix_channels(*levels.reshape(-1, 3).T, alpha)


@mirrors("grDevices", "rainbow")
def rainbow(
    n: int,
    s: float = 1,
    v: float = 1,
    start: float = 0,
    end: float | None = None,
    alpha: VectorLike = None,
) -> Any:
    """`n` colours with hues from `start` to `end` (0 to 1), saturation `s` and brightness `v`."""
    count = size(n, "n")
    end = max(1, count - 1) / max(1, count) if end is None else end
    return _from_hsv(np.linspace(start, end + (start > end), count) % 1, s, v, alpha)


@mirrors("grDevices", "terrain.colors")
def terrain_colors(n: int, alpha: VectorLike = None) -> Any:
    """`n` colours from green through yellow and brown to grey. `alpha` is their opacity."""
    low = size(n, "n") // 2
    green, yellow, grey = [4 / 12, 1, 0.65], [2 / 12, 1, 0.9], [0, 0, 0.95]
    slopes = np.linspace(green, yellow, low), np.linspace(yellow, grey, size(n, "n") - low + 1)[1:]
    hues, saturations, values = np.vstack(slopes).T
    return _from_hsv(hues, saturations, values, alpha)


@mirrors("grDevices", "topo.colors")
def topo_colors(n: int, alpha: VectorLike = None) -> Any:
    """`n` colours from blue through green to yellow. `alpha` is their opacity."""
    third = size(n, "n") // 3
    blues = size(n, "n") - 2 * third
    ramps = ((43, 31, blues), (23, 11, third), (10, 6, third))
    hues = np.concatenate(
        [np.linspace(first / 60, last / 60, count) for first, last, count in ramps]
    )
    return _from_hsv(hues, np.r_[np.ones(blues + third), np.linspace(1, 0.3, third)], 1, alpha)


@mirrors("grDevices", "heat.colors")
def heat_colors(n: int, alpha: VectorLike = None) -> Any:
    """`n` colours from red through orange to pale yellow. `alpha` is their opacity."""
    pale = size(n, "n") // 4
    vivid = size(n, "n") - pale
    hues = np.r_[np.linspace(0, 1 / 6, vivid), np.full(pale, 1 / 6)]
    fading: Any = np.linspace(1 - 1 / (2 * pale), 1 / (2 * pale), pale) if pale else []
    return _from_hsv(hues, np.r_[np.ones(vivid), fading], 1, alpha)


@mirrors("grDevices", "adjustcolor")
def adjustcolor(col: ColourLike, alpha_f: float = 1) -> Any:
    """The colours `col`, with their opacity multiplied by `alpha_f`."""
    return _mix_channels(*np.minimum(channels(col) * (1, 1, 1, alpha_f), 1).T)


@mirrors("grDevices", "colorRampPalette", returns="function")
def color_ramp_palette(colors: ColourLike) -> Callable[[int], Any]:
    """A function that gives `n` colours along a ramp through `colors`."""
    stops = channels(colors)[:, :3]

    def ramp(n: int) -> Any:
        places, knots = np.linspace(0, 1, size(n, "n")), np.linspace(0, 1, len(stops))
        red, green, blue = (np.interp(places, knots, np.round(255 * level)) for level in stops.T)
        return rgb(red, green, blue, maxColorValue=255)

    return ramp


@mirrors("grDevices", "col2rgb")
def col2rgb(col: ColourLike, alpha: bool = False) -> Any:
    """A matrix of the red, green and blue of each colour, from 0 to 255. `alpha` adds opacity."""
    rows = ["red", "green", "blue", "alpha"][: 3 + bool(alpha)]
    levels = np.round(255 * channels(col)).astype(np.int64).T[: len(rows)]
    return matrix(levels, rows, unpack(col).names)


@mirrors("grDevices", "palette")
def palette(value: ColourLike = None) -> Array:
    """Set the colours that `col=1`, `col=2`... stand for, and return those in use until then.

    "default" restores R's eight colours, and no argument changes nothing.
    """
    previous = np.array(_palette, object)
    if value is not None:
        chosen = _PALETTE if isinstance(value, str) and value == "default" else unpack(value).data
        colours(list(chosen))
        _palette[:] = chosen
    return previous
