"""What R's recordings cannot show: values made by pandas or polars, and inputs left alone."""

import copy

import numpy as np
import pandas as pd
import polars as pl
import pytest

import pyglmr as r


@pytest.fixture
def d():
    return pd.DataFrame(
        {
            "x": [2.5, np.nan, 1.0, 4.0],
            "k": np.array([100, 100, 3, 1], np.int8),
            "s": ["b", "a", None, "b"],
            "f": pd.Categorical([2, 1, 2, 2]),
        }
    )


CALLS = [
    lambda d: r.set_at(d, 1, 1, value=9),
    lambda d: r.set_at(d, [1, 2], "s", value="z"),
    lambda d: r.set_at(d, r.is_na(d), value=0),
    lambda d: r.set_at(d["x"], 1, value=9),
    lambda d: r.set_at(d["x"].to_numpy(), 1, value=9),
    lambda d: r.set_at(d["f"], 1, value="1"),
    lambda d: r.set_field(d, "x", None),
    lambda d: r.set_names(d, list("abcd")),
    lambda d: r.set_rownames(d, list("abcd")),
    lambda d: r.set_attr(d, "note", [1, 2]),
    lambda d: r.sort(d["x"].to_numpy()[[3, 0]]),
    lambda d: r.median(d["k"]),
    lambda d: r.group_by(d, "s"),
    lambda d: r.as_tibble(d, rownames="row"),
    lambda d: r.mutate(r.group_by(d, "s"), x=lambda d: r.cumsum(d["k"])),
    lambda d: r.rbind(d, d),
    lambda d: r.cor(d[["x", "k"]], use="pairwise"),
]


@pytest.mark.parametrize("call", CALLS)
def test_inputs_are_left_alone(call, d):
    before = copy.deepcopy(d)
    call(d)
    pd.testing.assert_frame_equal(d, before)
    assert d.attrs == {}


@pytest.mark.parametrize("call", [r.at, r.na_omit, r.transform, r.mutate, r.arrange, r.rbind])
def test_a_result_can_be_edited_without_touching_the_input(call, d):
    result = call(d)
    result["k"] = 0
    assert d["k"].tolist() == [100, 100, 3, 1]


def test_a_new_column_does_not_share_the_callers_array(d):
    values = np.zeros(4)
    results = [r.set_field(d, name, values) for name in ("x", "new")] + [r.data_frame(x=values)]
    values[0] = 7
    assert [results[0]["x"][0], results[1]["new"][0], results[2]["x"][1]] == [0, 0, 0]


@pytest.mark.parametrize(
    "index", [pd.RangeIndex(4), pd.Index([7, 5, 9, 2]), pd.Index(list("wxyz"))]
)
def test_results_keep_the_callers_index(index, d):
    d.index = index
    results = [
        r.log(d["x"]),
        r.factor(d["s"]),
        r.equal(d["s"], "a"),
        r.is_in(d["s"], "a"),
        r.ifelse(r.greater(d["x"], 2), 1, 0),
        r.cut(d["x"], 2),
        r.as_numeric(d["f"]),
        r.cbind(d, z=1),
        r.transform(d, z=1),
        r.set_field(d, "z", [1, 2]),
    ]
    assert [result.index.equals(index) for result in results] == [True] * len(results)


def test_operators_go_by_position_and_not_by_label(d):
    backwards = d["k"][::-1]
    assert r.subtract(d["k"], backwards).tolist() == [99, 97, -97, -99]
    assert r.set_field(d, "z", backwards)["z"].tolist() == [1, 3, 100, 100]


def test_narrow_integers_do_not_wrap_and_wide_ones_are_not_lost(d):
    assert r.multiply(d["k"], d["k"])[0] == 10_000
    assert r.add(np.array([2**40]), np.array([1]))[0] == 2**40 + 1


def test_nan_from_pandas_is_missing(d):
    assert r.levels(r.factor(d["x"])).tolist() == ["1", "2.5", "4"]
    assert r.greater(d["x"], 2).isna().tolist() == [False, True, False, False]
    assert r.nrow(r.na_omit(d)) == 2


def test_a_polars_frame_gives_what_a_pandas_one_does():
    columns = {"x": [2.5, None, 1.0], "s": ["b", "a", "b"]}
    theirs, ours = pl.DataFrame(columns), r.data_frame(**columns)
    for call in (
        lambda d: r.drop_rows(d, 1),
        lambda d: r.set_at(d, 1, "x", value=0),
        lambda d: r.rbind(d, d),
        lambda d: r.aggregate("x ~ s", d, r.mean),
        lambda d: r.count(d, "s"),
        lambda d: r.merge(d, d, by="s"),
        r.na_omit,
        r.unique,
    ):
        assert r.identical(call(theirs), call(ours))


def test_only_a_call_that_the_user_wrote_names_its_variables():
    left, right = [1, 2], [3, 4]
    both = [left, right]
    assert r.colnames(r.cbind(left, right)).tolist() == ["left", "right"]
    unpacked = r.cbind(*both)
    assert r.colnames(unpacked) is None
    assert r.colnames(r.do_call(r.cbind, both)) is None


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda d: r.columns(d, "kk"), "undefined columns selected: 'kk'; did you mean 'k'"),
        (lambda d: r.select(d, "ss"), "Column `ss` doesn't exist; did you mean 's'"),
        (lambda d: r.log(d["s"]), "column 's' holds text, such as 'b'"),
        (lambda d: r.col_means(d), "'x' must be numeric: column 's'"),
        (lambda d: r.item(d["x"], 0), "count from 1"),
        (lambda d: r.at(d["x"], slice(1, 3)), "a Python slice is no subscript"),
        (lambda d: r.replicate(3, 1.5), "pass `lambda"),
        (lambda d: r.set_at(d["x"], 1e12, value=1), "subscript too large"),
        (lambda d: r.colon(1, 1e12), "too long a vector"),
        (lambda d: r.rep(d["x"], 2e9), "too long a vector"),
        (lambda d: r.matrix(0, 1e6, 1e6), "too many elements"),
        (lambda d: r.mutate(d, z=[1, 2]), "`z` must be size 4 or 1, not 2"),
    ],
)
def test_errors_name_the_cause(call, words, d):
    with pytest.raises(r.PyglmrError, match=words):
        call(d)


@pytest.mark.parametrize(
    "call",
    [
        lambda d: r.set_item(d, 1, value=np.eye(4)),
        lambda d: r.factor(d["s"], exclude=None),
        lambda d: r.sapply([1, 2], lambda i: r.list(i, i)),
        lambda d: r.select(d, 'print("run")'),
        lambda d: r.aggregate('x ~ readLines("notes.txt")', d, r.mean),
    ],
)
def test_what_we_lack_is_refused(call, d):
    with pytest.raises(r.Unsupported):
        call(d)


def test_formulas_survive_in_a_vector():
    formulas = r.c(r.as_formula("y ~ a"), r.as_formula("y ~ b"))
    assert [str(formula) for formula in formulas] == ["y ~ a", "y ~ b"]
