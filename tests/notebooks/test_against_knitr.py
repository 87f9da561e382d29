"""Each notebook of cases/ is knitted, and its twin must print the same, or declare a gap."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pyglmr.migrate import migrate
from pyglmr.parity import Case, verify

pytestmark = pytest.mark.live
CASES = Path(__file__).with_name("cases")
NOTEBOOKS = sorted(path.relative_to(CASES).as_posix() for path in CASES.rglob("[!_]*.[Rq]md"))
GAPS = [name for name in NOTEBOOKS if name.startswith("gap_")]
# A chunk's output, or inline code, which the notebooks put between guillemets.
RESULT = re.compile(r"^[\t >]*## (?!Error|! )(.*)|«([^«»]+)»", re.M)


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def knitted(tmp_path_factory):
    folder = shutil.copytree(CASES, tmp_path_factory.mktemp("knitted") / "cases")
    names = [name for name in NOTEBOOKS if name.endswith(".Rmd")]
    run(folder, "Rscript", "--vanilla", CASES.with_name("render.R"), *names)
    return folder


def shown_by_knitr(notebook):
    if notebook.suffix == ".qmd":
        run(
            notebook.parent,
            "quarto",
            "render",
            notebook.name,
            "-t",
            "markdown",
            "-M",
            "keep-md:true",
        )
    markdown = notebook.with_suffix(".markdown.md" if notebook.suffix == ".qmd" else ".knit.md")
    return [
        (output or inline).rstrip()
        for output, inline in RESULT.findall(markdown.read_text("utf-8"))
    ]


@pytest.mark.parametrize("name", [name for name in NOTEBOOKS if name not in GAPS])
def test_the_twin_prints_what_knitr_prints_and_verifies(knitted, name):
    notebook = knitted / name
    migration = migrate(notebook)
    assert not migration.gaps
    migration.save(notebook.with_suffix(".py"))
    printed = run(notebook.parent, sys.executable, "-X", "utf8", notebook.with_suffix(".py"))
    assert [line.rstrip() for line in printed.splitlines()] == shown_by_knitr(notebook) != []
    assert verify(Case(notebook)).passed


@pytest.mark.parametrize("name", GAPS)
def test_what_only_r_can_settle_is_a_gap_and_never_verifies(knitted, name):
    assert migrate(knitted / name).gaps
    assert not verify(Case(knitted / name)).passed
