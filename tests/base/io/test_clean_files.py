"""What R reads into a sound table is read as R reads it, and no repair loses or invents data."""

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import pyglmr as r

NOTES = "age,y,,\n" + "20,0,,\n" * 11 + "31,1,n,mean\n" + "32,0,60,49.5\n" + "33,1,,\n" * 20
SOUND = {
    "first value missing": ("read_csv", '"","x"\n"1",NA\n"2",15\n"3",9\n'),
    "first value a word": ("read_csv", ",x\nbob,?\nann,5\njoe,7\n"),
    "notes in the margin": ("read_csv", NOTES),
    "notes beside text": ("read_csv", "a,b,,\nx,y,,\nx,z,n,mean\nx,y,6,4.5\n" + "x,y,,\n" * 9),
    "a note in the first row": ("read_csv", "a,,\nx,n,mean\ny,6,4.5\n" + "z,,\n" * 9),
    "a full margin": ("read_csv", "a,b,,\nx,y,n,mean\nx,z,6,4.5\nx,y,7,2.5\n"),
    "one column of prose": ("read_delim", "Nom, prénom\nDupont, Jean\nMartin, Anne\n"),
    "unnamed columns": ("read_csv", "id,,,\n1,a,b,c\n2,3,4,5\n"),
    "spaces": ("read_csv", "Start date,Visit number\n1 Jan 2020,1\n2 Feb 2020,2\n"),
    "one column of dates": ("read_csv", "Start date\n1 Jan 2020\n2 Feb 2020\n"),
    "one column of months": ("read_csv", "Start date\nJan 2020\nFeb 2020\n"),
    "one column with row names": ("read_csv", '"x"\n"3",5\n"7",25\n'),
    "semicolons in every line": ("read_csv", "id,a;b\n1,x;y\n2,z;t\n"),
    "semicolons in quotes": ("read_csv", 'id,"a;b;c"\n1,"x;2;3"\n2,"z;4;5"\n'),
    "commas in every line": ("read_csv2", "nom;taille, cm\nx;1,5\ny;2,25\n"),
    "addresses": ("read_csv", "id,ip\n1,192.168.100.200\n2,10.200.100.101\n"),
    "French addresses": ("read_csv2", "x;ip\n1,5;192.168.100.200\n2;10.200.100.101\n"),
    "versions": ("read_csv", "id,version\n1,1.200.300\n2,12.100.100\n"),
    "three decimals": ("read_csv2", "x;section\n1,234;1.1\n2,345;1.10\n"),
    "sections": ("read_csv2", "x;section\n1,5;1.1\n2;1.10\n"),
    "registration numbers": ("read_csv2", "x;siren\n1,5;552 100 554\n2;775 670 417\n"),
    "answers that R wrote": ("read_csv", '"y","choice"\n1,"1,2"\n0,"3"\n'),
    "text that R wrote": ("read_csv2", '"y";"a";"b"\n1;"1.5";"1 200"\n0;"2.25";"950"\n'),
    "answers beside decimals": ("read_csv", 'y,choice\n1.5,"1,2"\n0,3\n'),
    "department codes": ("read_csv2", "dep;n\n01;1\n08 ;2\n2A;3\n"),
    "short lines": ("read_csv", "a,b,c\n1\n2,x\n3,y,z\n"),
    "tabs that align": ("read_table", "a\t\tb\n1\t\t2\n3\t\t4\n"),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", SOUND)
def test_a_sound_table_is_left_as_r_reads_it(case):
    name, text = SOUND[case]
    with r.options(strict_r=True):
        expected = getattr(r, name)(text=text, header=True)
    assert_frame_equal(getattr(r, name)(text=text, header=True), expected)


@pytest.mark.live
@pytest.mark.parametrize("case", SOUND)
def test_r_reads_the_same(case, tmp_path):
    from rpy2 import robjects

    name, text = SOUND[case]
    reader = name.replace("_", ".")
    save = robjects.r(f"function(x, path) saveRDS({reader}(text = x, header = TRUE), path)")
    save(text, str(path := tmp_path / "d.rds"))
    read, expected = getattr(r, name)(text=text, header=True), r.read_rds(path)
    assert read.to_dict("list") == expected.to_dict("list")
    assert list(map(str, read.index)) == list(map(str, expected.index))


@pytest.mark.parametrize(
    ("text", "readings", "choice", "column"),
    [
        ('x,y\n"1,2",1\n3,0\n"2,3",1\n', "a list of codes or 1.2", {"dec": "."}, ["1,2", "3"]),
        ("x\ty\n1,2\t1\n3\t0\n", "a list of codes or 1.2", {"dec": ","}, [1.2, 3]),
        ("x;y\n1.500;1\n950;0\n", "1.500 or 1500", {"dec": ","}, [1500, 950]),
        ("x;y, cm\na;1,5\nb;2,5\n", "'a;1' and '5'.* 'a' and '1,5'", {"sep": ";"}, ["a", "b"]),
        ("x\n3,5\n7,2\n", "'3' and '5'.* '3,5'", {"sep": ";"}, [3.5, 7.2]),
        ("x y\n1 250\n2 300\n", "'1 250'.* '1' and '250'", {"sep": ""}, [1, 2]),
        ("a,b\nc,d\n\nx,y,z,t,u\n" + "1,2,3,4,5\n" * 2, "line 4.* line 1", {"skip": 3}, [1, 1]),
    ],
)
@pytest.mark.filterwarnings("ignore::pyglmr.DepartureWarning")
def test_two_readings_are_both_named(text, readings, choice, column):
    with pytest.raises(r.PyglmrError, match=readings):
        r.read_csv(text=text)
    assert list(r.read_csv(text=text, **choice)["x"])[:2] == column


@pytest.mark.parametrize(
    "above",
    ["Survey,,\n", "Survey\nSource: census\n", "Survey,,\nSource: census,,\n", "Survey,,\n,,\n"],
)
def test_a_title_is_passed_over(above):
    with pytest.warns(r.DepartureWarning, match="its header on line"):
        read = r.read_csv(text=above + "x,2019,g\n1,2,a\n3,4,b\n")
    assert read.to_dict("list") == {"x": [1, 3], "X2019": [2, 4], "g": ["a", "b"]}


@pytest.mark.parametrize("copies", [1, 200])
def test_an_empty_row_among_data_stays_and_is_named(copies):
    with pytest.warns(UserWarning, match="line 3 .* has no value"):
        read = r.read_csv(text="x,y\n1,2\n,\n" + "3,4\n" * copies)
    assert list(read["x"]) == [1, pd.NA, *[3] * copies]


def test_a_total_stays_and_is_named():
    with pytest.warns(UserWarning, match="last row .* starts with 'Total'"):
        assert list(r.read_csv(text="g,n\na,1\nb,2\nTotal,3")["n"]) == [1, 2, 3]


@pytest.mark.filterwarnings("error")
def test_one_column_of_decimal_commas_needs_no_header():
    assert list(r.read_csv2(text="1,5\n2,3", header=False)["V1"]) == [1.5, 2.3]


def test_what_may_be_a_postal_code_stays_text_and_is_named():
    with pytest.warns(UserWarning, match="'75 001' may be a code or an amount"):
        assert list(r.read_csv2(text="x;y\n75 001;1\n13 002;2\n")["x"]) == ["75 001", "13 002"]


@pytest.mark.filterwarnings("ignore::pyglmr.DepartureWarning")
def test_one_notation_holds_for_a_whole_column():
    assert list(r.read_csv2(text="x;y\n2.587,1;1\n1.704;2\n")["x"]) == [2587.1, 1704]
    assert list(r.read_csv(text="x;y\n2,5;1\n1.7;2\n")["x"]) == ["2,5", "1.7"]


def test_readr_reads_grouping_marks_and_no_other():
    assert r.readr_read_csv2("a;b\n1.500;1,5\n").to_dict("list") == {"a": [1500], "b": [1.5]}
    with pytest.warns(r.DepartureWarning, match="no marks of thousands"):
        read = r.readr_read_csv2("day;ip\n12.03.2020;192.168.100.200\n")
    assert read.to_dict("list") == {"day": ["12.03.2020"], "ip": ["192.168.100.200"]}


def test_readr_loses_no_column_to_a_short_header():
    with pytest.raises(r.PyglmrError, match="a field more than its header"):
        r.readr_read_csv("a,b\n1,2,3\n4,5,6\n")
