import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

import pyglmr as r
from pyglmr.core.caller import CallSite
from pyglmr.core.values import as_frame, is_frame, is_list, matrix, pack, unpack
from pyglmr.core.vector import Vector


@pytest.mark.parametrize(
    ("value", "kind", "missing"),
    [
        ([1, 2], "double", [False, False]),
        (range(2), "integer", [False, False]),
        ([True, None], "logical", [False, True]),
        ([r.Integer(1), r.NA], "integer", [False, True]),
        (["a", np.nan], "character", [False, True]),
        (pd.Series(["a", None]), "character", [False, True]),
        (pd.Series(["a", None], dtype="string[python]"), "character", [False, True]),
        (pd.Series([1, None], dtype="Int8"), "integer", [False, True]),
        (np.array([1, np.nan], "float32"), "double", [False, True]),
        (pd.Categorical([3, None]), "factor", [False, True]),
        (pl.Series([1, None]), "integer", [False, True]),
        (pl.Series(["a", None]), "character", [False, True]),
        (pl.Series(["a", None], dtype=pl.Enum(["b", "a"])), "factor", [False, True]),
        (pd.to_datetime(["2020-01-31", None]), "double", [False, True]),
    ],
)
def test_kind_and_missing_values_survive_a_round_trip(value, kind, missing):
    for vector in (unpack(value), unpack(pack(unpack(value)))):
        assert vector.kind == kind
        assert vector.missing.tolist() == missing


def test_na_and_nan_stay_apart():
    vector = unpack(pack(unpack([1, np.nan, r.NA])))
    assert vector.na.tolist() == [False, False, True]
    assert vector.missing.tolist() == [False, True, True]


def test_a_column_has_no_names_but_keeps_its_index():
    column = pd.DataFrame({"x": [1.0, 2.0]}, ["a", "b"])["x"]
    assert unpack(column).names is None
    assert unpack(column.rename(None)).names.tolist() == ["a", "b"]
    pd.testing.assert_series_equal(pack(unpack(column)), column)


def test_a_matrix_stays_one_through_arithmetic():
    labelled = matrix(np.array([[1.0, 2.0], [3.0, 4.0]]), None, ["a", "b"])
    assert not is_frame(np.exp(labelled))
    vector = unpack(labelled * 2)
    assert vector.data.tolist() == [2, 6, 4, 8]
    assert vector.dimnames[0] is None


def test_a_table_of_three_dimensions_keeps_its_order():
    axes = tuple(pd.Index(list(labels), name=labels) for labels in ("ba", "zyx", "dc"))
    table = Vector(np.arange(12), dim=(2, 3, 2), dimnames=axes, attributes={"class": "table"})
    assert pack(table)["a", "y", "d"] == table.grid()[1, 1, 0]
    back = unpack(pack(table))
    assert all(one.identical(other) for one, other in zip(back.dimnames, axes, strict=True))
    assert back.data.tolist() == table.data.tolist()


def test_lists_are_reached_by_position_and_by_name():
    held = pickle.loads(pickle.dumps(r.List({"fit": 1, "se.fit": 2})))
    assert held[1] == held["se.fit"] == held.se_fit == 2
    assert is_list(held)
    assert not is_list([1, 2])


def test_columns_of_different_lengths_are_refused():
    with pytest.raises(r.PyglmrError, match="differing number of rows: 2, 3"):
        as_frame({"a": [1, 2], "b": [1, 2, 3]})


def test_options_are_put_back_after_a_block():
    with r.options(strict_r=True, digits=3):
        assert r.options()["digits"] == 3
    assert not r.options()["strict_r"]
    with pytest.raises(r.Unsupported, match="did you mean 'digits'"):
        r.options(digit=3)


def test_a_call_site_gives_the_source_of_arguments():
    site = CallSite("é", "x")
    assert pickle.loads(pickle.dumps(site)).arguments == {"é": '"é"', "x": '"x"'}
