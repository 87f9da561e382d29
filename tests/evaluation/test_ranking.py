"""The shared count against the definitions, which compare every pair."""

import tracemalloc

import numpy as np
import pytest

import pyglmr as r
from pyglmr.stats.ranking import Ranking


@pytest.mark.parametrize("seed", range(20))
def test_the_count_agrees_with_every_pair(seed):
    rng = np.random.default_rng(seed)
    positive = np.append([True, True, False, False], rng.random(rng.integers(40)) < 0.4)
    scores = rng.normal(size=len(positive)).round(seed % 3)
    ranking, thresholds = Ranking(scores, positive), rng.normal(size=9).round(1)
    wins = (np.sign(scores[positive, None] - scores[~positive]) + 1) / 2
    variance = sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))
    assert ranking.auc == pytest.approx(wins.mean())
    assert ranking.auc_variance() == pytest.approx(variance)
    assert np.array_equal(ranking.values[ranking.places], scores)
    for found, rows in zip(ranking.above(thresholds), (positive, ~positive), strict=True):
        assert np.array_equal(found, (scores[rows, None] > thresholds).sum(axis=0))


def test_memory_grows_with_the_rows_alone():
    rng, rows = np.random.default_rng(0), 50_000
    p, q = rng.random((2, rows))
    y = rng.random(rows) < p
    judges = r.roc_test, r.optimal_thresholds
    tracemalloc.start()
    judges[0](y, p, q, direction="<", quiet=True)
    judges[1]({"id": y, "y": y, "p": p}, threshold=1001, opt_methods=range(1, 10))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 60 * p.nbytes
