"""Seeded random values must give the same text here as in a running R."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pyglmr as r
from pyglmr.core.values import frame, pack
from pyglmr.core.vector import Vector, blank_missing

pytestmark = pytest.mark.live

DTYPES = {"double": float, "integer": np.int64, "logical": bool, "character": object}
CAT = "f <- tempfile(); cat(x, file = f, sep = '\\n'); readLines(f)"


@pytest.fixture(scope="module")
def run():
    """Evaluate R code beside the generators; `x` is the value under test."""
    from rpy2 import rinterface, robjects  # noqa: F401 (the import starts R)

    scope = rinterface.evalr("new.env()")
    source = Path(__file__).with_name("random_values.R").read_text(encoding="utf-8")
    rinterface.evalr(source, envir=scope)
    return lambda code: rinterface.evalr(code, envir=scope)


def axis(run, code, name=None):
    if run(f"is.null({code})")[0]:
        return None
    labels = zip(run(code), run(f"is.na({code})"), strict=True)
    return pd.Index([None if na else label for label, na in labels], dtype=object, name=name)


def fetched(run, x):
    """The value of the R expression `x`, as pyglmr holds it."""
    kind, classes = run(f"typeof({x})")[0], list(run(f"class({x})"))
    if kind == "NULL":
        return None
    names = axis(run, f"attr({x}, 'names')")
    if kind == "list":
        parts = [fetched(run, f"{x}[[{i + 1}]]") for i in range(len(run(x)))]
        if "data.frame" not in classes:
            return r.List(parts, names)
        # A tibble has row numbers, which `rownames` would give as text.
        rows = None if "tbl_df" in classes else list(run(f"rownames({x})"))
        table = frame(dict(zip(names, parts, strict=True)), rows)
        if len(classes) > 1:
            table.attrs = {"r_class": classes[0], "heading": fetched(run, f"attr({x}, 'heading')")}
        return table
    na = np.array(run(f"c(is.na({x}) & !is.nan(unclass({x})))"), bool)
    items = [0 if gone else item for item, gone in zip(run(f"c(unclass({x}))"), na, strict=True)]
    vector = Vector(blank_missing(np.array(items, DTYPES[kind]), na), na, names)
    if "factor" in classes:
        vector.data, vector.levels = vector.data - 1, axis(run, f"levels({x})")
        vector.ordered = "ordered" in classes
    vector.attributes = {"class": classes[0]} if classes[0] in ("Date", "table") else {}
    if dim := tuple(run(f"as.integer(dim({x}))")):
        titles = list(run(f"as.character(names(dimnames({x})))")) or [None] * len(dim)
        axes = [axis(run, f"dimnames({x})[[{k + 1}]]", name) for k, name in enumerate(titles)]
        vector.dim, vector.dimnames, vector.index = dim, tuple(axes), None
    return pack(vector)


def awkward_numbers():
    """Over 100,000: of every size, short decimals (which hold ties), and runs of nines."""
    draw = np.random.default_rng(20)
    return np.concatenate(
        [
            draw.normal(size=45_000) * 10.0 ** draw.integers(-25, 25, 45_000),
            draw.integers(-99_999, 99_999, 45_000) / 10.0 ** draw.integers(0, 12, 45_000),
            draw.normal(size=6_000) * 10.0 ** draw.integers(-320, 307, 6_000),
            (1 - 10.0 ** -draw.integers(1, 17, 6_000)) * 10.0 ** draw.integers(-101, 101, 6_000),
        ]
    )


def in_r(code, numbers):
    from rpy2 import robjects

    return list(robjects.r(f"function(x) {code}")(robjects.FloatVector(numbers)))


def test_numbers_as_character():
    x = awkward_numbers()
    assert r.paste(x).tolist() == in_r("paste(x)", x)


@pytest.mark.parametrize("digits", [1, 3, 7, 12, 17])
def test_numbers_one_by_one(digits):
    x = awkward_numbers()
    expected = in_r(
        f"{{ before <- options(digits = {digits}); on.exit(options(before)); {CAT} }}", x
    )
    assert r.pretty_num(x, digits=digits).tolist() == expected


def printed(function):
    return lambda x: r.show(function(x))


EVERYTHING = ["a_vector()", "a_frame()", "a_matrix()", "a_cube()", "a_table()", "a_list()"]
CHECKS = [
    *(("print(x)", r.show, maker) for maker in [*EVERYTHING, "an_anova()", "a_tibble()"]),
    *(("str(x)", r.str, maker) for maker in EVERYTHING),
    *(("print(summary(x))", printed(r.summary), m) for m in EVERYTHING if m != "a_cube()"),
    ("print(x, digits = 3)", lambda x: r.show(x, digits=3), "a_frame()"),
    ("print(tail(x, 2))", printed(lambda x: r.tail(x, 2)), "a_matrix()"),
    ("printCoefmat(x)", r.print_coefmat, "coefficients()"),
    ("printCoefmat(x, digits = 3)", lambda x: r.print_coefmat(x, 3), "coefficients()"),
    (
        "print(format(x, nsmall = 2, big.mark = ','))",
        printed(lambda x: r.format(x, nsmall=2, big_mark=",")),
        "items(9)",
    ),
    ("print(format.pval(x))", printed(r.format_pval), "gaps(runif(5)^pick(1, 10, 60))"),
    (
        "print(formatC(x, 3, format = 'fg'))",
        printed(lambda x: r.format_c(x, 3, format="fg")),
        "doubles(5, 10^runif(5, -6, 6))",
    ),
    ("cat(x, fill = TRUE)", lambda x: r.cat(x, fill=True), "a_vector()"),
    (
        "print(ftable(x))",
        printed(r.ftable),
        "table(a = groups(50, 3), groups(50, 4), c = groups(50, 3))",
    ),
    ("print(knitr::kable(x))", printed(r.kable), "a_frame()"),
]


@pytest.mark.parametrize(("code", "ours", "maker"), CHECKS, ids=[f"{c[0]} {c[2]}" for c in CHECKS])
def test_random_values(run, capsys, code, ours, maker):
    for seed in range(40):
        run(f"set.seed({seed}, 'default', 'default', 'default'); x <- {maker}")
        width, scipen = ((80, 0), (80, 0), (53, 0), (120, 4))[seed % 4]
        run(f"before <- options(width = {width}, scipen = {scipen})")
        expected = list(run(f"tryCatch(capture.output({code}), finally = options(before))"))
        with r.options(width=width, scipen=scipen):
            ours(fetched(run, "x"))
        assert capsys.readouterr().out.split("\n")[:-1] == expected, f"seed {seed}"
