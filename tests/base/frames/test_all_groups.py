"""Computing for all groups at once gives what running the function on each group gives."""

import warnings

import numpy as np
import pandas as pd
import pytest

import pyglmr as r
from pyglmr.packages.dplyr.all_groups import compute_at_once
from pyglmr.packages.dplyr.groups import find_groups

STATISTICS = ("sum", "mean", "var", "sd", "min", "max", "median", "any", "all", "n_distinct")
COLUMNS = ("x", "gaps", "odd", "k", "counts", "flag", "maybe", "day", "text", "level")
LIMIT = 0.5


def centre(x):
    return r.subtract(x, r.mean(x, na_rm=True))


SUMMARIES = [
    r.n,
    lambda d: r.sum(centre(d["x"])),
    lambda d: 100 * r.mean(d["x"] > LIMIT),
    lambda d: r.sum(d["k"]) / r.n(d),
    lambda d: r.n(d) - 1,
    lambda d: r.n(d) + r.sum(d["counts"]),
    lambda d: r.sd(d["gaps"]) / r.sqrt(r.n(d)),
    lambda d: r.round(r.divide(r.sum(d["counts"]), r.sum(d["flag"])), 2),
    lambda d: r.sum(r.at(d["gaps"], d["maybe"])),
    lambda d: r.mean(r.at(d["k"], r.greater(d["odd"], 0)), na_rm=True),
    lambda d: r.length(r.at(d["x"], r.is_in(d["text"], ["a", "b"]))),
    lambda d: r.sum(r.ifelse(d["flag"], d["k"], 0)),
    lambda d: r.mean(d["odd"] > 0),
    lambda d: r.sum(r.is_na(d["odd"]) & (d["level"] == "u")),
    lambda d: r.at(d["text"], r.which_max(d["x"])),
    lambda d: r.quantile(d["gaps"], 0.9, na_rm=True),
    lambda d: r.weighted_mean(d["gaps"], d["k"]),
    lambda d: r.as_numeric(r.subtract(r.max(d["day"]), r.min(d["day"]))),
    lambda d: r.if_else(r.n(d) > 2, "many", "few"),
    lambda d: r.first(d["level"]),
    lambda d: r.at(d["day"], 2),
    lambda d: r.at(d["level"], r.n(d)),
    lambda d: r.length(r.unique(d["text"])),
    lambda d: r.sum(r.abs(r.diff(d["counts"]))),
    lambda d: r.paste(r.unique(d["level"]), collapse="+"),
    lambda d: r.paste0(r.n(d), " rows, to ", r.max(d["day"])),
    lambda d: r.sum(r.is_in(d["k"] % 4.0, range(1, 3))),
    lambda d: r.last(d["day"]),
    lambda d: r.nth(d["text"], 3),
    lambda d: r.nth(d["counts"], -2),
]
NEW_COLUMNS = [
    lambda d: centre(d["gaps"]),
    lambda d: d["k"] / r.sum(d["k"]),
    lambda d: d["k"] * (r.n(d) - 1),
    lambda d: -(d["x"] ** 2) + d["counts"],
    lambda d: d["x"] == r.max(d["x"]),
    lambda d: r.seq_len(r.n(d)),
    lambda d: r.ifelse(r.is_na(d["gaps"]), lambda: r.mean(d["gaps"], na_rm=True), d["gaps"]),
    lambda d: r.case_when((r.greater(d["gaps"], r.mean(d["x"])), "high"), default=d["text"]),
    lambda d: r.coalesce(d["counts"], r.max(d["k"])),
    lambda d: r.subtract(d["day"], r.lag(d["day"])),
    lambda d: r.lead(d["k"], 2, default=0.5),
    lambda d: r.lag(d["level"]),
    lambda d: r.paste(d["text"], d["gaps"], r.month(d["day"]), sep="_"),
    lambda d: r.as_character(d["time"]),
    lambda d: r.greater(d["day"], r.as_date("2020-02-01")),
    lambda d: r.not_(r.duplicated(d["counts"])),
    lambda d: r.cumsum(d["counts"]),
    lambda d: r.min_rank(r.desc(d["text"])),
]


def change_own_copy(d):
    x = d["x"]
    x -= x.mean()
    return x / d["x"]


