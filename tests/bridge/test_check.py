"""`migrate --bridge --check`, on a translator into which each test has put a fault."""

import ast
import textwrap

import pytest
from typer.testing import CliRunner

import pyglmr as r
from pyglmr.cli import app
from pyglmr.migrate.translator import REWRITES
from pyglmr.syntax import deparse, parse_expression


@pytest.fixture
def faults(monkeypatch):
    """`median` is plainly wrong. `cummax` is wrong by too little for `verify` to see."""
    for name, wrong in {"median": "mean({})", "cummax": "cumsum({}) * (1 + 1e-13)"}.items():

        def rewrite(t, node, wrong=wrong):
            return parse_expression(wrong.format(deparse(node.operands[0])))

        monkeypatch.setitem(REWRITES, name, rewrite)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, text=None, name="script.R"):
        if text:
            (tmp_path / name).write_text(textwrap.dedent(text).lstrip("\n"))
        return CliRunner().invoke(app, [*arguments, name], catch_exceptions=False)

    return invoke


CHECK = ("migrate", "--bridge", "--check")


def codes_in_r(twin):
    calls = (one for one in ast.walk(ast.parse(twin.read_text())) if isinstance(one, ast.Call))
    return sorted(one.args[0].value for one in calls if ast.unparse(one.func) == "r.in_r")


@pytest.mark.live
def test_only_what_differs_goes_to_r(faults, run, tmp_path):
    script = """
        v <- c(1, 2, 9)
        middle <- median(v)
        middle * 2
        median(v[-1] * v[-3] + c(0, 1)) + median(v)
        sum(v)
    """
    run("migrate", "--bridge", text=script)
    unchecked = run("verify")
    assert unchecked.exit_code == 1
    assert "--check" in unchecked.output
    done = run(*CHECK, "--update")
    assert done.exit_code == 0
    assert "line 2: median(v): in Python, its result is not R's" in done.output
    assert "3 of 5 statements migrated" in done.output
    assert done.output.endswith("the rest runs in R; partial parity.\n")
    assert codes_in_r(tmp_path / "script.py") == [
        "median(v)",
        "median(v[-1] * v[-3] + c(0, 1)) + median(v)",
    ]
    assert run("verify").exit_code == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["script.R", "script.py"]


@pytest.mark.live
def test_a_cause_further_up_goes_to_r_too(faults, run, tmp_path):
    script = """
        other <- sqrt(2)
        half <- function(x) cummax(x) / 2
        one <- half(2)
        one == 1
        other
    """
    done = run(*CHECK, text=script)
    assert done.exit_code == 0
    assert "line 4 needs R's own result from it" in done.output
    assert codes_in_r(tmp_path / "script.py") == [
        "function(x) cummax(x) / 2",
        "half(2)",
        "one == 1",
    ]


@pytest.mark.live
def test_what_only_follows_from_a_difference_stays_in_python(faults, run, tmp_path):
    script = """
        twice <- function() 2 * middle
        middle <- median(c(1, 2, 9))
        twice()
        set.seed(1)
        runif(median(c(1, 2, 9)))
        rnorm(1)
    """
    assert run(*CHECK, text=script).exit_code == 0
    assert codes_in_r(tmp_path / "script.py") == [
        "median(c(1, 2, 9))",
        "runif(median(c(1, 2, 9)))",
    ]


@pytest.mark.live
def test_what_r_does_not_mend_stays_in_python_and_fails(faults, run, tmp_path):
    script = """
        v <- c(1, 2, 9)
        median(v)
        sum(v) + Sys.getpid()
    """
    done = run(*CHECK, text=script)
    assert done.exit_code == 1
    assert "different" in done.output
    assert "NO PARITY" in done.output.splitlines()[-1]
    assert codes_in_r(tmp_path / "script.py") == ["Sys.getpid()", "median(v)"]


@pytest.mark.live
def test_a_refusal_of_r_s_wrong_result_is_never_handed_to_r(run, tmp_path):
    done = run(*CHECK, text="m <- glm(carb ~ wt + (1 | cyl), poisson, mtcars)\n")
    assert done.exit_code == 1
    assert "unless strict_r is set" in done.output
    assert codes_in_r(tmp_path / "script.py") == []


@pytest.mark.live
def test_a_notebook_s_chunks_and_inline_code_go_to_r(faults, run, tmp_path):
    text = "```{r}\nv <- c(1, 2, 9)\nmedian(v)\n```\n\nIt is `r median(v) + 1`.\n"
    assert run(*CHECK, text=text, name="notes.Rmd").exit_code == 0
    assert codes_in_r(tmp_path / "notes.py") == ["median(v)", "median(v) + 1"]


@pytest.mark.live
def test_an_update_asks_for_the_check_again(faults, run, tmp_path):
    run(*CHECK, text="v <- c(1, 2, 9)\n\nmedian(v)\n")
    before = (tmp_path / "script.py").read_text()
    with pytest.raises(r.PyglmrError, match="give both again"):
        run("migrate", "--update", text="# New\nv <- c(1, 2, 9)\n\nmedian(v)\n\nsum(v)\n")
    assert (tmp_path / "script.py").read_text() == before
    assert run(*CHECK, "--update").exit_code == 0
    assert codes_in_r(tmp_path / "script.py") == ["median(v)"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--check"], "goes with --bridge"),
        (["--timeout", "5"], "goes with --check"),
        (["--bridge", "--check"], "exists already"),
    ],
)
def test_a_wrong_request_is_refused_before_r_runs(run, tmp_path, options, words):
    (tmp_path / "script.py").write_text("mine = 1\n")
    with pytest.raises(r.PyglmrError, match=words):
        run("migrate", *options, text="Sys.sleep(600)\n")
    assert (tmp_path / "script.py").read_text() == "mine = 1\n"
