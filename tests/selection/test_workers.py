"""Long work gives one result wherever it runs, shows its progress and stops cleanly."""

import io
import os
import sys
import warnings

import joblib
import numpy as np
import pytest
from distributed import Client, LocalCluster

import pyglmr as r
from pyglmr.stats import workers


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 2}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        yield client


def long_work(n_jobs):
    """The results as text or numbers, and the warnings."""
    d = r.data("infert")
    model = r.glm("case ~ spontaneous + induced + education", "binomial", d)
    curved = r.update(model, ". ~ . + splines::ns(age, 2)")
    cars = r.data("mtcars")

    def drawn(train):
        return r.glm("case ~ spontaneous", "binomial", train.iloc[r.sample(len(train), 100) - 1])

    with warnings.catch_warnings(record=True, action="always") as said:
        r.set_seed(1)
        ways = {"calm": (model, r.without_influential), "drawn": drawn}
        separated = r.glm("am ~ wt + hp", "binomial", cars)
        said.clear()
        results = [
            r.cv_glm(d, model, n_jobs=n_jobs).predictions,
            r.cv_glm(d, curved, lambda y, mu: np.abs(y - mu).mean(), 4, n_jobs=n_jobs).delta,
            r.cv_glm(
                cars, r.update(separated, ". ~ poly(wt, 1) + ns(hp, 2)"), K=4, n_jobs=n_jobs
            ).delta,
            r.holdout(d, ways, 6, n_jobs=n_jobs),
            r.boot(d, lambda d, rows: d["age"].iloc[rows - 1].mean(), 20, n_jobs=n_jobs).t,
            r.boot(d, lambda d, rows: r.runif(1), 5, n_jobs=n_jobs).t,
            r.runif(1),
        ]
    ours = [str(w.message) for w in said if issubclass(w.category, r.RWarning | r.DepartureWarning)]
    return [np.asarray(result).tolist() for result in results], ours


@pytest.fixture(scope="module")
def alone():
    results, said = long_work(1)
    assert said
    return results, said


def test_threads_change_nothing(alone):
    with joblib.parallel_config("threading"):
        assert long_work(3) == alone


def test_processes_change_nothing(alone):
    assert long_work(2) == alone


def test_a_dask_cluster_changes_nothing(alone, client):
    with joblib.parallel_config("dask"):
        assert long_work(None) == alone


def test_the_work_is_done_on_the_cluster_with_our_options(client):
    cars = r.data("mtcars")
    model, pids = r.glm("mpg ~ splines::ns(wt, 2)", data=cars), set(client.run(os.getpid).values())
    with joblib.parallel_config("dask"), r.options(digits=11):
        assert set(r.holdout(cars, model, 4, cost=lambda y, mu: os.getpid())["error"]) <= pids
        digits = r.cv_glm(
            cars, model, lambda y, mu: r.options()["digits"] * (os.getpid() in pids), 4
        )
    assert digits.delta[0] == 11


def test_a_search_on_a_dask_frame_takes_the_same_path(client, monkeypatch, capsys):
    import dask.dataframe as dd

    monkeypatch.setattr("pyglmr.stats.step.candidates._SMALL", 0)
    d = r.data("infert")
    texts = []
    for data in (d, dd.from_pandas(d, npartitions=2)):
        model = r.glm("case ~ spontaneous + age", "binomial", data)
        print(r.step(model, "~ . + induced + education", trace=0, steps=2).anova)
        texts.append(capsys.readouterr().out)
    assert texts[0] == texts[1]


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(("stream", "shown"), [(Terminal, True), (io.StringIO, False)])
def test_the_bar_is_for_terminals_and_goes_on_ctrl_c(stream, shown, monkeypatch):
    def statistic(x, rows):
        calls.append(rows)
        if len(calls) == 5:
            raise KeyboardInterrupt
        return 0.0

    calls = []
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(workers, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", screen := stream())
    with pytest.raises(KeyboardInterrupt):
        r.boot([1.0, 2.0], statistic, 50)
    text = screen.getvalue()
    assert ("Bootstrap" in text, "\x1b[?25h" in text) == (shown, shown)
    assert sys.stderr is screen
    assert len(calls) == 5
