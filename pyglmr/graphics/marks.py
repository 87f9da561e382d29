"""R's plotting symbols and line types, and the drawing of points and lines with them."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

import numpy as np

from pyglmr.base.vectors.coercion import coerce, cycle_array
from pyglmr.core.conditions import PyglmrError
from pyglmr.core.values import unpack
from pyglmr.core.vector import Array
from pyglmr.graphics.colours import TRANSPARENT, channels, colours

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# In points: R's text, its symbols and its thinnest line.
FONT_SIZE, SYMBOL_SIZE, LINE_WIDTH = 12, 5.4, 0.75

# Where bars and spikes start on a logarithmic axis, which has no zero.
LOG_FLOOR = 1e-300

# matplotlib's nearest marker for pch 0 to 25.
_MARKERS = [*"so^+xDvs", (8, 2, 0), *"DoXsos", *"so^Doo", *"osD^v"]
_OVERLAID = {7: [0, 4], 9: [5, 3], 10: [1, 3], 11: [2, 6], 12: [0, 3], 13: [1, 4], 14: [0, 2]}
_SCALES = {2: 1.2, 3: 1.3, 6: 1.2, 8: 1.3, 17: 1.2, 18: 0.75, 20: 0.67, 24: 1.2, 25: 1.2}
_LINE_TYPES = {
    "solid": "",
    "dashed": "44",
    "dotted": "13",
    "dotdash": "1343",
    "longdash": "73",
    "twodash": "2262",
}


def items(value: Any, count: int | None = None) -> list[Any]:
    """A graphical parameter as Python scalars, with None for NA. A factor gives its codes."""
    vector = unpack(value)
    vector = vector if vector.kind == "character" else coerce(vector, "double")
    listed = (
        np.where(vector.missing, np.array(None), vector.data) if len(vector) else np.array([None])
    )
    return (listed if count is None else cycle_array(listed, count)).tolist()


def marker(pch: Any) -> Any:
    """matplotlib's marker for one of R's symbols."""
    if isinstance(pch, str) or (pch is not None and pch > 32):
        letter = pch[:1] if isinstance(pch, str) else chr(int(pch))
        return {".": ".", "+": "+", "|": "|", "-": "_"}.get(letter) or _outline_letter(letter)
    if pch in _OVERLAID:
        return _overlay_symbols(_OVERLAID[pch])
    return "" if pch is None or not 0 <= pch < len(_MARKERS) else _MARKERS[int(pch)]


def _overlay_symbols(symbols: list[int]) -> Any:
    from matplotlib.markers import MarkerStyle
    from matplotlib.path import Path

    styles = [MarkerStyle(marker(pch)) for pch in symbols]
    return Path.make_compound_path(*(s.get_path().transformed(s.get_transform()) for s in styles))


def _outline_letter(letter: str) -> Any:
    from matplotlib.path import Path
    from matplotlib.textpath import TextPath

    if not letter.strip():
        return ""
    outline = TextPath((0, 0), letter)
    return Path(outline.vertices - outline.get_extents().get_points().mean(0), outline.codes)


def symbol(pch: Any, col: Any, bg: Any) -> tuple[Any, float, Any, Any]:
    """The marker, its size, its face and its edge."""
    shape = marker(pch)
    if isinstance(pch, str) or pch is None or pch > 32:
        return (
            shape,
            SYMBOL_SIZE * (0.4 if shape == "." else 1.3),
            col,
            col if isinstance(shape, str) else "none",
        )
    face = col if 15 <= pch <= 20 or pch in (3, 4, 8) else bg if pch > 20 else "none"
    return shape, SYMBOL_SIZE * _SCALES.get(pch, 1), face, col


def dashes(lty: Any) -> Any:
    """matplotlib's line style for one of R's line types."""
    if lty is None or lty in (0, "blank"):
        return "none"
    if not isinstance(lty, str):
        lty = list(_LINE_TYPES)[(int(lty) - 1) % len(_LINE_TYPES)]
    lengths = _LINE_TYPES.get(lty, lty)
    if not re.fullmatch(r"([1-9A-Fa-f]{2}){0,4}", lengths):
        raise PyglmrError(f"invalid line type: '{lty}' is no name and no even run of hex digits")
    return (0, tuple(int(digit, 16) for digit in lengths)) if lengths else "solid"


def hatch(density: float | None, angle: float | None) -> str | None:
    """matplotlib's nearest pattern to R's lines, of which there are `density` to the inch."""
    if density is None or not density > 0:
        return None
    return "-/|\\"[round((angle or 0) / 45) % 4] * max(1, round(density / 5))


def hatches(par: dict[str, Any], count: int) -> list[str | None]:
    pairs = items(par.get("density"), count), items(par.get("angle", 45), count)
    return list(map(hatch, *pairs))


def stroke(par: dict[str, Any], place: int = 0, col: Any = "black") -> dict[str, Any]:
    """matplotlib's arguments for the line at `place` among those that `par` describes."""

    def nth(name: str, default: Any) -> Any:
        listed = items(par.get(name, default))
        return listed[place % len(listed)]

    return {
        "color": colours(nth("col", col))[0],
        "linestyle": dashes(nth("lty", 1)),
        "linewidth": LINE_WIDTH * (nth("lwd", 1) or 0),
    }


