"""Seeded random scores with many ties, through pyglmr and through a running R."""

import warnings

import numpy as np
import pandas as pd
import pytest

import pyglmr as r
from pyglmr.core.catalogue import snake_case
from pyglmr.packages.rocr.measures import MEASURES

pytestmark = pytest.mark.live

SEEDS = range(25)


def draw(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(12, 120))
    y = np.append([0, 0, 1, 1], rng.random(n - 4) < rng.uniform(0.2, 0.8)).astype(float)
    decimals = int(rng.choice([1, 1, 2, 6]))
    s, t = (np.round(0.8 * rng.random(n) + rng.uniform(0, 0.2) * y, decimals) for _ in "st")
    return y, s, t


def flat(value):
    if isinstance(value, pd.DataFrame):
        return flat([column for _, column in value.select_dtypes("number").items()])
    if isinstance(value, list | tuple):
        return np.concatenate([np.zeros(0), *(flat(item) for item in value if item is not None)])
    return pd.array(np.ravel(value), dtype="Float64").to_numpy(float, na_value=np.nan)


def figures(test):
    return [test.statistic, test.parameter, test.p_value, test.conf_int, test.estimate]


@pytest.fixture(scope="module")
def in_r():
    from rpy2 import robjects

    run = robjects.r("""function(code, y, s, t) {
      figures <- function(h) h[c("statistic", "parameter", "p.value", "conf.int", "estimate")]
      d <- data.frame(id = seq_along(y), y, s, t)
      value <- suppressMessages(suppressWarnings(eval(str2lang(code))))
      as.numeric(unlist(if (is.data.frame(value)) Filter(is.numeric, value) else value))
    }""")
    return lambda code, *data: np.array(run(code, *map(robjects.FloatVector, data)))


def agree(in_r, code, ours, floor=1e-12):
    for seed in SEEDS:
        y, s, t = draw(seed)
        d = pd.DataFrame({"id": np.arange(len(y)), "y": y, "s": s, "t": t})
        with r.options(strict_r=True), warnings.catch_warnings(action="ignore"):
            found = flat(ours(d))
        expected = in_r(code, y, s, t)
        assert len(expected)
        np.testing.assert_allclose(found, expected, 1e-8, floor, err_msg=f"seed {seed}")


# R's corners of the cost curve repeat or not by rounding, so that curve has a test of its own.
@pytest.mark.parametrize("measure", sorted(set(MEASURES) - {"ecost"}))
def test_rocr_measure(in_r, measure):
    def ours(d):
        found = r.performance(r.prediction(d.s, d.y), measure, window_size=7, fpr_stop=0.35)
        return [0, found.x_values, found.y_values]

    options = {"cal": ", window.size = 7", "auc": ", fpr.stop = 0.35"}.get(measure, "")
    call = f'ROCR::performance(ROCR::prediction(s, y), "{measure}"{options})'
    agree(in_r, f"{{ p <- {call}; list(0, p@x.values, p@y.values) }}", ours)


def test_rocr_expected_cost_is_the_same_curve(in_r):
    def ours(d):
        found = r.performance(r.prediction(d.s, d.y), "ecost")
        return np.interp(np.linspace(0, 1, 41), found.x_values[0], found.y_values[0])

    curve = "approx(p@x.values[[1]], p@y.values[[1]], 0:40 / 40, rule = 2)$y"
    agree(in_r, f'{{ p <- ROCR::performance(ROCR::prediction(s, y), "ecost"); {curve} }}', ours)


PRESENCE = {
    "presence.absence.accuracy(d, 21, which.model = 1)": lambda d: r.presence_absence_accuracy(
        d, 21, which_model=1
    ),
    "predicted.prevalence(d, 11)": lambda d: r.predicted_prevalence(d, 11),
    "optimal.thresholds(d)": r.optimal_thresholds,
    "optimal.thresholds(d, 2:8 / 10, smoothing = 2, FPC = 1, FNC = 3, obs.prev = 0.4)": lambda d: (
        r.optimal_thresholds(d, np.arange(2, 9) / 10, smoothing=2, FPC=1, FNC=3, obs_prev=0.4)
    ),
}


@pytest.mark.parametrize("code", PRESENCE)
def test_presence_absence(in_r, code):
    agree(in_r, f"PresenceAbsence::{code}", PRESENCE[code])


def curve(d, column, **options):
    return r.roc(d.y, d[column], quiet=True, **options)