# Done at once, each of these would give other values, or would not warn or stop.
TRAPS = [
    change_own_copy,
    lambda d: r.ifelse(r.n(d) > 2, d["x"], 0),
    lambda d: r.is_in(d["k"], d["counts"]),
    lambda d: r.is_numeric(d["x"]),
    lambda d: isinstance(d["x"], pd.Series),
    lambda d: r.max(d["counts"]) is pd.NA,
    lambda d: 1 if r.n(d) > 2 else 0,
    lambda d: f"{r.n(d)}",
    lambda d: d["x"].size,
    lambda d: r.sum(d["x"]) / r.sum(d["flag"]),
    lambda d: r.max(r.at(d["x"], d["flag"])),
    lambda d: r.log(d["x"]),
    lambda d: r.subtract(d["time"], r.min(d["time"])),
    lambda d: r.multiply(r.median(d["k"]), r.Integer(2**30)),
    lambda d: r.ifelse(d["flag"], "a", d["k"]),
    lambda d: r.at(d["x"], d["flag"]),
    lambda d: r.as_numeric(r.iqr(d["time"])),
    lambda d: r.sum(r.as_numeric(r.diff(d["time"]))),
    lambda d: r.length(r.paste("a", r.at(d["k"], d["flag"]))),
    lambda d: r.at(d["x"], True),
    lambda d: d["absent"],
]


def make_frame(seed, rows=40):
    draw = np.random.default_rng(seed)

    def with_gaps(values, dtype):
        return pd.Series(values, dtype=dtype).mask(draw.random(rows) < 0.15)

    x = draw.normal(size=rows) * 10.0 ** draw.integers(-3, 4, rows)
    odd = np.where(draw.random(rows) < 0.2, draw.choice([np.nan, np.inf, -np.inf, -0.0], rows), x)
    start = np.datetime64("2020-01-01")
    return pd.DataFrame(
        {
            "g": draw.geometric(0.25, rows),
            "x": x,
            "gaps": with_gaps(x[::-1], "Float64"),
            "odd": odd,
            "k": draw.integers(1, 9, rows),
            "counts": with_gaps(draw.integers(-3, 9, rows), "Int64"),
            "flag": draw.random(rows) < 0.4,
            "maybe": with_gaps(draw.random(rows) < 0.5, "boolean"),
            "day": with_gaps(start + draw.integers(0, 99, rows).astype("m8[D]"), "datetime64[s]"),
            "time": pd.to_datetime(draw.integers(0, 10**5, rows), unit="s", utc=True),
            "text": with_gaps(draw.choice(list("abcd"), rows), "str"),
            "level": pd.Categorical(draw.choice(list("uvw"), rows)),
        }
    )


def outcome(verb, table, function):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            column = verb(table, result=function, by="g")["result"]
        except Exception as error:
            return repr(error)
    return str(column.dtype), list(map(repr, column)), [str(one.message) for one in caught]


class OnEachGroup:
    """Nothing is known of what an object does when it is called, so it gets each group's frame."""

    def __init__(self, function):
        self.function = function

    def __call__(self, group):
        return self.function(group)


def check_agreement(verb, table, function):
    assert outcome(verb, table, function) == outcome(verb, table, OnEachGroup(function))


@pytest.mark.parametrize("name", STATISTICS)
def test_a_statistic_has_the_same_bits_types_and_warnings(name):
    statistic, table = getattr(r, name), make_frame(STATISTICS.index(name))
    for column in COLUMNS:
        for na_rm in (False, True):
            check_agreement(r.summarise, table, lambda d: statistic(d[column], na_rm=na_rm))  # noqa: B023


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("function", [*SUMMARIES, *NEW_COLUMNS])
def test_common_code_is_computed_at_once(function, seed):
    table = make_frame(seed)
    assert compute_at_once(function, table, find_groups(table, ["g"]), "rows") is not None
    check_agreement(r.summarise if function in SUMMARIES else r.mutate, table, function)


@pytest.mark.parametrize("function", TRAPS)
def test_other_code_still_sees_one_group(function):
    check_agreement(r.mutate, make_frame(0), function)


def test_side_effects_happen_once_for_each_group(capsys):
    table, seen, count = make_frame(0), [], 0

    def counted(d):
        nonlocal count
        count += 1
        return r.n(d)

    r.summarise(
        table,
        a=counted,
        b=lambda d: seen.append(1) or r.n(d),
        c=lambda d: print("once") or r.n(d),
        by="g",
    )
    assert count == len(seen) == capsys.readouterr().out.count("once") == table["g"].nunique()
