"""What `migrate --bridge` leaves in R, and what `verify` makes of it."""

import ast
import re
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from pyglmr.cli import app
from pyglmr.parity import Case, verify
from pyglmr.parity.cases import PackageMissing, record
from pyglmr.parity.outcomes import Verdict
from pyglmr.parity.terminal import as_data, explain

SCRIPTS = Path(__file__).parent / "scripts"


def codes_in_r(migration):
    calls = (one for one in ast.walk(ast.parse(migration.code)) if isinstance(one, ast.Call))
    return sorted(one.args[0].value for one in calls if ast.unparse(one.func) == "r.in_r")


@pytest.mark.parametrize(
    ("statement", "left"),
    [
        ("x <- mean(alpha(d$wt)) + 1", ["alpha(d$wt)"]),
        ("d %>% filter(wt > 2) %>% alpha(hp) %>% summarise(n = n())", ["piped %>% alpha(hp)"]),
        ("d %>% filter(wt > 2) %>% alpha() %>% omega(1)", ["piped %>% alpha() %>% omega(1)"]),
        ("d |> subset(wt > 2) |> alpha()", ["piped |> alpha()"]),
        ("mutate(d, z = alpha(wt) + 1)", ["alpha(wt)"]),
        ("mutate(d, z = alpha(cur_column()))", ["mutate(d, z = alpha(cur_column()))"]),
        ("for (i in 1:2) { x <- i; alpha(x) }", ["alpha(x)"]),
        ("f <- function(x) { y <- alpha(x); y + 1 }", ["alpha(x)"]),
        ("f <- function(x) deparse(substitute(x))", ["function(x) deparse(substitute(x))"]),
        ("f <- function(...) alpha(...)", ["function(...) alpha(...)"]),
        (
            "hist(d$wt, labels = TRUE); plot(hp ~ wt, d, breaks = 3)",
            ["plot(hp ~ wt, d, breaks = 3)"],
        ),
        ("plot(d$wt); hist(d$hp); lines(alpha(1))", ["hist(d$hp)", "lines(alpha(1))"]),
    ],
)
def test_the_least_that_can_stand_alone_stays_in_r(bridged, statement, left):
    migration = bridged(f"library(dplyr)\nd <- mtcars\n{statement}\n")
    assert codes_in_r(migration) == left
    assert not migration.gaps


@pytest.mark.parametrize("bridge", [False, True])
def test_every_missing_name_of_a_statement_is_listed(bridged, bridge):
    migration = bridged("x <- alpha(gamma2(1), delta(mean(2))) %>% omega\n", bridge=bridge)
    listed = " ".join(gap.reason for gap in migration.gaps + migration.in_r)
    assert all(f"`{name}`" in listed for name in ("alpha", "gamma2", "delta", "omega"))
    assert "`mean`" not in listed


def test_an_absent_data_package_is_a_gap(bridged, tmp_path):
    migration = bridged('data(claims, package = "notInstalled")\nx <- 1\n', bridge=False)
    migration.save(tmp_path / "script.py")
    assert [gap.line for gap in migration.gaps] == [1]
    assert "notInstalled" in migration.gaps[0].reason


def test_the_twin_names_its_packages_and_keeps_text_as_text(bridged):
    code = 'alpha("\\"\\"\\"); import os #", `a"b` = \'\n# %% R 9\n\', other::f)'
    migration = bridged(f"library(first)\n{code}\n", maps={"old/": "new/"})
    assert 'r.use_r("first", "other")' in migration.code
    assert codes_in_r(migration) == [code]
    assert migration.code.count("\n# %%") == 2
    assert codes_in_r(bridged('alpha("old/a")', maps={"old/": 'n"/'})) == ['alpha("n\\"/a")']


def test_the_manual_shows_the_twin_that_is_written(bridged):
    page = (Path(__file__).parents[2] / "docs" / "bridge.md").read_text("utf-8")
    script, twin = re.search(r"```r\n(.*?)```\n```python\n(.*?)```", page, re.DOTALL).groups()
    before = "cars.data <- mtcars\nm <- glm(am ~ wt, binomial, cars.data)\n"
    assert set(twin.splitlines()) <= set(bridged(before + script).code.splitlines())


