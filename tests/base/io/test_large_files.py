"""A file large enough for pandas to read it on several threads gives what its bytes give."""

import io
import warnings
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import pyglmr as r

ROWS = 6_000
FILLER = "x" * 900


def lines(row):
    return "".join(row.format(i, FILLER) for i in range(ROWS))


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    return tmp_path / "large.csv"


@pytest.mark.parametrize(
    ("header", "row", "ending"),
    [
        ('"a","b"\n', "{},{}\n", "0.5,NA\n"),
        ("a,b\n", '{},"{}\nmore"\n', "word,\n"),
        (',"b,"\n', "{},{}\n", ""),
    ],
)
def test_the_path_and_the_bytes_agree(path, header, row, ending):
    path.write_bytes(content := (header + lines(row) + ending).encode())
    assert_frame_equal(r.read_csv(path), r.read_csv(io.BytesIO(content)))


def test_a_file_that_changes_meanwhile_is_read_as_it_was(path, monkeypatch):
    path.write_text("a,b\n" + "1,2\n" * 500)
    read = pd.read_csv

    def late(*args, **kwargs):
        path.write_text("a,b\n" + "3,4\n" * 600)
        return read(*args, **kwargs)

    monkeypatch.setattr(pd, "read_csv", late)
    assert r.read_csv(path)["a"].tolist() == [1] * 500


def test_readers_on_several_threads_leave_the_warning_filters_alone(path):
    path.write_text("a,b\n" + "1,2\n" * 5000)
    r.read_csv(path)
    filters = list(warnings.filters)
    with ThreadPoolExecutor(4) as pool:
        assert {len(table) for table in pool.map(r.read_csv, [path] * 24)} == {5000}
    assert warnings.filters == filters
