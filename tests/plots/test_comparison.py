"""Each figure of fixtures/graphics/compared.R, drawn rightly and wrongly in many ways."""

import shutil
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.patches import Circle

import pyglmr as r
from pyglmr.parity import Case, Verdict, verify
from pyglmr.parity.figures.base_display_list import read_entries
from pyglmr.parity.figures.base_plots import compare_plots
from pyglmr.parity.figures.base_watcher import Watcher
from pyglmr.parity.recording import load

FIXTURES = Path(__file__).parents[2] / "fixtures" / "graphics"
IN_R = {step.line: step.base_graphics for step in load(FIXTURES / "compared.recording.json").steps}

d = r.data("mtcars")
NAMES = {"r": r, "np": np, "plt": plt, "d": d, "x": d.wt.to_numpy(), "y": d.mpg.to_numpy()}
NAMES |= {"Figure": Figure, "Circle": Circle}

# By the line of the R script: a faithful twin, then edits to it with the part that each changes.
TWINS = {
    3: "r.plot(x, y)",
    4: "r.plot(x, y, xlab='Weight', ylab='Miles', main='Cars', xlim=[1, 6], log='y')",
    5: "r.plot(x, y, col=d.am + 1); r.legend('topright', ['auto', 'manual'], col=[1, 2], pch=1)",
    6: "r.plot(x, y, cex=d.hp / 100)",
    7: "r.plot(x, y); r.abline(37, -5); r.abline(h=20); r.lines(r.lowess(x, y))\n"
    "r.text(3, 30, 'Light')",
    8: "r.matplot([1, 2, 3], r.cbind([1, 2, 3], [2, 1, 2]), type='l', col=1)\n"
    "r.legend('top', ['up', 'flat'], lty=[1, 2])",
    9: "r.hist(y, breaks=[10, 20, 30, 40], main='Miles', xlab='')",
    10: "r.barplot(r.c(a=3, b=1, c=2))",
    11: "r.barplot(r.table(d.am, d.cyl), legend_text=True)",
    12: "r.boxplot('mpg ~ cyl', d)",
    13: "r.pie(r.c(a=3, b=1))",
    14: "r.mosaicplot(r.table(d.am.array, d.vs.array))",
    15: "r.par(mfrow=[1, 2])\nfor name in ['wt', 'hp']: r.plot(d[name], y)",
    16: "r.png('cars.png'); r.plot(x, y); r.dev_off()",
    17: "r.plot(r.lm('mpg ~ wt', d), which=[1, 6])",
    18: "e = r.data_frame(x=[1, 1, 2, 3, 4], y=[5, 5, 2, 3, 4])\n"
    "r.plot(r.lm('y ~ 0 + x', e), which=1, id_n=1)",
    19: "r.image(r.matrix([1, 2, 3, 4], 2))",
    20: "r.contour(r.matrix([1, 2, 3, 5], 2), levels=[1.5, 4])",
    21: "r.plot([1, 2, 3]); r.rug([1.5, 2.5]); r.arrows(1, 2, 2, 3)\n"
    "r.polygon([1, 2, 3], [1, 2, 1]); r.mtext('Page', outer=True)",
}
WRONG = [
    (3, "r.plot(x, y)", "pass", "plot"),
    (3, "r.plot(x, y)", "r.plot(x, y); r.plot(x, y)", "plot"),
    (3, "(x, y)", "(d.hp, y)", "points$x"),
    (3, "(x, y)", "(y, x)", "points"),
    (3, "(x, y)", "(x, y[::-1])", "points"),
    (3, "(x, y)", "(x[1:], y[1:])", "points"),
    (3, "(x, y)", "(x, y + 1e-5 * (x == 2.62))", "points$y[1]"),
    (3, "y)", "y, type='l')", "points"),
    (3, "y)", "y, type='b')", "lines"),
    (3, "y)", "y, col=d.am + 1)", "points$group"),
    (3, "y)", "y, pch=d.vs)", "points$group"),
    (3, "y)", "y, col=0)", "plot"),
    (3, "y)", "y, xlab='Power')", "xlab"),
    (3, "y)", "y, main='Cars')", "main"),
    (3, "y)", "y, log='x')", "log"),
    (3, "y)", "y, xlim=[0, 10])", "xlim"),
    (3, "y)", "y, xlim=[1.7, 5.4])", "xlim"),
    (3, "y)", "y, xlim=[5.424, 1.513])", "xlim"),
    (3, "y)", "y); r.axis(3, at=[2, 5], labels=['light', 'heavy'])", "xaxis"),
    (3, "r.plot(x, y)", "plt.scatter(x, d.qsec)", "points$y"),
    (3, "r.plot(x, y)", "plt.scatter(x, y, c=d.am)", "points$group"),
    (3, "r.plot(x, y)", "plt.scatter(x, y); plt.gca().invert_yaxis()", "ylim"),
    (3, "r.plot(x, y)", "r.plot(x, y).collections[0].set_visible(False)", "plot"),
    (4, "xlab='Weight', ", "", "xlab"),
    (4, "'Miles'", "'Gallons'", "ylab"),
    (4, "main=", "sub=", "main"),
    (4, "[1, 6]", "[1, 6.01]", "xlim"),
    (4, ", xlim=[1, 6]", "", "xlim"),
    (4, ", log='y'", "", "log"),
    (5, "d.am + 1", "d.vs + 1", "points$group"),
    (5, "d.am + 1", "2 - d.am", "legend"),
    (5, "[1, 2]", "[2, 1]", "legend"),
    (5, "'auto', 'manual'", "'manual', 'auto'", "legend"),
    (5, "'manual'", "'other'", "legend"),
    (6, "d.hp / 100", "1", "points$size"),
    (6, "d.hp / 100", "np.sqrt(d.hp) / 10", "points$size"),
    (7, "; r.lines(r.lowess(x, y))", "", "lines"),
    (7, "lowess(x, y)", "lowess(x, y, f=0.5)", "lines"),
    (7, "-5", "-5.1", "ablines"),
    (7, "h=20", "v=20", "ablines"),
    (7, "'Light'", "'Heavy'", "text$label"),
    (7, "3, 30", "4, 30", "text$x"),
    (8, "lty=[1, 2]", "lty=[2, 1]", "legend"),
    (8, "type='l'", "type='s'", "lines"),
    (9, "20, 30", "25, 30", "bars"),
    (9, "xlab=''", "xlab='', freq=False", "bars"),
    (9, ", xlab=''", "", "xlab"),
    (10, "a=3, b=1", "b=3, a=1", "xaxis"),
    (10, "a=3, b=1", "a=1, b=3", "bars"),
    (10, "2))", "2), horiz=True)", "bars"),
    (10, "2))", "2), width=[1, 2, 1])", "bars"),
    (10, "2))", "2), xlim=[0, 3])", "x"),
    (10, "r.barplot(r.c(a=3, b=1, c=2))", "plt.bar(['a', 'b', 'c'], [3, 2, 1])", "bars"),
    (11, "True", "True, beside=True", "bars"),
    (11, "True", "['1', '0']", "legend"),
    (12, "cyl", "gear", "bars"),
    (12, "d)", "d, outline=False)", "points"),
    (12, "d)", "d, range=0.5)", "lines"),
    (12, "d)", "d, names=['8', '6', '4'])", "xaxis"),
    (13, "b=1", "b=2", "slices"),
    (13, "a=3, b=1", "b=3, a=1", "text"),
    (14, "d.am.array, d.vs.array", "d.vs.array, d.am.array", "tiles"),
    (15, "['wt', 'hp']", "['hp', 'wt']", "points"),
    (15, "[1, 2]", "[2, 1]", "panel"),
    (15, "[1, 2]", "[1, 1]", "panel"),
    (16, "cars.png", "other.png", "file"),
    (16, "r.png", "r.pdf", "file"),
    (16, "r.png('cars.png'); ", "", "file"),
    (16, "(x, y)", "(x, -y)", "points"),
    (17, "~ wt", "~ hp", "points"),
    (17, "[1, 6]", "[1, 5]", "points"),
    (17, "6])", "6], id_n=2)", "text"),
    (17, "6])", "6], labels_id=range(32))", "text"),
    (17, "6])", "6], add_smooth=False)", "lines"),
    (17, "6])", "6]); r.abline(0, 1)", "ablines"),
    (18, "id_n=1", "id_n=0", "text"),
    (18, "id_n=1)", "id_n=0); r.text(4 * 39 / 31, 4 - 4 * 39 / 31, '5')", "text"),
    (19, "1, 2, 3, 4", "4, 3, 2, 1", "cells"),
    (20, "3, 5", "3, 6", "contours"),
    (20, "1.5", "1.6", "contours"),
    (21, "2.5]", "2.6]", "xrug"),
    (21, "2.5]", "2.5], side=2", "rug"),
    (21, "1, 2, 2, 3", "2, 3, 1, 2", "arrowheads"),
    (21, "[1, 2, 1]", "[1, 3, 1]", "polygons"),
    (21, "'Page'", "'Title'", "outer"),
]
RESTYLED = [
    (3, "y)", "y, col='red', pch=17, cex=2, las=1, xaxs='i', bty='l'); r.grid()"),
    (3, "(x, y)", "(x[::-1], y[::-1])"),
    (3, "(x, y)", "(x[:9], y[:9], xlim=r.range(x), ylim=r.range(y)); r.points(x[9:], y[9:])"),
    (5, "'auto', 'manual'], col=[1, 2]", "'manual', 'auto'], col=[2, 1]"),
    (6, "/ 100", "/ 50"),
    (7, "h=20", "20, 0, col='gray', lty=3"),
    (10, "2))", "2), space=1, col='tan', border=r.NA)"),
    (12, "d)", "d, boxwex=0.3, col='gold')"),
    (18, "id_n=1", "id_n=1, labels_id=[2, 1, 3, 4, 5]"),
]
BY_HAND = [
    (3, "plt.scatter(x, y); plt.xlabel('wt')"),
    (3, "plt.plot(x, y, 'k^'); plt.grid()"),
    (
        4,
        "plt.semilogy(x, y, 'o')\n"
        "plt.gca().set(xlabel='Weight', ylabel='Miles', title='Cars', xlim=(1, 6))",
    ),
    (
        5,
        "for k, name in enumerate(['auto', 'manual']):\n"
        "    plt.scatter(x[d.am == k], y[d.am == k], label=name)\nplt.legend()",
    ),
    (6, "plt.scatter(x, y, s=d.hp.to_numpy() ** 2)"),
    (
        7,
        "plt.scatter(x, y); plt.axline((0, 37), slope=-5); plt.axhline(20)\n"
        "s = r.lowess(x, y); plt.plot(s['x'], s['y']); plt.text(3, 30, 'Light')",
    ),
    (
        8,
        "plt.plot([1, 2, 3], [2, 1, 2], label='flat')\n"
        "plt.plot([1, 2, 3], [1, 2, 3], label='up'); plt.legend()",
    ),
    (9, "plt.hist(y, [10, 20, 30, 40]); plt.title('Miles'); plt.ylabel('Frequency')"),
    (10, "plt.bar(['a', 'b', 'c'], [3, 1, 2])"),
    (13, "plt.pie([3, 1], labels=['a', 'b'])"),
    (15, "for ax, name in zip(plt.subplots(1, 2)[1], ['wt', 'hp']): ax.scatter(d[name], y)"),
    (16, "page = Figure(); page.subplots().scatter(x, y); page.savefig('cars.png')"),
]


