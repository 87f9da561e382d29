"""A twin whose ggplot shows something else is caught, and one that only looks different is not."""

import shutil
from itertools import zip_longest
from pathlib import Path

import pytest

from pyglmr.parity import Case, verify
from pyglmr.parity.outcomes import Verdict
from pyglmr.parity.verification import stored_recording

SCRIPT = Path(__file__).parents[2] / "fixtures" / "graphics" / "ggplot_layers.R"

# For each cell: a piece of the twin, what replaces it, and what the finding must name.
WRONG = [
    [
        ("span=0.9", "span=0.88", "layer[[2]]$y"),
        ("span=0.9", 'method="lm"', "layer[[2]]$y"),
        ("span=0.9", "span=0.9, se=False", "layer[[2]]$ymax"),
        ('"Risque"', '"Risques"', "labels$title"),
        ("+ p9.geom_point()\n    + p9.geom_smooth(span", "+ p9.geom_smooth(span", "$layer"),
    ],
    [
        ('link="probit"', 'link="logit"', "layer[[1]]$y"),
        ("100 * x", "100 * (1 - x)", "y$ticks"),
        ('"probit")}', '"probit")}, level=0.9', "layer[[1]]$ym"),
        (":.4g}%", ":.4g}", "y$ticks"),
    ],
    [
        ('size="n"', 'size="n + 1"', "layer[[1]]$size"),
        ('color="g"', 'color="rev(g)"', "layer[[1]]$colour"),
        ("poly(x, 2)", "x", "layer[[2]]$y"),
        ('shape="known", ', "", "legend$shape"),
        ("n=10)", 'n=10) + p9.theme(legend_position="none")', "legend$colour"),
    ],
    [
        ("bins=12", "bins=13", "layer[[1]]"),
        ("adjust=2", "adjust=2.001", "layer[[2]]$ymax"),
        ("p9.scale_x_log10()", "p9.scale_x_sqrt()", "scales$x$transform"),
        ("after_stat(density)", "after_stat(count)", "layer[[1]]$ymax"),
    ],
    [
        ("binwidth=5", "binwidth=5, boundary=0", "layer[[1]]"),
        ('facet_wrap(["sex"]', 'facet_wrap(["g"]', "$panel"),
        ('scales="free", ', "", "scales$x$free"),
        (', labeller="label_both"', "", "panel[[1]]$strip"),
        ("binwidth=5", "binwidth=5, position=p9.position_stack(reverse=True)", "layer[[1]]$"),
    ],
    [
        ("coef=1", "coef=3", "layer[[1]]$"),
        ("coef=1", "coef=1, outlier_shape=None", "layer[[1]]$outliers"),
        ("coef=1", "coef=1, notch=True", "layer[[1]]$notch"),
        ("coef=1)", 'coef=1) + p9.scale_y_discrete(limits=["C", "b", "a"])', "y$labels"),
    ],
    [
        ('position="fill"', 'position="stack"', "layer[[1]]$y"),
        ('F="femme", M="homme"', 'M="femme", F="homme"', "legend$fill$labels"),
        ('name="Sexe"', 'name="Genre"', "legend$fill$title"),
    ],
    [
        ('position="dodge"', 'position="stack"', "layer[[1]]$"),
        ('y="g", fill="dose > 1"', 'x="g", fill="dose > 1"', "scales$x$type"),
    ],
    [
        ("reorder(term, or)", "reorder(term, -or)", "y$labels"),
        ('xmax="or^2/low"', 'xmax="or^2/low + 1e-6"', "layer[[1]]$xmax"),
        ('label="or"', 'label="round(or, 1)"', "layer[[2]]$label"),
        ("xintercept=1", "xintercept=0", "layer[[3]]$xintercept"),
        ("xlim=(0.5, 3)", "xlim=(0.5, 2)", "scales$x$zoom"),
    ],
    [
        ('group="sex"', 'group="g"', "layer[[1]]$group"),
        ('sides="b"', 'sides="bl"', "layer[[2]]$y"),
        ("p9.ylim(0, 5)", "p9.ylim(0, 6)", "scales$y$limits"),
        ('p9.geom_line(r.aes(group="sex"))', "p9.geom_point()", "layer[[1]]$geom"),
        ('x="day"', 'x="day + 1"', "layer[[1]]$x"),
    ],
    [
        ('"mean_se"', '"mean_sdl"', "layer[[1]]$ym"),
        ("\n    + p9.coord_flip()", "", "flipped"),
    ],
    [
        ("p9.stat_qq_line()", "p9.stat_qq_line(line_p=(0.1, 0.9))", "layer[[2]]$"),
        ('r.show(r.ggplot(d, r.aes(sample="dose"))', '(r.ggplot(d, r.aes(sample="n"))', "ggplot"),
    ],
    [
        ("fun=r.pexp", "fun=r.pnorm", "layer[[2]]$y"),
        ("p9.stat_ecdf()", 'p9.stat_ecdf(direction="vh")', "layer[[1]]$direction"),
    ],
    [("range(12)", "range(11)", "layer[[1]]")],
    [("p9.stat_ellipse()", "p9.stat_ellipse(level=0.9)", "layer[[2]]$")],
    [("trim=False", "trim=False, adjust=1.1", "layer[[1]]$violinwidth")],
    [
        ('x="d$n"', 'x="d$y"', "ggplot[[1]]$layer[[1]]"),
        ('    r.ggplot(d, r.aes(x="n", y="y")) + p9.geom_count(),\n', "", "ggplot"),
    ],
    [
        ('"saved.png"', '"other.png"', "$file"),
        ('r.aes(x="n", y="age")', 'r.aes(x="n", y="dose")', "layer[[1]]$y"),
    ],
    [("p9.geom_step())", 'p9.geom_step() + p9.xlab("z"))', "labels$x")],
    [
        ("width=0.2", "width=0.2, random_state=1", "layer[[1]]$x"),
        ('rows=["sex"], cols=["y"]', 'rows=["y"], cols=["sex"]', "$strip"),
    ],
]
STYLE = [
    ('p9.ggtitle("Risque")', 'p9.ggtitle("Risque") + p9.theme_bw()'),
    ('["gold2", "tomato3"]', '["red", "blue"]'),
    ("span=0.9", 'span=0.9, color="red", size=3, linetype="dashed"'),
    ('r.ggplot(d, r.aes(x="day"', 'r.ggplot(d.iloc[::-1], r.aes(x="day"'),
    ('r.ggplot(d, r.aes(x="age", y="dose", c', 'r.ggplot(d.iloc[::-1], r.aes(x="age", y="dose", c'),
    ('group="sex"', "group=\"sex == 'F'\""),
    ("    width=3,", "    width=5,"),
]


