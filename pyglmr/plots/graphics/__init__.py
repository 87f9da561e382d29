"""R's base graphics on matplotlib, and ggplot2 on plotnine."""

from pyglmr.base.random.noise import jitter
from pyglmr.plots.graphics.additions import (
    abline,
    arrows,
    lines,
    points,
    polygon,
    rect,
    rug,
    segments,
    text,
)
from pyglmr.plots.graphics.annotations import axis, box, grid, legend, mtext, title
from pyglmr.plots.graphics.bars import barplot, dotchart
from pyglmr.plots.graphics.boxes import boxplot, boxplot_stats
from pyglmr.plots.graphics.colours import (
    adjustcolor,
    brewer_pal,
    col2hex,
    col2rgb,
    color_ramp_palette,
    gray,
    gray_colors,
    heat_colors,
    palette,
    rainbow,
    rgb,
)
from pyglmr.plots.graphics.densities import density
from pyglmr.plots.graphics.devices import (
    dev_new,
    dev_off,
    graphics_off,
    jpeg,
    layout,
    par,
    pdf,
    png,
    svg,
)
from pyglmr.plots.graphics.ggplots import aes, ggplot, ggsave, grid_arrange
from pyglmr.plots.graphics.histograms import hist
from pyglmr.plots.graphics.interactions import interaction_plot
from pyglmr.plots.graphics.panels import contour, image, pairs
from pyglmr.plots.graphics.quantiles import halfnorm, ppoints, qqline, qqnorm, qqplot
from pyglmr.plots.graphics.scales import pretty
from pyglmr.plots.graphics.scatter import curve, matlines, matplot, plot, plot_new
from pyglmr.plots.graphics.shares import cdplot, mosaicplot, pie

__all__ = [
    "abline",
    "adjustcolor",
    "aes",
    "arrows",
    "axis",
    "barplot",
    "box",
    "boxplot",
    "boxplot_stats",
    "brewer_pal",
    "cdplot",
    "col2hex",
    "col2rgb",
    "color_ramp_palette",
    "contour",
    "curve",
    "density",
    "dev_new",
    "dev_off",
    "dotchart",
    "ggplot",
    "ggsave",
    "graphics_off",
    "gray",
    "gray_colors",
    "grid",
    "grid_arrange",
    "halfnorm",
    "heat_colors",
    "hist",
    "image",
    "interaction_plot",
    "jitter",
    "jpeg",
    "layout",
    "legend",
    "lines",
    "matlines",
    "matplot",
    "mosaicplot",
    "mtext",
    "pairs",
    "palette",
    "par",
    "pdf",
    "pie",
    "plot",
    "plot_new",
    "png",
    "points",
    "polygon",
    "ppoints",
    "pretty",
    "qqline",
    "qqnorm",
    "qqplot",
    "rainbow",
    "rect",
    "rgb",
    "rug",
    "segments",
    "svg",
    "text",
    "title",
]
