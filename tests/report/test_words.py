"""Places, sizes and findings in words."""

import string

import numpy as np
import pytest

from pyglmr.parity.recording import Step
from pyglmr.parity.values import atomic, labels, listed
from pyglmr.parity.wording import FINDINGS
from pyglmr.report.kables import find_kables, paint_kable, read_printouts
from pyglmr.report.places import Places
from pyglmr.report.tree import as_html
from pyglmr.report.words import words

NUMBERS = atomic("double", np.zeros(2))
NUMBERS.attributes["names"] = labels(["age", "Dupont"])
FRAME = listed([NUMBERS], ["age"], classes=("data.frame",))
STEP = Step(
    assigned={
        "d": FRAME,
        "m": listed([NUMBERS], ["coefficients"], classes=("glm", "lm")),
        "my.list": listed([NUMBERS], ["weights"]),
    },
    files={"out/a.csv": FRAME},
)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("row.names(d)[1]", "tableau d, nom de la ligne 1"),
        ("names(d)", "tableau d, noms des colonnes"),
        ("levels(d$age)[2]", "tableau d, colonne « age », modalité 2"),
        ("d$age[3]", "tableau d, colonne « age », ligne 3"),
        ('m$coefficients["age"]', "modèle m, coefficients, élément « age »"),
        ('m$coefficients["Dupont"]', "modèle m, coefficients, élément 2"),
        ("my.list$weights[2, 1]", "variable my.list, composante « weights », ligne 2, colonne 1"),
        ('attr(m, "df")', "modèle m, attribut « df »"),
        ("out/a.csv$age[1]", "fichier out/a.csv, colonne « age », ligne 1"),
        ("printed[[2]]$p.value", "résultat affiché n° 2, p-valeur"),
        ("line 12", "résultat affiché à la ligne 12"),
        ("ggplot[[1]]$legend", "figure n° 1, légende"),
        ("other Dupont", "other …"),
    ],
)
def test_a_path_of_r_becomes_a_place(path, expected):
    places = Places(STEP, words("fr"), lambda text: text.replace("Dupont", "…"))
    assert places.describe(path).replace("\u00a0", " ") == expected


@pytest.mark.parametrize(
    ("digits", "expected"),
    [
        (16, "0"),
        (11.5, "3,2 × 10⁻¹²"),
        (8, "10⁻⁸"),
        (4, "10⁻⁴"),
        (3, "0,1 %"),
        (1.7, "2 %"),
        (0, "100 % ou plus"),
    ],
)
def test_digits_of_agreement_become_a_difference_that_is_never_understated(digits, expected):
    assert words("fr").gap(digits).replace("\u00a0", " ") == expected


@pytest.mark.parametrize("language", ["fr", "en"])
def test_no_sentence_gives_the_values_that_differ(language):
    sentences = FINDINGS | words(language).tables["findings"]
    for kind in ("number", "value", "message", "no counterpart"):
        fields = {field for _, field, _, _ in string.Formatter().parse(sentences[kind])}
        assert fields <= {"place", None}


def test_only_the_lines_of_a_table_are_taken_for_one():
    lines = ["before", "---", "", "", "|a |b |", "|:-|-:|", "|x |1 |", "after | it"]
    assert [table.lines for table in find_kables(lines)] == [range(2, 7)]


def test_a_table_in_html_is_read_as_the_same_table_in_markdown():
    styled = "<table><tr><th> a </th><th>b</th></tr><tr><td>&lt;x</td><td> 1 </td></tr></table>\n"
    r = Step(text=styled, printed=[listed([], classes=("knitr_kable",))])
    theirs, ours = read_printouts(r, Step(text="\n\n|a  |  b|\n|:--|--:|\n|<x |  1|\n"))
    assert theirs.lines == ours.lines == ["", "|a|b|", "|:-|-:|", "|<x|1|"]


def test_a_wide_table_goes_on_below_with_its_first_column():
    names = [f"column{at:02}" for at in range(20)]
    lines = [f"|{'|'.join(cells)}|" for cells in (names, [":-"] * 20, ["1"] * 20)]
    page = as_html(paint_kable(next(find_kables(lines)), lines, {}, "+", [2]))
    assert [page.count(name) for name in names] == [page.count("<table"), *[1] * 19]
    assert page.count("<table") == 4
