"""What our plots draw, against what R's display list holds for the same calls."""

import json
from pathlib import Path

import numpy as np
import pytest
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.legend import Legend

import pyglmr as r

IN_R = json.loads(Path(__file__).with_name("drawn_by_r.json").read_text())
NUMBERS = {name: np.array(values, float) for name, values in IN_R["numbers"].items()}

cars = r.data("mtcars")
m = r.glm("am ~ wt", family="binomial", data=cars, weights=np.tile([1, 2], 16))
holes = cars.assign(
    wt=cars.wt.mask(np.arange(32) == 2), w=np.tile([1, 2], 16) * (np.arange(32) != 4)
)
linear = r.lm("mpg ~ wt + hp", data=holes, weights=holes.w, na_action="na.exclude")
y, a = cars.am.to_numpy(), r.round(r.fitted(m), 2)
b = r.round(r.fitted(r.glm("am ~ drat", family="binomial", data=cars)), 2).to_numpy()
d = {"id": np.arange(32), "y": y, "a": a, "b": b}
one = r.prediction(b, y)
runs = r.performance(r.prediction(*([v[k::3] for k in range(3)] for v in (b, y))), "tpr", "fpr")
wide = r.prediction(*([v[k::3] for k in range(3)] for v in (3 * b - 0.63, y)))
needs = {"opt_methods": range(1, 13), "req_sens": 0.8, "req_spec": 0.9, "FPC": 1, "FNC": 2}


def curve(*measures):
    return r.performance(one, *measures)


PLOTS = {
    "cutoffs": lambda **o: r.plot(curve("tpr", "fpr"), print_cutoffs_at=[0.2, 0.5, 1], **o),
    "precision": lambda **o: r.plot(curve("prec", "rec"), **o),
    "accuracy": lambda **o: r.plot(curve("acc"), **o),
    "thinned": lambda **o: r.plot(curve("tpr", "fpr"), downsampling=0.3, **o),
    "runs": lambda **o: r.plot(runs, **o),
    "vertical": lambda **o: r.plot(
        runs, avg="vertical", spread_estimate="stderror", spread_scale=2, **o
    ),
    "horizontal": lambda **o: r.plot(runs, avg="horizontal", spread_estimate="stddev", **o),
    "threshold": lambda **o: r.plot(runs, avg="threshold", spread_estimate="stddev", **o),
    "rescaled": lambda **o: r.plot(
        r.performance(wide, "tpr", "fpr"), avg="threshold", spread_estimate="stderror", **o
    ),
    "roc_marks": lambda **o: r.auc_roc_plot(d, mark=[0.2, 0.5], **o),
    "roc_optimal": lambda **o: r.auc_roc_plot(d, cost_line=True, **needs, **o),
    "errors": lambda **o: r.error_threshold_plot(d, which_model=2, **needs, **o),
    "calibration": lambda **o: r.calibration_plot(d, which_model=2, **o),
    "histogram": lambda **o: r.presence_absence_hist(d, which_model=2, N_bars=7, **o),
    "truncated": lambda **o: r.presence_absence_hist(d, N_bars=8, truncate_tallest=True, **o),
    "proc": lambda **o: r.plot_roc(y, b, print_auc=True, print_thres="local maximas", **o),
    "percent": lambda **o: r.plot_roc(y, b, percent=True, print_auc=True, print_thres=True, **o),
    "balanced": lambda **o: r.plot(
        r.lm("breaks ~ wool + tension", data=r.data("warpbreaks")), 5, **o
    ),
    **{f"glm{n}": lambda n=n, **o: r.plot(m, n, **o) for n in range(1, 7)},
    **{f"lm{n}": lambda n=n, **o: r.plot(linear, n, **o) for n in range(1, 7)},
}
OUR_OWN = {
    "pearson": lambda **o: r.plot_pearson_residuals(m, **o),
    "cook": lambda **o: r.plot_cooks_distance(m, **o),
    "scores": lambda **o: r.plot_scores(b, y, bins=5, **o),
    "reliability": lambda **o: r.plot_reliability(b, y, bins=5, **o),
    "odds": lambda **o: r.plot_odds_ratios(m, **o),
}


def drawn(plot, **options):
    ax = Figure().subplots()
    assert plot(ax=ax, **options) is ax
    return ax


def loose_points(ax):
    """The points of scatters, and the ends of segments."""
    parts = [
        np.concatenate(c.get_segments()) if isinstance(c, LineCollection) else c.get_offsets()
        for c in ax.collections
    ]
    return np.concatenate([np.zeros((0, 2)), *parts])


def words(ax):
    keys = [key for key in ax.artists if isinstance(key, Legend)]
    texts = [*ax.texts, *(text for key in keys for text in (*key.get_texts(), key.get_title()))]
    return {" ".join(text.get_text().split()) for text in texts}


def close(ours, theirs):
    return np.shape(ours) == np.shape(theirs) and np.allclose(ours, theirs, 1e-8, 1e-11)


def has(ax, x, y):
    """Whether these are one of the plot's lines, or are all among its points."""
    points = np.array([x, y], float).T
    points = points[np.isfinite(points).all(axis=1)]
    if any(close(line.get_xydata(), points) for line in ax.lines):
        return True
    return np.isclose(points[:, None], loose_points(ax), 1e-8, 1e-11).all(axis=2).any(axis=1).all()


def has_slope(ax, intercept, slope):
    pairs = (line.get_xydata() for line in ax.lines)
    return any(len(p) == 2 and close(p[:, 1], intercept + slope * p[:, 0]) for p in pairs)