def edited(folder, edits):
    """The comparison of the edited twin, and the cell of each edit."""
    for file in SCRIPT.parent.glob(f"{SCRIPT.stem}.*"):
        shutil.copy(file, folder)
    twin = folder / f"{SCRIPT.stem}.py"
    # Each cell then ends with an empty line, the last one too.
    code = twin.read_text() + "\n"
    for number, (old, new, *_) in enumerate(edits):
        assert code.count(old) == 1, old
        end = code.index("\n\n", code.index(old))
        code = f"{code[:end]}  # edit {number}.{code[end:]}".replace(old, new)
    twin.write_text(code)
    comparison = verify(Case(folder / SCRIPT.name))
    return comparison, [
        next(one for one in comparison.outcomes if one.cell and f"edit {at}." in one.cell.code)
        for at in range(len(edits))
    ]


@pytest.mark.parametrize("edits", [list(filter(None, one)) for one in zip_longest(*WRONG)])
def test_each_edit_to_a_plot_is_caught(tmp_path, edits):
    _, outcomes = edited(tmp_path, edits)
    for (_, new, place), outcome in zip(edits, outcomes, strict=True):
        differences = [one for one in outcome.findings if one.verdict is Verdict.DIFFERENT]
        assert outcome.python.error is None, new
        assert any(place in one.subject for one in differences), (new, differences)


def test_style_and_the_order_of_rows_do_not_count(tmp_path):
    comparison, _ = edited(tmp_path, STYLE)
    kinds = {finding.kind for outcome in comparison.outcomes for finding in outcome.findings}
    assert comparison.passed
    assert "figure unchecked" not in kinds


def test_a_recording_holds_no_column_that_is_not_plotted():
    def texts(value):
        own = value.texts() if value.kind == "character" else []
        return own + [text for part in value.parts for text in texts(part)]

    steps = stored_recording(Case(SCRIPT)).steps
    shown = [text for step in steps for plot in step.ggplots for text in texts(plot)]
    assert "femme" in shown
    assert not any("patient" in text for text in shown)


def compared(folder, script, twin):
    (folder / "plot.R").write_text(f"library(ggplot2)\n{script}\n")
    header = "import plotnine as p9\nimport pyglmr as r\ncars = r.data('mtcars')\n"
    (folder / "plot.py").write_text(f"{header}# %% R 1-{script.count(chr(10)) + 2}\n{twin}\n")
    comparison = verify(Case(folder / "plot.R"), live=True)
    return [(one.kind, one.subject) for cell in comparison.outcomes for one in cell.findings]


@pytest.mark.live
def test_what_cannot_be_described_is_named(tmp_path):
    script = "ggplot(mtcars, aes(wt)) + geom_dotplot(binwidth = 1) + geom_rug()"
    twin = "r.show(r.ggplot(cars, r.aes('wt')) + p9.geom_dotplot(binwidth=1) + p9.geom_rug())"
    unchecked = ("figure unchecked", "ggplot[[1]]$layer[[1]]$GeomDotplot")
    assert unchecked in compared(tmp_path, script, twin)


@pytest.mark.live
def test_plotnine_alone_is_compared_too(tmp_path):
    script = 'ggsave("a.png", ggplot(mtcars, aes(wt, mpg)) + geom_point(), width = 2, height = 2)'
    twin = "(p9.ggplot(cars, p9.aes('wt', 'mpg')) + p9.geom_point()).save('a.png', verbose=False)"
    assert compared(tmp_path, script, twin) == []
    wrong = compared(tmp_path, script, twin.replace("(cars", "(cars.assign(mpg=cars.hp)"))
    assert any(subject.startswith("ggplot[[1]]$layer[[1]]$y[") for _, subject in wrong)


@pytest.mark.live
def test_one_point_among_many_is_caught(tmp_path):
    script = "ggplot(data.frame(x = 1:60000), aes(x, x %% 7)) + geom_point(shape = '.')"
    twin = """r.show(
        r.ggplot(r.data_frame(x=r.colon(1, 60000)), r.aes("x", "x %% 7 + (x == 55555)"))
        + p9.geom_point(shape=".")
    )"""
    assert ("number", "ggplot[[1]]$layer[[1]]$y[55555]") in compared(tmp_path, script, twin)
