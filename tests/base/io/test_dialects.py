"""A file as people save it gives the clean file's frame, or a message that names the cause."""

import gzip
import warnings

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import pyglmr as r

ROWS = [
    ["1", "1250.5", "Île-de-France", "3.61"],
    ["0", "23400", "Sud", "NA"],
    ["1", "980.25", "l'Œil", "2.9"],
]
HEADER = ["réussite", "revenu", "région", "note"]


def table(copies, sep=",", dec=".", spaced=""):
    def cell(text):
        if spaced and text[0].isdigit():
            whole, point, fraction = text.partition(".")
            text = f"{int(whole):,}".replace(",", spaced) + point + fraction
        return text.replace(".", dec)

    return "".join(sep.join(map(cell, row)) + "\n" for row in [HEADER, *ROWS * copies])


def clean(copies):
    columns = {
        "réussite": [1, 0, 1] * copies,
        "revenu": [1250.5, 23400, 980.25] * copies,
        "région": ["Île-de-France", "Sud", "l'Œil"] * copies,
        "note": pd.array([3.61, None, 2.9] * copies),
    }
    return pd.DataFrame(columns, pd.RangeIndex(1, 3 * copies + 1))


MISREAD_BY_R = {
    "semicolons": lambda n: table(n, ";").encode(),
    "tabs": lambda n: table(n, "\t").encode(),
    "bars": lambda n: table(n, "|").encode(),
    "spaces": lambda n: table(n, " ").encode(),
    "decimal commas": lambda n: table(n, ";", ",").encode(),
    "tabs and decimal commas": lambda n: table(n, "\t", ",").encode(),
    "spaced thousands": lambda n: table(n, ";", ",", " ").encode(),
    "narrow spaces": lambda n: table(n, ";", ",", "\u202f").encode(),
    "Windows-1252": lambda n: table(n).encode("cp1252"),
    "UTF-16": lambda n: table(n, "\t").encode("utf-16"),
    "title": lambda n: ("Enquête 2024, vague 2\n\n" + table(n)).encode(),
    "Excel's hint": lambda n: ("sep=;\n" + table(n, ";")).encode(),
    "empty rows": lambda n: (table(n) + ",,,\n \n").encode(),
    "ending separators": lambda n: table(n).replace("\n", ",\n").replace(",\n", "\n", 1).encode(),
    "French Excel": lambda n: (
        ("Enquête;;;\n;;;\n" + table(n, ";", ",", "\u00a0") + ";;;\n")
        .replace("\n", "\r\n")
        .encode("cp1252")
    ),
}
READ_BY_R = {
    "clean": lambda n: table(n).encode(),
    "byte order mark": lambda n: table(n).encode("utf-8-sig"),
    "CRLF": lambda n: table(n).replace("\n", "\r\n").encode(),
    "CR": lambda n: table(n).replace("\n", "\r").encode(),
    "blank lines": lambda n: table(n).replace("\n", "\n\n").encode(),
    "no final newline": lambda n: table(n).rstrip().encode(),
    "gzip": lambda n: gzip.compress(table(n).encode()),
}
# Short files and long ones are split by different code.
both_lengths = pytest.mark.parametrize("copies", [2, 60])


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "données.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@both_lengths
@pytest.mark.parametrize("variant", MISREAD_BY_R)
def test_another_dialect_gives_the_clean_frame_and_says_so_once(saved, variant, copies):
    with pytest.warns(r.DepartureWarning, match="file-dialect") as caught:
        read = r.read_csv(saved(MISREAD_BY_R[variant](copies)))
    assert len(caught) == 1
    assert_frame_equal(read, clean(copies))


@both_lengths
@pytest.mark.parametrize("variant", READ_BY_R)
def test_what_r_reads_right_is_read_in_silence(saved, variant, copies):
    with warnings.catch_warnings(action="error"):
        assert_frame_equal(r.read_csv(saved(READ_BY_R[variant](copies))), clean(copies))


@both_lengths
def test_the_french_reader_takes_an_english_file(saved, copies):
    with pytest.warns(r.DepartureWarning, match="commas between fields"):
        assert_frame_equal(r.read_csv2(saved(table(copies))), clean(copies))


def test_an_argument_that_was_given_is_obeyed(saved):
    path = saved(table(1, ";"))
    assert r.read_csv(path, sep=",").shape == (3, 1)
    assert list(r.read_csv(saved("x;y\n1,5;2\n"), sep=";", dec=".")["x"]) == ["1,5"]


