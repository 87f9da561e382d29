"""How pipelines are written, and what the tidyverse's rules refuse."""

import pytest

import pyglmr as r
from pyglmr.migrate import migrate
from pyglmr.parity import Case, verify

START = "library(tidyverse)\n"


@pytest.mark.parametrize(
    ("pipeline", "wanted", "unwanted"),
    [
        ("mtcars |> mutate(k = hp / wt) |> select(k)", ".assign(k=", "r.mutate"),
        ("mtcars |> filter(am == 1) |> head()", "mtcars.pipe(r.filter", "r.filter("),
        # pandas knows nothing of groups, of a vector's names or of recycling.
        ("mtcars |> group_by(am) |> mutate(k = hp / wt)", "r.mutate", ".assign"),
        ("mtcars |> group_by(am) |> select(wt)", "r.select", ".loc"),
        ("mtcars |> mutate(k = c(1, 2))", "r.mutate", ".assign"),
        ("mtcars |> rename(hp = wt)", "r.rename", "columns="),
        ('select(mtcars, -(mpg:hp), starts_with("c"))', 'r.Cols.span("mpg", "hp")', "mpg:hp"),
    ],
)
def test_pandas_serves_only_where_it_means_the_same(migrated, pipeline, wanted, unwanted):
    code = migrated(START + pipeline).code
    assert wanted in code
    assert unwanted not in code


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ('text <- "{1}"; str_glue(text)', "written out"),
        ('str_glue("<1>", .open = "<")', "`.open`"),
        ('str_glue("{1 +}")', "one plain expression"),
        ("mutate(mtcars, k = !!(1 + 1))", "`!!`"),
        ('mutate(mtcars, k = 1, .keep = "used")', "'used'"),
        ("f <- function(d, x) summarise(d, mean({{ x }}))", "name it"),
        ("f <- function(d, x) if (is.null(x)) d else pull(d, {{ x }}); f(cars, dist)", "both"),
        ("select(mtcars, c(a = mpg))", "`a =`"),
        ("left_join(cars, cars, join_by(speed > dist))", "equal keys"),
        ('fct_na_value_to_level(factor("a"))', "NA as a level"),
        ('read_csv("a.csv", col_types = cols(a = col_time()))', "`col_types`"),
        ('structure(1, class = "mine")', "one's own"),
        ('sink("log.txt", type = "message")', "not messages"),
        ('haven::read_sav("a.sav", user_na = TRUE)', "user_na"),
        ('knitr::kable(cars) |> kableExtra::footnote("Source")', "footnote"),
    ],
)
def test_what_is_not_supported_is_a_gap(migrated, code, reason):
    assert reason in " ".join(gap.reason for gap in migrated(START + code).gaps)


def test_code_in_a_template_is_seen_like_any_other(migrated, capsys):
    script = 'f <- function(d, n = nrow(d)) str_glue("{n} rows")\nf(cars)'
    exec(migrated(START + script).code, {})
    assert capsys.readouterr().out == "50 rows\n"


def test_a_value_is_never_read_as_a_template():
    assert r.glue("{} {b}", "{b}", b="{0.__class__}") == "{b} {0.__class__}"


def test_a_selection_may_still_be_r_text():
    cars = r.data("mtcars")
    chosen = r.select(cars, 'c(mpg:hp, -cyl) & !starts_with("d") | last_col()')
    assert list(chosen) == ["mpg", "hp", "carb"]


@pytest.mark.live
def test_each_warning_that_a_verb_gathers_is_compared(tmp_path):
    code = 'mutate(tibble(g = 1:2, x = "a"), y = as.numeric(x), z = sqrt(-g), .by = g)'
    (script := tmp_path / "script.R").write_text(f"library(dplyr)\n{code}")
    migrate(script).save(twin := script.with_suffix(".py"))
    assert verify(Case(script)).passed
    twin.write_text(twin.read_text().replace('r.as_numeric(d["x"])', "r.NA + 0.0"))
    assert "NAs introduced by coercion" in {
        finding.r for outcome in verify(Case(script)).outcomes for finding in outcome.findings
    }