@pytest.fixture
def findings(monkeypatch, tmp_path):
    """Of what some code draws, against a line of the R script."""
    monkeypatch.chdir(tmp_path)
    for name in ("__init__", "savefig", "stale"):
        monkeypatch.setattr(Figure, name, getattr(Figure, name))
    plt.switch_backend("agg")
    r.graphics_off()
    watcher = Watcher()

    def compare(line, code, is_unstable=False):
        exec(code, dict(NAMES))
        with np.errstate(all="ignore"):
            tallies = compare_plots(read_entries(IN_R[line]), watcher.take(), is_unstable)
        return [finding for tally in tallies for finding in tally.findings]

    yield compare
    r.graphics_off()
    plt.close("all")


def edited(line, old, new):
    start, found, end = TWINS[line].rpartition(old)
    assert found
    return start + new + end


@pytest.mark.parametrize(("line", "code"), [*TWINS.items(), *BY_HAND])
def test_a_faithful_twin_raises_no_alarm(findings, line, code):
    assert findings(line, code) == []


@pytest.mark.parametrize(("line", "old", "new"), RESTYLED)
def test_style_and_order_are_not_compared(findings, line, old, new):
    assert findings(line, edited(line, old, new)) == []


@pytest.mark.parametrize(("line", "old", "new", "part"), WRONG)
def test_a_wrong_figure_is_caught(findings, line, old, new, part):
    found = findings(line, edited(line, old, new))
    assert any(one.verdict is Verdict.DIFFERENT and part in one.subject for one in found), found


