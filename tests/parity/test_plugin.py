import subprocess
import sys

import pytest

from pyglmr import parity


def run_pytest(folder, *options):
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_each_cell_is_a_test_with_a_readable_diff(altered):
    case = altered(("r.show(r.coef(m))", "r.show(r.coef(m) * 2)"))
    (project := case.folder / "project").mkdir()
    run = run_pytest(project, "--parity", "..", "-k", "sample")
    assert run.returncode == 1
    assert "1 failed, 10 passed" in run.stdout
    assert "sample.R::R9" in run.stdout
    assert "+ Python" in run.stdout
    assert "NO PARITY: 9 identical, 1 different" in run.stdout


def test_what_was_not_checked_is_named(altered):
    run = run_pytest(altered().folder, "--parity", ".", "verdicts.R")
    assert run.returncode == 0
    assert "not checked: verdicts.R: R 14: a description of R's installation" in run.stdout
    assert "partial parity: " in run.stdout


def test_a_case_that_cannot_run_fails_once(altered):
    case = altered()
    case.recording_path.write_text("{")
    run = run_pytest(case.folder, "--parity", ".", "sample.R")
    assert "1 failed, 10 skipped" in run.stdout
    assert "is damaged" in run.stdout


def test_a_folder_with_no_case_is_an_error(tmp_path):
    assert "no R script with a twin or recording" in run_pytest(tmp_path, "--parity", ".").stderr


def test_the_plugin_costs_other_projects_nothing():
    code = "import sys, pyglmr.parity.plugin; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.live
def test_recording_again_and_skipping_for_a_package(tmp_path):
    (tmp_path / "one.R").write_text("x <- 1 / 3\n")
    (tmp_path / "one.py").write_text("# %% R 1\nx = 1 / 3\n")
    (tmp_path / "two.R").write_text("library(nosuchpackage)\n")
    (tmp_path / "two.py").write_text("")
    run = run_pytest(tmp_path, "--parity", ".", "--parity-live", "-rs")
    assert "2 passed, 2 skipped" in run.stdout
    assert "R lacks the package 'nosuchpackage'" in run.stdout
    assert not list(tmp_path.glob("*.json"))
    assert run_pytest(tmp_path, "--parity", ".", "--parity-record").returncode == 0
    assert [path.name for path in tmp_path.glob("*.json")] == ["one.recording.json"]


def test_no_folder_hides_a_public_name():
    names = [getattr(parity, name) for name in parity.__all__]
    assert all(map(callable, names))
