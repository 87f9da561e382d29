"""The part of ggplot2 that plotnine has, under ggplot2's names."""

from __future__ import annotations

from pyglmr.migrate.library import Signature

AESTHETICS = """x y xmin xmax xend ymin ymax yend xintercept yintercept slope intercept alpha colour
    color col fill size linewidth lwd shape pch linetype lty label group weight sample stroke angle
    hjust vjust fontface width height"""
_LAYER = f"mapping data | stat position na.rm show.legend inherit.aes {AESTHETICS}"
_BINS = "bins binwidth breaks center boundary closed"
_DENSITY = "adjust bw kernel trim"
_SMOOTH = "method method.args formula se level span fullrange n"
_SUMMARY = "fun fun.y fun.min fun.max fun.data"
_LAYERS = {
    "geom_point geom_line geom_path geom_bar geom_errorbar geom_pointrange": _SUMMARY,
    "geom_col geom_tile geom_area geom_ribbon geom_rect geom_segment geom_errorbarh geom_linerange "
    "geom_crossbar geom_polygon geom_hline geom_vline geom_abline geom_jitter geom_count "
    "geom_blank geom_qq geom_qq_line stat_qq stat_qq_line": "",
    "stat_count stat_ecdf": "geom",
    "geom_histogram geom_freqpoly stat_bin": _BINS,
    "geom_density stat_density": f"{_DENSITY} n",
    "geom_violin": f"{_DENSITY} scale",
    "geom_smooth stat_smooth": _SMOOTH,
    "geom_boxplot": "coef notch varwidth outlier.colour outlier.color outlier.shape outlier.size "
    "outlier.alpha",
    "stat_boxplot": "geom coef",
    "geom_text geom_label": "nudge_x nudge_y",
    "geom_step": "direction",
    "geom_rug": "sides",
    "stat_sum stat_ellipse": "",
    "geom_bin_2d": "bins binwidth",
    "stat_summary": f"geom {_SUMMARY}",
    "stat_function": "geom fun args n xlim",
}
_SCALE = "name breaks labels limits expand guide na.value"
_BY_AXIS = "axis.title axis.text axis.line axis.ticks strip.text panel.grid.major panel.grid.minor"
_THEME = """text title line rect aspect.ratio legend.position legend.direction legend.box
    legend.justification legend.title legend.text legend.key legend.background plot.title
    plot.subtitle plot.caption plot.background panel.background panel.border strip.background"""
_THEME += "".join(f" {element} {element}.x {element}.y" for element in _BY_AXIS.split())
_COLOURED = ("fill", "color", "colour")


def _scales(aesthetics: tuple[str, ...], *kinds: str) -> str:
    return " ".join(f"scale_{aesthetic}_{kind}" for aesthetic in aesthetics for kind in kinds)


# Before the bar, the parameters that take a position; after it, those that need their name.
_PARAMETERS = {
    **{names: f"{_LAYER} {more}" for names, more in _LAYERS.items()},
    "annotate": f"geom x y | {AESTHETICS.removeprefix('x y')}",
    "labs": "| x y title subtitle caption tag fill colour color col size shape linetype alpha",
    "ggtitle": "label subtitle",
    "xlab ylab": "label",
    "xlim ylim": "lower upper",
    "lims expand_limits": "| x y",
    "coord_cartesian coord_flip": "xlim ylim expand",
    "coord_fixed coord_equal": "ratio xlim ylim expand",
    "facet_wrap": "facets nrow ncol scales | dir drop labeller",
    "facet_grid": "rows cols scales space | margins drop labeller",
    "position_dodge position_dodge2": "width preserve",
    "position_jitter": "width height seed",
    "position_stack position_fill": "vjust reverse",
    "guides": "| fill colour color col size shape linetype alpha",
    "guide_legend": "title | nrow ncol reverse order",
    "guide_colorbar guide_colourbar": "title | reverse order",
    "theme": f"| {_THEME} panel.grid",
    "theme_bw theme_minimal theme_classic theme_light theme_dark theme_gray theme_grey "
    "theme_linedraw theme_void": "base_size base_family",
    "theme_set": "new",
    "element_blank theme_get": "",
    "element_text": "family face colour size hjust vjust angle lineheight color",
    "element_line": "colour linewidth linetype lineend color | size",
    "element_rect": "fill colour linewidth linetype color | size",
    _scales(
        ("x", "y"), "continuous", "log10", "sqrt", "reverse"
    ): "name breaks | labels limits expand trans minor_breaks",
    _scales(("x", "y", *_COLOURED, "linetype"), "discrete"): f"{_SCALE} | drop",
    "scale_shape_discrete": f"{_SCALE} | drop solid",
    _scales(
        (*_COLOURED, "shape", "linetype", "size", "alpha"), "manual"
    ): f"name | values {_SCALE[5:]}",
    _scales((*_COLOURED, "alpha", "size", "shape"), "identity"): "name | guide",
    _scales(_COLOURED, "gradient", "gradient2"): f"name | low mid high midpoint space {_SCALE[5:]}",
    _scales(_COLOURED, "brewer"): f"name | palette direction {_SCALE[5:]}",
    _scales(_COLOURED, "hue", "cmap", "cmap_d", "continuous"): f"name | {_SCALE[5:]}",
    _scales(("size", "alpha"), "continuous"): f"name | range {_SCALE[5:]}",
    "scale_size_area": f"name | max_size {_SCALE[5:]}",
    _scales(_COLOURED, "grey"): f"name | start end {_SCALE[5:]}",
}
SIGNATURES = {
    name: Signature(tuple(text.partition("|")[0].split()), tuple(text.partition("|")[2].split()))
    for names, text in _PARAMETERS.items()
    for name in names.split()
}
# ggplot2's names for what plotnine has under another.
SYNONYMS = {
    "geom_bin2d": "geom_bin_2d",
    "geom_raster": "geom_tile",
    "geom_function": "stat_function",
    "scale_shape": "scale_shape_discrete",
    "scale_linetype": "scale_linetype_discrete",
    "scale_size": "scale_size_continuous",
    "scale_alpha": "scale_alpha_continuous",
    **{
        f"scale_{aesthetic}_viridis_{suffix}": f"scale_{aesthetic}_{name}"
        for aesthetic in _COLOURED
        for suffix, name in (("c", "cmap"), ("d", "cmap_d"))
    },
}
# Other packages' themes that hide no title, each with the one of plotnine's that is most like it.
NEAREST_THEMES = {
    f"theme_{name}": f"theme_{nearest}"
    for nearest, names in {
        "classic": "cowplot half_open pubr classic2 tufte clean prism",
        "bw": "few base calc test",
        "minimal": "minimal_grid minimal_hgrid minimal_vgrid pubclean hc stata economist ipsum",
    }.items()
    for name in names.split()
}
_SPELLINGS = {
    "colour": "color",
    "col": "color",
    "outlier.colour": "outlier_color",
    "linewidth": "size",
    "lwd": "size",
    "pch": "shape",
    "lty": "linetype",
    "hjust": "ha",
    "vjust": "va",
    "lineheight": "linespacing",
}


def parameter_name(r_name: str) -> str:
    """plotnine's name for one of ggplot2's parameters or aesthetics."""
    return _SPELLINGS.get(r_name, r_name.replace(".", "_"))
