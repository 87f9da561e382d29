"""Titles, axes and legends added to the current plot."""

from __future__ import annotations

from types import EllipsisType
from typing import TYPE_CHECKING, Any

from pyglmr.base.vectors.coercion import strings
from pyglmr.core.argument_types import VectorLike
from pyglmr.core.catalogue import mirrors
from pyglmr.core.conditions import PyglmrError, match_arg
from pyglmr.core.vector import Array
from pyglmr.graphics.canvas import font, join_lines, set_axis, set_box, set_titles, write_title
from pyglmr.graphics.colours import TRANSPARENT, ColourLike, colours
from pyglmr.graphics.devices import current, device, settings
from pyglmr.graphics.marks import FONT_SIZE, LINE_WIDTH, hatches, items, stroke, symbol
from pyglmr.graphics.roles import ECHOES, Echo, assign_role
from pyglmr.stats.xy_coords import numbers

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CORNERS = {
    "bottomright": "lower right",
    "bottom": "lower center",
    "bottomleft": "lower left",
    "left": "center left",
    "topleft": "upper left",
    "top": "upper center",
    "topright": "upper right",
    "right": "center right",
    "center": "center",
}
_ALIGNMENTS: dict[float | None, str] = {0: "left", 1: "right"}
_OWN = ("pt_bg", "pt_cex", "pt_lwd", "text_col", "text_font", "box_lty", "box_lwd", "box_col")
# Arguments of `legend` that only space it out, which matplotlib does by itself.
_SPACING = (
    "inset",
    "xjust",
    "yjust",
    "x_intersp",
    "y_intersp",
    "text_width",
    "seg_len",
    "merge",
    "adj",
)


@mirrors("graphics", "title", invisible=True, effect="plot")
def title(
    main: VectorLike = None,
    sub: VectorLike = None,
    xlab: VectorLike = None,
    ylab: VectorLike = None,
    line: VectorLike = None,
    outer: bool = False,
    *,
    ax: Axes | None = None,
    **par: Any,
) -> Axes:
    """Add a title, a subtitle or axis labels to the current plot, or to its page if `outer`.

    `line` has no effect, since matplotlib places them. It draws on the matplotlib axes `ax`, if
    given. See `par` for the graphical parameters.
    """
    ax, par = current(ax), settings(par | {"main": main, "sub": sub, "xlab": xlab, "ylab": ylab})
    if not outer:
        set_titles(ax, par)
        return ax
    for name, side in (("main", 3), ("sub", 1), ("xlab", 1), ("ylab", 2)):
        if name in par:
            _write_outside(ax, side, par[name], font(par, name.lstrip("xy")))
    return ax


def _write_outside(ax: Axes, side: int, words: Any, look: dict[str, Any]) -> None:
    """Write `words` in a margin of the whole page."""
    name = ("supxlabel", "supylabel", "suptitle", "supylabel")[side - 1]
    earlier = getattr(ax.figure, f"get_{name}")()
    write_title(getattr(ax.figure, name)(earlier), words, look)


@mirrors("graphics", "mtext", invisible=True, effect="plot")
def mtext(
    text: VectorLike,
    side: int = 3,
    line: float = 0,
    outer: bool = False,
    at: VectorLike = None,
    adj: float | None = None,
    *,
    ax: Axes | None = None,
    **par: Any,
) -> Axes:
    """Write `text` in a margin of the current plot, `line` lines away from it.

    `side` is 1 (bottom), 2 (left), 3 (top) or 4 (right), and `at` is the place along that axis.
    `outer` writes in the page's margin. It draws on the matplotlib axes `ax`, if given. See `par`
    for the graphical parameters.
    """
    ax, look, side = current(ax), font(settings(par)), _check_side(side)
    if outer:
        _write_outside(ax, side, text, look)
        return ax
    upright, far, words = side % 2 == 0, side > 2, strings(text)
    words = words if at is None else items(words, max(len(words), len(numbers(at))))
    gap = (1 if far else -1) * (line + 0.3) * 1.2 * FONT_SIZE * device().scale
    along = items((0.5 if adj is None else adj) if at is None else at, len(words))
    units = ("axes fraction" if at is None else "data", "axes fraction")
    role = ("xlab", "ylab", "main", "side4")[side - 1] if at is None else f"{'yx'[side % 2]}axis"
    for word, place in zip(words, along, strict=True):
        written = ax.annotate(
            word,
            (int(far), place) if upright else (place, int(far)),
            (gap, 0) if upright else (0, gap),
            xycoords=(units[1], units[0]) if upright else units,
            textcoords="offset points",
            rotation=90 if upright else 0,
            rotation_mode="anchor",
            ha=_ALIGNMENTS.get(adj, "center"),
            va="bottom" if side in (2, 3) else "top",
            **look,
        )
        assign_role(role, written)
    return ax


def _check_side(side: Any) -> int:
    if side not in (1, 2, 3, 4):
        raise PyglmrError(f"invalid axis number {side}: the sides are 1 to 4")
    return int(side)


