import datetime

import openpyxl
import pytest

import pyglmr as r


@pytest.fixture
def read(tmp_path):
    def read(rows, **arguments):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(tmp_path / "a.xlsx")
        return r.read_excel(tmp_path / "a.xlsx", **arguments).to_dict("list")

    return read


def test_a_french_workbook_gives_the_clean_frame(read):
    day = datetime.datetime(2024, 1, 31)
    rows = [["Enquête"], [], ["y", "note", "jour"], [1, "2,3", day], [0, 3.25, day]]
    with pytest.warns(r.DepartureWarning, match="title .* column 'note' as numbers"):
        found = read(rows)
    days = [day.replace(tzinfo=datetime.UTC)] * 2
    assert found == {"y": [1, 0], "note": [2.3, 3.25], "jour": days}


def test_one_notation_holds_for_a_whole_column(read):
    with pytest.warns(r.DepartureWarning):
        assert read([["x"], ["2.587,1"], ["1.704"], [1.704]]) == {"x": [2587.1, 1704, 1.704]}
    assert read([["x"], ["2,5"], ["1.7"]]) == {"x": ["2,5", "1.7"]}


def test_answers_or_decimals_are_for_the_caller_to_tell(read):
    rows = [["x"], ["1,2"], [3]]
    with pytest.raises(r.PyglmrError, match=r"row 1, is a list of codes or 1\.2: give col_types"):
        read(rows)
    assert read(rows, col_types="text") == {"x": ["1,2", "3"]}
    with pytest.warns(r.DepartureWarning):
        assert read(rows, col_types="numeric") == {"x": [1.2, 3]}


@pytest.mark.parametrize("late", [[2.5, 6.5], ["a", "b"]])
def test_a_column_that_starts_late_keeps_its_values(read, late):
    rows = [["id", "dose"], *([i] for i in range(1100)), *([0, value] for value in late)]
    with pytest.warns(r.DepartureWarning, match="column 'dose' taken from all its rows"):
        assert read(rows)["dose"][-2:] == late


def test_an_empty_row_among_data_stays_and_is_named(read):
    with pytest.warns(UserWarning, match="row 2 of the data .* has no value"):
        assert read([["x", "y"], [1, 2], [], [3, 4]])["x"] == [1, None, 3]


@pytest.mark.filterwarnings("error")
def test_notes_in_the_margin_are_no_header(read):
    rows = [["age", "g"], *[[20, "a"]] * 11, ["", "b", "n", "mean"], [9, "a", 60, 49.5]]
    assert read(rows + [[33, "b"]] * 20)["g"] == ["a"] * 11 + ["b", "a"] + ["b"] * 20
