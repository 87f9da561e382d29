"""The options of the plots of models. What they draw is compared with R in fixtures/."""

import numpy as np
import pytest
from matplotlib.figure import Figure

import pyglmr as r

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
needs = {"opt_methods": range(1, 13), "req_sens": 0.8, "req_spec": 0.9, "FPC": 1, "FNC": 2}


def curve(*measures):
    return r.performance(one, *measures)


PLOTS = {
    "runs": lambda **o: r.plot(runs, **o),
    "vertical": lambda **o: r.plot(
        runs, avg="vertical", spread_estimate="stderror", spread_scale=2, **o
    ),
    "roc_marks": lambda **o: r.auc_roc_plot(d, mark=[0.2, 0.5], **o),
    "errors": lambda **o: r.error_threshold_plot(d, which_model=2, **needs, **o),
    "calibration": lambda **o: r.calibration_plot(d, which_model=2, **o),
    "histogram": lambda **o: r.presence_absence_hist(d, which_model=2, N_bars=7, **o),
    "proc": lambda **o: r.plot_roc(y, b, print_auc=True, print_thres="local maximas", **o),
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


def test_each_guide_of_the_sixth_panel_joins_the_rows_with_its_residual():
    ax = drawn(PLOTS["glm6"])
    x, y = ax.collections[0].get_offsets().T
    per_square = y / x / r.rstandard(m, type="pearson").to_numpy() ** 2
    sizes = [float(text.get_text()) for text in ax.texts[3:]]
    slopes = [line.get_ydata()[1] / line.get_xdata()[1] for line in ax.lines[1:]]
    assert len(slopes) > 3
    assert slopes == pytest.approx(per_square[0] * np.square(sizes))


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
    assert all(ax.has_data() for ax in axes.flat)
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