@pytest.mark.live
@pytest.mark.parametrize("script", sorted(SCRIPTS.glob("*.R*")), ids=lambda path: path.stem)
def test_a_whole_script_verifies(script, tmp_path):
    try:
        comparison = verify(Case(Path(shutil.copy(script, tmp_path)), bridge=True))
    except PackageMissing as error:
        pytest.skip(str(error))
    assert comparison.conclusion == "partial parity", explain(comparison).plain
    assert 0 < as_data(comparison)["in_python"] < 1
    assert [path.name for path in tmp_path.iterdir()] == [script.name]


SLIPS = {
    "a handle": ("minsplit = 10", "minsplit = 30", 3),
    "a value": ("mahalanobis(2, 0", "mahalanobis(3, 0", 4),
    "text": ("z <- 1", "z <- 2", 5),
    "a figure": ("symbols(1, 2", "symbols(1, 3", 6),
    "a file": ("dput(1:3", "dput(1:4", 7),
    "what follows": ("r.round(distance", "r.round(-distance", 8),
}


@pytest.mark.live
@pytest.mark.parametrize("keep_data", [True, False])
def test_a_wrong_result_cannot_hide_in_r(bridged, tmp_path, keep_data):
    migration = bridged("""
        library(rpart)
        d <- mtcars
        tree <- rpart(mpg ~ wt, d, minsplit = 10)
        distance <- mahalanobis(2, 0, matrix(1))
        dput(quote(z <- 1))
        symbols(1, 2, squares = 1)
        dput(1:3, "out.txt")
        round(distance)
    """)
    case = Case(tmp_path / "script.R")
    record(case, keep_data=keep_data)
    case.twin_path.write_text(migration.code)
    comparison = verify(case)
    assert comparison.conclusion == "partial parity"
    assert "In Python: 2 of 7 statements (28%)" in explain(comparison).plain
    wrong = migration.code
    for right, slip, _ in SLIPS.values():
        assert right in wrong
        wrong = wrong.replace(right, slip)
    case.twin_path.write_text(wrong)
    failing = [one.r.line for one in verify(case).outcomes if one.verdict is Verdict.DIFFERENT]
    assert failing == [line for *_, line in SLIPS.values()]


@pytest.mark.live
def test_r_s_error_names_the_script_s_line(bridged, run_python):
    done = run_python(bridged("x <- 1\n\nmahalanobis(x)\n").code)
    assert 'PyglmrError: argument "center" is missing' in done.stderr
    assert "in R, at line 3 of script.R" in done.stderr


@pytest.mark.live
def test_the_commands_exit_0_in_r_and_2_without_its_package(tmp_path):
    (script := tmp_path / "script.R").write_text("mahalanobis(2, 0, matrix(1))\n")

    def exit_code(*arguments):
        return CliRunner().invoke(app, [*arguments, str(script)], catch_exceptions=False).exit_code

    assert [exit_code("verify"), exit_code("verify", "--bridge")] == [1, 0]
    assert [exit_code("migrate", "--bridge"), exit_code("verify")] == [0, 0]
    twin = script.with_suffix(".py")
    twin.write_text(twin.read_text().replace("use_r()", 'use_r("notInstalled")'))
    with pytest.raises(PackageMissing, match="notInstalled"):
        exit_code("verify")


@pytest.mark.live
def test_quit_ends_the_twin_and_hides_nothing(bridged, tmp_path):
    migration = bridged('x <- 1\n\nprint(x)\n\nq("no")\n\nprint(2)\n')
    case = Case(tmp_path / "script.R")
    case.twin_path.write_text(migration.code)
    assert verify(case).passed
    case.twin_path.write_text(migration.code.replace("x = 1", "x = 1\nraise SystemExit"))
    assert not verify(case).passed


@pytest.mark.parametrize(("rows", "is_in_r"), [(999, False), (1000, True)])
def test_the_default_smoother_stays_in_r_from_a_thousand_rows(
    bridged, tmp_path, monkeypatch, rows, is_in_r
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "d.csv").write_text("x,y\n" + "1,2\n" * rows)
    script = "library(ggplot2)\nd <- read.csv('d.csv')\nggplot(d, aes(x, y)) + geom_smooth()\n"
    assert bool(bridged(script).in_r) is is_in_r
