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
