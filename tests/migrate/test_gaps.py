"""What has no faithful translation is a gap, and so is what the library would refuse."""

import re
from pathlib import Path

import pytest

import pyglmr as r
from pyglmr.migrate.library_source import HARMLESS_HELPERS
from pyglmr.migrate.rules import limits

START = """library(MASS); library(pROC); library(car); library(knitr); library(forcats)
x <- c(3, 1, 2); m <- glm(am ~ wt, binomial, mtcars); how <- "random"; yes <- TRUE
"""
REFUSED_BY_THE_LIBRARY = [
    'rank(x, ties.method = "random")',
    "rank(x, ties.method = how)",
    'sapply(list(x), rank, ties.method = "random")',
    'do.call(rank, list(x, ties.method = "random"))',
    'f <- function(...) rank(x, ...); f(ties.method = "random")',
    'f <- function(ties) rank(x, ties.method = ties); f("random")',
    "chisq.test(x, simulate.p.value = yes)",
    'optim(x, function(p) sum(p^2), method = "SANN")',
    "optim(x, function(p) sum(p^2), control = list(trace = 1))",
    'density(x, bw = "SJ")',
    'set.seed(1, kind = "Wichmann-Hill")',
    'writeLines(kable(cars, format = "html"), "cars.html")',
    'vif(lm(mpg ~ wt + hp, mtcars), type = "predictor")',
    "roc(am ~ wt, mtcars, smooth = TRUE)",
    "auc(roc(mtcars$am, mtcars$wt, smooth = TRUE))",
    "ci.auc(mtcars$am, mtcars$wt, smooth = TRUE)",
    'coords(roc(am ~ wt, mtcars), 0.5, input = "ppv")',
    'v <- list(name = "mine"); quasi(variance = v)',
    'class(x) <- "mine"',
    'grepl("(?U)a+", letters, perl = TRUE)',
    "model.frame(m, subset = 1:3)",
    'factor(c("a", NA), exclude = NULL)',
    'fct_recode(factor("a"), NULL = "a")',
]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("text", REFUSED_BY_THE_LIBRARY)
def test_what_the_library_would_refuse_is_a_gap(migrated, monkeypatch, text):
    assert [gap.line for gap in migrated(START + text).gaps] == [3]
    monkeypatch.setattr(limits, "require_supported", lambda *_: None)
    unchecked = migrated(START + text)
    assert not unchecked.gaps
    with pytest.raises(r.Unsupported):
        exec(unchecked.code, {})


def test_foreseeing_refusals_draws_nothing_and_writes_nothing(migrated, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    r.set_seed(1)
    expected = r.runif(1)
    r.set_seed(1)
    text = """set.seed(5); rbinom(1e10, 1, 0.5); rep(0, 1e12); options(digits = 3)
        write.csv(1, "a.csv"); saveRDS(1, "a.rds"); cat("a", file = "a.txt"); dir.create("b")"""
    assert not migrated(text).gaps
    assert (r.runif(1), r.get_option("digits")) == (expected, 7)
    assert [path.name for path in tmp_path.iterdir()] == ["script.R"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("setNames(rnorm(2), sample(2))", "order in which `setNames`"),
        ("rnorm(sd = runif(1), mean = runif(1), n = 1)", "order in which `rnorm`"),
        ("sapply(1:2, function(i, z) i, z = runif(1))", "order in which `sapply`"),
        ("l <- list(function(e) 0); l[[1]](runif(1))", "not known when"),
        ("xtabs(~am, mtcars[sample(32), ])", "more than once"),
        ("m <- lm(mpg ~ wt, mtcars[sample(32), ]); update(m, . ~ 1)", "more than once"),
        ("filter(1:3, c(1, 1))", "without dplyr"),
        ("lm(mpg ~ lag(wt), mtcars)", "without dplyr"),
        ('as.formula("mpg ~ lag(wt)")', "without dplyr"),
        ("library(zoo); lag(1:3)", "may be that of zoo"),
        ("f <- function(v) lag(v); f(1); library(dplyr)", "before dplyr is loaded"),
        ('options(OutDec = "·")', "'OutDec' is '.' or ','"),
        ("options(useFancyQuotes = FALSE)", "no option"),
        ('Sys.setlocale("LC_TIME", "fr_FR"); format(Sys.Date(), "%B")', "in English"),
        ('x <- "x"; rm(list = x)', "names of the variables are computed"),
        ("attach(cars); if (TRUE) detach(cars)", "at the top level"),
        ("warnings()", "no `warnings`"),
        ("lm(cbind(mpg, hp) ~ wt, mtcars)", "one response"),
        ("with(mtcars, { f <- mpg ~ wt; 1 })", "among a frame's columns"),
        ('w <- 1; f <- function(w) lm("mpg ~ wt", mtcars, weights = w)', "the global `w`"),
        ("s <- summary(lm(mpg ~ wt, mtcars)); s$sigma <- 1", "cannot change a field"),
        ("glm(am ~ wt, binomial, mtcars)$nonsense", "no field `nonsense`"),
        ("print(1, nonsense = 1)", "no argument `nonsense`"),
        ("update(lm(mpg ~ wt, mtcars), nonsense = 1)", "no argument `nonsense`"),
    ],
    ids=lambda value: value[:30],
)
def test_what_would_differ_silently_is_a_gap(migrated, text, reason):
    (gap,) = migrated(text).gaps
    assert reason in gap.reason


def test_arguments_stay_plain_where_laziness_cannot_show(migrated):
    code = migrated(
        """score <- function(fit, rows) { p <- predict(fit, rows); cat("n:", length(p)); p }
        score(lm(mpg ~ wt, mtcars), mtcars[sample(32, 5), ])
        ifelse(mtcars$wt < 2, "light", ifelse(mtcars$wt < 4, "medium", mtcars$hp * 2))"""
    ).code
    assert "Promise" not in code
    assert "lambda" not in code


def test_draws_whose_order_depends_on_the_function_are_a_gap(migrated):
    # R's `rep` draws `times` first here, and `rep.int` would not.
    (gap,) = migrated("rep(times = sample(3, 1), rnorm(1))").gaps
    assert "order" in gap.reason
    assert not migrated("rep(rnorm(1), times = sample(3, 1))").gaps


def test_the_helpers_that_are_trusted_by_name_still_exist():
    """Renaming one would silently hide the refusals that follow a call of it."""
    files = [path for path in Path(r.__file__).parent.rglob("*.py") if "migrate" not in path.parts]
    source = "\n".join(path.read_text("utf-8") for path in files)
    assert HARMLESS_HELPERS - set(re.findall(r"^def (\w+)\(", source, re.MULTILINE)) == set()


def test_preferring_the_function_that_pyglmr_has_is_no_gap(migrated):
    start = "library(conflicted); library(dplyr)\n"
    assert not migrated(start + "conflicts_prefer(dplyr::filter, dplyr::lag())").gaps
    assert not migrated(start + 'conflict_prefer("select", "dplyr")').gaps
    assert migrated(start + "conflicts_prefer(MASS::select)").gaps


def test_an_option_of_a_package_that_pyglmr_lacks_is_no_gap(migrated):
    assert not migrated('options(xtable.type = "html", digits = 4)').gaps