PROC = {
    'coords(roc(y, s), "all", ret = "all")': lambda d: r.coords(curve(d, "s"), "all", ret="all"),
    'coords(roc(y, -s), "best")': lambda d: r.coords(r.roc(d.y, -d.s, quiet=True), "best"),
    'coords(roc(y, s), "local maximas")': lambda d: r.coords(curve(d, "s"), "local maximas"),
    'coords(roc(y, s), 0:10 / 10, "se")': lambda d: r.coords(
        curve(d, "s"), np.arange(11) / 10, "se"
    ),
    "coords(roc(y, s), 0:10 / 10)": lambda d: r.coords(curve(d, "s"), np.arange(11) / 10),
    "auc(roc(y, s), c(0.9, 0.35))": lambda d: r.auc(curve(d, "s"), [0.9, 0.35]),
    'auc(roc(y, s), c(1, 0.5), "se")': lambda d: r.auc(curve(d, "s"), [1, 0.5], "se"),
    "ci.auc(roc(y, s))": lambda d: r.ci_auc(curve(d, "s")),
    'figures(roc.test(y, s, t, direction = "<"))': lambda d: figures(
        r.roc_test(d.y, d.s, d.t, direction="<", quiet=True)
    ),
    'figures(roc.test(y, s, t, direction = ">", paired = FALSE))': lambda d: figures(
        r.roc_test(d.y, d.s, d.t, direction=">", paired=False, quiet=True)
    ),
}


@pytest.mark.parametrize("code", PROC)
def test_proc(in_r, code):
    agree(in_r, f'eval(quote({code}), as.list(environment()), asNamespace("pROC"))', PROC[code])


def split(d):
    return d.s[d.y == 1], d.s[d.y == 0]


SIDED = {
    "wilcox.test(s[y == 1], s[y == 0], conf.int = TRUE": lambda d, **side: r.wilcox_test(
        *split(d), conf_int=True, **side
    ),
    "wilcox.test(s, t, paired = TRUE, conf.int = TRUE": lambda d, **side: r.wilcox_test(
        d.s, d.t, paired=True, conf_int=True, **side
    ),
    "wilcox.test(s[1:6], mu = 0.31, conf.int = TRUE": lambda d, **side: r.wilcox_test(
        d.s[:6], mu=0.31, conf_int=True, **side
    ),
    "t.test(s[y == 1], s[y == 0]": lambda d, **side: r.t_test(*split(d), **side),
    "fisher.test(s > median(s), y": lambda d, **side: r.fisher_test(
        d.s > d.s.median(), d.y, **side
    ),
    "binom.test(sum(y), length(y), 0.4": lambda d, **side: r.binom_test(
        d.y.sum(), len(d), 0.4, **side
    ),
    "prop.test(sum(y), length(y), 0.4": lambda d, **side: r.prop_test(
        d.y.sum(), len(d), 0.4, **side
    ),
    "prop.test(table(s > median(s), y)": lambda d, **side: r.prop_test(
        r.table(d.s > d.s.median(), d.y), **side
    ),
    "cor.test(s, t": lambda d, **side: r.cor_test(d.s, d.t, **side),
    'cor.test(s, t, method = "k"': lambda d, **side: r.cor_test(d.s, d.t, method="k", **side),
    'cor.test(s, t, method = "s"': lambda d, **side: r.cor_test(d.s, d.t, method="s", **side),
}


@pytest.mark.parametrize("side", ["two.sided", "less", "greater"])
@pytest.mark.parametrize("code", SIDED)
def test_sided_test(in_r, code, side):
    call = f'figures({code}, alternative = "{side}"))'
    agree(in_r, call, lambda d: figures(SIDED[code](d, alternative=side)))


UNSIDED = {
    "chisq.test(round(3 * s), y)": lambda d: r.chisq_test((3 * d.s).round(), d.y),
    "chisq.test(s > median(s), y)": lambda d: r.chisq_test(d.s > d.s.median(), d.y),
    "mcnemar.test(s > median(s), y)": lambda d: r.mcnemar_test(d.s > d.s.median(), d.y),
    "shapiro.test(s)": lambda d: r.shapiro_test(d.s),
    "shapiro.test(s[1:9])": lambda d: r.shapiro_test(d.s[:9]),
}


@pytest.mark.parametrize("code", UNSIDED)
def test_unsided_test(in_r, code):
    agree(in_r, f"figures({code})", lambda d: figures(UNSIDED[code](d)))


@pytest.mark.parametrize(
    ("package", "name"),
    [
        ("ResourceSelection", "hoslem.test"),
        ("generalhoslem", "logitgof"),
    ],
)
@pytest.mark.parametrize("groups", [7, 10])
def test_hosmer_lemeshow(in_r, package, name, groups):
    if not in_r(f'requireNamespace("{package}", quietly = TRUE)', [0], [0], [0])[0]:
        pytest.skip(f"R lacks {package}, which is not on conda-forge")
    code = f"figures({package}::{name}(y, s, {groups}))"
    agree(in_r, code, lambda d: figures(getattr(r, snake_case(name))(d.y, d.s, groups)))
