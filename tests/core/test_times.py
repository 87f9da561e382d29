"""Dates and durations as a user of pandas meets them. fixtures/vectors/dates.R has R's results."""

import datetime
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

import pyglmr as r

DAYS = pd.Series(pd.to_datetime(["2021-03-27", None, "2021-04-10"]), name="day")
PARIS = pd.Series(
    pd.to_datetime(["2021-07-01 00:00", "2021-01-01 00:00"]), name="t"
).dt.tz_localize("Europe/Paris")


def test_plain_results_are_pandas_own_types():
    assert r.add(DAYS, 1).equals(DAYS + pd.Timedelta(days=1))
    assert r.subtract(DAYS, DAYS[0]).equals(DAYS - DAYS[0])
    assert r.sort(PARIS).dtype == PARIS.dtype
    assert (r.mean(r.add(DAYS, [0, 0, 1]), na_rm=True) < DAYS).tolist() == [False, False, True]


def test_a_zoned_time_is_an_instant_even_at_midnight():
    seconds = [time.timestamp() for time in PARIS]
    assert list(r.as_numeric(PARIS)) == seconds
    assert list(r.as_numeric(pl.Series(PARIS.tolist()))) == seconds
    assert list(r.format(PARIS, "%F %H %Z")) == list(PARIS.dt.strftime("%Y-%m-%d %H %Z"))


def test_a_duration_means_the_same_beside_any_other():
    hours = datetime.timedelta(hours=36)
    for others in ([], [datetime.timedelta(seconds=1)], [datetime.timedelta(weeks=9), None]):
        assert r.as_numeric([hours, *others])[0] == 1.5


@pytest.mark.parametrize("column", [r.difftime(DAYS, DAYS[0], units="weeks"), r.add(DAYS, 0.5)])
def test_units_and_fractions_survive_pandas(column):
    d = pd.DataFrame({"g": ["a", "b", "a"], "x": column})
    ways = {
        "pickled": pickle.loads(pickle.dumps(d)),
        "sorted": d.sort_values("x").sort_index(),
        "stacked": pd.concat([d, d]).iloc[3:],
        "merged": d[["g"]].join(d[["x"]].dropna()),
        "rebuilt": pd.DataFrame({"x": r.c(*d["x"])}),
    }
    for way, result in ways.items():
        assert r.identical(result["x"], column), way
    assert r.identical(d.groupby("g")["x"].max()["a"], r.max(column, na_rm=True))
    assert r.identical(pickle.loads(pickle.dumps(d["x"][0])), r.at(column, 1))
    np.testing.assert_array_equal(d["x"].astype(float), np.array(r.as_numeric(column), float))
    assert repr(d)


def test_a_date_meets_a_time_at_its_midnight():
    day = r.as_date("2021-07-01")
    with pytest.warns(r.DepartureWarning, match="mixed-times"):
        assert list(r.equal(PARIS, day)) == [True, False]
    with r.options(strict_r=True), pytest.warns(r.RWarning, match="Incompatible methods"):
        assert list(r.greater(PARIS, day)) == [True, True]


def test_an_unknown_zone_is_named():
    with pytest.raises(r.PyglmrError, match="Europe/Pariss"):
        r.format(PARIS, tz="Europe/Pariss")
