"""`record` and `verify` leave the user's files as they were, and each side sees only its own."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from pyglmr.parity import record, verify
from pyglmr.parity.files.view import Use, View

# Each harms `data.csv` or `kept/`, by a relative path and by an absolute one, then looks.
IN_R = """
for (folder in c(".", getwd())) {
  file <- file.path(folder, "data.csv")
  cat("3\\n", file = file, append = TRUE)
  print(readLines(file))
  file.copy(file, file.path(folder, "kept"), overwrite = TRUE)
  file.rename(file, file.path(folder, "moved.csv"))
  print(c(file.exists(file), file.size(file.path(folder, "moved.csv"))))
  print(basename(list.files(folder, "csv$", recursive = TRUE, full.names = TRUE)))
  readr::write_csv(data.frame(a = 1), file)
  png(file.path(folder, "kept", "old.png")); plot(1); dev.off()
  unlink(Sys.glob(file.path(folder, "mov*")))
}
setwd("kept")
basename(getwd())
setwd("..")
unlink("kept", recursive = TRUE)
dir.exists("kept")
"""
IN_PYTHON = """
import glob, os, pathlib, shutil, sqlite3
os.remove("doses.csv")
import numpy as np, pandas as pd, polars as pl
for folder in (pathlib.Path(), pathlib.Path.cwd()):
    file = folder / "data.csv"
    assert pl.read_csv(file).height == len(pd.read_csv(file)) == 1
    with open(file, "a") as more:
        more.write("3\\n")
    assert file.read_text().split() == ["a", "1", "3"]
    shutil.copy(file, folder / "kept")
    file.rename(folder / "moved.csv")
    assert not file.exists()
    assert sorted(one.name for one in folder.rglob("*.csv")) == ["data.csv", "moved.csv"]
    assert [os.path.basename(one) for one in glob.glob(str(folder / "*.csv"))] == ["moved.csv"]
    pl.DataFrame({"a": [1]}).write_csv(file)
    np.savetxt(folder / "kept" / "old.png", [1])
    sqlite3.connect(folder / "kept" / "base.db").execute("create table if not exists t (x)")
    os.remove(folder / "moved.csv")
shutil.rmtree("kept")
assert not os.path.exists("kept")
"""


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def files(tmp_path):
    (tmp_path / "data.csv").write_text("a\n1\n")
    (tmp_path / "kept").mkdir()
    (tmp_path / "kept" / "old.png").write_text("old")


@pytest.mark.live
def test_r_sees_its_own_changes_as_plain_r_does_and_harms_nothing(case, files, tmp_path):
    script = case(IN_R)
    before = contents(tmp_path)
    steps = verify(script).recording.steps
    assert contents(tmp_path) == before
    assert [step.error for step in steps if step.error] == []
    plain = subprocess.check_output(["Rscript", "script.R"], cwd=tmp_path, text=True)
    assert "".join(step.text for step in steps) == plain


def test_a_twin_sees_its_own_changes_and_harms_nothing(altered, files, tmp_path):
    script = altered(('r.show("done")', f'r.show("done")\n{IN_PYTHON}'))
    before = contents(tmp_path)
    last = verify(script).outcomes[-1]
    assert contents(tmp_path) == before
    assert last.python.error is None
    assert {"data.csv", "kept/old.png"} <= {one.subject for one in last.findings}


def test_a_write_that_goes_round_the_view_is_stopped(altered, files, tmp_path):
    stray = f"import io; io.FileIO({str(tmp_path / 'data.csv')!r}, 'w')"
    last = verify(altered(('r.show("done")', stray))).outcomes[-1]
    assert "under verify, write" in last.python.error
    assert (tmp_path / "data.csv").read_text() == "a\n1\n"


def test_only_a_file_that_is_changed_in_place_is_copied(files, tmp_path, tmp_path_factory):
    view, file = View(tmp_path_factory.mktemp("view"), tmp_path), tmp_path / "data.csv"
    assert Path(view.locate(str(file), Use.READ)) == file
    assert Path(view.locate(str(file), Use.WRITE)).read_text() == ""
    assert Path(view.locate(str(tmp_path / "kept/old.png"), Use.CHANGE)).read_text() == "old"


@pytest.mark.live
def test_a_large_input_is_read_where_it_is(case, tmp_path):
    (tmp_path / "big.csv").write_text("a\n" + "1\n" * 600_000)
    code = (
        'a <- read.csv("big.csv"); b <- readr::read_csv("big.csv")\n'
        'd <- readLines(file("big.csv"))\n'
        'cat(nrow(b), length(system("ls", intern = TRUE)))\n'
    )
    recording = record(case(code))
    assert (recording.steps[-1].text, list(recording.inputs)) == ("600000 0", ["big.csv"])


@pytest.mark.live
def test_the_twin_finds_the_folder_as_r_found_it(case, tmp_path):
    (tmp_path / "out").mkdir()
    script = case(
        'if (file.exists("out/x.rds")) x <- readRDS("out/x.rds") else '
        '{ x <- 1; saveRDS(x, "out/x.rds") }\n'
        'dir.create("new")\ncat("a\\n", file = "log.txt", append = TRUE)\n'
    )
    record(script)
    subprocess.run(["Rscript", "script.R"], cwd=tmp_path, check=True)
    assert verify(script).passed
    for name in ("out/x.rds", "log.txt"):
        (tmp_path / name).unlink()
    (tmp_path / "out").rmdir()
    assert verify(script).passed


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_nothing_outlives_a_killed_verify(altered, tmp_path, tmp_path_factory, how):
    endless = (
        "import subprocess, time\nopen('doses.csv', 'w').close()\n"
        "subprocess.Popen(['sleep', '600'])\nopen('started', 'w').close()\ntime.sleep(600)"
    )
    script, scratch = altered(('r.show("done")', endless)).script, tmp_path_factory.mktemp("tmp")
    before = contents(tmp_path)
    command = [sys.executable, "-m", "pyglmr.cli", "verify", str(script)]
    process = subprocess.Popen(command, env=os.environ | {"TMPDIR": str(scratch)})
    assert soon(lambda: any(scratch.rglob("started")))
    assert len(processes_using(scratch)) >= 3
    process.send_signal(how)
    process.wait()
    assert soon(lambda: not processes_using(scratch))
    assert [path for path in scratch.rglob("*") if path.is_file()] == []
    assert contents(tmp_path) == before


def soon(condition):
    deadline = time.monotonic() + 120
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return condition()


def processes_using(scratch):
    found = []
    for path in Path("/proc").glob("[0-9]*/environ"):
        try:
            if str(scratch).encode() in path.read_bytes():
                found.append(path)
        except OSError:
            pass
    return found
