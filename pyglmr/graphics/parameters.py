"""R's graphical parameters."""

from __future__ import annotations

from typing import Any

from pyglmr.core.conditions import suggestion, warn

# Those that `par` keeps, with R's defaults.
DEFAULTS: dict[str, Any] = {
    "adj": 0.5,
    "ann": True,
    "ask": False,
    "bg": "transparent",
    "bty": "o",
    "cex": 1.0,
    "cex_axis": 1.0,
    "cex_lab": 1.0,
    "cex_main": 1.2,
    "cex_sub": 1.0,
    "col": "black",
    "col_axis": "black",
    "col_lab": "black",
    "col_main": "black",
    "col_sub": "black",
    "family": "",
    "fg": "black",
    "font": 1,
    "font_axis": 1,
    "font_lab": 1,
    "font_main": 2,
    "font_sub": 1,
    "lab": (5, 5, 7),
    "las": 0,
    "lend": "round",
    "ljoin": "round",
    "lty": "solid",
    "lwd": 1.0,
    "mai": (1.02, 0.82, 0.82, 0.42),
    "mar": (5.1, 4.1, 4.1, 2.1),
    "mex": 1.0,
    "mgp": (3.0, 1.0, 0.0),
    "new": False,
    "oma": (0.0, 0.0, 0.0, 0.0),
    "omi": (0.0, 0.0, 0.0, 0.0),
    "pch": 1,
    "ps": 12,
    "pty": "m",
    "srt": 0.0,
    "tck": None,
    "tcl": -0.5,
    "xaxs": "r",
    "xaxt": "s",
    "xpd": False,
    "yaxs": "r",
    "yaxt": "s",
}
# Those that only a call can set.
_OF_A_CALL = {
    *("xlim", "ylim", "log", "asp", "xaxp", "yaxp", "axes", "frame_plot", "frame"),
    *("main", "sub", "xlab", "ylab", "border", "density", "angle"),
}
# Those that only size or space the parts of a page, which matplotlib does by itself.
_OF_THE_PAGE = {"pin", "fin", "plt", "omd", "lheight", "lmitre", "crt", "mkh", "ylbias", "err"}
GRAPHICAL = frozenset({*DEFAULTS, *_OF_A_CALL, *_OF_THE_PAGE})


def check_parameters(par: dict[str, Any]) -> dict[str, Any]:
    """The parameters that were given a value. R warns of those that it does not know."""
    for name in par.keys() - GRAPHICAL:
        warn(f'"{name.replace("_", ".")}" is not a graphical parameter{suggestion(name, DEFAULTS)}')
    return {name: value for name, value in par.items() if value is not None}