@mirrors("graphics", "axis", invisible=True, effect="plot")
def axis(
    side: int,
    at: VectorLike = None,
    labels: VectorLike = True,
    tick: bool = True,
    line: VectorLike = None,
    pos: VectorLike = None,
    *,
    ax: Axes | None = None,
    **par: Any,
) -> Array:
    """Add an axis to the current plot, and return the places of its ticks.

    `side` is 1 (bottom), 2 (left), 3 (top) or 4 (right). The ticks are at `at`, or else at round
    numbers. `line` and `pos` have no effect. It draws on the matplotlib axes `ax`, if given. See
    `par` for the graphical parameters.
    """
    ax, side, par = current(ax), _check_side(side), settings(par)
    is_hidden = par.get("xaxt" if side % 2 else "yaxt") == "n"
    return set_axis(ax, side, par, at, False if is_hidden else labels, tick and not is_hidden)


@mirrors("graphics", "box", invisible=True, effect="plot")
def box(which: str = "plot", *, ax: Axes | None = None, **par: Any) -> Axes:
    """Draw the frame around the current plot. `bty="l"` draws its left and bottom sides only."""
    set_box(ax := current(ax), settings(par).get("bty", "o"))
    return ax


@mirrors("graphics", "grid", invisible=True, effect="plot")
def grid(
    nx: VectorLike = None,
    ny: VectorLike | EllipsisType = ...,
    *,
    ax: Axes | None = None,
    **par: Any,
) -> Axes:
    """Add dotted lines to the current plot: at the ticks, or between `nx` by `ny` cells.

    NA draws none in that direction. It draws on the matplotlib axes `ax`, if given. See `par` for
    the graphical parameters.
    """
    ax, line = current(ax), stroke({"lty": "dotted", "col": "lightgray"} | settings(par))
    for rule, scale, cells in (
        (ax.axvline, ax.xaxis, nx),
        (ax.axhline, ax.yaxis, nx if ny is ... else ny),
    ):
        low, high = scale.get_view_interval()
        count = int(items(cells)[0] or 0)
        even = [low + (high - low) * step / count for step in range(1, count)]
        for place in scale.get_majorticklocs() if cells is None else even:
            assign_role("decoration", rule(place, **line))
    return ax


@mirrors(
    "graphics", "legend", invisible=True, effect="plot", dots="graphical", hints=("short names",)
)
def legend(
    x: VectorLike,
    y: VectorLike = None,
    legend: VectorLike = None,
    fill: ColourLike = None,
    col: ColourLike = "black",
    *,
    title: VectorLike = None,
    ncol: int = 1,
    horiz: bool = False,
    ax: Axes | None = None,
    **par: Any,
) -> Axes:
    """Add a legend to the current plot, at a place such as "topleft", or from the point (x, y).

    Each label in `legend` has a box of colour `fill`, a line (`lty`, `lwd`) or a symbol (`pch`). It
    draws on the matplotlib axes `ax`, if given. See `par` for the graphical parameters.
    """
    from matplotlib.legend import Legend

    if legend is None:
        y, legend = None, y
    if not (labels := strings(legend)):
        raise PyglmrError("'legend' is of length 0")
    ax = current(ax)
    if isinstance(x, str):
        place: dict[str, Any] = {"loc": _CORNERS[match_arg(x, list(_CORNERS), "x")]}
    else:
        corner = numbers(x).min(), numbers(y).max()
        place = {"loc": "upper left", "bbox_to_anchor": corner, "bbox_transform": ax.transData}
    extra = {name: par.pop(name) for name in (*_OWN, *_SPACING) if name in par}
    given = {name for name, value in par.items() if value is not None}
    par = {name: value for name, value in settings(par).items() if name in given}
    size = font(par)["fontsize"]
    key = Legend(
        ax,
        _build_keys(len(labels), fill, par | extra | {"col": col}),
        labels,
        title=None if title is None else join_lines(title),
        ncols=len(labels) if horiz else int(ncol),
        labelcolor=colours(extra.get("text_col", "black"), len(labels)).tolist(),
        frameon=par.get("bty") != "n" and extra.get("box_lty") != 0,
        facecolor=colours(par.get("bg", "white"))[0],
        edgecolor=colours(extra.get("box_col", "black"))[0],
        fontsize=size,
        title_fontsize=size,
        fancybox=False,
        framealpha=None,
        borderaxespad=0,
        handlelength=2 if given & {"lty", "lwd"} else 0.8,
        **place,
    )
    if isinstance(title, Echo):
        ECHOES[key.get_title()] = title
    key.get_frame().set_linewidth(LINE_WIDTH)
    for words in (*key.get_texts(), key.get_title()):
        words.set_parse_math(False)
    ax.add_artist(key).set(clip_on=False, in_layout=False)
    return ax


def _build_keys(count: int, fill: Any, par: dict[str, Any]) -> list[Any]:
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    if fill is not None or "density" in par:
        edges = colours(par.get("border", "black"), count)
        boxes = zip(colours(fill, count), edges, hatches(par, count), strict=True)
        return [
            Patch(facecolor=face, edgecolor=edge, linewidth=LINE_WIDTH, hatch=pattern)
            for face, edge, pattern in boxes
        ]
    keys, faces = [], colours(par.get("pt_bg", TRANSPARENT), count)
    sizes = items(par.get("pt_cex", par.get("cex", 1)), count)
    for place, pch in enumerate(items(par.get("pch"), count)):
        line = stroke({"lty": int("lwd" in par)} | par, place)
        shape, size, face, edge = symbol(pch, line["color"], faces[place])
        size *= (sizes[place] or 0) * device().scale
        keys.append(
            Line2D([], [], marker=shape, ms=size, mfc=face, mec=edge, mew=LINE_WIDTH, **line)
        )
    return keys
