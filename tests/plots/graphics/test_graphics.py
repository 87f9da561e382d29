import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

import pyglmr as r


@pytest.fixture(autouse=True)
def fresh_devices():
    plt.switch_backend("agg")
    r.graphics_off()
    yield
    r.graphics_off()
    plt.close("all")


def test_points_keep_their_places_and_colours_past_missing_values():
    ax = r.plot([1, 2, None, 4], [5, 6, 7, 8], col=["green", "gray50"], pch=19)
    (marks,) = ax.collections
    assert marks.get_offsets().tolist() == [[1, 5], [2, 6], [4, 8]]
    assert [to_hex(face) for face in marks.get_facecolors()] == ["#00ff00", "#7f7f7f", "#7f7f7f"]


def test_later_marks_do_not_move_the_limits():
    ax = r.plot([0, 100], [0, 100])
    r.lines([0, 500], [0, 500])
    r.abline(v=900)
    assert ax.get_xlim() == ax.get_ylim() == (-4, 104)


def test_labels_echo_the_call_as_r_would():
    d = r.data("cars")
    ax = r.plot(d["speed"], r.log(d["dist"]))
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("d$speed", "log(d$dist)")


def test_a_formula_with_a_subset_keeps_each_rows_colour():
    d = pd.DataFrame({"x": [1, 2, 3], "y": [4, 5, 6]})
    ax = r.plot("y ~ x", data=d, subset="x > 1", col=["red", "green", "blue"], pch=19)
    assert [to_hex(face) for face in ax.collections[0].get_facecolors()] == ["#00ff00", "#0000ff"]


def test_abline_takes_a_fit():
    d = pd.DataFrame({"x": [0, 1, 2, 3], "y": [1, 3.5, 4.5, 7]})
    fit = r.glm("y ~ x", data=d)
    r.plot(d)
    x, y = r.abline(fit).lines[0].get_data()
    assert y == pytest.approx(np.asarray(r.predict(fit, pd.DataFrame({"x": x}))))


@pytest.mark.parametrize(("layout", "second"), [("mfrow", (0, 1)), ("mfcol", (1, 0))])
def test_panels_fill_a_page_then_start_another(layout, second):
    r.par(**{layout: [2, 2]})
    panels = [r.plot([1, 2]) for _ in range(5)]
    spot = panels[1].get_subplotspec()
    assert (spot.rowspan.start, spot.colspan.start) == second
    assert [ax.figure is panels[0].figure for ax in panels] == [True] * 4 + [False]


def test_given_axes_are_used_and_become_current():
    ax = Figure().add_subplot()
    r.hist([1, 2, 2, 3], ax=ax)
    assert r.abline(v=2) is ax
    assert not plt.get_fignums()


def test_stacked_bars_stand_on_each_other():
    r.barplot(np.array([[1, 2], [3, 4]]))
    boxes = [path.get_extents() for path in plt.gca().collections[0].get_paths()]
    assert [(box.y0, box.y1) for box in boxes] == [(0, 1), (1, 4), (0, 2), (2, 6)]


def test_a_device_writes_its_pages_on_closing(tmp_path):
    r.png(tmp_path / "page%02d.png", width=120, height=90)
    r.plot([1, 2], main=r"$\nonsense{$", axes=False)
    r.plot([2, 1], axes=False)
    assert not list(tmp_path.iterdir())
    r.dev_off()
    assert plt.imread(tmp_path / "page02.png").shape[:2] == (90, 120)
    assert len(list(tmp_path.iterdir())) == 2
    assert not plt.get_fignums()


def test_bad_input_is_named():
    with pytest.raises(r.PyglmrError, match=r"plot\.new has not been called"):
        r.lines([1, 2])
    with pytest.raises(r.PyglmrError, match="did you mean 'steelblue'"):
        r.plot([1, 2], col="stealblue")
    with pytest.warns(r.RWarning, match='"colour" is not a graphical parameter'):
        r.plot([1, 2], colour="red")


@pytest.mark.filterwarnings("ignore:.*Removed")
def test_a_ggplot_takes_rs_values_and_is_drawn_by_printing(capsys):
    from plotnine import aes, geom_point, scale_color_manual

    d = pd.DataFrame({"x": pd.array([1, 2, None]), "g": ["froid", "Été", "froid"]})
    plot = r.ggplot(d, aes("x", "x", color="g")) + geom_point(shape=17)
    r.show(plot + scale_color_manual(["gray40", "green"]))
    (marks,) = plt.gcf().axes[0].collections
    assert [to_hex(edge) for edge in marks.get_edgecolors()] == ["#00ff00", "#666666"]
    assert capsys.readouterr().out == ""
    r.grid_arrange(plot, plot, plot, ncol=2)
    assert len(plt.get_fignums()) == 2
    assert sum(bool(ax.collections) for ax in plt.gcf().axes) == 3


def test_aes_holds_r_code_that_plotnine_never_evaluates(tmp_path):
    from plotnine import geom_point, geom_vline

    d = pd.DataFrame({"a b": [1, 2, 3], "w..kg..": [2.0, 4, 8]})
    power = 2
    plot = r.ggplot(d, r.aes("`a b`^power", "w..kg..", color="factor(`a b` > 1)")) + geom_point()
    plot += [
        geom_point(data=d.head(1), color="red"),
        geom_vline(r.aes(xintercept="mean(`a b`)")),
    ]
    r.show(plot)
    every, first, rule = plt.gcf().axes[0].collections
    assert every.get_offsets().tolist() == [[x**power, 2**x] for x in (1, 2, 3)]
    assert first.get_offsets().tolist() == [[1, 2]]
    assert rule.get_segments()[0][:, 0].tolist() == [2, 2]
    r.ggsave(tmp_path / "last.png", width=2, height=1, dpi=100)
    assert plt.imread(tmp_path / "last.png").shape[:2] == (100, 200)
    with pytest.raises(r.Unsupported, match="could not find function"):
        r.ggplot(d, r.aes('open("x")', "1")) + geom_point()
