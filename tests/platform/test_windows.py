"""What Windows does differently, where it can be simulated: cp1252 pipes and CRLF files."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parents[2] / "fixtures"
PYGLMR = [sys.executable, "-c", "from pyglmr.cli import main; main()"]


def run_in_cp1252(*command, folder=None):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True)
    assert b"Traceback" not in done.stderr, done.stderr.decode("cp1252")
    return done.returncode, (done.stdout + done.stderr).decode("cp1252")


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("r.show(r.as_tibble(r.data('iris')))", "# i 140 more rows"),
        ("r.show(r.c('\\xe9', '\\u03b2'))", '"é" "<U+03B2>"'),
        ("r.cat('\\u2264 5')", "<U+2264> 5"),
        ("r.str('\\u03b2')", "<U+03B2>"),
        ("r.write_csv(r.data_frame(a=['\\u03b2']))", "<U+03B2>"),
        ("print(r.summary(r.glm('am ~ wt', 'binomial', r.data('mtcars'))))", "‘***’"),
    ],
)
def test_printing_to_a_windows_pipe(call, expected):
    status, text = run_in_cp1252(sys.executable, "-c", f"import pyglmr as r; {call}")
    assert status == 0
    assert expected in text


def test_a_script_with_windows_line_ends_migrates_and_runs(tmp_path):
    script = '# Modèle β\nx <- c("é", "β")\ncat("a\nb\\n")\nnchar("a\nb")\nx\nunknown_β(1)\n'
    (tmp_path / "β.R").write_bytes(script.replace("\n", "\r\n").encode())
    status, text = run_in_cp1252(*PYGLMR, "migrate", "β.R", folder=tmp_path)
    assert status == 1
    assert "5 statements" in text
    twin = tmp_path / "β.py"
    twin.write_text(twin.read_text("utf-8").replace("r.not_migrated", "str"), "utf-8")
    assert "a\nb\n[1] 3\n" in run_in_cp1252(sys.executable, twin)[1].replace("\r\n", "\n")


def test_a_case_that_git_checked_out_with_windows_line_ends_verifies(tmp_path):
    for source in (FIXTURES / "frames").glob("typed_columns.*"):
        (tmp_path / source.name).write_bytes(source.read_bytes().replace(b"\n", b"\r\n"))
    status, text = run_in_cp1252(*PYGLMR, "verify", "typed_columns.R", folder=tmp_path)
    assert status == 0, text


@pytest.mark.parametrize("target", [["strings.R"], ["strings.R", "--json"], ["."]])
def test_verify_shows_a_difference_in_a_windows_pipe(tmp_path, target):
    for source in (FIXTURES / "display").glob("strings.*"):
        shutil.copy(source, tmp_path)
    twin = tmp_path / "strings.py"
    twin.write_text(twin.read_text("utf-8").replace("r.show(", 'r.cat("β") or r.show(', 1), "utf-8")
    status, text = run_in_cp1252(*PYGLMR, "verify", *target, folder=tmp_path)
    assert status == 1
    assert "different" in text


def test_the_help_fits_a_windows_pipe():
    assert run_in_cp1252(*PYGLMR, "verify", "--help")[0] == 0
