"""Files of other programs, as people really have them, and what is said of bad ones."""

import gzip
import pickle
import sys
from pathlib import Path

import pandas as pd
import pytest

import pyglmr as r

FILES = Path(__file__).parents[3] / "fixtures" / "files"
READERS = {"sav": r.read_sav, "dta": r.read_dta, "sas7bdat": r.read_sas, "xpt": r.read_xpt}


@pytest.fixture
def survey():
    pytest.importorskip("pyreadstat")
    return r.read_sav(FILES / "survey.sav")


@pytest.mark.parametrize("suffix", READERS)
@pytest.mark.parametrize(
    ("content", "words"),
    [(b"", "It is empty"), (b"a;b\n1;2\n" * 300, "does not start as"), (None, "cut or damaged")],
)
def test_a_bad_file_is_named_with_its_fault(survey, tmp_path, suffix, content, words):
    whole = (FILES / f"survey.{suffix}").read_bytes()
    (path := tmp_path / f"bad.{suffix}").write_bytes(whole[:500] if content is None else content)
    with pytest.raises(r.PyglmrError, match=f"bad.{suffix}.*{words}"):
        READERS[suffix](path)


@pytest.mark.parametrize("suffix", ["sav", "dta", "sas7bdat"])
def test_a_file_that_lost_its_last_rows_is_refused(survey, tmp_path, suffix):
    whole = (FILES / f"survey.{suffix}").read_bytes()
    (path := tmp_path / "cut").write_bytes(whole[: len(whole) * 9 // 10])
    with pytest.raises(r.PyglmrError, match="Failed to parse"):
        READERS[suffix](path)


def test_the_wrong_reader_names_the_right_one(survey):
    with pytest.raises(r.PyglmrError, match="read_sav"):
        r.read_dta(FILES / "survey.sav")


def test_a_packed_file_with_accents_in_its_name_is_read(survey, tmp_path):
    path = tmp_path / "enquête d'été.sav.gz"
    path.write_bytes(gzip.compress((FILES / "survey.sav").read_bytes()))
    assert r.identical(r.read_sav(path), survey)


def test_without_pyreadstat_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(r.PyglmrError, match=r"pyglmr\[haven\]"):
        r.read_sav(FILES / "survey.sav")


def test_labels_follow_a_column_through_pandas(survey):
    part = pd.concat([survey, survey]).sort_values("sexe").loc[lambda d: d["sexe"] == 2]
    part = pickle.loads(pickle.dumps(part))
    assert set(r.haven_as_factor(part["sexe"])) == {"Femme"}
    assert r.attr(part["age"], "label") == "Âge"
    assert survey.groupby("sexe")["age"].size().sum() == len(survey)
    part["age"] = 0.0
    assert r.attr(part["age"], "label") is None
    assert r.attr(survey["age"], "label") == "Âge"


def test_a_value_that_is_no_date_is_named():
    with pytest.raises(r.PyglmrError, match="column 'd' holds '6 mars'"):
        r.readr_read_csv("d\n06/01/2025\n6 mars\n", col_types={"d": "%d/%m/%Y"})


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"encoding": "klingon"}, "klingon"),
        ({"tz": "Mars/Olympus"}, "Mars/Olympus"),
        ({"decimal_mark": ",", "grouping_mark": ","}, "must be different"),
    ],
)
def test_a_bad_locale_is_refused(options, words):
    with pytest.raises(r.PyglmrError, match=words):
        r.locale(**options)


def test_a_cell_that_would_be_cut_leaves_the_old_file_whole(tmp_path):
    (path := tmp_path / "out.tsv").write_text("old")
    with pytest.raises(r.PyglmrError, match="cut in two"):
        r.readr_write_tsv(r.data_frame(a="x\ty"), path)
    assert path.read_text() == "old"


def test_text_stays_text_in_a_spreadsheet(tmp_path):
    with pytest.warns(r.DepartureWarning):
        r.readr_write_excel_csv2(r.data_frame(a="=1+1"), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes() == b'\xef\xbb\xbf"a"\n"\'=1+1"\n'
