import functools
import gzip
import http.server
import io
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import pyglmr as r
from pyglmr.base.io import sources

FIXTURES = Path(__file__).parents[3] / "fixtures" / "files"


def test_a_missing_file_suggests_its_neighbour_and_map(tmp_path):
    (tmp_path / "donnees.csv").write_text("x\n1\n")
    with pytest.raises(r.PyglmrError, match=r"(?s)did you mean 'donnees.csv'.*--map OLD=NEW"):
        r.read_csv(tmp_path / "données.csv")


@pytest.mark.parametrize(
    ("reader", "file", "advice"),
    [
        (r.read_csv, "book.xlsx", "read_excel"),
        (r.read_csv, "workspace.RData", "use load"),
        (r.read_csv, "frame.rds", "use read_rds"),
        (r.read_rds, "workspace.RData", "load reads"),
        (r.load, "frame.rds", "read_rds"),
        (r.read_excel, "survey.csv", "read_csv"),
    ],
)
def test_the_wrong_reader_names_the_right_one(reader, file, advice):
    with pytest.raises(r.PyglmrError, match=advice):
        reader(FIXTURES / file)


def test_an_address_is_read_or_named(tmp_path):
    (tmp_path / "d.csv").write_text("x\n1\n2\n")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            root = f"http://127.0.0.1:{server.server_port}"
            assert list(r.read_csv(r.url(f"{root}/d.csv"))["x"]) == [1, 2]
            with pytest.raises(r.PyglmrError, match=r"404.*--map"):
                r.download_file(f"{root}/other.csv", tmp_path / "d.csv")
        finally:
            server.shutdown()
    assert (tmp_path / "d.csv").read_text() == "x\n1\n2\n"


def test_unpacking_has_a_limit(monkeypatch):
    monkeypatch.setattr(sources, "MOST_UNPACKED_BYTES", 1000)
    with pytest.raises(r.PyglmrError, match="unpacks to more than 1,000 bytes"):
        r.read_csv(io.BytesIO(gzip.compress(b"1\n" * 1000)))


def test_load_names_what_it_leaves_out():
    with pytest.warns(UserWarning, match=r"with_model.RData.: twice \(a function\)"):
        loaded = r.load(FIXTURES / "with_model.RData")
    assert loaded.names == ["before", "fit", "after"]
    assert_frame_equal(loaded["after"], r.data("mtcars").head(3))


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_damaged_workspace_is_refused_and_never_crashes():
    whole = gzip.decompress((FIXTURES / "workspace.RData").read_bytes())
    generator, refused = np.random.default_rng(0), 0
    for place in generator.integers(5, len(whole), 400):
        changed = whole[:place] + bytes([generator.integers(256)]) + whole[place + 1 :]
        with pytest.raises(r.PyglmrError):
            r.load(io.BytesIO(whole[:place]))
        try:
            r.load(io.BytesIO(changed))
        except r.PyglmrError:
            refused += 1
    assert refused


def test_a_model_cannot_be_saved_for_r_and_the_old_file_stays(tmp_path):
    r.save_rds(1, tmp_path / "x.rds")
    with pytest.raises(r.Unsupported, match="pickle"):
        r.save_rds(r.hist([1, 2], plot=False), tmp_path / "x.rds")
    assert r.read_rds(tmp_path / "x.rds") == 1


RUN = ["=1+1", " =A1", "@SUM(A1)", "+SUM (1)", "-2+3", "-A1", "-1+cmd|' /C calc'!A0", "+1*LEN(B2)"]
NOT_RUN = [
    "-18 ans",
    "+0.4 %",
    "-5 to 0",
    "-5",
    "+",
    "=",
    "a=b",
    "- wt",
    "-1.2 (0.3)",
    "@ici",
    "\tx",
]


def test_text_stays_text_for_a_spreadsheet(tmp_path):
    d, path = pd.DataFrame({"=x": RUN + NOT_RUN, "y": -1.5}), tmp_path / "d.csv"
    with pytest.warns(r.DepartureWarning, match="spreadsheet-text"):
        r.write_csv(d, path, row_names=False)
    written = pd.read_csv(path)
    assert list(written["'=x"]) == [f"'{text}" for text in RUN] + NOT_RUN
    assert set(written["y"]) == {-1.5}
    with pytest.warns(r.DepartureWarning, match="no apostrophe"):
        assert r.read_csv(path, check_names=False).to_dict("list") == d.to_dict("list")
    with r.options(strict_r=True):
        r.write_csv(d, path, row_names=False)
    assert '"=1+1"' in path.read_text()


@pytest.mark.filterwarnings("error")
def test_labels_with_a_sign_are_written_as_they_are(capsys):
    r.write_csv2(pd.DataFrame({"x": NOT_RUN}), row_names=False)
    assert capsys.readouterr().out == "".join(f'"{text}"\n' for text in ["x", *NOT_RUN])


def test_a_write_that_fails_leaves_the_old_file(tmp_path):
    path = tmp_path / "out.csv"
    r.write_csv(pd.DataFrame({"x": ["é"]}), path)
    before = path.read_bytes()
    with pytest.raises(r.PyglmrError, match="'ő', on line 2, has no code in latin1"):
        r.write_csv(pd.DataFrame({"x": ["ő"]}), path, fileEncoding="latin1")
    with pytest.warns(r.RWarning), pytest.raises(r.PyglmrError, match="would erase"):
        r.write_csv(pd.DataFrame({"x": [1]}), path, append=True)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_readr_gives_doubles_and_keeps_names():
    read = r.readr_read_csv("a b,,ok,day\n1, x ,true,2024-01-31\n2,,false,\n")
    assert list(read) == ["a b", "...2", "ok", "day"]
    assert [dtype.kind for dtype in read.dtypes] == ["f", "O", "b", "M"]
    assert list(read["...2"]) == ["x", pd.NA]


def test_a_data_set_is_the_callers_own():
    cars = r.data("mtcars")
    cars["mpg"] = 0.0
    assert r.data("mtcars")["mpg"].min() > 0
    with pytest.raises(r.PyglmrError, match="did you mean 'mtcars'"):
        r.data("mtcar")
    with pytest.raises(r.PyglmrError, match="in package ‘kernlab’"):
        r.data("spam", package="kernlab")