def test_what_cannot_be_read_is_named_and_hides_nothing_else(findings):
    circle = "plt.gca().add_patch(Circle((3, 20)))"
    (named,) = findings(3, f"r.plot(x, y); {circle}")
    assert (named.kind, named.subject) == ("figure unchecked", "plot[[1]]$Circle")
    assert any(one.verdict.fails for one in findings(3, f"r.plot(x, -y); {circle}"))
    assert any(one.verdict.fails for one in findings(3, f"r.plot(x, y, type='n'); {circle}"))
    found = findings(3, "plt.scatter(x, -y, label='cars'); plt.figlegend()")
    assert {one.verdict for one in found} == {Verdict.NOT_COMPARED, Verdict.DIFFERENT}


@pytest.mark.parametrize(("shift", "verdict"), [(1e-5, "unstable in R"), (1e-2, "different")])
def test_a_separated_fit_widens_the_tolerance_by_a_bounded_amount(findings, shift, verdict):
    assert [one.verdict for one in findings(3, f"r.plot(x, y + {shift})", True)] == [verdict]


def test_our_french_labels_are_equivalent_and_no_others(findings):
    found = findings(17, edited(17, "6])", "6], language='fr')"))
    assert {one.verdict for one in found} == {Verdict.EQUIVALENT}
    found = findings(17, edited(17, "6])", "6], language='fr', ylab='Levier')"))
    assert any(one.verdict.fails for one in found)