def test_strict_r_misreads_as_r_does(saved):
    with r.options(strict_r=True):
        assert list(r.read_csv(saved(table(1, ";")))) == ["réussite.revenu.région.note"]
        with pytest.raises(r.PyglmrError, match="invalid multibyte string: line 1"):
            r.read_csv(saved(table(1).encode("cp1252")))


def test_an_accent_late_in_a_long_file_is_found(saved):
    with pytest.warns(r.DepartureWarning, match="cp1252"):
        read = r.read_csv(saved(("x,g\n" + "1,a\n" * 50_000 + "2,é\n").encode("cp1252")))
    assert read["g"].iloc[-1] == "é"


@pytest.mark.filterwarnings("ignore::pyglmr.DepartureWarning")
@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('x,y\n"1,234",0.5\n950,1\n', [1234, 950]),
        ('x,y\n"1,234,567",0\n"1,234",1\n', [1234567, 1234]),
        ('x,y\n"1,5",0\n"1,234",1\n', [1.5, 1.234]),
        ("x;y\n1,234;0\n2,500;1\n", [1.234, 2.5]),
        ("x;y\n1.234,5;0\n−2;1\n", [1234.5, -2]),
        ("x\n1,5\n1,25\n", [1.5, 1.25]),
        ("y, x\n1, NA\n2, 3\n", [pd.NA, 3]),
        ('x,y\n"1,2",0.5\n3,1\n', ["1,2", "3"]),
        ("x,y\n01.02.2020,1\n06 12 34 56 78,2\n", ["01.02.2020", "06 12 34 56 78"]),
        ('x,y\n5" disk,1\n3" disk,2\n', ['5" disk', '3" disk']),
        ("x\nJean Dupont\nAnne; Marie\n", ["Jean Dupont", "Anne; Marie"]),
    ],
)
def test_values_as_people_type_them(saved, content, expected):
    assert list(r.read_csv(saved(content))["x"]) == expected


def test_an_ambiguous_number_names_its_line_and_the_argument(saved):
    path = saved('x,y\n950,0\n\n"1,234",1\n')
    with pytest.raises(r.PyglmrError, match=r"'1,234' in column 'x', on line 4 .* give dec="):
        r.read_csv(path)
    with pytest.warns(r.DepartureWarning):
        assert list(r.read_csv(path, dec=".")["x"]) == [950, 1234]
    assert list(r.read_csv(path, dec=",")["x"]) == [950, 1.234]


def test_apostrophes_do_not_swallow_lines(saved):
    with pytest.warns(r.DepartureWarning, match="lone quote on line 2"):
        read = r.read_table(saved("x;y\nl'eau;1\nd'ici;2\n"), header=True, sep=";")
    assert list(read["x"]) == ["l'eau", "d'ici"]


@both_lengths
@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ("1,2,Sud,3,4\n", r"line {} of .* has 5"),
        ('1,2,"Sud,3\n1,2,Sud,3\n', r"quote on line {} .* never closed"),
        ('1,2,"Sud,3\n1,2,"Nord",3\n', r"quote on line {} .* never closed"),
    ],
)
def test_a_broken_line_is_named(saved, ending, message, copies):
    with pytest.raises(r.PyglmrError, match=message.format(3 * copies + 2)):
        r.read_csv(saved(table(copies) + ending))


@both_lengths
def test_one_stray_word_leaves_every_value_as_it_was_typed(saved, copies):
    read = r.read_csv(saved(table(copies) + "1,inconnu,Sud,true\n"))
    assert list(read["revenu"].iloc[-3:]) == ["23400", "980.25", "inconnu"]
    assert read["note"].iloc[-1] == "true"


@pytest.mark.parametrize(("sep", "dec"), [(",", "."), (";", ",")])
def test_numbers_are_correctly_rounded(saved, sep, dec):
    generator = np.random.default_rng(1)
    values = generator.normal(size=5000) * 10.0 ** generator.integers(-300, 300, 5000)
    lines = [f"{value!r}{sep}1".replace(".", dec) for value in values.tolist()]
    read = r.read_csv(saved("\n".join(lines)), header=False, sep=sep, dec=dec)
    assert np.array_equal(read["V1"], values)


def test_a_change_of_encoding_far_into_a_file_is_named(saved):
    path = saved(("x,g\n" + "1,é\n" * 50_000).encode() + "2,é\n".encode("cp1252"))
    with pytest.raises(r.PyglmrError, match=r"line 50002 .* is not in utf-8"):
        r.read_csv(path)


@both_lengths
def test_codes_asked_for_as_text_keep_their_zeros(saved, copies):
    read = r.read_csv(saved("x,y\n" + "007,1\n01,2\n1.50,3\n" * copies), colClasses="character")
    assert list(read["x"]) == ["007", "01", "1.50"] * copies