def draw_points(ax: Axes, x: Array, y: Array, par: dict[str, Any], scale: float = 1) -> None:
    from matplotlib.markers import MarkerStyle

    count, kinds = len(x), items(par.get("pch", 1))
    col = cycle_array(channels(par.get("col", "black")).ravel(), 4 * count).reshape(-1, 4)
    bg = cycle_array(channels(par.get("bg", TRANSPARENT)).ravel(), 4 * count).reshape(-1, 4)
    cex = scale * cycle_array(unpack(par.get("cex", 1)).floats(), count)
    symbols = {pch: place for place, pch in enumerate(dict.fromkeys(kinds))}
    places = cycle_array(np.array([symbols[pch] for pch in kinds]), count)
    for pch, place in symbols.items():
        chosen = (places == place) & np.isfinite(x + y + cex)
        shape, diameter, face, edge = symbol(pch, col[chosen], bg[chosen])
        paint = {"facecolors": face, "edgecolors": edge}
        ax.scatter(
            x[chosen],
            y[chosen],
            (diameter * cex[chosen]) ** 2,
            marker=shape,
            linewidths=stroke(par)["linewidth"],
            zorder=2,
            **(paint if MarkerStyle(shape).is_filled() else {"facecolors": col[chosen]}),
        )


def draw_segments(ax: Axes, ends: list[Array], par: dict[str, Any]) -> None:
    """Lines from (x0, y0) to (x1, y1)."""
    from matplotlib.collections import LineCollection

    count = max(map(len, ends)) if all(map(len, ends)) else 0
    paths = np.column_stack([cycle_array(end, count) for end in ends]).reshape(-1, 2, 2)
    styles = [dashes(lty) for lty in items(par.get("lty", 1))]
    widths = unpack(par.get("lwd", 1)).floats()
    # matplotlib pairs each line type with a width.
    period = len(widths) if len(styles) == 1 else np.lcm(len(styles), len(widths))
    styles = [styles[place % len(styles)] for place in range(period)]
    widths = np.where([style == "none" for style in styles], 0, cycle_array(widths, period))
    lines = LineCollection(
        list(paths),
        colors=channels(par.get("col", "black")),
        linewidths=LINE_WIDTH * widths,
        linestyles=[s if width > 0 else "solid" for s, width in zip(styles, widths, strict=True)],
        zorder=2,
    )
    ax.add_collection(lines, autolim=False)


def draw(ax: Axes, x: Array, y: Array, type: str, par: dict[str, Any], scale: float = 1) -> None:
    """R's `type` of plot: points, lines, both, steps, or heights."""
    if type[:1] not in tuple("plbocsShn"):
        raise PyglmrError(f"invalid plot type '{type}'")
    if type[0] in "lbocsS":
        steps = {"s": "steps-post", "S": "steps-pre"}.get(type[0], "default")
        ax.plot(x, y, drawstyle=steps, **stroke(par))
    if type[0] == "h":
        floor = LOG_FLOOR if ax.get_yscale() == "log" else 0
        draw_segments(ax, [x, np.array([floor]), x, y], par)
    if type[0] in "pbo":
        draw_points(ax, x, y, par, scale)
