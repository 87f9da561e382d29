import math

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import plotnine as p9
import pytest
from matplotlib.colors import to_hex

import pyglmr as r
from pyglmr.migrate import migrate


@pytest.fixture(autouse=True)
def fresh_devices():
    plt.switch_backend("agg")
    yield
    r.graphics_off()
    plt.close("all")


def marks():
    return plt.gcf().axes[0].collections


@pytest.mark.filterwarnings("ignore:.*Removed")
def test_a_ggplot_takes_rs_values_and_is_drawn_by_printing(capsys):
    d = pd.DataFrame({"x": pd.array([1, 2, None]), "g": ["froid", "Été", "froid"]})
    plot = r.ggplot(d, p9.aes("x", "x", color="g")) + p9.geom_point(shape=17)
    r.show(plot + p9.scale_color_manual(["gray40", "green"]))
    (points,) = marks()
    assert [to_hex(edge) for edge in points.get_edgecolors()] == ["#00ff00", "#666666"]
    r.show(r.grid_arrange(plot, plot, plot, ncol=2))
    assert capsys.readouterr().out == ""
    assert len(plt.get_fignums()) == 2
    assert sum(bool(ax.collections) for ax in plt.gcf().axes) == 3


def test_an_identity_scale_takes_rs_colours():
    plot = r.ggplot(pd.DataFrame({"x": [1, 2], "c": ["green", None]}), r.aes("x", "x", colour="c"))
    r.show(plot + p9.geom_point() + p9.scale_colour_identity())
    assert to_hex(marks()[0].get_edgecolors()[0]) == "#00ff00"


def test_aes_holds_r_code_that_plotnine_never_evaluates(tmp_path):
    d = pd.DataFrame({"a b": [1, 2, 3], "w..kg..": [2.0, 4, 8]})
    power = 2
    plot = r.ggplot(d, r.aes("`a b`^power", "w..kg..", color="factor(`a b` > 1)"))
    plot += [
        p9.geom_point(),
        p9.geom_point(data=d.head(1), color="red"),
        p9.geom_vline(r.aes(xintercept="mean(`a b`)")),
    ]
    r.show(plot)
    every, first, rule = marks()
    assert every.get_offsets().tolist() == [[x**power, 2**x] for x in (1, 2, 3)]
    assert first.get_offsets().tolist() == [[1, 2]]
    assert rule.get_segments()[0][:, 0].tolist() == [2, 2]
    r.ggsave(tmp_path / "last.png", width=2, height=1, dpi=100)
    assert plt.imread(tmp_path / "last.png").shape[:2] == (100, 200)
    with pytest.raises(r.Unsupported, match="could not find function"):
        r.show(r.ggplot(d, r.aes('open("x")', "1")) + p9.geom_point())


def test_a_plot_keeps_its_data_and_reads_variables_when_drawn():
    d, shift = pd.DataFrame({"x": [1.0, 2]}), 0
    plot = r.ggplot(d, r.aes("x", "x + shift")) + p9.geom_point()
    d.loc[0, "x"], shift = 9, 10
    r.show(plot)
    assert marks()[0].get_offsets().tolist() == [[1, 1 + shift], [2, 2 + shift]]


@pytest.mark.parametrize(("coord", "along"), [(p9.coord_cartesian(), 0), (p9.coord_flip(), 1)])
def test_a_horizontal_range_is_drawn_along_x(coord, along):
    d = pd.DataFrame({"term": ["a"], "low": [2.0], "high": [5.0]})
    r.show(r.ggplot(d, r.aes(y="term", xmin="low", xmax="high")) + p9.geom_linerange() + coord)
    (segment,) = marks()[0].get_segments()
    assert segment[:, along].tolist() == [2, 5]
    assert segment[:, 1 - along].tolist() == [1, 1]


def test_plotnines_own_mappings_and_statistics_still_work():
    d = pd.DataFrame({"x": [1.0, 2, 3, 4], "y": [0.0, 1, 1, 5]})
    plot = r.ggplot(d, p9.aes("np.sqrt(x)", "y")) + p9.geom_point() + p9.stat_hull()
    r.show(plot + p9.facet_wrap("x > 0"))
    assert marks()[0].get_offsets()[:, 0].tolist() == np.sqrt(d["x"]).tolist()
    r.show(r.ggplot(d, p9.aes("y", p9.after_stat("count / sum(count)"))) + p9.geom_bar())
    assert [path.vertices[:, 1].max() for path in marks()[0].get_paths()] == [0.25, 0.5, 0.25]
    r.show(r.ggplot(d, p9.aes("x")) + p9.stat_function(fun=math.sin, n=4))
    assert plt.gcf().axes[0].lines[0].get_ydata().tolist() == list(map(math.sin, d["x"]))


@pytest.mark.parametrize(
    ("layer", "cause"),
    [
        (p9.geom_smooth(), "gam"),
        (p9.geom_smooth(method="loess", formula="y ~ log(x)"), "loess"),
        (p9.geom_violin(r.aes(weight="x")), "weight"),
        (p9.geom_violin(kernel="cosine"), "kernel"),
    ],
)
def test_what_would_not_be_rs_is_refused(layer, cause):
    d = pd.DataFrame({"x": np.arange(1000.0), "y": np.arange(1000.0) % 7})
    with pytest.raises(r.Unsupported, match=cause):
        r.show(r.ggplot(d, r.aes("x", "y")) + layer)


@pytest.mark.parametrize(
    "code",
    [
        'ggplot(cars, aes(speed, dist)) + geom_smooth(method = "gam")',
        "ggplot(cars, aes(speed, dist)) + geom_smooth(formula = y ~ log(x))",
        "ggplot(cars, aes(speed, weight = dist)) + theme_bw() + geom_density()",
        'ggplot(cars, aes(speed)) + geom_density(bw = "SJ")',
        "ggplot(cars, aes(speed)) + geom_dotplot()",
        'ggplot(cars, aes(speed, dist, colour = I("red"))) + geom_point()',
        "ggplot(t.test(cars$dist), aes(.fitted, .resid)) + geom_point()",
    ],
)
def test_what_would_be_refused_is_a_gap(tmp_path, code):
    (tmp_path / "plot.R").write_text(f"library(ggplot2)\n{code}\n")
    assert [gap.line for gap in migrate(tmp_path / "plot.R").gaps] == [2]
