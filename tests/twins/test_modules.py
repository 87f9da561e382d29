import pytest
from typer.testing import CliRunner

from pyglmr import PyglmrError
from pyglmr.cli import app
from pyglmr.migrate.writing import write_twin
from pyglmr.parity import Case, find_cases, terminal, verify


@pytest.fixture
def project(copy):
    folder = copy("project")
    for name in ("gears.R", "engines.R"):
        write_twin(folder / name)
    return folder


def test_twins_share_one_module(project):
    for name in ("gears.py", "engines.py"):
        text = (project / name).read_text()
        assert "from R.helpers import CUT, error_rate, odds" in text
        assert "def " not in text
    assert verify(Case(project / "gears.R")).conclusion == "parity"


def test_a_recording_outlasts_a_comment_in_a_sourced_script(project, edit):
    edit(project / "R" / "helpers.R", "odds", "# Odds ratios\nodds")
    assert verify(Case(project / "gears.R")).conclusion == "parity"
    edit(project / "R" / "helpers.R", "0.5", "0.4")
    with pytest.raises(PyglmrError, match=r"helpers\.R has changed"):
        verify(Case(project / "gears.R"))


def test_a_folder_is_migrated_and_verified_with_its_modules(copy):
    folder = copy("project")
    for command in (["migrate"], ["migrate", "--update"], ["verify"]):
        assert CliRunner().invoke(app, [*command, str(folder)]).exit_code == 0
    assert [case.script.name for case in find_cases(folder)] == ["engines.R", "gears.R"]


def test_what_never_ran_in_a_module_is_named(project):
    (text,) = terminal.describe_unchecked(verify(Case(project / "engines.R")))
    assert "error_rate" in text
    assert "R/helpers.py" in text


@pytest.mark.parametrize(("old", "new"), [("CUT = 0.5", "CUT = 0.50001"), (", 3)", ", 2)")])
def test_a_mistake_in_a_module_is_a_difference(project, edit, old, new):
    edit(project / "R" / "helpers.py", old, new)
    assert not verify(Case(project / "gears.R")).passed


@pytest.mark.parametrize("manner", ["update", "force"])
def test_a_module_follows_its_script_and_keeps_its_edits(project, edit, manner):
    edit(module := project / "R" / "helpers.py", "def odds", "# Mine\ndef odds")
    edit(project / "R" / "helpers.R", "0.5", "0.4")
    write_twin(project / "gears.R", **{manner: True})
    assert "# Mine" in module.read_text()
    assert "CUT = 0.4" in module.read_text()


def test_a_damaged_module_stops_the_whole_update(project, edit):
    before = (project / "gears.py").read_text()
    edit(project / "R" / "helpers.py", "%% R 4", "% R 4")
    edit(project / "gears.R", "wt", "hp")
    with pytest.raises(PyglmrError, match="damaged"):
        write_twin(project / "gears.R", update=True)
    assert (project / "gears.py").read_text() == before


@pytest.mark.parametrize(
    ("helper", "script"),
    [
        ("f <- function() n + 1", "n <- 2; f()"),
        ("n <- 1; f <- function() n + 1", "n <- 2; f()"),
        ("f <- function() g(); g <- function() 1", "g <- function() 2; f()"),
        ("f <- function() mean(1:3)", "mean <- function(x) 0; f()"),
        ("n <- 0; f <- function() n <<- n + 1", "f(); n"),
        ("f <- function(big) { if (big) n <- 9; n }", "n <- 2; f(FALSE)"),
        ("f <- function(d) lm(mpg ~ w, d)", "w <- mtcars$wt; f(mtcars)"),
        ("f <- function(form) lm(form, mtcars)", "w <- mtcars$wt; f(mpg ~ w)"),
        ("f <- function(x) { runif(1); x }", "f(runif(1))"),
        ("rm(list = ls()); k <- 1", "k"),
        ("k <- 1; k", "k"),
        ("k <- runif(1)", "source('h.R'); k"),
        ("if (nrow(mtcars) > 99) k <- 1", "1"),
    ],
)
def test_what_an_import_would_change_is_translated_in_place(tmp_path, helper, script):
    (tmp_path / "h.R").write_text(helper)
    (tmp_path / "a.R").write_text(f"source('h.R')\n{script}")
    assert "from h " not in write_twin(tmp_path / "a.R").text
    assert not (tmp_path / "h.py").exists()


@pytest.mark.parametrize(
    ("name", "helper", "script", "module"),
    [
        ("00-prep.R", "d <- read.csv('d.csv')\nd$y <- d$x * 2", "d$z <- d$x + 1", "_00_prep"),
        ("random.R", "library(MASS)\nf <- function(x, k = 2) x * k", "x <- 1; f(x)", "random_r"),
        ("h.R", "f <- function(d) { m <- lm(mpg ~ wt, d); coef(m) }", "m <- d <- 1", "h"),
    ],
)
def test_what_keeps_to_itself_is_imported(tmp_path, name, helper, script, module):
    (tmp_path / "d.csv").write_text("x\n1\n2\n")
    (tmp_path / name).write_text(helper)
    (tmp_path / "a.R").write_text(f"source('{name}')\n{script}")
    assert f"from {module} import" in write_twin(tmp_path / "a.R").text


def test_a_python_file_of_the_same_name_is_left_alone(copy):
    (own := (folder := copy("project")) / "R" / "helpers.py").write_text("mine = 1\n")
    assert "def odds" in write_twin(folder / "gears.R").text
    assert own.read_text() == "mine = 1\n"
