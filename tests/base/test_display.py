"""Bad input, files, and values as Python users hold them. The fixtures hold R's results."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import pyglmr as r

COUNTS = r.table(row=[1, 1, 2], column=["a", "b", "b"])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: r.table([1, 2], [1, 2, 3]), "same length: got 2, 3"),
        (lambda: r.table(), "nothing to tabulate"),
        (lambda: r.table(*[np.arange(1000)] * 3), "1000 x 1000 x 1000 distinct values"),
        (lambda: r.table([1], useNA="maybe"), "'useNA' should be one of"),
        (lambda: r.prop_table(COUNTS, 0), r"within 1\.\.\.2"),
        (lambda: r.prop_table(COUNTS, "colum"), "did you mean 'column'"),
        (lambda: r.addmargins([1, 2]), "must be an array or table"),
        (lambda: r.head([1, 2], "a"), "invalid 'n'"),
        (lambda: r.format(1.5, digits=23), "invalid digits argument"),
        (lambda: r.format(1.5, "%.2f"), "only a date takes a format"),
        (lambda: r.sprintf("%s and %s", "a"), "too few arguments"),
        (lambda: r.sprintf("%f", "a"), "use format %s for character"),
        (lambda: r.sprintf("%999999999d", 1), "may not exceed 8192"),
        (lambda: r.cat({"a": [1, 2]}), "cannot be handled by 'cat'"),
        (lambda: r.write_lines([1, 2]), "can only write character"),
        (lambda: r.nchar(r.factor(["a"])), "requires a character vector"),
        (lambda: r.grepl("(", "a"), "invalid regular expression"),
        (lambda: r.print_coefmat([1, 2]), "must be coefficient matrix"),
        (lambda: r.kable(COUNTS, col_names=["a"] * 4), "4 names for 2 columns"),
    ],
)
def test_bad_input_names_its_cause(call, words):
    with pytest.raises(r.PyglmrError, match=words):
        call()


@pytest.mark.parametrize(
    "call",
    [
        lambda: r.show([1, 2], quotes=False),
        lambda: r.kable(COUNTS, "latex"),
        lambda: r.cat("a", labels="b"),
        lambda: r.sprintf("%a", 1.5),
    ],
)
def test_what_is_lacking_is_refused(call):
    with pytest.raises(r.Unsupported):
        call()


def test_summaries_are_values_that_print_r_text(capsys):
    x = np.array([1.0, 2.0, 6.0])
    summary = r.summary(x)
    assert summary["Mean"] == x.mean()
    r.show(summary)
    assert capsys.readouterr().out == f"{summary}\n"
    assert type(summary * 2) is pd.Series


@pytest.mark.parametrize("look", [r.show, r.str, r.glimpse, lambda d: r.show(r.summary(d))])
def test_frames_of_any_origin_look_alike(capsys, look):
    columns = {"x": [1.5, None, 3.0], "s": ["a", None, "é"], "flag": [True, None, False]}
    look(r.data_frame(**columns))
    expected = capsys.readouterr().out
    by_pandas = pd.DataFrame(columns, index=pd.RangeIndex(1, 4)).astype({"x": "Float64"})
    for other in (pl.DataFrame(columns), by_pandas):
        look(other)
        assert capsys.readouterr().out == expected


def test_results_keep_a_column_s_index_and_leave_it_alone():
    column = pd.Series(["a ", None, "b"], index=[7, 8, 9], name="s")
    before = column.copy()
    for result in (r.trimws(column), r.nchar(column), r.grepl("a", column), r.format(column)):
        assert result.index.equals(column.index)
    assert column.equals(before)


def test_cat_and_write_lines_reach_files(tmp_path):
    path = tmp_path / "out.txt"
    r.write_lines(["é", "b"], path)
    r.cat("c", 1, file=path, append=True)
    assert path.read_text(encoding="utf-8") == "é\nb\nc 1"
    with pytest.raises(r.PyglmrError):
        r.cat("lost", {"a": [1, 2]}, file=path)
    assert path.read_text(encoding="utf-8") == "é\nb\nc 1"


def test_a_null_character_survives_a_format():
    assert r.sprintf("%d\0%s", 1, "a\0") == "1\0a\0"


def test_view_writes_nothing(capsys):
    assert r.view(COUNTS) is None
    assert capsys.readouterr() == ("", "")