@pytest.mark.parametrize("name", IN_R["plots"])
def test_everything_that_r_draws_is_drawn(name):
    ax, theirs = drawn(PLOTS[name]), IN_R["plots"][name]
    series, slopes = theirs["series"] + theirs["spreads"], theirs["slopes"]
    assert series or theirs["bars"]
    if name.endswith("lm5"):
        # Cook's contours end at the edge of the plot, so they are compared as functions.
        series, contours = series[:2], series[2:]
        ours = [line.get_xydata().T for line in ax.lines if len(line.get_xdata()) == 101]
        for (h, size), contour in zip(ours, contours, strict=True):
            at, height = np.array([contour["x"], contour["y"]], float)[:, 1:]
            assert close((size * np.sqrt(h / (1 - h)))[1:], height * np.sqrt(at / (1 - at)))
    if name.endswith("lm6"):
        # R labels its guides rightly, but draws the shallow ones too steep by the model's rank.
        series, slopes = series[:2], []
    assert [at for at, part in enumerate(series) if not has(ax, part["x"], part["y"])] == []
    assert [pair for pair in slopes if not has_slope(ax, *pair)] == []
    assert {" ".join(word.split()) for word in theirs["words"]} <= words(ax)
    if name in ("histogram", "truncated"):
        tops = [bar.get_y() + bar.get_height() for bar in ax.patches]
        assert close(np.reshape(tops, (2, -1)).T, theirs["bars"])


def test_a_missing_series_is_noticed():
    series = IN_R["plots"]["precision"]["series"][0]
    assert not has(drawn(PLOTS["accuracy"]), series["x"], series["y"])


def test_pearson_residuals():
    assert has(drawn(OUR_OWN["pearson"]), NUMBERS["fitted"], NUMBERS["pearson"])


def test_cooks_distances_and_their_threshold():
    ax = drawn(OUR_OWN["cook"])
    assert has(ax, np.arange(1, 33), NUMBERS["cook"])
    assert ax.get_title() == f"{NUMBERS['above'][0]:.0f} rows above 0.133"


def test_scores_by_class():
    heights = [bar.get_height() for bar in drawn(OUR_OWN["scores"]).patches]
    assert close(np.reshape(heights, (2, -1)).ravel("F"), NUMBERS["counts"])


def test_reliability_diagram():
    assert has(drawn(OUR_OWN["reliability"]), NUMBERS["mean_scores"], NUMBERS["shares"])


def test_odds_ratios():
    assert has(drawn(OUR_OWN["odds"]), NUMBERS["odds"], np.ones(3))


def test_a_colorized_curve_takes_its_colours_from_the_cutoffs():
    ax = drawn(lambda ax: r.plot(curve("tpr", "fpr"), colorize=True, ax=ax))
    series = IN_R["plots"]["cutoffs"]["series"][0]
    assert has(ax, series["x"], series["y"])
    assert close(ax.collections[0].get_array()[1:], np.unique(b)[:0:-1])


@pytest.mark.parametrize(
    "name",
    [
        "runs",
        "vertical",
        "roc_marks",
        "errors",
        "calibration",
        "histogram",
        "proc",
        *(f"glm{n}" for n in range(1, 7)),
        "lm1",
        "lm2",
        *OUR_OWN,
    ],
)
def test_labels_in_french(name):
    plot = (PLOTS | OUR_OWN)[name]
    english, french = drawn(plot), drawn(plot, language="fr")
    for label in ("get_xlabel", "get_ylabel", "get_title"):
        before, after = getattr(english, label)(), getattr(french, label)()
        assert before != after or before in ("", "Score", "b")


def test_the_option_sets_the_language_and_the_callers_labels_stay():
    with r.options(language="fr"):
        ax = drawn(PLOTS["roc_marks"], xlab="Threshold")
    assert (ax.get_title(), ax.get_xlabel()) == ("Courbe ROC", "Threshold")


@pytest.mark.filterwarnings("error")
def test_each_part_of_a_performance_plot_takes_its_own_parameters():
    ax = drawn(PLOTS["runs"], xaxis_at=[0.25, 0.75], box_lwd=4, col=r.List(["red", "blue"]))
    assert ax.get_xticks().tolist() == [0.25, 0.75]
    assert ax.spines["top"].get_linewidth() == 3
    assert [line.get_color() for line in ax.lines] == ["#FF0000", "#0000FF", "#FF0000"]


def test_the_summary_fills_four_axes():
    axes = Figure().subplots(2, 2)
    assert r.presence_absence_summary(d, which_model="b", ax=axes) is axes
    series = IN_R["plots"]["errors"]["series"][0]
    assert has(axes[1, 1], series["x"], series["y"])
    assert [ax.get_title() for ax in axes.flat][1:3] == ["Observed vs. Predicted", "ROC Plot"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda ax: r.plot(curve("auc"), ax=ax), "cannot be plotted"),
        (lambda ax: r.plot(curve("acc"), colorize=True, ax=ax), "no threshold information"),
        (lambda ax: r.plot(m, 7, ax=ax), "must be in 1:6"),
        (lambda ax: r.plot(m, ax=ax), "4 panels need as many axes"),
        (lambda ax: r.plot(m, 1, ax=ax, language="de"), "'language' should be one of"),
        (lambda ax: r.plot_scores(2 * b, y, ax=ax), "outside 0 to 1"),
        (lambda ax: r.plot_scores(linear, ax=ax), "binary model"),
        (lambda ax: r.plot_reliability(b, 0 * y, ax=ax), "two classes, not 1"),
        (lambda ax: r.plot_reliability(b, y[1:], ax=ax), "'scores' has 32 and 'labels' has 31"),
        (lambda ax: r.plot_reliability(b, y, bins=0, ax=ax), "whole number from 1"),
        (lambda ax: r.plot_odds_ratios(linear, ax=ax), "need the logit link"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(r.PyglmrError, match=message):
        call(Figure().subplots())