@pytest.mark.parametrize(
    ("first", "second", "failing"),
    [
        ("r.plot([1, 2, 3])", "r.points(2, 3)", [False, False]),
        ("r.plot([1, 2, 4])", "r.points(2, 3)", [True, False]),
        ("r.plot([1, 2, 4])", "r.points(2, 2)", [True, True]),
        ("r.plot([1, 2, 3])", "r.points(2, 3, col=2)", [False, True]),
        ("r.plot([1, 2, 3])", "pass", [False, True]),
        ("r.plot([1, 2, 3])", "r.points(2, 3).collections[0].remove()", [False, True]),
        ("r.plot([1, 2, 3])", "r.points(2, 3).set_xlim(2, 3)", [False, True]),
        ("r.plot([1, 2, 3])", "r.plot(2, 3)", [False, True]),
    ],
)
def test_each_cell_answers_for_what_it_adds_to_a_plot(findings, first, second, failing):
    assert [bool(findings(22, first)), bool(findings(23, second))] == failing


@pytest.mark.live
def test_what_r_draws_and_we_cannot_read_is_named(tmp_path):
    script = "plot(1:3); symbols(2, 2, circles = 1, add = TRUE)\nlattice::xyplot(1:3 ~ 1:3)\n"
    (tmp_path / "rare.R").write_text(script)
    twin = "import pyglmr as r\n# %% R 1\nr.plot([1, 2, 3])\n# %% R 2\nr.plot([1, 2, 3])\n"
    (tmp_path / "rare.py").write_text(twin)
    outcomes = verify(Case(tmp_path / "rare.R")).outcomes
    found = [(one.kind, one.subject) for cell in outcomes for one in cell.findings]
    assert found == [("figure unchecked", f"plot[[1]]${name}") for name in ("symbols", "grid")]


def test_verify_sees_plots_in_loops_and_files(tmp_path):
    for path in FIXTURES.glob("compared.*"):
        shutil.copy(path, tmp_path)
    twin = tmp_path / "compared.py"
    code = twin.read_text().replace('["wt", "hp"]', '["wt", "disp"]')
    twin.write_text(code.replace('r.png("cars.png")', 'r.png("other.png")'))
    outcomes = verify(Case(tmp_path / "compared.R")).outcomes
    subjects = {one.subject for cell in outcomes for one in cell.findings if one.verdict.fails}
    assert {"points$x[1]", "file"} <= {subject.partition("$")[2] for subject in subjects}
