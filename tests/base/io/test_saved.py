"""What R saved comes through whole, or a warning says what did not."""

import time
from pathlib import Path

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import pyglmr as r

FIXTURES = Path(__file__).parents[3] / "fixtures" / "files"


@pytest.mark.filterwarnings("error")
def test_a_time_keeps_its_zone_and_a_duration_its_units():
    d = r.read_rds(FIXTURES / "paris.rds")
    assert d["t"].iloc[0] == pd.Timestamp("2021-07-01 00:30", tz="Europe/Paris")
    assert d["t"].iloc[0].strftime("%d %H:%M") == "01 00:30"
    assert list(r.as_numeric(d["gap"])) == [2, 0.5]


def test_a_time_with_no_zone_keeps_its_clock_time_outside_utc(tmp_path, monkeypatch):
    d = pd.DataFrame({"t": [pd.Timestamp("2021-07-01 00:30")]})
    monkeypatch.setattr(time, "timezone", -3600)
    r.save_rds(d, tmp_path / "d.rds")
    assert r.read_rds(tmp_path / "d.rds")["t"].iloc[0].strftime("%d %H:%M") == "01 00:30"


def test_a_fixed_offset_is_saved_under_rs_name(tmp_path):
    r.save_rds(pd.DataFrame({"t": [pd.Timestamp("2021-07-01 00:30+02:00")]}), tmp_path / "d.rds")
    assert r.read_rds(tmp_path / "d.rds")["t"].iloc[0].isoformat() == "2021-07-01T00:30:00+02:00"


def test_declared_missing_codes_are_na_and_lost_labels_are_named():
    with pytest.warns(UserWarning) as caught:
        d = r.read_rds(FIXTURES / "spss.rds")
    assert d.to_dict("list") == {"job": [1, None, 2, None], "age": [30, None, None, 41]}
    recoded, dropped = (str(warning.message) for warning in caught)
    assert "column 'job', column 'age' [declared-missing]" in recoded
    assert "the attribute labels of column 'job'" in dropped
    with r.options(strict_r=True), pytest.warns(UserWarning, match="the attribute na_values"):
        assert r.read_rds(FIXTURES / "spss.rds")["job"].iloc[1] == 99


@pytest.mark.filterwarnings("error")
def test_large_integers_keep_every_digit(tmp_path):
    d = r.read_rds(FIXTURES / "integer64.rds")
    assert list(d["id"]) == [9007199254740993, -2, pd.NA]
    r.save_rds(d, tmp_path / "d.rds")
    assert_frame_equal(r.read_rds(tmp_path / "d.rds"), d)


@pytest.mark.filterwarnings("error")
def test_a_ratio_of_a_tibbles_columns_is_saved_as_a_plain_vector(tmp_path):
    d = r.tibble(a=[1.0, 3.0], b=[2.0, 4.0])
    r.save_rds(d["a"] / d["b"], tmp_path / "x.rds")
    assert r.class_(r.read_rds(tmp_path / "x.rds")) == "numeric"


def test_zstd_is_unpacked():
    assert_frame_equal(r.read_rds(FIXTURES / "zstd.rds"), r.data("mtcars").head(6))


@pytest.mark.parametrize(
    ("compress", "start"), [(True, b"\x1f\x8b"), (False, b"X\n"), ("xz", b"\xfd7z")]
)
def test_the_packing_is_the_one_asked_for(tmp_path, compress, start):
    r.save_rds(1.5, path := tmp_path / "x.rds", compress=compress)
    assert path.read_bytes().startswith(start)
    assert r.read_rds(path) == 1.5
