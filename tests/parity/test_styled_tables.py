"""A table's style and a decimal comma are set aside, and no wrong cell can hide behind them."""

import numpy as np
import pytest

from pyglmr.parity.compare.instability import Memory
from pyglmr.parity.compare.text import Printout, same_words
from pyglmr.parity.compare.values import agree
from pyglmr.parity.values import atomic

HTML = """<table class="table" style="width: auto;">
<caption>Odds</caption>
 <thead><tr><th style="text-align:left;"> term </th><th> OR </th></tr></thead>
<tbody><tr><td> a &lt; b </td><td> 1.25 </td></tr>
<tr><td>  </td><td> 3 </td></tr></tbody>
</table>"""
LATEX = r"""\begin{table}
\centering
\caption{Odds}
\begin{tabular}[t]{lr}
\toprule
term & OR\\
\midrule
\cellcolor{gray!10}{a < b} & \textbf{1.25}\\
 & 3\\
\bottomrule
\end{tabular}
\end{table}"""
MARKDOWN = "Table: Odds\n\n|term  |   OR|\n|:-----|----:|\n|a < b | 1.25|\n|      |    3|"


def verdicts(r, python):
    """Whether the texts agree, and whether the values do."""
    tables = [atomic("character", np.array(text.split("\n"), object)) for text in (r, python)]
    for table in tables:
        table.classes = ("knitr_kable",)
    return same_words(Printout(r), Printout(python), []), agree(*tables, Memory())


@pytest.mark.parametrize("styled", [HTML, LATEX, LATEX.replace("centering\n", "centering")])
def test_the_same_cells_agree(styled):
    assert verdicts(styled, MARKDOWN) == (True, True)


@pytest.mark.parametrize("styled", [HTML, LATEX])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1.25", "1.26"),
        ("a < b", "a > b"),
        ("Odds", "Risks"),
        ("Table: Odds", ""),
        ("   OR", "RR"),
        ("|      |    3|", "|3||"),
        ("\n|      |    3|", ""),
    ],
)
def test_any_other_cell_differs(styled, old, new):
    assert verdicts(styled, MARKDOWN.replace(old, new)) == (False, False)


@pytest.mark.parametrize(
    "styled",
    [
        HTML.replace("</table>", "<tfoot><tr><td>Source: us</td></tr></tfoot></table>"),
        HTML.replace("</tbody>", "stray</tbody>"),
        HTML + "AIC: 12",
        LATEX.replace(r"\bottomrule", r"\bottomrule" + "\n" + r"\multicolumn{2}{l}{Note}\\"),
    ],
)
def test_words_that_the_twin_lacks_are_no_style(styled):
    assert verdicts(styled, MARKDOWN) == (False, False)


@pytest.mark.parametrize(
    ("r", "python", "pair", "same"),
    [
        ("0,123", "0,124", (0.12349999999, 0.12350000001), True),
        ("0,123", "0,124", (0.123, 0.123), False),
        ("0,123", "0.123", (0.123, 0.123), False),
        ("1,10", "1,1", (5.0, 5.0), False),
    ],
)
def test_a_digit_after_a_decimal_comma_needs_a_witness(r, python, pair, same):
    pairs = [tuple(np.array([number]) for number in pair)]
    assert same_words(Printout(r), Printout(python), pairs) is same


@pytest.mark.parametrize(
    ("r", "python", "same"), [("", "UTC", True), ("", "Europe/Paris", False), ("CET", "UTC", False)]
)
def test_only_utc_stands_for_no_zone(r, python, same):
    times = [atomic("double", np.array([0.0])) for _ in range(2)]
    for time, zone in zip(times, (r, python), strict=True):
        time.attributes["tzone"] = atomic("character", np.array([zone], object))
    assert agree(*times, Memory()) is same
