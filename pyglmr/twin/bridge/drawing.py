"""Which of R's functions add to a plot, and which open a file."""

from __future__ import annotations

from pyglmr.syntax.queries import words

ADDING = words(
    """points lines abline segments arrows polygon rect rug text title mtext axis box grid legend
    matlines matpoints qqline lines.roc"""
)
FILE_DEVICES = words(
    "png jpeg pdf cairo_pdf svg tiff bmp postscript cairo_ps win.metafile svglite agg_png"
)
